//! Pictures of the current run, as `zooscope render` makes them.

use std::cell::Cell;
use std::fmt::Display;
use std::rc::Rc;
use std::time::Duration;

use yew::platform::time::sleep;
use yew::prelude::*;
use zooscope_core::Timeline;
use zooscope_core::scenario::Scenario;
use zooscope_draw::picture::{self, Animation, Film, Gif, Look, Rehearsal};
use zooscope_draw::text::{Phrase, problem};
use zooscope_draw::{Theme, fill};

use crate::app::raster::Raster;
use crate::app::{PanelProps, Sheet, header};
use crate::browser;
use crate::driver::Driver;
use crate::player::Slice;

#[derive(Clone, Copy)]
enum Form {
    Moment,
    Run,
    Strip,
    Diagram,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Svg,
    Png,
    Gif,
}

const FORMS: [(Form, Phrase, [Format; 2]); 4] = [
    (Form::Moment, Phrase::ExportMoment, [Format::Svg, Format::Png]),
    (Form::Run, Phrase::ExportRun, [Format::Svg, Format::Gif]),
    (Form::Strip, Phrase::ExportStrip, [Format::Svg, Format::Png]),
    (Form::Diagram, Phrase::ExportSequence, [Format::Svg, Format::Png]),
];

impl Format {
    /// Its name, and its media type.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Svg => ("SVG", "image/svg+xml"),
            Self::Png => ("PNG", "image/png"),
            Self::Gif => ("GIF", "image/gif"),
        }
    }
}

#[derive(Clone, PartialEq)]
enum State {
    Idle,
    /// In percent.
    Drawing(u32),
    Failed(String),
}

#[component]
pub fn Export(PanelProps { driver, on_side, .. }: &PanelProps) -> Html {
    let (state, is_closed) = (use_state_eq(|| State::Idle), use_memo((), |()| Cell::new(false)));
    use_effect_with((), {
        let is_closed = is_closed.clone();
        move |()| move || is_closed.set(true)
    });
    let button = |form: Form, title: Phrase, format: Format| {
        let job = Job { driver: driver.clone(), state: state.setter(), is_closed: is_closed.clone() };
        let (name, is_busy) = (format.names().0, matches!(*state, State::Drawing(_)));
        let onclick = move |_| {
            if !is_busy {
                yew::platform::spawn_local(job.clone().save(form, format));
            }
        };
        html! { <button aria-label={format!("{title}: {name}")} aria-disabled={is_busy.then_some("true")} {onclick}>{ "↓ " }{ name }</button> }
    };
    let forms = FORMS.map(|(form, title, formats)| {
        html! { <div class="export"><span>{ title.text() }</span>{ for formats.map(|format| button(form, title, format)) }</div> }
    });
    html! {
        <Sheet title={Phrase::ExportTitle.to_string()} on_side={on_side.clone()}>
            { for forms }
            <p role="status" class={classes!(matches!(*state, State::Failed(_)).then_some("failure"))}>
                { match &*state {
                    State::Idle => String::new(),
                    State::Drawing(percent) => fill!(Phrase::ExportWorking, percent = percent).to_string(),
                    State::Failed(cause) => cause.clone(),
                } }
            </p>
            <p class="quiet">{ fill!(Phrase::ExportRunAbout).html() }</p>
        </Sheet>
    }
}

#[derive(Clone)]
struct Job {
    driver: Driver,
    state: UseStateSetter<State>,
    /// Closing the sheet stops the work.
    is_closed: Rc<Cell<bool>>,
}

/// Why there is no picture.
struct Failure(String);

impl<E: Display> From<E> for Failure {
    fn from(cause: E) -> Self {
        Self(cause.to_string())
    }
}

impl Job {
    async fn save(self, form: Form, format: Format) {
        self.state.set(State::Drawing(0));
        let ((extension, media_type), name) = (format.names(), ["stage", "run", "steps", "sequence"][form as usize]);
        let name = format!("zooscope-{name}.{}", extension.to_lowercase());
        let saved = self.draw(form, format).await.map(|bytes| browser::download(&name, media_type, &bytes));
        self.state.set(saved.map_or_else(|failure| State::Failed(failure.0), |()| State::Idle));
    }

    async fn draw(&self, form: Form, format: Format) -> Result<Vec<u8>, Failure> {
        let svg = match form {
            Form::Moment => picture::still(self.driver.player().timeline(), &self.look(760.0)),
            Form::Diagram => picture::diagram(self.driver.player().timeline(), &self.look(760.0))?,
            Form::Strip => picture::strip(&mut self.whole_run().await?, None, &self.look(picture::STRIP_WIDTH))?,
            Form::Run if format == Format::Gif => return self.gif(self.film().await?).await,
            Form::Run => self.animation(self.film().await?).await?,
        };
        Ok(if format == Format::Png {
            Raster::of(&svg, picture::PNG_SCALE).await?.png().await?
        } else {
            svg.into_bytes()
        })
    }

    fn look(&self, width: f64) -> Look {
        let theme = Some(if header::is_dark(&self.driver) { Theme::Dark } else { Theme::Light });
        let (player, look) = (self.driver.player(), Look::of_width(width));
        let (detail, pinned) = player.chosen();
        Look { theme, language: player.language(), detail, pinned, ..look }
    }

    async fn whole_run(&self) -> Result<Timeline, Failure> {
        let scenario = Scenario::parse(&self.driver.player().whole_run()).map_err(|error| problem::error(&error))?;
        let (mut timeline, mut slice) = (Timeline::new(scenario), Slice::of(Slice::BETWEEN_FRAMES));
        while !timeline.head().is_finished() && timeline.explore() {
            if !slice.has_time() {
                self.pause((0, 1)).await?;
                slice = Slice::of(Slice::BETWEEN_FRAMES);
            }
        }
        Ok(timeline)
    }

    async fn film(&self) -> Result<Film, Failure> {
        let mut rehearsal = Rehearsal::new(self.whole_run().await?, None, &self.look(760.0))?;
        let mut slice = Slice::of(Slice::WITHIN_FRAME);
        while rehearsal.advance()? {
            if !slice.has_time() {
                self.pause((0, 1)).await?;
                slice = Slice::of(Slice::WITHIN_FRAME);
            }
        }
        Ok(rehearsal.finish()?)
    }

    async fn animation(&self, film: Film) -> Result<String, Failure> {
        let (mut animation, mut slice) = (Animation::new(film), Slice::of(Slice::WITHIN_FRAME));
        while animation.advance() {
            if !slice.has_time() {
                self.pause(animation.progress()).await?;
                slice = Slice::of(Slice::WITHIN_FRAME);
            }
        }
        Ok(animation.finish())
    }

    async fn gif(&self, mut film: Film) -> Result<Vec<u8>, Failure> {
        let mut gif = Gif::new(film.size())?;
        while let Some(svg) = film.next_svg() {
            gif.add(Raster::of(&svg, 1.0).await?.pixels()?)?;
            self.pause(film.progress()).await?;
        }
        Ok(gif.finish()?)
    }

    /// Lets the page draw.
    async fn pause(&self, (done, all): (u32, u32)) -> Result<(), Failure> {
        self.state.set(State::Drawing(100 * done / all));
        sleep(Duration::ZERO).await;
        if self.is_closed.get() { Err(Failure(String::new())) } else { Ok(()) }
    }
}
