//! The host of a real client, which runs outside the world.
//!
//! It has no logic and no timers. It carries packets in and out, and reports what they show of the client, so that
//! the client can be drawn like any other. It can have many connections, each under a number that the outside chose.

use std::collections::VecDeque;
use std::rc::Rc;

use crate::api::{ClientPacket, KeeperState, Op, Outcome, Read, ServerPacket, Write, Xid};
use crate::base::{Duration, Port, ServerId, SessionId, Socket, Zxid};
use crate::client::{self, Cause};
use crate::recipes::Answer;
use crate::shell::{self, output};
use crate::sim::io::Outbox;
use crate::sim::{Input, Message};

/// What a real client does on one connection.
#[derive(Clone, Debug, PartialEq)]
pub enum Incoming {
    Connect {
        server: ServerId,
        last_zxid_seen: Zxid,
        timeout: Duration,
        session: Option<SessionId>,
    },
    /// The stand-in numbers requests itself, since a client's own xids may be negative, or repeat.
    Request(Rc<Op>),
    Other(ClientPacket),
    Close,
}

/// What it is to be told, on the connection of this number.
#[derive(Clone, Debug, PartialEq)]
pub enum Outgoing {
    Packet(u32, ServerPacket),
    Closed(u32),
}

#[derive(Clone, Debug, PartialEq)]
pub struct StandIn {
    connections: Vec<Connection>,
    last_xid: Xid,
    /// The server of its first connection. The rest is about its latest.
    pub first_server: Option<ServerId>,
    pub server: ServerId,
    pub session: Option<SessionId>,
    pub state: KeeperState,
    pub timeout: Duration,
    pub last_zxid_seen: Zxid,
}

#[derive(Clone, Debug, PartialEq)]
struct Connection {
    number: u32,
    socket: Socket,
    /// Until the dial is answered.
    unsent: Option<ClientPacket>,
    is_resuming: bool,
    is_established: bool,
    /// It has set a watch that is not used up.
    has_persistent: bool,
    /// Oldest first.
    requests: VecDeque<Rc<Op>>,
}

impl StandIn {
    pub fn new() -> Self {
        Self {
            connections: Vec::new(),
            last_xid: 0,
            first_server: None,
            server: ServerId(1),
            session: None,
            state: KeeperState::Disconnected,
            timeout: Duration::ZERO,
            last_zxid_seen: Zxid::default(),
        }
    }

    pub fn has_connections(&self) -> bool {
        !self.connections.is_empty()
    }

    /// The requests that have no reply yet.
    pub fn requests(&self) -> impl Iterator<Item = &Op> {
        self.connections.iter().flat_map(|connection| &connection.requests).map(|op| &**op)
    }

    pub(super) fn step(&mut self, input: Input, out: &mut Outbox) {
        match input {
            Input::Outside(number, incoming) => self.on_incoming(number, *incoming, out),
            Input::Connected(socket) => {
                let Some(connection) = self.connections.iter_mut().find(|it| it.socket == socket) else { return };
                if connection.is_resuming {
                    out.report(client::Fact::Resuming { server: self.server });
                }
                connection.unsent.take().into_iter().for_each(|connect| out.send(socket, connect));
            }
            Input::Received(socket, Message::ToClient(packet)) => self.on_packet(socket, packet, out),
            Input::Closed(socket) => {
                if let Some(number) = self.connections.iter().find(|it| it.socket == socket).map(|it| it.number) {
                    self.forget(number, out);
                    out.report(Outgoing::Closed(number));
                }
            }
            _ => {}
        }
    }

    fn on_incoming(&mut self, number: u32, incoming: Incoming, out: &mut Outbox) {
        let established = self.connections.iter_mut().find(|it| it.number == number && it.is_established);
        match (incoming, established) {
            (Incoming::Connect { server, last_zxid_seen, timeout, session }, _) => {
                self.forget(number, out);
                if session.is_none() {
                    out.report(client::Fact::Created { server });
                }
                let unsent = Some(ClientPacket::Connect { last_zxid_seen, timeout, session, is_local: true });
                let (socket, is_resuming) = (out.dial(server, Port::Client), session.is_some());
                let requests = VecDeque::new();
                self.connections.push(Connection {
                    number,
                    socket,
                    unsent,
                    is_resuming,
                    is_established: false,
                    has_persistent: false,
                    requests,
                });
                self.first_server.get_or_insert(server);
                (self.server, self.session, self.timeout) = (server, session, timeout);
                (self.state, self.last_zxid_seen) = (KeeperState::Disconnected, last_zxid_seen);
            }
            (Incoming::Request(op), Some(connection)) => {
                self.last_xid += 1;
                connection.has_persistent |= matches!(*op, Op::Read(Read::AddWatch { .. }));
                out.report(shell::Fact::Typed { command: describe(&op) });
                out.report(client::Fact::Requested { server: self.server, xid: self.last_xid, op: op.clone() });
                connection.requests.push_back(op.clone());
                out.send(connection.socket, ClientPacket::Request { xid: self.last_xid, op });
            }
            (Incoming::Other(packet), Some(connection)) => out.send(connection.socket, packet),
            (Incoming::Close, _) => self.forget(number, out),
            (_, None) => {}
        }
    }

    fn on_packet(&mut self, socket: Socket, packet: ServerPacket, out: &mut Outbox) {
        let (Some(connection), server) = (self.connections.iter_mut().find(|it| it.socket == socket), self.server)
        else {
            return;
        };
        match &packet {
            &ServerPacket::Connected { session, timeout } => {
                connection.is_established = true;
                (self.session, self.timeout, self.state) = (Some(session), timeout, KeeperState::SyncConnected);
                out.report(client::Fact::Connected { server, timeout, resumed: connection.is_resuming });
            }
            ServerPacket::Expired => {
                self.state = KeeperState::Expired;
                out.report(client::Fact::Expired { server });
            }
            ServerPacket::AuthFailed => self.state = KeeperState::AuthFailed,
            ServerPacket::Reply { zxid, outcome, .. } => {
                let Some(op) = connection.requests.pop_front() else { return };
                self.last_zxid_seen = *zxid;
                if *op == Op::Write(Write::CloseSession) {
                    self.state = KeeperState::Closed;
                }
                out.report(finished(&op, outcome));
            }
            ServerPacket::Notification(kind, path) => {
                out.report(client::Fact::Notified {
                    kind: *kind,
                    path: path.clone(),
                    is_persistent: connection.has_persistent,
                });
            }
            ServerPacket::Answer { .. }
            | ServerPacket::WatchesSet { .. }
            | ServerPacket::Authenticated
            | ServerPacket::Ping => {}
        }
        out.report(Outgoing::Packet(connection.number, packet));
    }

    fn forget(&mut self, number: u32, out: &mut Outbox) {
        let Some(index) = self.connections.iter().position(|it| it.number == number) else { return };
        let connection = self.connections.swap_remove(index);
        if self.state == KeeperState::SyncConnected && self.connections.is_empty() {
            self.state = KeeperState::Disconnected;
            out.report(client::Fact::Disconnected { server: self.server, cause: Cause::Closed });
        }
        out.close(connection.socket);
    }
}

/// As its name in the API, and its path.
pub fn describe(op: &Op) -> Rc<str> {
    op.path().map_or_else(|| op.name().into(), |path| [op.name(), " ", path.as_str()].concat().into())
}

/// In zkCli's words.
fn finished(op: &Op, outcome: &Outcome) -> shell::Fact {
    let lines = match outcome {
        Ok(response) => output::of_call(op, false, response),
        Err(code) => vec![output::of_error(*code, op.path())],
    };
    let (result, is_write) = (Rc::new(outcome.clone().map(Answer::Reply)), matches!(op, Op::Write(_)));
    shell::Fact::Finished { id: 0, command: describe(op), lines: lines.into(), result, is_write }
}
