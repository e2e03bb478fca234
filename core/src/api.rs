//! What clients and servers say to each other: ZooKeeper's operations, replies and error codes.

use std::rc::Rc;

use serde::Serialize;

use crate::ids::{SessionId, Zxid};
use crate::time::Duration;
use crate::tree::{Data, Path, Stat};

/// A client's own number for a request. Servers call it the cxid.
pub type Xid = u32;

/// The dataVersion that a write insists on; `None` is ZooKeeper's -1, which matches any.
pub type Version = Option<i32>;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CreateMode {
    pub ephemeral: bool,
    pub sequential: bool,
}

/// An operation that changes the tree or the session table, and so goes through the leader.
#[derive(Clone, Debug, PartialEq)]
pub enum Write {
    Create { path: Path, data: Data, mode: CreateMode },
    Delete { path: Path, version: Version },
    SetData { path: Path, data: Data, version: Version },
    Check { path: Path, version: Version },
    Multi(Rc<[Write]>),
    CreateSession { timeout: Duration },
    CloseSession,
}

/// An operation that the client's own server answers from its own tree.
#[derive(Clone, Debug, PartialEq)]
pub enum Read {
    Exists { path: Path, watch: bool },
    GetData { path: Path, watch: bool },
    GetChildren { path: Path, watch: bool },
    GetAllChildrenNumber { path: Path },
    GetEphemerals { prefix: Path },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    Write(Write),
    Read(Read),
    Sync { path: Path },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Response {
    Done,
    Created(Path),
    Stat(Stat),
    Data(Data, Stat),
    Children(Vec<Rc<str>>, Stat),
    Count(usize),
    Paths(Vec<Path>),
    /// One outcome for each operation. If any is an error, nothing was changed.
    Multi(Vec<Outcome>),
}

pub type Outcome = Result<Response, Code>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Code {
    RuntimeInconsistency = -2,
    ConnectionLoss = -4,
    BadArguments = -8,
    NoNode = -101,
    BadVersion = -103,
    NoChildrenForEphemerals = -108,
    NodeExists = -110,
    NotEmpty = -111,
    SessionExpired = -112,
    SessionMoved = -118,
}

/// Which read armed a watch: `getData` or `exists` on a node, `exists` on an absent one, or `getChildren`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum WatchKind {
    Data,
    Exist,
    Child,
}

/// Four of ZooKeeper's five event types. The fifth, `None`, is [`WatchedEvent::None`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum EventType {
    NodeCreated,
    NodeDeleted,
    NodeDataChanged,
    NodeChildrenChanged,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum KeeperState {
    SyncConnected,
    Disconnected,
    Expired,
    Closed,
}

/// What a watcher is told. It never includes the data.
#[derive(Clone, Debug, PartialEq)]
pub enum WatchedEvent {
    /// The connection changed state. The client makes these itself.
    None(KeeperState),
    Node(EventType, Path),
}

#[derive(Clone, Debug, PartialEq)]
pub enum ClientPacket {
    Connect { last_zxid_seen: Zxid, timeout: Duration, session: Option<SessionId> },
    SetWatches { last_zxid_seen: Zxid, watches: Vec<(WatchKind, Path)> },
    Request { xid: Xid, op: Rc<Op> },
    Ping,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ServerPacket {
    Connected {
        session: SessionId,
        timeout: Duration,
    },
    /// On the wire, a connect response with a timeout of 0.
    Expired,
    /// `zxid` is the last that the server has applied.
    Reply {
        xid: Xid,
        zxid: Zxid,
        outcome: Box<Outcome>,
    },
    Notification(EventType, Path),
    Ping,
}

impl EventType {
    pub fn fires(self, watch: WatchKind) -> bool {
        match self {
            Self::NodeCreated | Self::NodeDataChanged => watch != WatchKind::Child,
            Self::NodeChildrenChanged => watch == WatchKind::Child,
            Self::NodeDeleted => true,
        }
    }
}

impl Read {
    /// The watch that this read leaves behind. Only `exists` can watch a node that is not there.
    pub fn watch(&self, node_exists: bool) -> Option<(WatchKind, &Path)> {
        match (self, node_exists) {
            (Self::Exists { path, watch: true }, false) => Some((WatchKind::Exist, path)),
            (Self::Exists { path, watch: true } | Self::GetData { path, watch: true }, true) => {
                Some((WatchKind::Data, path))
            }
            (Self::GetChildren { path, watch: true }, true) => Some((WatchKind::Child, path)),
            _ => None,
        }
    }
}

impl Op {
    /// The operation's name in ZooKeeper's API.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Write(Write::Create { .. }) => "create",
            Self::Write(Write::Delete { .. }) => "delete",
            Self::Write(Write::SetData { .. }) => "setData",
            Self::Write(Write::Check { .. }) => "check",
            Self::Write(Write::Multi(_)) => "multi",
            Self::Write(Write::CreateSession { .. }) => "createSession",
            Self::Write(Write::CloseSession) => "closeSession",
            Self::Read(Read::Exists { .. }) => "exists",
            Self::Read(Read::GetData { .. }) => "getData",
            Self::Read(Read::GetChildren { .. }) => "getChildren",
            Self::Read(Read::GetAllChildrenNumber { .. }) => "getAllChildrenNumber",
            Self::Read(Read::GetEphemerals { .. }) => "getEphemerals",
            Self::Sync { .. } => "sync",
        }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Write(Write::Multi(_) | Write::CreateSession { .. } | Write::CloseSession) => None,
            Self::Write(
                Write::Create { path, .. }
                | Write::Delete { path, .. }
                | Write::SetData { path, .. }
                | Write::Check { path, .. },
            )
            | Self::Read(
                Read::Exists { path, .. }
                | Read::GetData { path, .. }
                | Read::GetChildren { path, .. }
                | Read::GetAllChildrenNumber { path }
                | Read::GetEphemerals { prefix: path },
            )
            | Self::Sync { path } => Some(path),
        }
    }
}
