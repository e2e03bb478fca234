//! A simulated ensemble for Rust programs, with clients in Curator's manner.
//!
//! A call blocks by running the simulation until its reply, so a minute of waiting takes about a millisecond.
//!
//! ```
//! use zooscope_core::ensemble::Ensemble;
//!
//! let ensemble = Ensemble::new(3)?;
//! let alice = ensemble.client("alice").namespace("shop").start()?;
//! alice.create("/stock/apples").data("7").creating_parents().run()?;
//!
//! ensemble.run("crash leader")?;
//! let (data, stat) = alice.get("/stock/apples").run()?; // Retried until there is a new leader.
//! assert_eq!((&*data, stat.version), (&b"7"[..], 0));
//! # Ok::<(), zooscope_core::ensemble::Error>(())
//! ```
//!
//! Callbacks run in the order of their events, just before the call that let the time pass returns.

mod builder;
mod client;
mod request;

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use thiserror::Error;

pub use builder::ClientBuilder;
pub use client::{Cache, Client, Lock};
pub use request::{Request, Transaction};

use crate::api::Code;
use crate::base::{ClientId, Duration, Host};
use crate::event::{Client as ClientEvent, Event};
use crate::monitor::Monitored;
use crate::recipes::Answer;
use crate::scenario::{self, Live, Output};
use crate::shell::{Action, Command, News};
use crate::tree::PathError;

#[derive(Clone, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum Error {
    /// ZooKeeper's answer.
    #[error("KeeperErrorCode = {0:?}")]
    Keeper(Code),
    #[error(transparent)]
    Path(#[from] PathError),
    /// A line could not be read, or what it waited for did not happen in 10 simulated minutes.
    #[error("{}", .0.problem)]
    Scenario(#[from] scenario::Error),
}

type Result<T> = std::result::Result<T, Error>;
type Listener = Rc<RefCell<dyn FnMut(&News)>>;

/// A clone is another handle on the same ensemble.
#[derive(Clone)]
pub struct Ensemble(Rc<Shared>);

struct Shared {
    live: RefCell<Live>,
    heard: RefCell<Heard>,
    listeners: RefCell<Vec<(Source, Listener)>>,
    /// A callback may make calls of its own. Their news waits its turn.
    is_calling_back: Cell<bool>,
}

/// A client, and the command that its news stems from; 0 for the connection's own.
type Source = (ClientId, u32);

#[derive(Default)]
struct Heard {
    news: VecDeque<(Source, Rc<News>)>,
    /// The commands that have ended since the last one was given.
    ended: Vec<(u32, Rc<std::result::Result<Answer, Code>>)>,
    answers: Vec<String>,
}

impl Ensemble {
    pub fn new(servers: u8) -> Result<Self> {
        Self::from_scenario(&format!("servers {servers}"))
    }

    /// Runs the scenario to its end, and goes on from there.
    pub fn from_scenario(text: &str) -> Result<Self> {
        let (live, heard, listeners) = (RefCell::new(Live::new(text)?), RefCell::default(), RefCell::default());
        Ok(Self(Rc::new(Shared { live, heard, listeners, is_calling_back: Cell::new(false) })))
    }

    pub fn client(&self, name: &str) -> ClientBuilder {
        ClientBuilder::new(self.clone(), name)
    }

    /// Runs lines of the scenario language, and returns their answers: faults, `until`, or any client's command.
    ///
    /// ```
    /// # let ensemble = zooscope_core::ensemble::Ensemble::new(3)?;
    /// assert_eq!(ensemble.run("until leader\ncrash s1\nstatus s1")?, ["s1 down"]);
    /// # Ok::<(), zooscope_core::ensemble::Error>(())
    /// ```
    pub fn run(&self, lines: &str) -> Result<Vec<String>> {
        let mut answers = Vec::new();
        for line in lines.lines() {
            let outcome = self.0.live.borrow_mut().add(line, |out, world| self.hear(out, world));
            answers.append(&mut self.0.heard.borrow_mut().answers);
            self.call_back();
            outcome?;
        }
        Ok(answers)
    }

    pub fn wait(&self, duration: Duration) -> Result<()> {
        self.run(&format!("wait {duration}")).map(drop)
    }

    fn command(&self, client: ClientId, name: &str, action: Action, listener: Option<Listener>) -> Result<Answer> {
        let id = self.0.live.borrow().world().orders_given + 1;
        self.0.listeners.borrow_mut().extend(listener.map(|listener| ((client, id), listener)));
        let command = Command { text: name.into(), notices: Vec::new(), action };
        let outcome = self.0.live.borrow_mut().add_command(client, command, |out, world| self.hear(out, world));
        let answer = {
            let heard = &mut *self.0.heard.borrow_mut();
            heard.answers.clear();
            heard.ended.drain(..).find(|ended| ended.0 == id)
        };
        self.call_back();
        outcome?;
        answer.map_or(Ok(Answer::Nothing), |(_, result)| (*result).clone().map_err(Error::Keeper))
    }

    fn hear(&self, out: &Output, _: &Monitored) {
        let heard = &mut *self.0.heard.borrow_mut();
        heard.answers.extend(out.answers().map(str::to_owned));
        for note in &out.notes {
            match (note.actor, &note.event) {
                (_, Event::Client(ClientEvent::Finished { id, result, .. })) => heard.ended.push((*id, result.clone())),
                (Some(Host::Client(client)), Event::Client(ClientEvent::Printed { source, news, .. })) => {
                    heard.news.push_back(((client, *source), news.clone()));
                }
                _ => {}
            }
        }
    }

    fn call_back(&self) {
        if self.0.is_calling_back.replace(true) {
            return;
        }
        let next = || self.0.heard.borrow_mut().news.pop_front();
        while let Some((source, news)) = next() {
            let listeners = self.0.listeners.borrow().clone();
            listeners
                .iter()
                .filter(|listener| listener.0 == source)
                .for_each(|(_, listener)| listener.borrow_mut()(&news));
        }
        self.0.is_calling_back.set(false);
    }
}

fn listener(listen: impl FnMut(&News) + 'static) -> Listener {
    Rc::new(RefCell::new(listen))
}
