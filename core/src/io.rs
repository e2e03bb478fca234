//! How a state machine meets the outside: an [`Input`] goes in, and what it wants done goes into an [`Outbox`].
//!
//! Servers and clients see nothing else of the world: no clock, no socket, no other process.

use crate::api::{ClientPacket, ServerPacket};
use crate::event::Event;
use crate::ids::{Host, ServerId, Zxid};
use crate::random::Random;
use crate::remark::Remark;
use crate::time::{Duration, Time};
use crate::tree::{Data, Path};
use crate::zab::{DiskWrite, Notification, QuorumPacket};

/// The three ports that a server listens on: 2181, 2888 and 3888 by custom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Port {
    Client,
    Quorum,
    Election,
}

/// One end of a TCP connection. Both ends have the same `id`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Socket {
    pub id: u32,
    pub peer: Host,
    pub port: Port,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Message {
    Notification(Notification),
    Quorum(QuorumPacket),
    ToServer(ClientPacket),
    ToClient(ServerPacket),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    /// Someone dialled us.
    Accepted(Socket),
    /// Our own dial was answered.
    Connected(Socket),
    Received(Socket, Message),
    /// The other end closed the connection, crashed, or refused it.
    Closed(Socket),
    Timeout(Timer),
    /// This write is now durable. Writes finish in the order they were made.
    Flushed(DiskWrite),
    /// The outside store's answer: the highest token that it had seen, if that made it refuse.
    Stored(Result<(), Zxid>),
}

/// A process has at most one of each running; setting it again moves it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timer {
    /// Nothing heard during an election: send the vote again.
    Resend,
    /// The finalize wait of an election.
    Finalize,
    /// An election connection is taking too long to open.
    Dial(ServerId),
    /// The pause before dialling a leader, or a client's next server.
    Retry,
    /// A stage of joining or becoming a leader may last this long.
    InitLimit,
    /// A learner's patience with a silent leader.
    SyncLimit,
    /// A leader's patience with one silent learner.
    Learner(ServerId),
    Ping,
    /// The leader looks for expired sessions.
    Expiry,
    /// The leader looks for spent containers and TTL nodes.
    Sweep,
    /// A client's patience with a silent server.
    Silence,
    /// A client has closed a broken socket and is about to report it.
    Cleanup,
    /// One of Curator's calls waits for a connection, or sleeps before a retry.
    Backoff(u32),
    /// Curator has been without a connection for a whole session timeout.
    Lost,
    /// The `--timeout` of one recipe.
    Timeout(u32),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Dial(Socket),
    Send(Socket, Message),
    Close(Socket),
    SetTimer(Timer, Duration),
    CancelTimer(Timer),
    Write(DiskWrite),
    /// A lock's holder writes to the store that the lock protects.
    Store {
        lock: Path,
        token: Zxid,
        value: Data,
    },
    Emit(Event),
    /// About the event just emitted.
    Remark(Remark),
}

/// Collects the effects of one step, in order.
pub struct Outbox<'a> {
    pub now: Time,
    pub random: &'a mut Random,
    pub sockets_made: &'a mut u32,
    pub effects: &'a mut Vec<Effect>,
}

impl Input {
    /// The bytes that count against `jute.maxbuffer`. A packet that has too many is never read.
    pub fn size(&self) -> usize {
        match self {
            Self::Received(_, Message::ToServer(packet)) => packet.size(),
            Self::Received(_, Message::ToClient(packet)) => packet.size(),
            _ => 0,
        }
    }
}

impl Outbox<'_> {
    pub fn dial(&mut self, server: ServerId, port: Port) -> Socket {
        *self.sockets_made += 1;
        let socket = Socket { id: *self.sockets_made, peer: server.into(), port };
        self.effects.push(Effect::Dial(socket));
        socket
    }

    pub fn send(&mut self, socket: Socket, message: impl Into<Message>) {
        self.effects.push(Effect::Send(socket, message.into()));
    }

    pub fn close(&mut self, socket: Socket) {
        self.effects.push(Effect::Close(socket));
    }

    pub fn set_timer(&mut self, timer: Timer, after: Duration) {
        self.effects.push(Effect::SetTimer(timer, after));
    }

    pub fn cancel_timer(&mut self, timer: Timer) {
        self.effects.push(Effect::CancelTimer(timer));
    }

    pub fn write(&mut self, write: DiskWrite) {
        self.effects.push(Effect::Write(write));
    }

    pub fn store(&mut self, lock: Path, token: Zxid, value: Data) {
        self.effects.push(Effect::Store { lock, token, value });
    }

    /// Says what just happened and why. Emit before sending: the messages that follow belong to this event.
    pub fn emit(&mut self, event: impl Into<Event>) {
        self.effects.push(Effect::Emit(event.into()));
    }

    pub fn remark(&mut self, remark: Remark) {
        self.effects.push(Effect::Remark(remark));
    }
}

impl From<Notification> for Message {
    fn from(notification: Notification) -> Self {
        Self::Notification(notification)
    }
}

impl From<QuorumPacket> for Message {
    fn from(packet: QuorumPacket) -> Self {
        Self::Quorum(packet)
    }
}

impl From<ClientPacket> for Message {
    fn from(packet: ClientPacket) -> Self {
        Self::ToServer(packet)
    }
}

impl From<ServerPacket> for Message {
    fn from(packet: ServerPacket) -> Self {
        Self::ToClient(packet)
    }
}
