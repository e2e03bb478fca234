//! A follower or an observer (`Learner`): it joins a leader, takes on its history, then keeps up with it.

use std::collections::VecDeque;
use std::rc::Rc;

use crate::event::{Broadcast, Departure, Recovery};
use crate::ids::{Epoch, ServerId, Zxid};
use crate::io::{Input, Message, Outbox, Port, Socket, Timer};
use crate::names::Rule;
use crate::time::Duration;
use crate::tree::Txn;
use crate::zab::{Database, DiskWrite, Phase, QuorumPacket, Replica, Snapshot, Storage, SyncMode, Tenure, Upcall};

/// The time that it takes to set up the role. By then the leader, which decided at about the same moment, listens.
const SET_UP: Duration = Duration::millis(10);
const DIAL_ATTEMPTS: u8 = 5;
const DIAL_PAUSE: Duration = Duration::millis(100);

#[derive(Clone, Debug, PartialEq)]
pub struct Learner {
    pub leader: ServerId,
    pub socket: Option<Socket>,
    stage: Stage,
    /// Packets that arrived at a stage which does not read them yet.
    backlog: VecDeque<QuorumPacket>,
    /// Proposals handed to the disk and not yet committed, oldest first.
    pending: VecDeque<Rc<Txn>>,
}

/// In order. The stages that wait for the disk read no packets meanwhile.
#[derive(Clone, Debug, PartialEq)]
enum Stage {
    Dialling {
        attempts: u8,
    },
    AwaitingLeaderInfo,
    StoringAcceptedEpoch,
    AwaitingSync,
    Truncating {
        from: Zxid,
    },
    Receiving(Transfer),
    /// Until the write `last` is durable.
    StoringHistory {
        mode: SyncMode,
        last: DiskWrite,
        stored: bool,
    },
    AwaitingUpToDate,
    Broadcast,
}

/// What the leader has sent so far. None of it touches the tree before NEWLEADER, so that a sync
/// cut short leaves memory and disk in agreement (ZOOKEEPER-3642).
#[derive(Clone, Debug, PartialEq)]
struct Transfer {
    mode: SyncMode,
    snapshot: Option<Rc<Snapshot>>,
    proposals: Vec<Rc<Txn>>,
    /// How many of those came with their COMMIT.
    committed: usize,
}

impl Learner {
    pub fn begin(leader: ServerId, out: &mut Outbox) -> Self {
        out.set_timer(Timer::Retry, SET_UP);
        let stage = Stage::Dialling { attempts: 0 };
        Self { leader, socket: None, stage, backlog: VecDeque::new(), pending: VecDeque::new() }
    }

    pub fn phase(&self) -> Phase {
        match self.stage {
            Stage::Dialling { .. } | Stage::AwaitingLeaderInfo | Stage::StoringAcceptedEpoch => Phase::Discovery,
            Stage::Broadcast => Phase::Broadcast,
            _ => Phase::Synchronization,
        }
    }

    pub fn step(&mut self, me: &mut Replica, input: Input, storage: &Storage, out: &mut Outbox) -> Tenure {
        match input {
            Input::Timeout(Timer::Retry) => self.dial(me, out),
            Input::Timeout(Timer::InitLimit) => Err(Departure::LeaderSilent(self.leader, me.config.init_timeout()))?,
            Input::Timeout(Timer::SyncLimit) => Err(Departure::LeaderSilent(self.leader, me.config.sync_timeout()))?,
            Input::Connected(_) => self.report(me, out),
            Input::Closed(_) => self.on_closed(out)?,
            Input::Received(_, Message::Quorum(packet)) => {
                self.restart_patience(me, out);
                self.on_packet(me, packet, storage, out)?;
            }
            Input::Flushed(write) => self.on_flushed(me, &write, storage, out)?,
            _ => {}
        }
        Ok(())
    }

    /// Returns the proposals that were logged but never committed.
    pub fn shut_down(self, out: &mut Outbox) -> Vec<Rc<Txn>> {
        [Timer::Retry, Timer::InitLimit, Timer::SyncLimit].into_iter().for_each(|timer| out.cancel_timer(timer));
        if let Some(socket) = self.socket {
            out.close(socket);
        }
        self.pending.into()
    }

    fn dial(&mut self, me: &Replica, out: &mut Outbox) {
        let Stage::Dialling { attempts } = &mut self.stage else { return };
        if *attempts == 0 {
            out.set_timer(Timer::InitLimit, me.config.init_timeout());
        }
        *attempts += 1;
        self.socket = Some(out.dial(self.leader, Port::Quorum));
    }

    fn on_closed(&mut self, out: &mut Outbox) -> Tenure {
        self.socket = None;
        match self.stage {
            Stage::Dialling { attempts } if attempts < DIAL_ATTEMPTS => {
                out.set_timer(Timer::Retry, DIAL_PAUSE);
                Ok(())
            }
            Stage::Dialling { .. } => Err(Departure::LeaderUnreachable(self.leader)),
            _ => Err(Departure::LeaderClosed(self.leader)),
        }
    }

    fn restart_patience(&self, me: &Replica, out: &mut Outbox) {
        match self.stage {
            Stage::AwaitingUpToDate | Stage::Broadcast => out.set_timer(Timer::SyncLimit, me.config.sync_timeout()),
            _ => out.set_timer(Timer::InitLimit, me.config.init_timeout()),
        }
    }

    fn report(&mut self, me: &Replica, out: &mut Outbox) {
        let accepted_epoch = me.accepted_epoch;
        self.stage = Stage::AwaitingLeaderInfo;
        self.restart_patience(me, out);
        out.emit(Recovery::Reported { leader: self.leader, accepted_epoch });
        if me.is_voter() {
            self.send(QuorumPacket::FollowerInfo { accepted_epoch }, out);
        } else {
            self.send(QuorumPacket::ObserverInfo { accepted_epoch }, out);
        }
    }

    fn on_packet(&mut self, me: &mut Replica, packet: QuorumPacket, storage: &Storage, out: &mut Outbox) -> Tenure {
        match (&mut self.stage, packet) {
            (Stage::Broadcast, packet) => self.on_broadcast(me, packet, out)?,
            (Stage::AwaitingLeaderInfo, QuorumPacket::LeaderInfo { epoch }) => {
                self.on_leader_info(me, epoch, storage, out)?
            }
            (Stage::AwaitingSync, QuorumPacket::Diff) => self.receive(SyncMode::Diff, None),
            (Stage::AwaitingSync, QuorumPacket::Snap(snapshot)) => self.receive(SyncMode::Snap, Some(snapshot)),
            (Stage::AwaitingSync, QuorumPacket::Trunc(zxid)) => {
                self.stage = Stage::Truncating { from: me.database.last_processed };
                out.write(DiskWrite::Truncate(zxid));
            }
            (Stage::Receiving(transfer), QuorumPacket::Proposal(txn)) => transfer.proposals.push(txn),
            (Stage::Receiving(transfer), QuorumPacket::Commit(_)) => transfer.committed += 1,
            (Stage::Receiving(_), QuorumPacket::NewLeader { epoch }) => self.store_history(me, epoch, out),
            (Stage::AwaitingUpToDate, QuorumPacket::UpToDate) => {
                self.stage = Stage::Broadcast;
                out.emit(Recovery::UpToDate { leader: self.leader, observer: !me.is_voter() });
                me.start_serving();
                self.read_backlog(me, storage, out)?;
            }
            (_, packet) => self.backlog.push_back(packet),
        }
        Ok(())
    }

    fn on_flushed(&mut self, me: &mut Replica, write: &DiskWrite, storage: &Storage, out: &mut Outbox) -> Tenure {
        match (&self.stage, write) {
            // An ACK sent before the flush would let a crash lose a committed write.
            (Stage::Broadcast, DiskWrite::Append(txn)) if me.is_voter() && !me.config.breaks(Rule::FlushBeforeAck) => {
                out.emit(Broadcast::Logged { zxid: txn.zxid, leader: self.leader });
                self.send(QuorumPacket::Ack(txn.zxid), out);
                return Ok(());
            }
            (Stage::StoringAcceptedEpoch, DiskWrite::AcceptedEpoch(_)) => self.ack_epoch(me, false, storage, out),
            (&Stage::Truncating { from }, &DiskWrite::Truncate(to)) => {
                out.emit(Recovery::Truncated { to, from });
                self.receive(SyncMode::Trunc, None);
            }
            (Stage::StoringHistory { last: DiskWrite::Drain, .. }, &DiskWrite::CurrentEpoch(epoch)) => {
                out.emit(Recovery::EpochStoredEarly { epoch });
                return Ok(());
            }
            (&Stage::StoringHistory { mode, ref last, stored }, write) if write == last => {
                let epoch = me.current_epoch;
                self.stage = Stage::AwaitingUpToDate;
                out.cancel_timer(Timer::InitLimit);
                self.restart_patience(me, out);
                out.emit(Recovery::Synced { mode, epoch, stored });
                self.send(QuorumPacket::Ack(Zxid::start_of(epoch)), out);
            }
            _ => return Ok(()),
        }
        self.read_backlog(me, storage, out)
    }

    fn read_backlog(&mut self, me: &mut Replica, storage: &Storage, out: &mut Outbox) -> Tenure {
        std::mem::take(&mut self.backlog).into_iter().try_for_each(|packet| self.on_packet(me, packet, storage, out))
    }

    /// Accepting an epoch is a promise to follow no earlier leader, so it goes to disk before it is made.
    fn on_leader_info(&mut self, me: &Replica, epoch: Epoch, storage: &Storage, out: &mut Outbox) -> Tenure {
        if epoch > me.accepted_epoch {
            self.stage = Stage::StoringAcceptedEpoch;
            out.write(DiskWrite::AcceptedEpoch(epoch));
        } else if epoch == me.accepted_epoch {
            self.ack_epoch(me, true, storage, out);
        } else {
            return Err(Departure::StaleEpoch { offered: epoch, accepted: me.accepted_epoch });
        }
        Ok(())
    }

    fn ack_epoch(&mut self, me: &Replica, repeated: bool, storage: &Storage, out: &mut Outbox) {
        let last_zxid = me.database.last_processed;
        // The earlier promise may have gone to a rival for the same epoch, and must not count for both.
        let current_epoch = (!repeated).then_some(me.current_epoch);
        self.stage = Stage::AwaitingSync;
        out.emit(Recovery::EpochAccepted { epoch: me.accepted_epoch, last_zxid, repeated });
        self.send(QuorumPacket::AckEpoch { current_epoch, last_zxid, oldest_zxid: storage.oldest_zxid() }, out);
    }

    fn receive(&mut self, mode: SyncMode, snapshot: Option<Rc<Snapshot>>) {
        self.stage = Stage::Receiving(Transfer { mode, snapshot, proposals: Vec::new(), committed: 0 });
    }

    fn store_history(&mut self, me: &mut Replica, epoch: Epoch, out: &mut Outbox) {
        let Stage::Receiving(Transfer { mode, snapshot, proposals, committed }) = &mut self.stage else { return };
        // The epoch vouches for the history in the next election, so it must be written last (ZOOKEEPER-4643).
        let mut last = DiskWrite::CurrentEpoch(epoch);
        if me.config.breaks(Rule::HistoryBeforeEpoch) {
            out.write(std::mem::replace(&mut last, DiskWrite::Drain));
        }
        if let Some(snapshot) = snapshot.take() {
            me.database = Database::from_snapshot(&snapshot, &me.config);
            out.write(DiskWrite::Install(snapshot));
        }
        // The ACK lets the leader commit this history, so the DIFF must be logged before it (ZOOKEEPER-3911).
        let stored = *committed == 0 || !me.config.breaks(Rule::LogBeforeNewLeaderAck);
        for txn in proposals.drain(..*committed) {
            if stored {
                me.append(txn.clone(), out);
                me.database.replay([txn]);
            } else {
                self.backlog.extend([QuorumPacket::Proposal(txn.clone()), QuorumPacket::Commit(txn.zxid)]);
            }
        }
        if *mode == SyncMode::Trunc {
            me.take_snapshot(out);
        }
        out.write(last.clone());
        // Proposals still in flight are logged and acknowledged after UPTODATE (ZOOKEEPER-4394).
        self.backlog.extend(proposals.drain(..).map(QuorumPacket::Proposal));
        self.stage = Stage::StoringHistory { mode: *mode, last, stored };
    }

    fn on_broadcast(&mut self, me: &mut Replica, packet: QuorumPacket, out: &mut Outbox) -> Tenure {
        match packet {
            QuorumPacket::Proposal(txn) => {
                me.append(txn.clone(), out);
                if me.config.breaks(Rule::FlushBeforeAck) {
                    out.emit(Broadcast::AckedEarly { zxid: txn.zxid, leader: self.leader });
                    self.send(QuorumPacket::Ack(txn.zxid), out);
                }
                self.pending.push_back(txn);
            }
            QuorumPacket::Commit(zxid) => {
                let expected = self.pending.front().map_or(me.database.last_processed.next(), |txn| txn.zxid);
                if zxid != expected {
                    return Err(Departure::OutOfSequence { expected, got: zxid });
                }
                me.upcalls.extend(self.pending.pop_front().map(Upcall::Committed));
            }
            QuorumPacket::Inform(txn) => {
                me.append(txn.clone(), out);
                me.upcalls.push_back(Upcall::Committed(txn));
            }
            QuorumPacket::Ping => me.upcalls.push_back(Upcall::Pinged),
            QuorumPacket::Relay(relay) => me.upcalls.extend(self.socket.map(|socket| Upcall::Relay(socket, relay))),
            _ => {}
        }
        Ok(())
    }

    pub fn send(&self, packet: QuorumPacket, out: &mut Outbox) {
        if let Some(socket) = self.socket {
            out.send(socket, packet);
        }
    }
}
