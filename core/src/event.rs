//! What happened, and why, as captions and diagrams tell it.
//!
//! Each event is made from a fact that a state machine reported, and holds the values that it compared.
//! Routine work, such as a ping, has none.

use std::rc::Rc;

pub use crate::recipes::{LockFact as Lock, RecipeFact as Recipe};
pub use crate::server::{Fact as Service, Refusal};
pub use crate::sim::Scene;
pub use crate::zab::{Departure, Dropped};

use crate::api::{Code, EventType, Op, Xid};
use crate::base::{Duration, Epoch, ServerId, ServerSet, Zxid};
use crate::check::Violation;
use crate::client::curator::ConnectionState;
use crate::recipes::Answer;
use crate::shell::News;
use crate::tree::{Path, Txn};
use crate::zab::{SyncMode, SyncReason, Vote, VoteField};

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Scene(Scene),
    Election(Election),
    Recovery(Recovery),
    Broadcast(Broadcast),
    Service(Service),
    Client(Client),
    Curator(Curator),
    Lock(Lock),
    Recipe(Recipe),
    /// A guarantee has broken.
    Violation(Rc<Violation>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Election {
    /// An observer has no `vote`.
    Began {
        round: u32,
        vote: Option<Vote>,
    },
    RoundJoined {
        from: ServerId,
        round: u32,
    },
    VoteChanged {
        from: ServerId,
        had: Vote,
        heard: Vote,
        decided_by: VoteField,
    },
    VoteKept {
        from: ServerId,
        had: Vote,
        heard: Vote,
        decided_by: VoteField,
    },
    QuorumSeen {
        candidate: ServerId,
        backers: ServerSet,
        wait: Duration,
    },
    Resent {
        silence: Duration,
        backers: u8,
        quorum: u8,
        observer: bool,
    },
    Decided {
        leader: ServerId,
        wait: Duration,
    },
    Joined {
        leader: ServerId,
        witnesses: ServerSet,
    },
}

/// Discovery and synchronisation, and the ends of roles.
#[derive(Clone, Debug, PartialEq)]
pub enum Recovery {
    Reported {
        leader: ServerId,
        accepted_epoch: Epoch,
    },
    EpochProposed {
        epoch: Epoch,
        reporters: ServerSet,
    },
    EpochAccepted {
        epoch: Epoch,
        last_zxid: Zxid,
        repeated: bool,
    },
    EpochAgreed {
        epoch: Epoch,
        by: ServerSet,
        compared: bool,
    },
    SyncChosen {
        learner: ServerId,
        theirs: Zxid,
        reason: SyncReason,
        txns: usize,
    },
    Truncated {
        to: Zxid,
        from: Zxid,
    },
    /// Only with a rule broken is the history not `stored`.
    Synced {
        mode: SyncMode,
        epoch: Epoch,
        stored: bool,
    },
    /// With `history-before-epoch` broken.
    EpochStoredEarly {
        epoch: Epoch,
    },
    Established {
        epoch: Epoch,
        by: ServerSet,
        last: Zxid,
    },
    UpToDate {
        leader: ServerId,
        observer: bool,
    },
    LearnerDropped {
        learner: ServerId,
        cause: Dropped,
    },
    RoleLeft(Departure),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Broadcast {
    Proposed {
        txn: Rc<Txn>,
        followers: usize,
    },
    /// With `flush-before-ack` broken: a follower says so before it is true.
    AckedEarly {
        zxid: Zxid,
        leader: ServerId,
    },
    /// A follower has the proposal on disk, and says so.
    Logged {
        zxid: Zxid,
        leader: ServerId,
    },
    AckCounted {
        zxid: Zxid,
        from: ServerId,
        acks: ServerSet,
        quorum: u8,
    },
    Committed {
        txn: Rc<Txn>,
        acks: ServerSet,
        unanimous: bool,
    },
    SnapshotTaken {
        zxid: Zxid,
        txns: u32,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Client {
    Created {
        server: ServerId,
    },
    Resuming {
        server: ServerId,
    },
    Connected {
        server: ServerId,
        timeout: Duration,
        resumed: bool,
    },
    /// `silence` is how long it waited, if the server did not close the connection.
    Disconnected {
        server: ServerId,
        silence: Option<Duration>,
    },
    Expired {
        server: ServerId,
    },
    Requested {
        server: ServerId,
        xid: Xid,
        op: Rc<Op>,
    },
    Notified {
        kind: EventType,
        path: Path,
        is_persistent: bool,
    },
    /// It has dropped its own record of some watches.
    WatchesRemoved {
        path: Path,
    },
    /// A command was typed at the client's prompt.
    Typed {
        command: Rc<str>,
    },
    /// That command has ended, and zkCli printed `lines`.
    Finished {
        id: u32,
        command: Rc<str>,
        lines: Rc<[String]>,
        result: Rc<Result<Answer, Code>>,
        is_write: bool,
    },
    /// Something was printed unasked. `source` is the id of the command that it stems from, or 0.
    Printed {
        line: Rc<str>,
        source: u32,
        news: Rc<News>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Curator {
    ParentMissing {
        path: Path,
    },
    Emptying {
        path: Path,
    },
    /// Of a protected create.
    ReplyLost,
    OwnNodeFound {
        node: Path,
    },
    Retrying {
        op: Rc<Op>,
        code: Code,
        retry: u32,
        sleep: Duration,
        protected: bool,
    },
    RetriesSpent {
        op: Rc<Op>,
        retries: u32,
    },
    StateChanged(ConnectionState),
    SessionGivenUp {
        timeout: Duration,
    },
}

macro_rules! event_groups {
    ($($group:ident),*) => {$(
        impl From<$group> for Event {
            fn from(event: $group) -> Self {
                Self::$group(event)
            }
        }
    )*};
}

event_groups!(Scene, Election, Recovery, Broadcast, Service, Client, Curator, Lock, Recipe);
