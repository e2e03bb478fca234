//! What applications build on ZooKeeper. A recipe uses only the client's own API; no server knows that it exists.
//!
//! Each is a small state machine. It makes calls through a [`Zk`], and is given a [`Signal`] for each reply,
//! watch event and change in the connection's state. The pseudocode at the top of each file is the whole idea.

mod cache;
mod config;
mod contender;
mod fact;
mod ids;
mod lock;
mod master;
mod queue;
mod registry;
mod watcher;
mod zk;

use serde::Serialize;

pub use cache::{Cache, CacheEvent, CacheEventType, Scope, StartMode};
pub use config::{Publisher, Subscriber};
pub use contender::{Contender, Style, sequence_of};
pub use fact::{LockFact, RecipeFact};
pub use ids::IdMaker;
pub use lock::Lock;
pub use master::Master;
pub use queue::{Consumer, Producer};
pub use registry::{Discovery, Registration};
pub use watcher::Watcher;
pub use zk::{Answer, Effects, Said, Zk};

use crate::client::curator::Signal;

#[derive(Clone, Debug, PartialEq)]
pub enum Recipe {
    Lock(Lock),
    Master(Master),
    Producer(Producer),
    Consumer(Consumer),
    IdMaker(IdMaker),
    Registration(Registration),
    Discovery(Discovery),
    Publisher(Publisher),
    Subscriber(Subscriber),
    Watcher(Watcher),
    Cache(Cache),
}

/// Which pseudocode a recipe runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "name", content = "style", rename_all = "camelCase")]
pub enum RecipeKind {
    Lock(Style),
    Master(Style),
    Producer,
    Consumer,
    IdMaker,
    Registration,
    Discovery,
    Publisher,
    Subscriber,
    Watcher,
    Cache(Scope),
}

/// The line of that pseudocode that a recipe is on, by what the line does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Line {
    Create,
    List,
    Read,
    Watch,
    Wait,
    Write,
    Hold,
    Delete,
}

impl Recipe {
    pub fn on(&mut self, signal: Signal, zk: &mut Zk) {
        match self {
            Self::Lock(lock) => lock.on(signal, zk),
            Self::Master(master) => master.on(signal, zk),
            Self::Producer(producer) => producer.on(signal, zk),
            Self::Consumer(consumer) => consumer.on(signal, zk),
            Self::IdMaker(maker) => maker.on(signal, zk),
            Self::Registration(registration) => registration.on(signal, zk),
            Self::Discovery(discovery) => discovery.on(signal, zk),
            Self::Publisher(publisher) => publisher.on(signal, zk),
            Self::Subscriber(subscriber) => subscriber.on(signal, zk),
            Self::Watcher(watcher) => watcher.on(signal, zk),
            Self::Cache(cache) => cache.on(signal, zk),
        }
    }

    pub fn position(&self) -> (RecipeKind, Line) {
        match self {
            Self::Lock(Lock { contender, .. }) => (RecipeKind::Lock(contender.style()), contender.line()),
            Self::Master(master) => (RecipeKind::Master(master.contender.style()), master.line()),
            Self::Producer(producer) => (RecipeKind::Producer, producer.line),
            Self::Consumer(consumer) => (RecipeKind::Consumer, consumer.line),
            Self::IdMaker(maker) => (RecipeKind::IdMaker, maker.line),
            Self::Registration(registration) => (RecipeKind::Registration, registration.contender.line()),
            Self::Discovery(discovery) => (RecipeKind::Discovery, discovery.line),
            Self::Publisher(publisher) => (RecipeKind::Publisher, publisher.line),
            Self::Subscriber(subscriber) => (RecipeKind::Subscriber, subscriber.line),
            Self::Watcher(watcher) => (RecipeKind::Watcher, watcher.line()),
            Self::Cache(cache) => (RecipeKind::Cache(cache.scope), cache.line()),
        }
    }

    /// Its part in a race to come first, if it is in one.
    pub fn contender(&self) -> Option<&Contender> {
        match self {
            Self::Lock(Lock { contender, .. })
            | Self::Master(Master { contender, .. })
            | Self::Registration(Registration { contender }) => Some(contender),
            _ => None,
        }
    }
}
