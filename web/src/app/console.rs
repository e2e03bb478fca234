//! Each client's zkCli, and a prompt for statements about the ensemble.

use web_sys::HtmlInputElement;
use yew::prelude::*;
use zooscope_core::event::{Client, Event};
use zooscope_core::view::ClientView;
use zooscope_core::{ClientId, Host, Power, Timeline};
use zooscope_draw::text::{Phrase, label};

use crate::app::{PanelProps, buttons, tab};
use crate::player::Player;
use zooscope_core::scenario::{Error, Hint, Problem};

const LINES_SHOWN: usize = 150;

#[component]
pub fn Console(PanelProps { driver, view, .. }: &PanelProps) -> Html {
    let player = driver.player();
    let timeline = player.timeline();
    // Until a tab is picked, the console follows whoever spoke last.
    let picked = use_state_eq(|| None::<Option<ClientId>>);
    let latest = timeline
        .console()
        .next_back()
        .and_then(|note| if let Some(Host::Client(client)) = note.actor { Some(client) } else { None });
    let client = picked.unwrap_or(latest).and_then(|client| view.clients.get(client.index()));
    let open = client.map(|client| client.id);
    let pick = |choice| {
        let picked = picked.setter();
        Callback::from(move |()| picked.set(Some(choice)))
    };

    let remarks = use_state_eq(Vec::new);
    let input = use_node_ref();
    let onsubmit = {
        let (driver, input, remarks) = (driver.clone(), input.clone(), remarks.setter());
        let name = client.map(|client| client.name.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            let Some(input) = input.cast::<HtmlInputElement>().filter(|input| !input.value().trim().is_empty()) else {
                return;
            };
            let typed = input.value();
            if typed.trim().eq_ignore_ascii_case("help") {
                input.set_value("");
                return remarks.set(vec![Phrase::Help.to_string()]);
            }
            remarks.set(match driver.change(|player| submit(player, name.as_deref(), typed.trim())) {
                Ok(hints) => {
                    input.set_value("");
                    hints.iter().map(|hint| hint.advice.to_string()).collect()
                }
                Err(error) => vec![error.problem.to_string()],
            });
        }
    };

    let tabs = view.clients.iter().map(|client| {
        tab(label::shorten(&client.name, 12), open == Some(client.id), pick(Some(client.id)).reform(drop))
    });
    let lines = client.map_or_else(|| statements(timeline), |client| session(timeline, client));
    let placeholder = if client.is_some() { Phrase::ClientPlaceholder } else { Phrase::ClusterPlaceholder };
    html! {
        <section class="panel console">
            <div role="tablist">{ for tabs }{ tab(Phrase::ClusterTab, open.is_none(), pick(None).reform(drop)) }</div>
            <div class="body latest-last" tabindex="0"><div>{ for lines }</div></div>
            <div role="alert">{ for remarks.iter().map(|remark| line("remark", remark)) }</div>
            <form {onsubmit}>
                <input ref={input} aria-label={Phrase::ConsoleLabel.text()} placeholder={placeholder.text()} autocomplete="off"
                    autocapitalize="off" spellcheck="false" onfocus={pick(open).reform(drop)} />
            </form>
        </section>
    }
}

/// A statement works in a client's tab, and a command in the cluster's.
fn submit(player: &mut Player, client: Option<&str>, typed: &str) -> Result<Vec<Hint>, Error> {
    // Nothing waits for the reply, so that a later click cannot cut the command short.
    let command = typed.trim_end_matches(" &");
    let as_statement = player.act(typed);
    match (as_statement.as_ref().map_err(|error| &error.problem), client) {
        (Err(Problem::NoPrompt(_) | Problem::Unknown { what: "statement", .. }), Some(name)) => {
            player.act(&format!("{name}> {command} &"))
        }
        (Err(Problem::NoPrompt(_)), None) => player.act(&buttons::order(&player.timeline().view(), 0, command)),
        _ => as_statement,
    }
}

fn session(timeline: &Timeline, client: &ClientView) -> Vec<Html> {
    let mut lines = Vec::new();
    if client.power != Power::Down && !client.commands.is_empty() {
        lines.push(line("waiting", Phrase::WaitingForServer.text()));
    }
    for note in timeline.console().rev().filter(|note| note.actor == Some(client.id.into())).take(LINES_SHOWN) {
        match &note.event {
            Event::Client(Client::Typed { command }) => {
                lines.push(html! { <p><span class="prompt">{ format!("{}> ", client.name) }</span>{ label::shorten(command, 2_000) }</p> });
            }
            Event::Client(Client::Finished { lines: printed, .. }) => {
                lines.extend(printed.iter().rev().take(LINES_SHOWN).map(|text| line("answer", text)))
            }
            Event::Client(Client::Printed { line: text }) => {
                lines.push(line(if text.contains("type:None") { "answer" } else { "watched" }, text))
            }
            _ => {}
        }
    }
    lines.reverse();
    lines
}

fn statements(timeline: &Timeline) -> Vec<Html> {
    let transcript = timeline.transcript();
    let latest = transcript.lines().rev().take(LINES_SHOWN);
    let mut lines: Vec<Html> = latest
        .map(|text| {
            text.strip_prefix("#>").map_or_else(|| line("", text), |answer| line("answer", answer.trim_start()))
        })
        .collect();
    lines.push(line("answer", Phrase::ClusterWelcome.text()));
    lines.reverse();
    lines
}

fn line(class: &'static str, text: &str) -> Html {
    html! { <p {class}>{ label::shorten(text, 2_000) }</p> }
}
