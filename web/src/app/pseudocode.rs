//! The pseudocode of every recipe that is running, with each client's name on the line that it is at.

use yew::prelude::*;
use zooscope_core::Line;
use zooscope_core::view::Part;
use zooscope_draw::text::{Phrase, label, recipe};

use crate::panels::PanelProps;
use crate::panels::recipes::running;

#[component]
pub fn Pseudocode(PanelProps { view, .. }: &PanelProps) -> Html {
    let mut listings: Vec<&Part> = Vec::new();
    for (_, part) in running(view) {
        if !listings.iter().any(|listed| (listed.kind, &listed.path) == (part.kind, &part.path)) {
            listings.push(part);
        }
    }
    let listing = |listed: &Part| {
        let lines = recipe::pseudocode(listed.kind, &listed.path).into_iter().map(|line| {
            let here = running(view)
                .filter(|(_, part)| (part.kind, &part.path, Some(part.line)) == (listed.kind, &listed.path, line.step));
            let names: Vec<Html> = here
                .map(|(client, _)| html! { <span class="tag">{ label::shorten(&client.name, 10) }</span> })
                .collect();
            let class =
                classes!((!names.is_empty()).then_some("here"), (line.step == Some(Line::Hold)).then_some("holding"));
            html! { <li {class}><code>{ line.text }</code>{ for names }</li> }
        });
        html! { <><h3>{ recipe::role(listed.kind).text() }</h3><ol>{ for lines }</ol></> }
    };
    html! {
        <section class="panel pseudocode" tabindex="0">
            <h2>{ Phrase::CodeTitle.text() }</h2>
            { for listings.into_iter().map(listing) }
        </section>
    }
}
