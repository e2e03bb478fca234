//! ZAB, ZooKeeper's atomic broadcast (`QuorumPeer`). It orders transactions without looking inside them.
//!
//! A server goes round one loop: [`election`] nominates a leader; [`leader`] and [`learner`] agree on a new
//! epoch (discovery) and on one history (synchronisation); then they broadcast until something fails.

mod catch_up;
mod database;
mod election;
mod leader;
mod learner;
mod messenger;
mod packet;
mod replica;
mod storage;
mod vote;

use serde::Serialize;

pub use catch_up::{SyncMode, SyncReason};
pub use database::Database;
pub use election::Election;
pub use leader::Leader;
pub use learner::Learner;
pub use packet::{QuorumPacket, Relay};
pub use replica::{Replica, Upcall};
pub use storage::{DiskWrite, Snapshot, Storage};
pub use vote::{Notification, ServerState, Vote, VoteField};

use crate::config::Config;
use crate::event::{Departure, Recovery};
use crate::ids::{Host, ServerId};
use crate::io::{Input, Message, Outbox, Port, Socket, Timer};
use crate::time::Duration;

/// An observer waits up to this long before it looks for a new leader, so that many do not rush the voters.
const OBSERVER_PAUSE_MAX: Duration = Duration::millis(200);

#[derive(Clone, Debug, PartialEq)]
pub struct Peer {
    pub me: Replica,
    pub role: Role,
}

/// Each role owns its state, so leaving a role forgets it.
#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    /// Between roles, until the disk has caught up. Notifications wait here for the election to begin.
    Draining(Vec<(ServerId, Notification)>),
    Looking(Box<Election>),
    Learning(Learner),
    Leading(Leader),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Phase {
    Election,
    Discovery,
    Synchronization,
    Broadcast,
}

/// A role carries on for as long as its handlers return `Ok`.
type Tenure = Result<(), Departure>;

impl Peer {
    pub fn start(id: ServerId, config: Config, storage: &Storage, out: &mut Outbox) -> Self {
        let mut me = Replica::restore(id, config, storage, out);
        let role = if me.current_epoch > storage.current_epoch {
            out.write(DiskWrite::CurrentEpoch(me.current_epoch));
            out.write(DiskWrite::Drain);
            Role::Draining(Vec::new())
        } else {
            Role::Looking(Box::new(Election::begin(&mut me, out)))
        };
        Self { me, role }
    }

    pub fn state(&self) -> ServerState {
        match self.role {
            Role::Draining(_) | Role::Looking(_) => ServerState::Looking,
            Role::Learning(_) if self.me.is_voter() => ServerState::Following,
            Role::Learning(_) => ServerState::Observing,
            Role::Leading(_) => ServerState::Leading,
        }
    }

    pub fn phase(&self) -> Phase {
        match &self.role {
            Role::Draining(_) | Role::Looking(_) => Phase::Election,
            Role::Learning(learner) => learner.phase(),
            Role::Leading(leader) => leader.phase(),
        }
    }

    /// Only a leader has its quorum port open.
    pub fn listens_on(&self, port: Port) -> bool {
        port != Port::Quorum || matches!(self.role, Role::Leading(_))
    }

    /// Handles one input. The caller then takes every [`Replica::next_upcall`].
    pub fn step(&mut self, input: Input, storage: &Storage, out: &mut Outbox) {
        match input {
            Input::Received(Socket { peer: Host::Server(from), .. }, Message::Notification(heard)) => {
                self.on_notification(from, heard, out);
            }
            Input::Accepted(socket) | Input::Connected(socket) | Input::Closed(socket)
                if socket.port == Port::Election =>
            {
                self.on_election_socket(socket, &input, out);
            }
            Input::Timeout(Timer::Dial(peer)) => self.me.messenger.on_dial_timeout(peer, out),
            input => {
                if let Input::Flushed(write) = &input {
                    self.on_flushed(write, storage);
                }
                if let Err(departure) = self.step_role(input, storage, out) {
                    self.leave_role(departure, out);
                }
            }
        }
    }

    fn step_role(&mut self, input: Input, storage: &Storage, out: &mut Outbox) -> Tenure {
        match (&mut self.role, input) {
            (Role::Leading(leader), input) => return leader.step(&mut self.me, input, out),
            // A dial that waited in the queue of a paused process, which has stopped leading since.
            (_, Input::Accepted(socket)) => out.close(socket),
            (Role::Learning(learner), input) => return learner.step(&mut self.me, input, storage, out),
            (Role::Looking(election), Input::Timeout(timer)) => {
                if let Some(vote) = election.on_timeout(&mut self.me, timer, out) {
                    self.take_role(vote, out);
                }
            }
            (Role::Draining(_), Input::Flushed(DiskWrite::Drain)) if !self.me.is_voter() => {
                let pause = out.random.between(Duration::ZERO, OBSERVER_PAUSE_MAX);
                out.set_timer(Timer::Retry, pause);
            }
            (Role::Draining(inbox), Input::Flushed(DiskWrite::Drain) | Input::Timeout(Timer::Retry)) => {
                let inbox = std::mem::take(inbox);
                self.role = Role::Looking(Box::new(Election::begin(&mut self.me, out)));
                inbox.into_iter().for_each(|(from, heard)| self.on_notification(from, heard, out));
            }
            _ => {}
        }
        Ok(())
    }

    /// Memory follows the disk, also when the role that asked for the write has ended.
    fn on_flushed(&mut self, write: &DiskWrite, storage: &Storage) {
        match *write {
            DiskWrite::AcceptedEpoch(epoch) => self.me.accepted_epoch = epoch,
            DiskWrite::CurrentEpoch(epoch) => self.me.current_epoch = epoch,
            DiskWrite::Truncate(zxid) => self.me.reload(storage, zxid),
            _ => {}
        }
    }

    fn on_election_socket(&mut self, socket: Socket, input: &Input, out: &mut Outbox) {
        let Some(peer) = socket.peer.server() else { return };
        match input {
            Input::Accepted(_) => self.me.messenger.on_accepted(peer, socket, out),
            Input::Connected(_) => self.me.messenger.on_connected(peer, socket, out),
            _ => self.me.messenger.on_closed(peer, socket, out),
        }
    }

    fn on_notification(&mut self, from: ServerId, heard: Notification, out: &mut Outbox) {
        let ours = Notification { state: self.state(), vote: self.me.vote, round: self.me.round };
        match &mut self.role {
            // An observer is answered at once, and never counted.
            _ if !self.me.config.is_voter(from) => self.me.messenger.send(from, ours, out),
            Role::Draining(inbox) => inbox.push((from, heard)),
            Role::Looking(election) => {
                if let Some(vote) = election.on_notification(&mut self.me, from, heard, out) {
                    self.take_role(vote, out);
                }
            }
            // A server with a role only says who leads. No vote, however good, changes its mind.
            _ if heard.state == ServerState::Looking && self.me.is_voter() => self.me.messenger.send(from, ours, out),
            _ => {}
        }
    }

    fn take_role(&mut self, vote: Vote, out: &mut Outbox) {
        out.cancel_timer(Timer::Resend);
        out.cancel_timer(Timer::Finalize);
        self.me.vote = Some(vote);
        self.role = if vote.leader == self.me.id {
            Role::Leading(Leader::begin(&mut self.me, out))
        } else {
            Role::Learning(Learner::begin(vote.leader, out))
        };
    }

    fn leave_role(&mut self, departure: Departure, out: &mut Outbox) {
        out.emit(Recovery::RoleLeft(departure));
        let uncommitted = match std::mem::replace(&mut self.role, Role::Draining(Vec::new())) {
            Role::Leading(leader) => leader.shut_down(out),
            Role::Learning(learner) => learner.shut_down(out),
            Role::Draining(_) | Role::Looking(_) => Vec::new(),
        };
        // The zxid that we vote with must cover the whole log (ZOOKEEPER-2845), and be on disk (ZOOKEEPER-4712).
        let unapplied = self.me.upcalls.drain(..).filter_map(|upcall| match upcall {
            Upcall::Committed(txn) => Some(txn),
            _ => None,
        });
        self.me.database.replay(unapplied.chain(uncommitted));
        out.write(DiskWrite::Drain);
        self.me.upcalls.push_back(Upcall::StopServing);
    }
}
