//! The panel under the stage: what has happened so far, as logs, as captions, or as a scenario.

use yew::prelude::*;
use zooscope_draw::text::{Phrase, caption};

use crate::app::{PanelProps, logs, tab};
use crate::theatre::use_size;

const EVENTS_SHOWN: usize = 80;

#[component]
pub fn Records(PanelProps { driver, view, .. }: &PanelProps) -> Html {
    let open = use_state_eq(|| Phrase::LogsTab);
    let panel = use_node_ref();
    let width = use_size(panel.clone()).map_or(0.0, |size| size.0);
    let player = driver.player();
    let timeline = player.timeline();

    let body = match *open {
        Phrase::LogsTab => html! { <div class="body">{ logs::draw(timeline, view, width) }</div> },
        Phrase::EventsTab => {
            let latest = timeline.steps(0..timeline.position() + 1).enumerate().rev().take(EVENTS_SHOWN);
            let events = latest.map(|(index, step)| {
                let onclick = driver.on::<MouseEvent>(move |player| {
                    player.pause();
                    player.seek_step(index);
                });
                html! { <button class="event" key={index} {onclick}><small>{ index }</small><span>{ caption(&step.note, timeline.names()).html() }</span></button> }
            });
            html! { <div class="body latest-last">{ for events }</div> }
        }
        _ => html! { <div class="body latest-last" tabindex="0"><pre>{ timeline.transcript() }</pre></div> },
    };
    let tabs = [Phrase::LogsTab, Phrase::EventsTab, Phrase::ScenarioTab].map(|name| {
        let setter = open.setter();
        tab(name, *open == name, Callback::from(move |_| setter.set(name)))
    });
    html! {
        <section class={classes!("panel", "records", (view.servers.len() > 5).then_some("tall"))} ref={panel}>
            <div class="heading">
                <div role="tablist">{ for tabs }</div>
                { (*open == Phrase::LogsTab).then(|| html! { <p class="key">{ Phrase::LogsKey.text() }</p> }) }
            </div>
            { body }
        </section>
    }
}
