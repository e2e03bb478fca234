//! A run's key steps side by side, numbered, for print.

use yew::prelude::*;
use zooscope_core::Timeline;
use zooscope_core::event::{Election, Event, Scene};

use crate::picture::painter::{Painter, words};
use crate::picture::{Look, Refusal, rewind, seek};
use crate::stage::geometry::{Rect, point};
use crate::stage::{circle, rect, text};
use crate::standalone::document;
use crate::text::landmark;
use crate::{markup, pace};

/// Of one stage.
pub const STRIP_WIDTH: f64 = 600.0;
const STEPS_MAX: usize = 6;
const COLUMNS: usize = 2;
const GAP: f64 = 12.0;
/// The room above a stage for its number.
const HEADING: f64 = 26.0;

/// From `mark start` to a mark, or else to the end.
pub fn strip(timeline: &mut Timeline, until: Option<&str>, look: &Look) -> Result<String, Refusal> {
    seek(timeline, until)?;
    let (last, mut painter) = (timeline.position(), Painter::fitted(timeline, look).steady(timeline));
    rewind(timeline);
    if timeline.position() > last {
        return Err(Refusal::EndsBeforeStart(until.unwrap_or_default().to_owned()));
    }
    let steps = key_steps(timeline, last, look);
    for &step in &steps {
        timeline.seek_step(step);
        painter.make_room_for(&words(timeline, step, look));
    }
    let (width, height) = (painter.width(), HEADING + painter.height());
    let corner =
        |column: usize, row: usize| point(GAP + (width + GAP) * column as f64, GAP + (height + GAP) * row as f64);
    let cells = steps.iter().enumerate().map(|(index, &step)| {
        timeline.seek_step(step);
        html! {
            <g transform={corner(index % COLUMNS, index / COLUMNS).translate()}>
                { rect("cell", Rect::new(point(width, height) * 0.5, width, height), 10.0) }
                { circle("badge", point(20.0, 19.0), 13.0) }
                { text("number", 20.0, 24.5, index + 1) }
                <g transform={point(0.0, HEADING).translate()}>{ painter.still(timeline) }</g>
            </g>
        }
    });
    let (body, size) =
        (markup::write(&cells.collect()), corner(steps.len().min(COLUMNS), steps.len().div_ceil(COLUMNS)));
    Ok(document((size.x, size.y), look.theme, &body))
}

/// Of the steps that playback gives a caption: the first and the last, then what the author says, then
/// faults, then the other turning points, then those furthest from any that is taken.
fn key_steps(timeline: &Timeline, last: usize, look: &Look) -> Vec<usize> {
    let (start, detail) = (timeline.position(), look.detail(timeline));
    let mut featured: Vec<usize> = (start + 1..=last).filter(|&step| pace::features(timeline, detail, step)).collect();
    if featured.len() < STEPS_MAX {
        featured.insert(0, start);
        return featured;
    }
    let weight = |index: usize| match timeline.step(featured[index]).map(|step| &step.note.event) {
        Some(Event::Scene(Scene::Said(_))) => 3,
        Some(Event::Election(Election::VoteChanged { .. } | Election::Decided { .. })) => 1,
        event => event.and_then(landmark::kind).map_or(0, |(class, _)| if class == "fault" { 2 } else { 1 }),
    };
    let mut taken = vec![0, featured.len() - 1];
    while taken.len() < STEPS_MAX {
        let distance = |index: usize| taken.iter().map(|other| other.abs_diff(index)).min();
        let left = (0..featured.len()).filter(|index| !taken.contains(index));
        taken.extend(left.max_by_key(|&index| (weight(index), distance(index))));
    }
    taken.sort_unstable();
    taken.into_iter().map(|index| featured[index]).collect()
}
