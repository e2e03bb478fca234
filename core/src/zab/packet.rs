//! What a leader and a learner say to each other, in the order in which they first say it.

use std::rc::Rc;

use crate::api::{Op, Xid};
use crate::ids::{Epoch, SessionId, Zxid};
use crate::time::Duration;
use crate::tree::{Id, Txn};
use crate::zab::Snapshot;

#[derive(Clone, Debug, PartialEq)]
pub enum QuorumPacket {
    FollowerInfo {
        accepted_epoch: Epoch,
    },
    ObserverInfo {
        accepted_epoch: Epoch,
    },
    LeaderInfo {
        epoch: Epoch,
    },
    AckEpoch {
        /// `None`, ZooKeeper's -1, if the learner had promised this epoch before. Such a reply is not counted.
        current_epoch: Option<Epoch>,
        last_zxid: Zxid,
        /// Our addition: how far back the learner can truncate.
        oldest_zxid: Zxid,
    },
    Diff,
    Trunc(Zxid),
    Snap(Rc<Snapshot>),
    NewLeader {
        epoch: Epoch,
    },
    UpToDate,
    Proposal(Rc<Txn>),
    Ack(Zxid),
    Commit(Zxid),
    /// An observer's proposal and commit in one.
    Inform(Rc<Txn>),
    Ping,
    Relay(Relay),
}

/// Packets between the two servers' request handling. ZAB carries them without looking inside.
#[derive(Clone, Debug, PartialEq)]
pub enum Relay {
    Request {
        session: SessionId,
        cxid: Xid,
        op: Rc<Op>,
        /// It is the leader that checks ACLs, so it must be told who is asking.
        identities: Rc<[Id]>,
    },
    Sync,
    Revalidate {
        session: SessionId,
        timeout: Duration,
    },
    Revalidated {
        session: SessionId,
        valid: bool,
    },
    /// The answer to a ping: the sessions heard from since the last one.
    Touched(Vec<(SessionId, Duration)>),
}
