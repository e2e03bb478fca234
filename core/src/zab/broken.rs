//! The safety rules that a scenario can switch off, to see what each is for, and what a server then does instead.
//!
//! This is not ZAB. Skip it on a first reading.

use crate::base::{Epoch, Zxid};
use crate::zab::io::Outbox;
use crate::zab::learner::{Learner, Stage};
use crate::zab::replica::Replica;
use crate::zab::synchronization::Transfer;
use crate::zab::{DiskWrite, Fact, QuorumPacket, StateMachine, SyncReason, Transaction};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Broken {
    pub takes_less_than_a_majority: bool,
    /// Neither the election nor discovery compares histories.
    pub ignores_history: bool,
    pub acks_before_flush: bool,
    pub stores_epoch_before_history: bool,
    pub acks_new_leader_before_logging: bool,
    /// A learner keeps the proposals that its new leader lacks.
    pub keeps_strays: bool,
}

impl SyncReason {
    /// A SNAP would remove the stray proposals as well as a TRUNC does, so neither is sent.
    pub(super) fn keeping_strays(self) -> Self {
        if matches!(self, Self::Ahead { .. } | Self::AheadInSnapshot | Self::Diverged) {
            Self::StraysKept
        } else {
            self
        }
    }
}

impl<S: StateMachine> Learner<S> {
    pub(super) fn ack_before_flush(&self, zxid: Zxid, out: &mut Outbox<S>) {
        out.report(Fact::AckedEarly { zxid, leader: self.leader });
        self.send(QuorumPacket::Ack(zxid), out);
    }

    /// Leaves the DIFF until after UPTODATE.
    pub(super) fn put_off_logging(&mut self, transfer: &mut Transfer<S>) {
        for txn in transfer.proposals.drain(..std::mem::take(&mut transfer.committed)) {
            self.backlog.extend([QuorumPacket::Proposal(txn.clone()), QuorumPacket::Commit(txn.zxid())]);
            transfer.is_whole = false;
        }
    }

    pub(super) fn store_epoch_before_history(
        &mut self,
        me: &mut Replica<S>,
        epoch: Epoch,
        transfer: Transfer<S>,
        out: &mut Outbox<S>,
    ) {
        self.stage = Stage::StoringHistoryLate { mode: transfer.mode, is_whole: transfer.is_whole };
        out.write(DiskWrite::CurrentEpoch(epoch));
        self.store_history(me, transfer, out);
        out.write(DiskWrite::Drain);
    }
}
