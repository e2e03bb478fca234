//! The mode for a projector: the stage and its caption, large, and driven by a slide clicker.

use web_sys::{Element, HtmlElement, HtmlInputElement};
use yew::prelude::*;

use crate::browser::{Listener, document};
use crate::controls;
use crate::driver::Driver;
use crate::panels::PanelProps;
use crate::player::Player;

pub struct Presenter {
    pub is_on: bool,
    pub toggle: Callback<()>,
    /// It takes the focus, so that the clicker's keys come here.
    pub root: NodeRef,
}

#[hook]
pub fn use_presenter(driver: &Driver) -> Presenter {
    let (state, root) = (use_state_eq(|| false), use_node_ref());
    use_effect_with(state.setter(), |setter| {
        let setter = setter.clone();
        // In full screen the browser keeps Esc for itself.
        let listener = Listener::new(&document(), "fullscreenchange", move || {
            setter.set(document().fullscreen_element().is_some())
        });
        move || drop(listener)
    });
    let toggle =
        use_callback((*state, state.setter(), root.clone(), driver.clone()), |(), (is_on, setter, root, driver)| {
            setter.set(!is_on);
            root.cast::<HtmlElement>().map(|root| root.focus());
            if !is_on {
                driver.change(Player::pause);
                // A phone may refuse. The mode works within the window too.
                _ = document().fullscreen_enabled().then(|| driver.host().request_fullscreen());
            } else if document().fullscreen_element().is_some() {
                document().exit_fullscreen();
            }
        });
    // A button that replaces itself, as Crash does, takes the focus with it, and the clicker would go dead.
    use_effect({
        let root = root.cast::<HtmlElement>().filter(|_| *state);
        move || {
            let is_lost = || document().active_element().is_none_or(|focused| focused.local_name() == "body");
            root.filter(|_| is_lost()).map(|root| root.focus());
        }
    });
    Presenter { is_on: *state, toggle, root }
}

impl Presenter {
    /// In this mode and outside it, Esc first closes what is open beside the stage.
    /// In a lesson the clicker turns the pages, which `on_turn` is told of with 1 or -1.
    pub fn on_key(&self, panel: &PanelProps, on_turn: Option<Callback<isize>>) -> Callback<KeyboardEvent> {
        let (is_on, driver) = (self.is_on, panel.driver.clone());
        let escape = if is_on && panel.side.is_none() { self.toggle.clone() } else { panel.on_side.reform(|()| None) };
        Callback::from(move |event: KeyboardEvent| {
            let target = event.target_dyn_into::<Element>().map(|target| target.local_name()).unwrap_or_default();
            let is_checkbox =
                event.target_dyn_into::<HtmlInputElement>().is_some_and(|input| input.type_() == "checkbox");
            let turn = [("PageDown", 1), ("PageUp", -1)].into_iter().find(|turn| is_on && turn.0 == event.key());
            if let Some((on_turn, (_, pages))) = on_turn.as_ref().zip(turn) {
                event.prevent_default();
                event.stop_propagation();
                return on_turn.emit(pages);
            }
            let change = match event.key().as_str() {
                _ if event.is_composing() => return,
                "Escape" => return escape.emit(()),
                _ if !is_on || target == "select" || event.alt_key() || event.ctrl_key() || event.meta_key() => return,
                "PageDown" | "ArrowRight" | "ArrowDown" => Player::glide_to_featured,
                "PageUp" | "ArrowLeft" | "ArrowUp" => Player::back_to_featured,
                " " if target == "button" || is_checkbox => return,
                // A clicker's other two buttons send these.
                " " | "." | "b" | "F5" => controls::toggle,
                _ => return,
            };
            event.prevent_default();
            event.stop_propagation();
            driver.change(change);
        })
    }
}
