//! The leader (`Leader`, `LearnerHandler`). It needs three quorums to take office ([`recovery`]), one for
//! each proposal ([`broadcast`]), and one at every tick to stay.

mod broadcast;
mod recovery;

use std::collections::VecDeque;
use std::rc::Rc;

use crate::event::{Departure, Dropped, Recovery};
use crate::ids::{Epoch, ServerId, ServerSet, Zxid};
use crate::io::{Input, Message, Outbox, Socket, Timer};
use crate::names::MessageKind;
use crate::time::{Duration, Time};
use crate::tree::Txn;
use crate::zab::{DiskWrite, Phase, QuorumPacket, Replica, Tenure, Upcall};

#[derive(Clone, Debug, PartialEq)]
pub struct Leader {
    stage: Stage,
    /// Until the first quorum has reported, the lowest epoch that none of them has promised.
    pub epoch: Epoch,
    /// Who has answered in the current stage of taking office, the leader included.
    pub answered: ServerSet,
    links: Vec<Link>,
    pub last_proposed: Zxid,
    /// Proposed and not yet committed, oldest first.
    pub outstanding: VecDeque<Proposal>,
    /// Pings go out twice a tick; the quorum is checked once.
    check_at_next_ping: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Stage {
    AwaitingInfo,
    StoringAcceptedEpoch,
    AwaitingAckEpoch,
    StoringCurrentEpoch,
    AwaitingNewLeaderAck,
    Broadcast,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Proposal {
    pub txn: Rc<Txn>,
    /// Who has it on disk.
    pub acks: ServerSet,
    /// Learners whose `sync` is answered right after this commits.
    syncs: Vec<Socket>,
}

/// The leader's end of its connection to one learner.
#[derive(Clone, Debug, PartialEq)]
struct Link {
    learner: ServerId,
    socket: Socket,
    progress: Progress,
    /// When each proposal that it has yet to acknowledge was sent.
    unacked: VecDeque<(Zxid, Time)>,
}

/// How far a learner has come. The leader moves it on once it has a quorum for that stage.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Progress {
    Connected,
    Reported,
    SentLeaderInfo,
    AckedEpoch { last_zxid: Zxid, oldest_zxid: Zxid },
    SentNewLeader,
    AckedNewLeader,
    UpToDate,
}

impl Leader {
    pub fn begin(me: &mut Replica, out: &mut Outbox) -> Self {
        me.take_snapshot(out);
        let mut leader = Self {
            stage: Stage::AwaitingInfo,
            epoch: me.accepted_epoch + 1,
            answered: ServerSet::default(),
            links: Vec::new(),
            last_proposed: Zxid::default(),
            outstanding: VecDeque::new(),
            check_at_next_ping: false,
        };
        leader.await_quorum(Stage::AwaitingInfo, me, out);
        leader
    }

    pub fn phase(&self) -> Phase {
        match self.stage {
            Stage::Broadcast => Phase::Broadcast,
            Stage::AwaitingNewLeaderAck => Phase::Synchronization,
            _ => Phase::Discovery,
        }
    }

    /// The answer that it is collecting from a quorum, while it takes office.
    pub fn awaited(&self) -> Option<MessageKind> {
        match self.stage {
            Stage::AwaitingInfo | Stage::StoringAcceptedEpoch => Some(MessageKind::FollowerInfo),
            Stage::AwaitingAckEpoch | Stage::StoringCurrentEpoch => Some(MessageKind::AckEpoch),
            Stage::AwaitingNewLeaderAck => Some(MessageKind::Ack),
            Stage::Broadcast => None,
        }
    }

    pub fn step(&mut self, me: &mut Replica, input: Input, out: &mut Outbox) -> Tenure {
        match input {
            Input::Accepted(socket) => self.on_accepted(me, socket, out),
            Input::Received(socket, Message::Quorum(packet)) => self.on_packet(me, socket, packet, out),
            Input::Closed(socket) => {
                socket.peer.server().into_iter().for_each(|id| self.drop_link(id, Dropped::Closed, out))
            }
            Input::Flushed(DiskWrite::Append(txn)) => self.on_ack(me, me.id, txn.zxid, out),
            Input::Flushed(write) => self.on_epoch_stored(me, &write, out),
            Input::Timeout(Timer::InitLimit) => return Err(Departure::NoQuorumInTime(me.config.init_timeout())),
            Input::Timeout(Timer::Learner(learner)) => {
                if let Some(link) = self.links.iter().find(|link| link.learner == learner) {
                    self.drop_link(learner, Dropped::Silent(link.patience(me)), out);
                }
            }
            Input::Timeout(Timer::Ping) => return self.ping(me, out),
            _ => {}
        }
        Ok(())
    }

    /// Returns the proposals that were logged but never committed.
    pub fn shut_down(self, out: &mut Outbox) -> Vec<Rc<Txn>> {
        out.cancel_timer(Timer::InitLimit);
        out.cancel_timer(Timer::Ping);
        self.links.iter().for_each(|link| link.close(out));
        self.outstanding.into_iter().map(|proposal| proposal.txn).collect()
    }

    fn on_accepted(&mut self, me: &Replica, socket: Socket, out: &mut Outbox) {
        let Some(learner) = socket.peer.server() else { return };
        self.drop_link(learner, Dropped::Closed, out);
        // The coming sync may cut from its log what it acknowledged over an earlier link.
        self.outstanding.iter_mut().for_each(|proposal| proposal.acks.remove(learner));
        let link = Link { learner, socket, progress: Progress::Connected, unacked: VecDeque::new() };
        out.set_timer(Timer::Learner(learner), link.patience(me));
        self.links.push(link);
    }

    fn on_packet(&mut self, me: &mut Replica, socket: Socket, packet: QuorumPacket, out: &mut Outbox) {
        let Some(index) = self.links.iter().position(|link| link.socket == socket) else { return };
        let link = &mut self.links[index];
        let learner = link.learner;
        out.set_timer(Timer::Learner(learner), link.patience(me));
        match packet {
            QuorumPacket::Ack(zxid) if link.progress == Progress::UpToDate => {
                if link.unacked.front().is_some_and(|oldest| oldest.0 == zxid) {
                    link.unacked.pop_front();
                }
                self.on_ack(me, learner, zxid, out);
            }
            QuorumPacket::Relay(relay) => me.upcalls.push_back(Upcall::Relay(socket, relay)),
            packet => self.on_handshake(me, index, &packet, out),
        }
    }

    fn ping(&mut self, me: &Replica, out: &mut Outbox) -> Tenure {
        if self.check_at_next_ping {
            // A silent learner's link is closed after syncLimit, so an open link means a live learner.
            let learners = self.links.iter().map(|link| link.learner);
            let synced: ServerSet = learners.filter(|&learner| me.config.is_voter(learner)).chain([me.id]).collect();
            if !me.config.is_quorum(synced) {
                return Err(Departure::QuorumLost { synced: synced.count(), quorum: me.config.quorum() });
            }
        }
        self.check_at_next_ping = !self.check_at_next_ping;
        // Answering pings is not enough: a follower with a stuck disk is dropped too.
        while let Some((learner, zxid)) = self.links.iter().find_map(|link| link.overdue(me, out.now)) {
            self.drop_link(learner, Dropped::SlowAck(zxid), out);
        }
        for link in self.links.iter().filter(|link| link.progress == Progress::UpToDate) {
            out.send(link.socket, QuorumPacket::Ping);
        }
        out.set_timer(Timer::Ping, me.config.tick_time / 2);
        Ok(())
    }

    fn drop_link(&mut self, learner: ServerId, cause: Dropped, out: &mut Outbox) {
        if let Some(index) = self.links.iter().position(|link| link.learner == learner) {
            out.emit(Recovery::LearnerDropped { learner, cause });
            self.links.remove(index).close(out);
        }
    }
}

impl Link {
    fn patience(&self, me: &Replica) -> Duration {
        if self.progress >= Progress::AckedNewLeader { me.config.sync_timeout() } else { me.config.init_timeout() }
    }

    fn overdue(&self, me: &Replica, now: Time) -> Option<(ServerId, Zxid)> {
        let &(zxid, sent) = self.unacked.front()?;
        (self.progress == Progress::UpToDate && now - sent >= me.config.sync_timeout()).then_some((self.learner, zxid))
    }

    fn propose(&mut self, txn: &Rc<Txn>, out: &mut Outbox) {
        self.unacked.push_back((txn.zxid, out.now));
        out.send(self.socket, QuorumPacket::Proposal(txn.clone()));
    }

    fn close(&self, out: &mut Outbox) {
        out.cancel_timer(Timer::Learner(self.learner));
        out.close(self.socket);
    }
}
