//! The parts of the stage that seldom change: links and folded cards. They are most of a crowd, and are not drawn anew in each frame.

use std::cell::OnceCell;
use std::rc::Rc;

use yew::prelude::*;
use zooscope_core::Host;
use zooscope_core::scenario::Detail;
use zooscope_core::view::{Contents, View};

use crate::stage::cache::Cache;
use crate::stage::geometry::Rect;
use crate::stage::{Frame, Pick, StageProps, card, hosts, links};
use crate::text::Language;

/// They show the time rounded down to this many microseconds.
const GRAIN: f64 = 50_000.0;

pub struct Quiet {
    pub links: Html,
    /// Where the links' labels are.
    pub labels: Vec<Rect>,
    /// For each server and then each client, its card if that is folded.
    pub cards: Vec<Option<Html>>,
}

/// All that they depend on.
#[derive(PartialEq)]
pub struct Inputs(Shown, How);
type Shown = (Same<View>, Same<Contents>, Detail, f64, Option<Host>);
type How = ((f64, f64), Language, Option<Pick>, Rc<[Host]>, bool, Vec<Rect>);

/// Equal only to itself. Comparing contents would cost more than it saves.
struct Same<T>(Rc<T>);

impl<T> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(Properties, PartialEq)]
struct KeptProps {
    html: Same<Html>,
}

#[component]
fn Kept(props: &KeptProps) -> Html {
    Html::clone(&props.html.0)
}

/// A copy of this is not compared with the page again.
pub fn kept(html: Html) -> Html {
    html! { <Kept html={Same(Rc::new(html))} /> }
}

pub fn draw(frame: &Frame<'_>, has_wall: bool, obstacles: &[Rect], cache: &mut Cache) -> Rc<Quiet> {
    let StageProps { view, step, size, language, selected, pointed, on_select, .. } = frame.props;
    // A kept card must still reach the latest handler.
    let (handler, keep) = (cache.on_select.clone(), cache.keep);
    handler.replace(on_select.clone());
    let time = ((frame.time / GRAIN).floor() * GRAIN).max(view.time.0 as f64);
    let shown = (Same(view.clone()), Same(frame.inside.contents.clone()), frame.inside.detail, time, step.note.actor);
    let how = (*size, *language, selected.clone(), pointed.clone(), on_select.is_some(), obstacles.to_vec());
    cache.quiet.get(Inputs(shown, how), |_| {
        let select = Callback::from(move |pick| {
            let latest = handler.borrow().clone();
            latest.into_iter().zip([pick]).for_each(|(latest, pick)| latest.emit(pick));
        });
        let props = &StageProps {
            view: view.clone(),
            step: step.clone(),
            selected: selected.clone(),
            pointed: pointed.clone(),
            on_select: on_select.is_some().then_some(select),
            ..*frame.props
        };
        let (frame, mut taken) = (Frame { props, time, first_entry: OnceCell::new(), ..*frame }, obstacles.to_vec());
        let links = keep(links::draw(&frame, has_wall, &mut taken));
        let cards = hosts(view).map(|host| (!frame.layout.is_open(host)).then(|| keep(card(&frame, host)))).collect();
        Quiet { links, labels: taken.split_off(obstacles.len()), cards }
    })
}
