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
use crate::scenario::{self, Built, Live, Output};
use crate::shell::News;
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
    news: RefCell<VecDeque<(Source, Rc<News>)>>,
    listeners: RefCell<Vec<(Source, Listener)>>,
    /// A callback may make calls of its own. Their news waits its turn.
    is_calling_back: Cell<bool>,
}

/// A client, and the command that its news stems from; 0 for the connection's own.
type Source = (ClientId, u32);

/// During one statement.
#[derive(Default)]
struct Heard {
    /// The commands that have ended.
    ended: Vec<(u32, Rc<std::result::Result<Answer, Code>>)>,
    answers: Vec<String>,
}

impl Ensemble {
    pub fn new(servers: u8) -> Result<Self> {
        Self::from_scenario(&format!("servers {servers}"))
    }

    /// Runs the scenario to its end, and goes on from there.
    pub fn from_scenario(text: &str) -> Result<Self> {
        let (live, news, listeners) = (RefCell::new(Live::new(text)?), RefCell::default(), RefCell::default());
        Ok(Self(Rc::new(Shared { live, news, listeners, is_calling_back: Cell::new(false) })))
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
            answers.append(&mut self.enter(|live, hear| live.add(line, hear))?.answers);
        }
        Ok(answers)
    }

    pub fn wait(&self, duration: Duration) -> Result<()> {
        self.enter(|live, hear| live.add_wait(duration, hear)).map(drop)
    }

    /// All that has happened so far, as a scenario that replays it without this program. Open it in the sandbox
    /// to watch the run.
    ///
    /// ```
    /// # let ensemble = zooscope_core::ensemble::Ensemble::new(3)?;
    /// ensemble.client("alice").start()?.create("/motto").data("be kind").run()?;
    /// assert!(ensemble.scenario().ends_with("alice> call create /motto data=be%20kind\n"));
    /// # Ok::<(), zooscope_core::ensemble::Error>(())
    /// ```
    pub fn scenario(&self) -> String {
        self.0.live.borrow().text()
    }

    fn command(&self, client: ClientId, command: Built, listener: Option<Listener>) -> Result<Answer> {
        let id = self.0.live.borrow().world().orders_given + 1;
        self.0.listeners.borrow_mut().extend(listener.map(|listener| ((client, id), listener)));
        let heard = self.enter(|live, hear| live.add_command(client, command, hear))?;
        let answer = heard.ended.into_iter().find(|ended| ended.0 == id);
        answer.map_or(Ok(Answer::Nothing), |(_, result)| (*result).clone().map_err(Error::Keeper))
    }

    /// Runs one statement, and then the callbacks that it has led to.
    fn enter(
        &self,
        add: impl FnOnce(&mut Live, &mut dyn FnMut(&Output, &Monitored)) -> std::result::Result<(), scenario::Error>,
    ) -> Result<Heard> {
        let mut heard = Heard::default();
        let outcome = add(&mut self.0.live.borrow_mut(), &mut |out, _| self.hear(out, &mut heard));
        self.call_back();
        Ok(outcome.map(|()| heard)?)
    }

    fn hear(&self, out: &Output, heard: &mut Heard) {
        heard.answers.extend(out.answers().map(str::to_owned));
        for note in &out.notes {
            match (note.actor, &note.event) {
                (_, Event::Client(ClientEvent::Finished { id, result, .. })) => heard.ended.push((*id, result.clone())),
                (Some(Host::Client(client)), Event::Client(ClientEvent::Printed { source, news, .. })) => {
                    self.0.news.borrow_mut().push_back(((client, *source), news.clone()));
                }
                _ => {}
            }
        }
    }

    fn call_back(&self) {
        if self.0.is_calling_back.replace(true) {
            return;
        }
        let next = || self.0.news.borrow_mut().pop_front();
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
