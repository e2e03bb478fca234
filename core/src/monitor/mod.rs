//! Watches a [`World`]: it passes all that happens to the checks, tells facts as events, and keeps the few
//! records that scenarios and views ask about. It can change nothing in that world.

mod events;
mod hosts;
mod latest;
mod note;
mod recipes;
mod recorder;
mod remarks;

use std::ops::Deref;

pub use hosts::HostRecord;
pub use latest::{Deed, Latest};
pub use note::{Note, Remark, VoteRead};
pub use recipes::{RecipeRecords, Record};

use crate::base::{Host, ServerSet, SessionId};
use crate::check::Checker;
use crate::event::{Election, Event};
use crate::monitor::recorder::Recorder;
use crate::server::Config;
use crate::sim::{Outgoing, World};
use crate::tree::DataTree;

/// A simulated world at one moment, with all that has been seen of it. Cloning it saves the moment.
#[derive(Clone, Debug, PartialEq)]
pub struct Monitored {
    pub(crate) sim: World,
    pub(crate) seen: Seen,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Seen {
    pub checker: Checker,
    violations_told: usize,
    pub latest: Latest,
    /// In the order of the world's machines.
    hosts: Vec<HostRecord>,
    pub recipes: RecipeRecords,
    /// Those whose closeSession has been committed, newest last.
    sessions_ended: Vec<SessionId>,
    /// The serial of the last message to reach a connection that was open.
    pub last_arrived: Option<u64>,
    /// Messages that a process has read, pings included.
    pub messages_delivered: u64,
    /// In all the lists of children that servers have sent.
    pub names_listed: u64,
    /// For real clients. In a replay there are none, and nothing is kept.
    pub outgoing: Option<Vec<Outgoing>>,
}

impl Deref for Monitored {
    type Target = World;

    fn deref(&self) -> &World {
        &self.sim
    }
}

impl Monitored {
    pub(crate) fn boot(config: Config, seed: u64, offline: ServerSet, notes: &mut Vec<Note>) -> Self {
        let mut seen = Seen {
            checker: Checker::new(&config),
            violations_told: 0,
            latest: Latest::default(),
            hosts: config.zab.servers().map(|_| HostRecord::default()).collect(),
            recipes: RecipeRecords::default(),
            sessions_ended: Vec::new(),
            last_arrived: None,
            messages_delivered: 0,
            names_listed: 0,
            outgoing: None,
        };
        let mut first = Vec::new();
        let sim = World::boot(config, seed, offline, &mut Recorder::new(&mut seen, &mut first));
        // `Booted` says this once for all of them.
        notes.extend(first.into_iter().filter(|note| !matches!(note.event, Event::Election(Election::Began { .. }))));
        Self { sim, seen }
    }

    /// Lets `change` act on the world, and adds what happens to `notes`.
    pub(crate) fn act<T>(&mut self, notes: &mut Vec<Note>, change: impl FnOnce(&mut World, &mut Recorder) -> T) -> T {
        change(&mut self.sim, &mut Recorder::new(&mut self.seen, notes))
    }

    pub(crate) fn add_stand_in(&mut self) {
        self.sim.add_stand_in();
        self.seen.hosts.push(HostRecord::default());
    }

    pub(crate) fn step(&mut self, notes: &mut Vec<Note>) {
        self.act(notes, |world, monitor| world.step(monitor));
    }

    /// Returns whether there was anything to deliver. What is chosen by hand gets a caption, even if it is routine.
    pub(crate) fn deliver(&mut self, from: Host, to: Option<Host>, notes: &mut Vec<Note>) -> bool {
        let (told, serial) = (notes.len(), self.packets_sent);
        let Some(scene) = self.act(notes, |world, monitor| world.deliver(from, to, monitor)) else { return false };
        if notes.len() == told {
            notes.push(Note {
                time: self.now,
                actor: to.or(Some(from)),
                event: Event::Scene(scene),
                remark: None,
                serial,
            });
        }
        true
    }

    pub(crate) fn record(&self, host: impl Into<Host>) -> &HostRecord {
        &self.seen.hosts[self.index(host.into())]
    }

    /// The tree of the running server that has served the latest transaction.
    pub(crate) fn newest_tree(&self) -> Option<&DataTree> {
        let running = self.servers().filter_map(|id| Some((self.record(id).delivered, self.machine(id).server()?)));
        running.max_by_key(|&(delivered, _)| delivered).map(|(_, server)| server.tree())
    }

    /// Whether the ensemble has ended this session, whatever its client believes.
    pub(crate) fn has_lost_session(&self, session: Option<SessionId>) -> bool {
        session.is_some_and(|session| self.seen.sessions_ended.contains(&session))
    }
}
