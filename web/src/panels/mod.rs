//! The panels that both the app and a figure show.

pub mod logs;
pub mod recipes;
pub mod sequence;
pub mod tree;

use std::rc::Rc;

use web_sys::HtmlSelectElement;
use yew::prelude::*;
use zooscope_core::ServerId;
use zooscope_core::view::View;
use zooscope_draw::Pick;
pub use zooscope_draw::panels::output;

use crate::driver::Driver;

/// A panel is drawn again only when the world shown has changed, and not on every frame.
#[derive(Clone, Properties)]
pub struct PanelProps {
    pub driver: Driver,
    pub view: Rc<View>,
    pub side: Option<Side>,
    pub on_side: Callback<Option<Side>>,
    /// Whose tree was asked for. It outlasts the pick of that server, so that one of its nodes can be picked next.
    pub tree_of: Option<ServerId>,
    pub on_tree_of: Callback<Option<ServerId>>,
}

/// What takes the tour's place beside the stage.
#[derive(Clone, Debug, PartialEq)]
pub enum Side {
    Inspector(Pick),
    /// With those picked so far for one side.
    #[cfg(feature = "app")]
    Partition(Vec<zooscope_core::Host>),
    #[cfg(feature = "app")]
    Setup,
    /// With how often the button has been pressed since, as each press copies the link.
    #[cfg(feature = "app")]
    Share(u32),
    #[cfg(feature = "app")]
    Embed,
    #[cfg(feature = "app")]
    Export,
}

impl PanelProps {
    pub fn pick(&self) -> Option<&Pick> {
        if let Some(Side::Inspector(pick)) = &self.side { Some(pick) } else { None }
    }

    /// A handler that opens something beside the stage.
    pub fn open<E: 'static>(&self, side: Side) -> Callback<E> {
        self.on_side.reform(move |_| Some(side.clone()))
    }
}

impl PartialEq for PanelProps {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.view, &other.view) && (&self.side, self.tree_of) == (&other.side, other.tree_of)
    }
}

/// A button that opens an inspector. A figure has none, so there it is plain text.
fn pickable(class: Classes, title: String, is_picked: bool, onclick: Callback<MouseEvent>, body: Html) -> Html {
    if cfg!(feature = "app") {
        html! { <button class={classes!("pick", class)} {title} aria-pressed={is_picked.to_string()} {onclick}>{ body }</button> }
    } else {
        html! { <span class="pick">{ body }</span> }
    }
}

/// The index that a `<select>` was changed to.
pub fn chosen(event: &Event) -> usize {
    event.target_unchecked_into::<HtmlSelectElement>().selected_index().max(0) as usize
}

pub fn tab(name: impl ToString, active: bool, onclick: Callback<MouseEvent>) -> Html {
    html! { <button class="tab" role="tab" aria-selected={active.to_string()} {onclick}>{ name.to_string() }</button> }
}
