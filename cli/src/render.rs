//! A moment of a scenario as a standalone SVG, drawn by the components that the page uses.

use std::rc::Rc;

use clap::ValueEnum;
use futures_executor::block_on;
use yew::LocalServerRenderer;
use zooscope_core::Timeline;
use zooscope_core::scenario::Scenario;
use zooscope_draw::text::{Language, caption_at};
use zooscope_draw::{Inside, OpenStage, OpenStageProps, Row, Sequence, SequenceProps, StageProps, Theme, standalone};

/// A diagram of more steps is of no use on a page.
const SEQUENCE_STEPS_MAX: usize = 2_000;

#[derive(clap::Args)]
pub struct Options {
    /// Draw the moment of this `mark`, in place of the last
    #[arg(long, value_name = "MARK")]
    at: Option<String>,
    /// Draw the sequence diagram from `mark start` to that moment, in place of the stage
    #[arg(long)]
    sequence: bool,
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    theme: Colours,
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    lang: Words,
    /// The room there is. A crowded drawing takes more
    #[arg(long, value_name = "PX", default_value_t = 760, value_parser = clap::value_parser!(u16).range(300..=4000))]
    width: u16,
    /// The stage's height, without its caption [default: suits the width]
    #[arg(long, value_name = "PX", conflicts_with = "sequence", value_parser = clap::value_parser!(u16).range(200..=4000))]
    height: Option<u16>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Colours {
    #[default]
    Light,
    Dark,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Words {
    #[default]
    En,
    #[value(alias = "zh-cn")]
    Zh,
}

/// Returns the SVG, or why there is none.
pub fn svg(scenario: Scenario, options: &Options) -> Result<String, String> {
    let mut timeline = Timeline::new(scenario);
    let start = if timeline.seek_mark("start") { timeline.position() + 1 } else { 0 };
    match options.at.as_deref() {
        Some(mark) if timeline.seek_mark(mark) => {}
        None | Some("end") => timeline.seek_end(),
        Some(mark) => return Err(format!("the run reaches no `mark {mark}`")),
    }
    let (position, width) = (timeline.position(), f64::from(options.width));
    let language = match options.lang {
        Words::En => Language::English,
        Words::Zh => Language::Chinese,
    };
    let theme = match options.theme {
        Colours::Light => Theme::Light,
        Colours::Dark => Theme::Dark,
    };
    language.speak();
    let (markup, words) = if options.sequence {
        let steps = if start <= position { start } else { 0 }..position + 1;
        if steps.len() > SEQUENCE_STEPS_MAX {
            return Err(format!(
                "a sequence diagram holds at most {SEQUENCE_STEPS_MAX} steps, and this has {}; put `mark start` later",
                steps.len()
            ));
        }
        let rows = Row::all(&timeline, steps);
        let hosts = Row::hosts(&rows, &timeline).into();
        let props =
            SequenceProps { hosts, rows: rows.into(), position, width, language, traced: Rc::from([]), on_step: None };
        (block_on(LocalServerRenderer::<Sequence>::with_props(props).hydratable(false).render()), String::new())
    } else {
        let step = timeline.step(position).expect("the step shown has been explored").clone();
        let suitable = if width < 560.0 { 520.0 } else { (width * 0.5).max(400.0) };
        let size = (width, options.height.map_or(suitable, f64::from));
        let (view, time) = (Rc::new(timeline.view()), timeline.time().0 as f64);
        let inside = Inside::new(Rc::new(timeline.contents(&view, None)), timeline.run().detail());
        let words = caption_at(inside.detail, &step.note, &inside.contents).to_string();
        let stage =
            StageProps { view, step, time, size, language, selected: None, pointed: Rc::from([]), on_select: None };
        (
            block_on(
                LocalServerRenderer::<OpenStage>::with_props(OpenStageProps { stage, inside })
                    .hydratable(false)
                    .render(),
            ),
            words,
        )
    };
    Ok(standalone(&markup, &words, theme))
}
