//! All that a handle is told, and all that it can ask for.

use std::rc::Rc;

use crate::api::{ClientPacket, EventType, Op, ServerPacket, Xid};
use crate::base::{self, Duration, Reports, Sends, ServerId, Socket, Sockets, Timers};
use crate::tree::Path;

#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    /// Its dial was answered.
    Connected(Socket),
    Packet(Socket, ServerPacket),
    /// The server closed the connection, crashed, or refused it.
    Closed,
    Timeout(Timer),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timer {
    /// The pause before dialling the next server.
    Retry,
    Ping,
    /// Its patience with a silent server.
    Silence,
    /// It has closed a broken socket and is about to report it.
    Cleanup,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Fact {
    /// A new handle dials its first server.
    Created { server: ServerId },
    /// It asks a server to take up its session.
    Resuming { server: ServerId },
    /// With the session timeout that the server granted.
    Connected { server: ServerId, timeout: Duration, resumed: bool },
    /// It had been connected.
    Disconnected { server: ServerId, cause: Cause },
    /// A server says that the session has ended.
    Expired { server: ServerId },
    /// It sends a request.
    Requested { server: ServerId, xid: Xid, op: Rc<Op> },
    /// A watch event has arrived.
    Notified { kind: EventType, path: Path, is_persistent: bool },
    /// It has dropped its own record of some watches.
    WatchesRemoved { path: Path },
}

/// Why a connection ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    Closed,
    Silence(Duration),
    /// The server sent a packet of this many bytes.
    TooLarge(usize),
}

pub trait Effects: Sockets + Sends<ClientPacket> + Timers<Timer> + Reports<Fact> {}

pub type Outbox<'a> = base::Outbox<'a, dyn Effects>;
