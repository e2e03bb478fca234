//! Pictures that need no script: one moment, key steps side by side, a poster, or the whole run in motion.

mod animation;
mod gif;
mod painter;
mod panels;
mod playback;
mod strip;

use std::fmt;
use std::rc::Rc;

use yew::prelude::*;
use zooscope_core::scenario::Detail;
use zooscope_core::{Host, Path, Timeline};

pub use animation::Animation;
pub use gif::Gif;
pub use playback::{FRAME_MILLIS, Film, Rehearsal};
pub use strip::{STRIP_WIDTH, strip};

use crate::panels::Panel;
use crate::picture::painter::Painter;
use crate::stage::geometry::px;
use crate::standalone::{as_xml, document, style};
use crate::text::{Language, Phrase};
use crate::{Row, SequenceProps, Theme, fill, markup, sequence};

/// A PNG has this many pixels to each of the drawing's, to be sharp in print.
pub const PNG_SCALE: f32 = 2.0;
/// A diagram of more steps is of no use on a page.
const SEQUENCE_STEPS_MAX: usize = 2_000;
/// Below this width a figure's stage is taller than it is wide.
const NARROW: f64 = 560.0;

#[derive(Clone, Debug)]
pub struct Look {
    /// The room for the stage. A crowded one takes more.
    pub size: (f64, f64),
    /// `None` follows the page or the reader.
    pub theme: Option<Theme>,
    pub language: Language,
    /// `None` leaves it to the scenario.
    pub detail: Option<Detail>,
    pub pinned: Option<Path>,
    pub panels: Vec<Panel>,
}

impl Look {
    pub fn of_width(width: f64) -> Self {
        let size = (width, if width < NARROW { 520.0 } else { (width * 0.5).max(400.0) });
        Self {
            size,
            theme: Some(Theme::Light),
            language: Language::English,
            detail: None,
            pinned: None,
            panels: Vec::new(),
        }
    }

    fn detail(&self, timeline: &Timeline) -> Detail {
        self.detail.unwrap_or_else(|| timeline.run().detail())
    }
}

/// Why there is no picture.
#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    NoMark(String),
    /// Of `mark start` and this mark.
    EndsBeforeStart(String),
    DiagramTooLong(usize),
    FilmTooLong,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoMark(mark) => fill!(Phrase::PictureNoMark, mark = mark),
            Self::EndsBeforeStart(mark) => fill!(Phrase::PictureEndsEarly, mark = mark),
            Self::DiagramTooLong(count) => fill!(Phrase::PictureLongDiagram, most = SEQUENCE_STEPS_MAX, count = count),
            Self::FilmTooLong => fill!(Phrase::PictureLongFilm, minutes = playback::MINUTES_MAX),
        }
        .fmt(f)
    }
}

impl std::error::Error for Refusal {}

/// Shows a mark, or else the end.
pub fn seek(timeline: &mut Timeline, mark: Option<&str>) -> Result<(), Refusal> {
    match mark {
        Some(mark) if timeline.seek_mark(mark) => {}
        None | Some("end") => timeline.seek_end(),
        Some(mark) => return Err(Refusal::NoMark(mark.to_owned())),
    }
    Ok(())
}

/// Shows what a figure opens with.
fn rewind(timeline: &mut Timeline) {
    if !timeline.seek_mark("start") {
        timeline.seek_step(0);
    }
}

/// The stage at the moment shown, with its caption and panels.
pub fn still(timeline: &Timeline, look: &Look) -> String {
    let mut painter = Painter::fitted(timeline, look);
    let drawing = markup::write(&painter.still(timeline));
    painter.document(&drawing)
}

/// What a figure opens with, laid out as the figure is at whatever width the picture is shown.
pub fn poster(timeline: &mut Timeline, look: &Look) -> String {
    const SWITCH: &str =
        ".tall { display: none; } @media (max-width: 559px) { .tall { display: inline; } .wide { display: none; } }";
    rewind(timeline);
    let drawings = [("wide", (760.0, 400.0)), ("tall", (360.0, 510.0))].map(|(class, size)| {
        let mut painter = Painter::fitted(timeline, &Look { size, panels: Vec::new(), ..look.clone() });
        let view_box = format!("0 0 {} {}", px(painter.width()), px(painter.height()));
        html! { <svg {class} viewBox={view_box} preserveAspectRatio="xMidYMin">{ painter.still(timeline) }</svg> }
    });
    let (style, drawings) = (style(look.theme), markup::write(&drawings.into_iter().collect()));
    as_xml(&format!("<svg xmlns=\"http://www.w3.org/2000/svg\"><style>{style}{SWITCH}</style>{drawings}</svg>\n"))
}

/// The messages from `mark start` to the moment shown.
pub fn diagram(timeline: &Timeline, look: &Look) -> Result<String, Refusal> {
    look.language.speak();
    let position = timeline.position();
    // Up to `mark start` itself, the diagram is of the messages that the moment has on their way, or else of its last.
    let first = match timeline.step_at("start") {
        Some(start) if start < position => start + 1,
        Some(start) if start == position => latest_sendings(timeline),
        _ => 0,
    };
    if position + 1 - first > SEQUENCE_STEPS_MAX {
        return Err(Refusal::DiagramTooLong(position + 1 - first));
    }
    let rows = Row::all(timeline, first..position + 1);
    let (size, drawing) = diagram_of(Row::hosts(&rows, timeline).into(), rows, timeline, look);
    Ok(document(size, look.theme, &markup::write(&drawing)))
}

/// The step that sent the oldest message still on its way, or else the last that sent any.
fn latest_sendings(timeline: &Timeline) -> usize {
    let oldest = timeline.view().messages.iter().map(|message| message.serial).min().unwrap_or(u64::MAX);
    let mut steps = timeline.steps(0..timeline.position() + 1);
    steps.rposition(|step| !step.sent().is_empty() && step.sent().start <= oldest).unwrap_or(timeline.position())
}

fn diagram_of(hosts: Rc<[(Host, String)]>, rows: Vec<Row>, timeline: &Timeline, look: &Look) -> ((f64, f64), Html) {
    let (position, width, language) = (timeline.position(), look.size.0, look.language);
    let props =
        SequenceProps { hosts, rows: rows.into(), position, width, language, traced: Rc::from([]), on_step: None };
    let (size, drawing) = sequence::drawing(&props);
    (size, html! { <g class="sequence">{ drawing }</g> })
}
