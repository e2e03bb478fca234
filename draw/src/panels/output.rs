//! What clients typed, and what zkCli printed.

use yew::prelude::*;
use zooscope_core::event::{Client, Event};
use zooscope_core::{ClientId, Host, Note, Timeline};

use crate::fill;
use crate::text::{Phrase, label};

pub const LINES_SHOWN: usize = 150;
const NOTES_SEARCHED: usize = 5_000;

/// The latest lines of one client, or of all. Among all, a line says whose it is unless it answers the prompt above it.
/// An answer that comes after a later command says which one it is for.
pub fn lines(timeline: &Timeline, client: Option<ClientId>) -> Vec<Html> {
    let is_wanted = |note: &&Note| client.is_none_or(|client| note.actor == Some(client.into()));
    let notes: Vec<&Note> = timeline.console().rev().take(NOTES_SEARCHED).filter(is_wanted).take(LINES_SHOWN).collect();
    let (mut lines, mut typist) = (Vec::new(), None);
    // Each client's command that was typed or answered last.
    let mut topics: Vec<(Option<Host>, &str)> = Vec::new();
    for note in notes.into_iter().rev() {
        let name = note.actor.map(|actor| timeline.names().of(actor)).unwrap_or_default();
        typist = typist.filter(|&typist| note.actor == Some(typist));
        let whose = if client.is_some() || note.actor == typist { String::new() } else { format!("[{name}] ") };
        match &note.event {
            Event::Client(Client::Typed { command }) => {
                typist = note.actor;
                topics.push((note.actor, command));
                lines.push(html! { <p><span class="prompt">{ format!("{name}> ") }</span>{ label::shorten(command, 2_000) }</p> });
            }
            Event::Client(Client::Finished { command, lines: printed, .. }) => {
                let topic = topics.iter().rfind(|(actor, _)| *actor == note.actor);
                if !printed.is_empty() && topic.is_some_and(|&(_, topic)| topic != &**command) {
                    let heading = fill!(Phrase::AnswerTo, command = label::shorten(command, 60));
                    lines.push(line("prompt", &format!("{whose}{heading}")));
                    topics.push((note.actor, command));
                }
                let latest = &printed[printed.len().saturating_sub(LINES_SHOWN)..];
                lines.extend(latest.iter().map(|text| line("answer", &format!("{whose}{text}"))));
            }
            Event::Client(Client::Printed { line: text, .. }) => {
                lines.push(line(
                    if text.contains("type:None") { "answer" } else { "watched" },
                    &format!("{whose}{text}"),
                ));
            }
            _ => {}
        }
    }
    lines
}

pub fn line(class: &'static str, text: &str) -> Html {
    html! { <p {class}>{ label::shorten(text, 2_000) }</p> }
}
