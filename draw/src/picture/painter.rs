//! Sets a moment on a page: the stage, its caption under it, and then the panels.

use std::rc::Rc;

use yew::prelude::*;
use zooscope_core::Timeline;

use crate::picture::{Look, panels};
use crate::stage::geometry::{point, px};
use crate::stage::{Canvas, Messages};
use crate::standalone::{caption, caption_height, document, wrap};
use crate::text::caption_at;
use crate::{Inside, StageProps};

pub struct Painter {
    pub look: Look,
    canvas: Canvas,
    /// Of the stage.
    size: (f64, f64),
    caption_lines: usize,
    /// `None` gives the panels the room that this moment needs.
    panel_rows: Option<usize>,
    panels_height: f64,
}

impl Painter {
    /// With just the room that the moment shown needs.
    pub fn fitted(timeline: &Timeline, look: &Look) -> Self {
        let mut painter = Self {
            look: look.clone(),
            canvas: Canvas::default(),
            size: look.size,
            caption_lines: 0,
            panel_rows: None,
            panels_height: 0.0,
        };
        let told = timeline.position();
        painter.size = painter.stage(timeline, told, 0.0, Messages::Still).0;
        painter.make_room_for(&words(timeline, told, look));
        painter.panels_height = panels::draw(timeline, told, &painter.look, painter.width(), None).0;
        painter
    }

    /// For other moments too, whose panels may be longer.
    pub fn steady(mut self, timeline: &Timeline) -> Self {
        self.panel_rows = Some(panels::ROWS);
        self.panels_height = panels::draw(timeline, timeline.position(), &self.look, self.width(), self.panel_rows).0;
        self
    }

    pub fn make_room_for(&mut self, caption: &str) {
        self.caption_lines = self.caption_lines.max(wrap(caption, self.width()).len());
    }

    pub fn width(&self) -> f64 {
        self.size.0.ceil()
    }

    pub fn height(&self) -> f64 {
        (self.panels_top() + self.panels_height).ceil()
    }

    pub fn document(&self, body: &str) -> String {
        document((self.width(), self.height()), self.look.theme, body)
    }

    pub fn still(&mut self, timeline: &Timeline) -> Html {
        self.paint(timeline, timeline.position(), timeline.time().0 as f64, Messages::Still)
    }

    /// `told` is the step of the caption, and `time` may lie between two ticks.
    pub fn paint(&mut self, timeline: &Timeline, told: usize, time: f64, messages: Messages) -> Html {
        let ((width, height), stage) = self.stage(timeline, told, time, messages);
        // As clients join, the stage may change its size.
        let scale = (self.width() / width).min(self.size.1 / height);
        let margin = point(self.width() - width * scale, self.size.1 - height * scale) * 0.5;
        let transform = ((width, height) != self.size).then(|| format!("{} scale({scale:.3})", margin.translate()));
        let lines = wrap(&words(timeline, told, &self.look), self.width());
        let panels = panels::draw(timeline, told, &self.look, self.width(), self.panel_rows).1;
        html! {
            <>
                <g class="stage" {transform}>{ stage }</g>
                { for caption(&lines, self.width(), self.size.1) }
                if !self.look.panels.is_empty() {
                    <g transform={format!("translate(0 {})", px(self.panels_top()))}>{ panels }</g>
                }
            </>
        }
    }

    fn panels_top(&self) -> f64 {
        self.size.1.ceil() + caption_height(self.caption_lines)
    }

    fn stage(&mut self, timeline: &Timeline, told: usize, time: f64, messages: Messages) -> ((f64, f64), Html) {
        let Look { size, language, .. } = self.look;
        language.speak();
        let step = timeline.step(told).expect("a step that is told has been explored").clone();
        let view = Rc::new(timeline.view());
        let inside =
            Inside::new(Rc::new(timeline.contents(&view, self.look.pinned.as_ref())), self.look.detail(timeline));
        let time = time.max(timeline.time().0 as f64);
        let props =
            StageProps { view, step, time, size, language, selected: None, pointed: Rc::from([]), on_select: None };
        self.canvas.draw(&props, &inside, messages)
    }
}

/// The caption of a step, at the moment shown.
pub fn words(timeline: &Timeline, told: usize, look: &Look) -> String {
    look.language.speak();
    let note = &timeline.step(told).expect("a step that is told has been explored").note;
    caption_at(look.detail(timeline), note, &timeline.contents(&timeline.view(), look.pinned.as_ref())).to_string()
}
