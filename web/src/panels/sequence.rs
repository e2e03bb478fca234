//! The sequence diagram of the steps around the one shown.

use std::rc::Rc;

use web_sys::Element;
use yew::prelude::*;
use zooscope_draw::text::Phrase;
use zooscope_draw::{Row, Sequence};

use crate::panels::PanelProps;

/// The diagram has three pages of steps, and turns one when the step shown leaves the middle.
const PAGE: usize = 40;
const PADDING: f64 = 46.0;

#[derive(Properties, PartialEq)]
pub struct DiagramProps {
    pub panel: PanelProps,
    pub width: f64,
    /// The steps to pick out.
    #[prop_or_default]
    pub traced: Rc<[usize]>,
}

#[component]
pub fn Diagram(DiagramProps { panel, width, traced }: &DiagramProps) -> Html {
    let (traced, body) = (traced.clone(), use_node_ref());
    let player = panel.driver.player();
    let (timeline, language) = (player.timeline(), player.language());
    let position = timeline.position();
    // A write that is picked stays in sight, unless the step shown is within it.
    let centre = traced
        .first()
        .zip(traced.last())
        .map_or(position, |(&first, &last)| if (first..=last).contains(&position) { position } else { first });
    let first = ((centre / PAGE).saturating_sub(1) * PAGE).max(player.first_step());
    let steps = first..(first + 3 * PAGE).min(timeline.step_count());
    let drawing = use_memo((steps, language, Rc::as_ptr(timeline.run().scenario())), |(steps, ..)| {
        let rows = Row::all(timeline, steps.clone());
        (Rc::<[_]>::from(Row::hosts(&rows, timeline)), Rc::<[_]>::from(rows))
    });
    let (hosts, rows) = &*drawing;
    let row = rows.iter().rposition(|row| row.step <= centre).unwrap_or(0);
    use_effect_with((body.clone(), row, first, centre != position), |(body, row, _, is_traced)| {
        if let Some(body) = body.cast::<Element>() {
            let above = if *is_traced { 36 } else { body.client_height() * 3 / 5 };
            body.set_scroll_top(Row::top(*row) as i32 - above);
        }
    });
    let on_step = use_callback(panel.driver.clone(), |step, driver| driver.change(|player| player.visit(step)));
    let width = width - PADDING;
    html! {
        <div class="body diagram" ref={body} tabindex="0">
            if rows.is_empty() {
                <p class="quiet empty">{ Phrase::SequenceEmpty.text() }</p>
            } else {
                <div class="pinned" aria-hidden="true"><Sequence hosts={hosts.clone()} rows={Rc::from([])} position=0 {width} {language} /></div>
                <div class="whole"><Sequence hosts={hosts.clone()} rows={rows.clone()} {position} {width} {language} {traced} on_step={Some(on_step)} /></div>
            }
        </div>
    }
}
