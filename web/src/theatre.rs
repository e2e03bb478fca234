//! The stage with its caption and controls: all of a figure, and the middle of the app.

use std::rc::Rc;

use wasm_bindgen::prelude::*;
use web_sys::{Element, ResizeObserver};
use yew::prelude::*;

use zooscope_core::view::View;
use zooscope_draw::text::{Phrase, caption_at, label, problem};
use zooscope_draw::{OpenStage, Pick, StageProps, fill};

use crate::controls;
use crate::driver::Driver;
use crate::phases;
use crate::player::Player;

/// Makes 12 px text 16 px.
const MAGNIFIED: f64 = 1.34;
const MAGNIFIED_WIDTH_MIN: f64 = 800.0;

#[derive(Properties, PartialEq)]
pub struct TheatreProps {
    pub driver: Driver,
    /// Differs on every frame, since the player changes behind the driver's back.
    pub frame: Frame,
    #[prop_or_default]
    pub selected: Option<Pick>,
    #[prop_or_default]
    pub on_select: Option<Callback<Pick>>,
    #[prop_or_default]
    pub pointed: Rc<[zooscope_core::Host]>,
    /// For a projector.
    #[prop_or_default]
    pub is_magnified: bool,
    /// Between the caption and the controls.
    #[prop_or_default]
    pub panels: Html,
    /// More controls.
    #[prop_or_default]
    pub children: Html,
}

pub struct Frame;

impl PartialEq for Frame {
    fn eq(&self, _: &Self) -> bool {
        false
    }
}

#[component]
pub fn Theatre(props: &TheatreProps) -> Html {
    let TheatreProps { driver, selected, on_select, .. } = props;
    let view = &driver.view();
    let room = use_node_ref();
    let size = use_size(room.clone());
    let player = driver.player();
    let markers = use_memo(
        (
            player.first_step()..player.timeline().step_count(),
            Rc::as_ptr(player.timeline().run().scenario()),
            player.language(),
            size,
        ),
        |_| controls::markers(&player, size),
    );

    let contents = use_memo((player.revision(), Rc::as_ptr(view)), |_| player.contents(view));
    let (bar, detail) = (phases::use_bar(driver, view), player.detail());

    let stage = size.map(|size| {
        let step = player.told().1.clone();
        let time = if player.is_still() { step.note.time.0 as f64 } else { player.clock() };
        let zoom = if props.is_magnified && size.0 > MAGNIFIED_WIDTH_MIN { MAGNIFIED } else { 1.0 };
        let (size, language) = ((size.0 / zoom, size.1 / zoom), player.language());
        let (pointed, selected, on_select) = (props.pointed.clone(), selected.clone(), on_select.clone());
        let stage = StageProps { view: view.clone(), step, time, size, language, selected, pointed, on_select };
        html! { <OpenStage {stage} inside={player.inside(contents.clone())} /> }
    });
    let caption = match player.failure() {
        _ if player.is_working() => {
            fill!(Phrase::Working, time = label::clock(player.timeline().head().now().0)).html()
        }
        Some(failure) => html! { <span class="failure">{ failure }</span> },
        None => caption_at(detail, &player.told().1.note, &contents).html(),
    };
    // A figure's author may never play it as far as the statement that fails.
    let ahead = player.timeline().head().error().filter(|_| !player.is_endless() && player.failure().is_none());
    let warning = ahead.map(|error| html! { <p class="failure ahead" role="alert">{ problem::error(error) }</p> });
    // A screen reader could not keep up.
    let is_hasty = player.is_working() || (player.is_playing() && player.speed() > 1.0);
    html! {
        <div class="theatre" tabindex="-1" onkeydown={on_key(driver)}>
            { warning }
            <div class="floor"><div class="room" ref={room}>{ stage }</div></div>
            <div class="caption" aria-live={if is_hasty { "off" } else { "polite" }} aria-atomic="true"><p>{ caption }</p></div>
            { Html::clone(&bar) }
            { props.panels.clone() }
            { controls::draw(driver, &player, Html::clone(&markers), props.children.clone()) }
        </div>
    }
}

/// Redraws the calling component on every frame, and gives it the view of that moment.
#[hook]
pub fn use_view(driver: &Driver) -> Rc<View> {
    crate::driver::use_redraws(driver);
    driver.view()
}

/// The element's size in pixels, once it has one.
#[hook]
pub fn use_size(node: NodeRef) -> Option<(f64, f64)> {
    let size = use_state_eq(|| None);
    let setter = size.setter();
    use_effect_with(node, move |node| {
        let element: Element = node.cast().unwrap_throw();
        let measured = element.clone();
        let measure = move || setter.set(Some((measured.client_width().into(), measured.client_height().into())));
        measure();
        let on_resize = Closure::<dyn Fn()>::new(measure);
        let observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref()).unwrap_throw();
        observer.observe(&element);
        move || {
            observer.disconnect();
            drop(on_resize);
        }
    });
    *size
}

/// Slides and books use these keys too, so they are taken only while the focus is here, and go no further.
fn on_key(driver: &Driver) -> Callback<KeyboardEvent> {
    let driver = driver.clone();
    Callback::from(move |event: KeyboardEvent| {
        let target = event.target_dyn_into::<Element>().map(|target| target.local_name()).unwrap_or_default();
        let on_button = target == "button";
        let change = match event.key().as_str() {
            _ if target == "select" || event.alt_key() || event.ctrl_key() || event.meta_key() => return,
            "ArrowRight" => Player::glide,
            "ArrowLeft" => Player::back,
            " " if on_button => return event.stop_propagation(),
            " " => controls::toggle,
            _ => return,
        };
        event.prevent_default();
        event.stop_propagation();
        driver.change(change);
    })
}
