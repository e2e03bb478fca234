//! What happened, and why. Each event holds the values that its state machine compared, so that
//! captions and diagrams need not guess. Routine work, such as a ping, emits none.

use std::rc::Rc;

use crate::api::{Code, EventType, Op, WatchKind, Xid};
use crate::check::Violation;
use crate::client::curator::ConnectionState;
use crate::ids::{ClientId, Epoch, Host, ServerId, ServerSet, SessionId, Zxid};
use crate::names::{MessageKind, Rule, TimerKind};
use crate::recipes::{Answer, CacheEventType, Style};
use crate::shell::News;
use crate::time::Duration;
use crate::tree::{Data, Lifetime, Path, Txn};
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

/// What the scenario did to the world.
#[derive(Clone, Debug, PartialEq)]
pub enum Scene {
    Booted {
        voters: ServerSet,
        quorum: u8,
        broken: Option<Rule>,
    },
    Started {
        epoch: Epoch,
        last_zxid: Zxid,
    },
    ServerCrashed {
        was_leader: bool,
        unflushed: usize,
    },
    ClientCrashed {
        session_timeout: Option<Duration>,
    },
    Paused,
    Resumed,
    Partitioned {
        groups: Vec<Vec<Host>>,
    },
    Healed,
    /// With no `to`, these three concern the server's disk.
    Held {
        to: Option<Host>,
    },
    Released {
        to: Option<Host>,
    },
    Delayed {
        to: Option<Host>,
        by: Duration,
    },
    Reset {
        other: Host,
    },
    Fired {
        timer: TimerKind,
    },
    /// With no `kind`, it was only TCP opening or closing a connection.
    Delivered {
        from: Host,
        kind: Option<MessageKind>,
    },
    Flushed,
    Fencing(bool),
    Said(Rc<str>),
    Marked(Rc<str>),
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

/// Why a leader's link to a learner ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dropped {
    Closed,
    Silent(Duration),
    SlowAck(Zxid),
    NewerHistory,
}

/// Why a server stopped leading, following or observing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Departure {
    LeaderClosed(ServerId),
    LeaderSilent(ServerId, Duration),
    LeaderUnreachable(ServerId),
    StaleEpoch { offered: Epoch, accepted: Epoch },
    OutOfSequence { expected: Zxid, got: Zxid },
    NoQuorumInTime(Duration),
    QuorumLost { synced: u8, quorum: u8 },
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

/// A server's dealings with clients.
#[derive(Clone, Debug, PartialEq)]
pub enum Service {
    /// With `last-zxid-seen` broken.
    AdmittedAhead {
        client: ClientId,
        seen: Zxid,
        applied: Zxid,
    },
    Refused {
        client: ClientId,
        cause: Refusal,
    },
    SessionRequested {
        client: ClientId,
        session: SessionId,
    },
    Revalidated {
        session: SessionId,
        owner: ServerId,
        valid: bool,
    },
    SessionExpired {
        session: SessionId,
        timeout: Duration,
    },
    SessionMoved {
        session: SessionId,
    },
    Forwarded {
        session: SessionId,
        cxid: Xid,
        op: Rc<Op>,
        leader: ServerId,
    },
    /// A learner has applied a commit.
    Applied {
        zxid: Zxid,
        observer: bool,
    },
    Replied {
        session: SessionId,
        zxid: Zxid,
    },
    ReadServed {
        session: SessionId,
        op: Rc<Op>,
        as_of: Zxid,
        watch: Option<WatchKind>,
        error: Option<Code>,
    },
    Authenticated {
        session: SessionId,
        scheme: Rc<str>,
        accepted: bool,
    },
    Swept {
        path: Path,
        lifetime: Lifetime,
    },
    WatchFired {
        session: SessionId,
        kind: EventType,
        path: Path,
        watch: WatchKind,
        /// The transaction that fired it; `None` if it fired on reconnecting, for a change that was missed.
        zxid: Option<Zxid>,
    },
    WatchesRestored {
        session: SessionId,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    NotServing,
    LeaderServesNo,
    Behind { seen: Zxid, applied: Zxid },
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

/// A lock, or any other race to come first. A `czxid` tells one life of the node `ahead` from another.
#[derive(Clone, Debug, PartialEq)]
pub enum Lock {
    Requested {
        path: Path,
        style: Style,
    },
    /// The path of the node that this client will create starts so.
    Named {
        prefix: Path,
    },
    Queued {
        node: Path,
    },
    Waiting {
        ahead: Path,
        place: usize,
    },
    Woken {
        ahead: Path,
        czxid: Zxid,
        deleted: bool,
    },
    /// The three stages of losing a contested node, and trying again.
    Taken {
        node: Path,
    },
    Herded {
        node: Path,
        owner: Option<SessionId>,
    },
    Stampeded {
        ahead: Path,
        czxid: Zxid,
        deleted: bool,
    },
    /// The naive lock takes an event for its turn.
    Presumed {
        ahead: Path,
        czxid: Zxid,
        deleted: bool,
    },
    Acquired {
        path: Path,
        node: Path,
        token: Zxid,
        style: Style,
    },
    Releasing {
        path: Path,
        token: Zxid,
    },
    GaveUp {
        path: Path,
        forgets_node: bool,
    },
    /// A holder has written to the outside store, which had seen tokens up to `highest`.
    Stored {
        path: Path,
        value: Data,
        token: Zxid,
        highest: Zxid,
        accepted: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Recipe {
    Standing {
        path: Path,
        style: Style,
    },
    Elected {
        path: Path,
    },
    StoodDown {
        path: Path,
        resigned: bool,
    },
    Enqueuing {
        path: Path,
        value: Data,
    },
    QueueEmpty {
        path: Path,
    },
    Claiming {
        item: Path,
    },
    Outrun {
        item: Path,
    },
    ReceiptFound,
    Dequeued {
        item: Path,
        czxid: Zxid,
        value: Data,
    },
    IdIssued {
        path: Path,
        id: u64,
    },
    Registering {
        node: Path,
    },
    Registered {
        node: Path,
    },
    Discovered {
        path: Path,
        count: usize,
    },
    Picked {
        path: Path,
        instance: Option<Rc<str>>,
        among: usize,
    },
    /// `skipped` counts the values that this subscriber never saw.
    Subscribed {
        path: Path,
        value: Option<Data>,
        skipped: i32,
    },
    Rearming {
        path: Path,
        kind: EventType,
    },
    Cached {
        kind: CacheEventType,
        path: Path,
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
