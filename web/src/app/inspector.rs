//! The server or client that was clicked: its state, and what can be done to it.

use yew::prelude::*;
use zooscope_core::view::{ClientView, ServerView};
use zooscope_core::{Host, Power, Zxid};
use zooscope_draw::fill;
use zooscope_draw::text::{Phrase, label};

use crate::app::PanelProps;

type Facts = Vec<(&'static str, String)>;

#[component]
pub fn Inspector(props: &PanelProps) -> Html {
    let view = &props.view;
    let Some(host) = props.selected else {
        return glossary();
    };
    let (name, power, state, facts) = match host {
        Host::Server(id) => {
            let server = &view.servers[id.index()];
            (id.to_string(), server.power, label::role(server).to_string(), server_facts(server))
        }
        Host::Client(id) => {
            let client = &view.clients[id.index()];
            (client.name.clone(), client.power, label::belief(client).0, client_facts(client))
        }
    };
    let others: String =
        view.servers.iter().filter(|server| host != server.id.into()).map(|server| format!(" {}", server.id)).collect();
    let actions = [
        (Phrase::Crash, format!("crash {name}"), power != Power::Down),
        (Phrase::Start, format!("start {name}"), power == Power::Down && host.server().is_some()),
        (Phrase::Freeze, format!("pause {name}"), power == Power::Up),
        (Phrase::Resume, format!("resume {name}"), power == Power::Paused),
        (Phrase::Isolate, format!("partition {name} |{others}"), power != Power::Down && !others.is_empty()),
    ];
    let buttons = actions.into_iter().filter(|action| action.2).map(|(name, line, _)| {
        html! { <button title={line.clone()} onclick={props.driver.on::<MouseEvent>(move |player| player.press(&line))}>{ name.text() }</button> }
    });
    html! {
        <section class="panel inspector">
            <h3>{ name.clone() }<small>{ state }</small></h3>
            <button class="close" aria-label={Phrase::Close.text()} onclick={props.on_select.reform(|_| None)}>{ "×" }</button>
            <dl>{ for facts.into_iter().map(|(term, value)| html! { <><dt>{ term }</dt><dd>{ value }</dd></> }) }</dl>
            <div class="actions">{ for buttons }</div>
        </section>
    }
}

fn glossary() -> Html {
    let words = [
        Phrase::GlossaryEpoch,
        Phrase::GlossaryZxid,
        Phrase::GlossaryQuorum,
        Phrase::GlossarySession,
        Phrase::GlossarySync,
    ];
    html! {
        <section class="panel inspector glossary">
            <h2>{ Phrase::GlossaryTitle.text() }</h2>
            { for words.map(|word| html! { <p>{ fill!(word).html() }</p> }) }
            <p class="invitation">{ Phrase::PickSomeone.text() }</p>
        </section>
    }
}

fn server_facts(server: &ServerView) -> Facts {
    let zxid = |zxid: Zxid| format!("{zxid} = {:#x}", zxid.bits());
    let mut facts = vec![
        ("acceptedEpoch", server.accepted_epoch.to_string()),
        ("currentEpoch", server.current_epoch.to_string()),
        (Phrase::LoggedUpTo.text(), zxid(server.logged)),
    ];
    facts.extend(server.applied.map(|applied| (Phrase::AppliedTo.text(), zxid(applied))));
    facts.extend(server.phase.map(|phase| (Phrase::Phase.text(), format!("{phase:?}"))));
    facts
}

fn client_facts(client: &ClientView) -> Facts {
    let mut facts = vec![
        (Phrase::Server.text(), client.server.to_string()),
        (Phrase::Timeout.text(), label::duration(client.timeout)),
    ];
    facts.extend(client.session.map(|session| (Phrase::Session.text(), session.to_string())));
    facts
}
