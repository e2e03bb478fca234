//! Taking office: discovery and synchronisation, from the leader's side.
//!
//! 1. A quorum reports the epochs that it has promised, and the leader picks a higher one.
//! 2. A quorum promises that epoch, and shows that none of it has a newer history than the leader.
//! 3. A quorum stores the leader's history. Only then is that history committed, and the leader established.

use crate::event::{Dropped, Recovery};
use crate::ids::{ServerSet, Zxid};
use crate::io::{Outbox, Timer};
use crate::names::Rule;
use crate::zab::leader::{Leader, Progress, Stage};
use crate::zab::{DiskWrite, QuorumPacket, Replica, SyncMode, SyncReason};

impl Leader {
    /// Starts one of the three waits. The leader's own answer counts, so a lone voter passes at once.
    pub(super) fn await_quorum(&mut self, stage: Stage, me: &mut Replica, out: &mut Outbox) {
        self.stage = stage;
        self.answered = ServerSet::from_iter([me.id]);
        out.set_timer(Timer::InitLimit, me.config.init_timeout());
        self.advance(me, out);
    }

    pub(super) fn on_epoch_stored(&mut self, me: &mut Replica, write: &DiskWrite, out: &mut Outbox) {
        match (self.stage, write) {
            (Stage::StoringAcceptedEpoch, DiskWrite::AcceptedEpoch(_)) => {
                out.emit(Recovery::EpochProposed { epoch: self.epoch, reporters: self.answered });
                self.await_quorum(Stage::AwaitingAckEpoch, me, out);
            }
            (Stage::StoringCurrentEpoch, DiskWrite::CurrentEpoch(_)) => {
                out.emit(Recovery::EpochAgreed {
                    epoch: self.epoch,
                    by: self.answered,
                    compared: !me.config.breaks(Rule::VoteByHistory),
                });
                self.await_quorum(Stage::AwaitingNewLeaderAck, me, out);
            }
            _ => {}
        }
    }

    pub(super) fn on_handshake(&mut self, me: &mut Replica, index: usize, packet: &QuorumPacket, out: &mut Outbox) {
        let link = &mut self.links[index];
        let learner = link.learner;
        let counts = match *packet {
            QuorumPacket::FollowerInfo { accepted_epoch } | QuorumPacket::ObserverInfo { accepted_epoch } => {
                link.progress = Progress::Reported;
                if self.stage == Stage::AwaitingInfo {
                    self.epoch = self.epoch.max(accepted_epoch + 1);
                }
                self.stage == Stage::AwaitingInfo
            }
            QuorumPacket::AckEpoch { current_epoch, last_zxid, oldest_zxid } => {
                link.progress = Progress::AckedEpoch { last_zxid, oldest_zxid };
                let theirs =
                    current_epoch.filter(|_| self.stage == Stage::AwaitingAckEpoch).map(|epoch| (epoch, last_zxid));
                // The leader never fetches history. It must not count a learner that may know more than it does.
                if theirs > Some((me.current_epoch, me.database.last_processed))
                    && !me.config.breaks(Rule::VoteByHistory)
                {
                    return self.drop_link(learner, Dropped::NewerHistory, out);
                }
                theirs.is_some()
            }
            QuorumPacket::Ack(_) => {
                link.progress = Progress::AckedNewLeader;
                out.set_timer(Timer::Learner(learner), link.patience(me));
                self.stage == Stage::AwaitingNewLeaderAck
            }
            _ => return,
        };
        if counts && me.config.is_voter(learner) {
            self.answered.insert(learner);
        }
        self.advance(me, out);
    }

    /// Ends the current wait if it has its quorum, then moves on each learner whose stage the leader has passed.
    fn advance(&mut self, me: &mut Replica, out: &mut Outbox) {
        if me.config.is_quorum(self.answered) {
            match self.stage {
                Stage::AwaitingInfo => {
                    self.stage = Stage::StoringAcceptedEpoch;
                    out.write(DiskWrite::AcceptedEpoch(self.epoch));
                }
                Stage::AwaitingAckEpoch => {
                    self.stage = Stage::StoringCurrentEpoch;
                    out.write(DiskWrite::CurrentEpoch(self.epoch));
                }
                Stage::AwaitingNewLeaderAck => self.establish(me, out),
                _ => {}
            }
        }
        for index in 0..self.links.len() {
            let link = &mut self.links[index];
            match link.progress {
                Progress::Reported if self.stage >= Stage::AwaitingAckEpoch => {
                    link.progress = Progress::SentLeaderInfo;
                    out.send(link.socket, QuorumPacket::LeaderInfo { epoch: self.epoch });
                }
                Progress::AckedEpoch { last_zxid, oldest_zxid } if self.stage >= Stage::AwaitingNewLeaderAck => {
                    self.send_history(me, index, last_zxid, oldest_zxid, out);
                }
                Progress::AckedNewLeader if self.stage == Stage::Broadcast => {
                    link.progress = Progress::UpToDate;
                    out.send(link.socket, QuorumPacket::UpToDate);
                }
                _ => {}
            }
        }
    }

    /// All in one step, so that no proposal falls between the catching up and the live stream.
    fn send_history(&mut self, me: &Replica, index: usize, theirs: Zxid, oldest: Zxid, out: &mut Outbox) {
        let link = &mut self.links[index];
        let mut reason = SyncReason::of(theirs, oldest, &me.database);
        // A SNAP would remove the stray proposals as well as a TRUNC does, so the switch covers both.
        if reason.has_strays() && me.config.breaks(Rule::Truncate) {
            reason = SyncReason::StraysKept;
        }
        let missing =
            me.database.committed_log.iter().filter(|txn| reason.mode() == SyncMode::Diff && txn.zxid > theirs);
        out.emit(Recovery::SyncChosen { learner: link.learner, theirs, reason, txns: missing.clone().count() });
        let first = match reason {
            SyncReason::Level | SyncReason::Behind | SyncReason::StraysKept => QuorumPacket::Diff,
            SyncReason::Ahead { last } => QuorumPacket::Trunc(last),
            _ => QuorumPacket::Snap(me.database.snapshot()),
        };
        out.send(link.socket, first);
        for txn in missing {
            out.send(link.socket, QuorumPacket::Proposal(txn.clone()));
            out.send(link.socket, QuorumPacket::Commit(txn.zxid));
        }
        if me.config.is_voter(link.learner) {
            self.outstanding.iter().for_each(|proposal| link.propose(&proposal.txn, out));
        }
        out.send(link.socket, QuorumPacket::NewLeader { epoch: self.epoch });
        link.progress = Progress::SentNewLeader;
    }

    fn establish(&mut self, me: &mut Replica, out: &mut Outbox) {
        self.stage = Stage::Broadcast;
        self.last_proposed = Zxid::start_of(self.epoch);
        me.database.last_processed = self.last_proposed;
        out.emit(Recovery::Established { epoch: self.epoch, by: self.answered, last: me.database.tree.lineage.last });
        out.cancel_timer(Timer::InitLimit);
        out.set_timer(Timer::Ping, me.config.tick_time / 2);
        me.start_serving();
    }
}
