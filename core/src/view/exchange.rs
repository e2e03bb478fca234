//! What a client last asked, and what it has been told since.

use std::rc::Rc;

use crate::api::{Code, EventType, WatchedEvent};
use crate::base::ServerId;
use crate::event::{Client, Event};
use crate::monitor::Note;
use crate::recipes::Answer;
use crate::shell::News;
use crate::tree::Path;

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Exchange {
    /// The first on its list, which it is drawn beside wherever it connects later.
    pub first_server: ServerId,
    pub command: Option<Rc<str>>,
    /// How that ended, and the first line that was printed for it.
    pub answer: Option<(Rc<Result<Answer, Code>>, String)>,
    /// What a recipe or a cache has reported since.
    pub report: Option<Rc<str>>,
    /// The watch events since, newest first.
    pub events: Vec<(EventType, Path)>,
}

impl Exchange {
    /// `console` is this client's, newest first.
    pub(crate) fn of<'a>(first_server: ServerId, console: impl Iterator<Item = &'a Note>) -> Self {
        let mut exchange = Self { first_server, command: None, answer: None, report: None, events: Vec::new() };
        let mut answers = Vec::new();
        for note in console {
            match &note.event {
                Event::Client(Client::Typed { command }) => {
                    let answer = answers.into_iter().find(|&(answered, _)| answered == command);
                    (exchange.command, exchange.answer) = (Some(command.clone()), answer.map(|answer| answer.1));
                    break;
                }
                Event::Client(Client::Finished { command, lines, result, .. }) => {
                    answers.push((command, (result.clone(), lines.first().cloned().unwrap_or_default())));
                }
                Event::Client(Client::Printed { line, news, .. }) => match &**news {
                    News::Watched(WatchedEvent::Node(kind, path)) => exchange.events.push((*kind, path.clone())),
                    News::Recipe(..) | News::Cache(_) if answers.is_empty() => {
                        exchange.report.get_or_insert_with(|| line.clone());
                    }
                    _ => {}
                },
                _ => {}
            }
        }
        exchange
    }
}
