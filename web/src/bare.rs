//! The front page's first figure: the stage alone, in a world that runs on. The page supplies the words and the buttons.

use std::rc::Rc;

use serde::Serialize;
use web_sys::{CustomEvent, CustomEventInit, Element};
use yew::prelude::*;
use zooscope_core::event::{Client, Event, Scene};
use zooscope_core::{Answer, Response, Timeline};
use zooscope_draw::{OpenStage, StageProps};

use crate::driver::Driver;
use crate::theatre::{Frame, use_size};

/// The stage's width and height in a wide room, and then in a tall one.
pub type Sizes = [(f64, f64); 2];

/// Reads `data-bare="620x310 350x376"`. A fixed size is scaled to its room, so a picture made in advance can match it.
pub fn sizes(host: &Element) -> Option<Sizes> {
    let text = host.get_attribute("data-bare")?;
    let mut numbers = text.split([' ', 'x']).map(|number| number.parse::<u32>().ok().map(f64::from));
    let mut size = || numbers.next()?.zip(numbers.next()?);
    Some([size()?, size()?])
}

#[derive(Properties, PartialEq)]
pub struct BareProps {
    pub driver: Driver,
    pub frame: Frame,
    pub sizes: Sizes,
}

/// Sends a `moment` event, with the [`Score`], whenever the world shown changes.
#[component]
pub fn Bare(BareProps { driver, sizes, .. }: &BareProps) -> Html {
    let (room, view) = (use_node_ref(), &driver.view());
    let size = use_size(room.clone()).map(|room| sizes[usize::from(room.0 < room.1 * 1.3)]);
    let player = driver.player();
    let contents = use_memo(Rc::as_ptr(view), |_| player.contents(view));
    // Not before the stage is drawn, since the page then takes its poster away.
    use_effect_with(size.map(|_| (driver.clone(), player.revision())), |shown| {
        shown.iter().for_each(|(driver, _)| report(driver))
    });
    let stage = size.map(|size| {
        let (view, step, language) = (view.clone(), player.told().1.clone(), player.language());
        let time = if player.is_still() { step.note.time.0 as f64 } else { player.clock() };
        let stage =
            StageProps { view, step, time, size, language, selected: None, pointed: Rc::from([]), on_select: None };
        html! { <OpenStage {stage} inside={player.inside(contents)} /> }
    });
    html! { <div class="room bare" ref={room}>{ stage }</div> }
}

fn report(driver: &Driver) {
    let score = Score::of(driver.player().timeline(), driver.player().first_step());
    let init = CustomEventInit::new();
    init.set_detail(&serde_wasm_bindgen::to_value(&score).unwrap_or_default());
    _ = CustomEvent::new_with_event_init_dict("moment", &init).and_then(|event| driver.host().dispatch_event(&event));
}

/// What has happened between `mark start` and the moment shown.
#[derive(Serialize)]
struct Score {
    /// Each `set` that a client was told had succeeded.
    confirmed: u32,
    crashed: u32,
    /// Confirmed, and then missing: the leader's node is at an earlier version, or a later write was given the same one.
    lost: u32,
}

impl Score {
    /// For a run whose writes all go to the node in focus. Logs would not do, since snapshots shorten them.
    fn of(timeline: &Timeline, first_step: usize) -> Self {
        let events = timeline.steps(first_step + 1..timeline.position() + 1).map(|step| &step.note.event);
        let view = timeline.view();
        let contents = timeline.contents(&view, None);
        let held = view.leader.and_then(|leader| contents.servers[leader.index()].nodes.first());
        let mut newest = held.map_or(i32::MAX, |held| held.node.as_ref().map_or(-1, |node| node.version));
        let mut score = Self { confirmed: 0, crashed: 0, lost: 0 };
        for event in events.rev() {
            score.crashed += u32::from(matches!(event, Event::Scene(Scene::ServerCrashed { .. })));
            let Some(version) = confirmed_version(event) else { continue };
            score.confirmed += 1;
            score.lost += u32::from(version > newest);
            newest = newest.min(version - 1);
        }
        score
    }
}

fn confirmed_version(event: &Event) -> Option<i32> {
    let Event::Client(Client::Finished { result, is_write: true, .. }) = event else { return None };
    if let Ok(Answer::Reply(Response::Stat(stat))) = &**result { Some(stat.version) } else { None }
}
