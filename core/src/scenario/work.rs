//! Counts what a run costs, so that one which would take minutes or gigabytes is refused.
//!
//! It counts and does not measure, so a run meets a limit at the same advance on every machine.

use crate::base::Time;
use crate::event::{Broadcast, Client, Event};
use crate::monitor::{Monitored, Note};
use crate::scenario::error::WorkLimit;
use crate::scenario::limits;
use crate::tree::TxnBody;

/// An event with something to tell takes this many times as long as a ping.
const NOTE_EVENTS: u64 = 3;
/// In bytes: a transaction with its place in every log and tree, each copy of its path, a step, a name in a list,
/// and a session in a table.
const TXN_MEMORY: u64 = 1_500;
const PATH_COPIES: u64 = 5;
const STEP_MEMORY: u64 = 120;
const NAME_MEMORY: u64 = 16;
const SESSION_MEMORY: u64 = 32;
/// Looking at this many nodes takes as long as a ping.
const NODES_PER_EVENT: u64 = 16;
/// After this many pings in a row, the rest of a wait is taken to be as busy.
const STEADY: u64 = 1 << 18;

/// Who runs it, which decides what stays in memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Runner {
    /// Prints as it goes.
    Batch,
    /// Keeps every step and every answer.
    Timeline,
    /// A program's own loop, which is the program's to bound.
    Program,
}

#[derive(Clone, Debug)]
pub(crate) struct Work {
    runner: Runner,
    events: u64,
    pub printed: u64,
    names: u64,
    /// What the next wait will print.
    unreported: u64,
    memory: u64,
    /// The time of the last note, and the count of events then.
    last_note: (Time, u64),
}

impl Work {
    pub fn new(runner: Runner) -> Self {
        Self { runner, events: 0, printed: 0, names: 0, unreported: 0, memory: 0, last_note: (Time(0), 0) }
    }

    /// Roughly the time that the run has taken, in pings.
    pub fn effort(&self) -> u64 {
        self.events + self.names / 2 + self.printed / 128
    }

    pub fn count_advance(&mut self, notes: &[Note], world: &Monitored) {
        self.events += 1;
        self.count_history(NAME_MEMORY * (world.seen.names_listed - self.names));
        self.names = world.seen.names_listed;
        for note in notes {
            self.events += NOTE_EVENTS;
            self.last_note = (note.time, self.events);
            self.count_history(STEP_MEMORY);
            match &note.event {
                Event::Broadcast(Broadcast::Proposed { txn, .. }) => self.count_txn(&txn.body, world),
                Event::Client(Client::Requested { op, .. }) => {
                    self.count_history(op.path().map_or(0, |path| path.as_str().len() as u64));
                }
                _ => {}
            }
        }
    }

    pub fn count_answer(&mut self, line: &str) {
        self.printed += line.len() as u64;
        // Once in the transcript, and once in its client's console.
        self.count_history(2 * line.len() as u64);
    }

    pub fn count_unreported(&mut self, line: &str) {
        // It is copied as it is reported.
        self.unreported += 2 * line.len() as u64;
    }

    pub fn on_reported(&mut self) {
        self.unreported = 0;
    }

    /// `wait_end` is when the wait that is under way will end, if that is known.
    pub fn check(&self, world: &Monitored, wait_end: Option<Time>) -> Result<(), WorkLimit> {
        let (since, quiet) = (self.last_note.0, self.events - self.last_note.1);
        let to_come = wait_end
            .filter(|_| quiet > 0 && quiet.is_multiple_of(STEADY))
            .map_or(0, |end| (end - world.now).0 / ((world.now - since).0 / quiet + 1));
        Err(match self.runner {
            Runner::Program => return Ok(()),
            _ if self.events + to_come > limits::EVENTS => WorkLimit::Events,
            _ if self.names > limits::NAMES => WorkLimit::Names,
            _ if self.printed > limits::OUTPUT => WorkLimit::Output,
            _ if self.memory + self.unreported > limits::HISTORY => WorkLimit::History,
            _ => return Ok(()),
        })
    }

    fn count_txn(&mut self, body: &TxnBody, world: &Monitored) {
        self.memory += memory_of(body);
        if let (TxnBody::CreateSession { .. } | TxnBody::CloseSession, Some(tree)) = (body, world.newest_tree()) {
            // Each server copies its table of sessions, and searches its tree for the session's nodes.
            let servers = world.servers().count() as u64;
            self.memory += SESSION_MEMORY * (servers + 2) * tree.sessions().len() as u64;
            self.events += servers * tree.size() as u64 / NODES_PER_EVENT;
        }
    }

    fn count_history(&mut self, bytes: u64) {
        if self.runner == Runner::Timeline {
            self.memory += bytes;
        }
    }
}

fn memory_of(body: &TxnBody) -> u64 {
    match body {
        TxnBody::Multi(bodies) => bodies.iter().map(memory_of).sum(),
        TxnBody::Create { path, .. } | TxnBody::Delete { path } => {
            TXN_MEMORY + PATH_COPIES * path.as_str().len() as u64
        }
        _ => TXN_MEMORY,
    }
}
