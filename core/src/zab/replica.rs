//! What a running server keeps whatever its role.

use std::collections::VecDeque;
use std::rc::Rc;

use crate::api::Outcome;
use crate::config::Config;
use crate::event::Broadcast;
use crate::ids::{Epoch, ServerId, Zxid};
use crate::io::{Outbox, Socket};
use crate::tree::{Changes, Txn};
use crate::zab::messenger::Messenger;
use crate::zab::{Database, DiskWrite, Relay, Storage, Vote};

#[derive(Clone, Debug, PartialEq)]
pub struct Replica {
    pub id: ServerId,
    pub config: Config,
    /// Both epochs change here only after they have changed on disk.
    pub accepted_epoch: Epoch,
    pub current_epoch: Epoch,
    pub database: Database,
    /// The logical clock of elections. It starts again at 0 with the process.
    pub round: u32,
    /// The outcome of the last election, with which we answer those who are still looking.
    pub(super) vote: Option<Vote>,
    pub(super) messenger: Messenger,
    pub(super) upcalls: VecDeque<Upcall>,
    logged_since_snapshot: u32,
    snapshot_after: u32,
}

/// What ZAB tells the server above it.
#[derive(Clone, Debug, PartialEq)]
pub enum Upcall {
    /// This server holds an established leader's history, and may serve clients.
    StartServing,
    StopServing,
    /// Apply this with [`Replica::apply`] before the next input.
    Committed(Rc<Txn>),
    /// The leader has pinged, and expects [`Relay::Touched`].
    Pinged,
    Relay(Socket, Relay),
}

impl Replica {
    pub(super) fn restore(id: ServerId, config: Config, storage: &Storage, out: &mut Outbox) -> Self {
        let database = Database::restore(storage, &config);
        // A crash during a sync can leave the history on disk without its epoch.
        let current_epoch = storage.current_epoch.max(database.last_processed.epoch);
        let mut replica = Self {
            id,
            config,
            accepted_epoch: storage.accepted_epoch,
            current_epoch,
            database,
            round: 0,
            vote: None,
            messenger: Messenger::new(id, &config),
            upcalls: VecDeque::new(),
            logged_since_snapshot: 0,
            snapshot_after: 0,
        };
        replica.vote = replica.own_vote();
        replica.plan_snapshot(out);
        replica
    }

    pub fn is_voter(&self) -> bool {
        self.config.is_voter(self.id)
    }

    pub fn next_upcall(&mut self) -> Option<Upcall> {
        self.upcalls.pop_front()
    }

    /// Applies a committed transaction, and takes a snapshot if the log has grown long enough.
    pub fn apply(&mut self, txn: Rc<Txn>, changes: &mut Changes, out: &mut Outbox) -> Outcome {
        let outcome = self.database.apply(txn, changes);
        if self.logged_since_snapshot > self.snapshot_after {
            out.emit(Broadcast::SnapshotTaken { zxid: self.database.last_processed, txns: self.logged_since_snapshot });
            self.take_snapshot(out);
        }
        outcome
    }

    pub(super) fn own_vote(&self) -> Option<Vote> {
        let vote = Vote { epoch: self.current_epoch, zxid: self.database.last_processed, leader: self.id };
        self.is_voter().then_some(vote)
    }

    pub(super) fn append(&mut self, txn: Rc<Txn>, out: &mut Outbox) {
        self.logged_since_snapshot += 1;
        out.write(DiskWrite::Append(txn));
    }

    pub(super) fn take_snapshot(&mut self, out: &mut Outbox) {
        out.write(DiskWrite::Snapshot(self.database.snapshot()));
        self.plan_snapshot(out);
    }

    /// Rebuilds the tree from a log that now ends at `zxid`.
    pub(super) fn reload(&mut self, storage: &Storage, zxid: Zxid) {
        self.database = Database::restore(storage, &self.config);
        self.database.last_processed = zxid;
    }

    pub(super) fn start_serving(&mut self) {
        // The leader and its learners now give the same answer, whichever election brought them here.
        if let Some(vote) = &mut self.vote {
            vote.epoch = self.current_epoch;
        }
        self.upcalls.push_back(Upcall::StartServing);
    }

    /// The count is partly random so that the servers do not all take their snapshots at once.
    fn plan_snapshot(&mut self, out: &mut Outbox) {
        let half = self.config.snap_count / 2;
        (self.logged_since_snapshot, self.snapshot_after) = (0, half + out.random.below(half));
    }
}
