//! Whatever was picked: its state, with what the last step changed, and what can be done to it.

mod hosts;
mod network;
mod node;

use std::rc::Rc;

use yew::prelude::*;
use zooscope_core::view::{Names, View};
use zooscope_core::{Host, World, Zxid};
use zooscope_draw::text::{Phrase, caption};
use zooscope_draw::{Pick, fill};

use crate::app::{PanelProps, Sheet, tree};

/// One moment, as an inspector reads it.
struct Scene<'a> {
    world: &'a World,
    view: &'a View,
    names: &'a Names,
}

#[derive(Default)]
struct Dossier {
    title: String,
    subtitle: String,
    sections: Vec<Section>,
}

struct Section {
    /// `None` for facts that need no heading.
    heading: Option<String>,
    facts: Vec<(String, String)>,
}

#[component]
pub fn Inspector(props: &PanelProps) -> Html {
    let player = props.driver.player();
    let (timeline, view) = (player.timeline(), &*props.view);
    let before = use_memo((timeline.position(), Rc::as_ptr(timeline.run().scenario())), |_| timeline.before_step());
    let Some(pick) = props.pick() else { return Html::default() };
    if let Pick::Write(zxid) = pick {
        return html! { <WritePath panel={props.clone()} zxid={*zxid} /> };
    }
    let seen_from = tree::server_shown(props);
    let dossier = |scene: &Scene| match pick {
        Pick::Host(Host::Server(id)) => hosts::server(scene, *id),
        Pick::Host(Host::Client(id)) => {
            scene.view.clients.get(id.index()).map(|client| hosts::client(scene, client)).unwrap_or_default()
        }
        Pick::Link(a, b) => network::link(scene, *a, *b),
        Pick::Message(serial) => network::message(scene, *serial),
        Pick::Node(path) => node::dossier(scene, seen_from, path),
        Pick::Write(_) => Dossier::default(),
    };
    let names = timeline.names();
    let now = dossier(&Scene { world: timeline.run().world(), view, names });
    let then = dossier(&Scene { world: before.0.world(), view: &before.1, names });
    let actions = match pick {
        Pick::Host(host) => hosts::actions(props, *host),
        Pick::Link(a, b) => network::link_actions(props, *a, *b),
        Pick::Message(serial) => network::message_actions(props, *serial),
        Pick::Node(_) | Pick::Write(_) => Html::default(),
    };
    // A message that was just sent is all new, which would pick out nothing.
    let then = if let Pick::Message(_) = pick { &now } else { &then };
    let sections = now
        .sections
        .iter()
        .map(|section| section.draw(then.sections.iter().find(|old| old.heading == section.heading)));
    html! {
        <Sheet title={now.title.clone()} subtitle={now.subtitle.clone()} on_side={props.on_side.clone()}>
            { actions }
            { for sections }
        </Sheet>
    }
}

#[derive(Properties, PartialEq)]
struct WritePathProps {
    panel: PanelProps,
    zxid: Zxid,
}

#[component]
fn WritePath(WritePathProps { panel, zxid }: &WritePathProps) -> Html {
    let steps = use_traced(panel);
    let player = panel.driver.player();
    let timeline = player.timeline();
    let items = steps.iter().filter_map(|&index| {
        let onclick = panel.driver.on::<MouseEvent>(move |player| player.visit(index));
        let class = classes!("event", (index > timeline.position()).then_some("ahead"), (index == timeline.position()).then_some("now"));
        Some(html! { <li><button {class} {onclick}><span>{ caption(&timeline.step(index)?.note, timeline.names()).html() }</span></button></li> })
    });
    html! {
        <Sheet title={fill!(Phrase::WriteTitle, zxid = zxid).to_string()} on_side={panel.on_side.clone()}>
            <p class="quiet">{ if steps.is_empty() { Phrase::WriteUnknown } else { Phrase::WriteAbout }.text() }</p>
            <ol class="path">{ for items }</ol>
        </Sheet>
    }
}

/// The steps of the write that is picked, if one is.
#[hook]
pub fn use_traced(panel: &PanelProps) -> Rc<[usize]> {
    let player = panel.driver.player();
    let timeline = player.timeline();
    let zxid = if let Some(Pick::Write(zxid)) = panel.pick() { Some(*zxid) } else { None };
    let traced = use_memo((zxid, timeline.step_count(), Rc::as_ptr(timeline.run().scenario())), |(zxid, ..)| {
        Rc::<[usize]>::from(zxid.and_then(|zxid| timeline.write_path(zxid)).unwrap_or_default().steps)
    });
    Rc::clone(&traced)
}

impl Section {
    fn new(heading: impl ToString, facts: impl IntoIterator<Item = (String, String)>) -> Self {
        Self { heading: Some(heading.to_string()), facts: facts.into_iter().collect() }
    }

    fn draw(&self, before: Option<&Self>) -> Html {
        let facts = self.facts.iter().map(|fact @ (term, value)| {
            let is_changed = before.is_none_or(|before| !before.facts.contains(fact));
            html! { <div class={classes!(is_changed.then_some("changed"))} title={is_changed.then_some(Phrase::Changed.text())}><dt>{ term }</dt><dd>{ value }</dd></div> }
        });
        html! {
            <>
                { self.heading.as_ref().map(|heading| html! { <h3>{ heading }</h3> }) }
                if self.facts.is_empty() { <p class="quiet">{ Phrase::None.text() }</p> } else { <dl>{ for facts }</dl> }
            </>
        }
    }
}

fn fact(term: impl ToString, value: impl ToString) -> (String, String) {
    (term.to_string(), value.to_string())
}

fn with_hex(zxid: Zxid) -> String {
    format!("{zxid} = {:#x}", zxid.bits())
}
