//! One ZooKeeper server. It joins [`crate::zab`], which orders transactions, to the clients who ask for them.

mod auth;
mod connections;
mod listing;
mod prep;
mod primary;
mod reads;
mod requests;
mod sessions;
mod watches;

use std::collections::VecDeque;
use std::rc::Rc;

pub use auth::digest;

use crate::api::{ClientPacket, Op, WatchKind, Xid};
use crate::config::Config;
use crate::event::{Refusal, Service as Event};
use crate::ids::{Host, ServerId, SessionId, Zxid};
use crate::io::{Input, Message, Outbox, Port, Socket, Timer};
use crate::server::auth::Identities;
use crate::server::listing::Listing;
use crate::server::primary::Primary;
use crate::server::watches::Watches;
use crate::time::Duration;
use crate::tree::Path;
use crate::zab::{Peer, QuorumPacket, Relay, Role, Storage, Upcall};

#[derive(Clone, Debug, PartialEq)]
pub struct Server {
    pub peer: Peer,
    /// `None` while looking or syncing: the tree may then hold transactions that were never committed.
    pub service: Option<Service>,
}

/// Everything about clients (`ZooKeeperServer`). None of it outlives the role.
#[derive(Clone, Debug, PartialEq)]
pub struct Service {
    pub connections: Vec<Connection>,
    /// Requests not yet answered, in the order of arrival.
    waiting: VecDeque<Waiting>,
    next_session: SessionId,
    /// On a learner: the sessions heard from since the leader's last ping.
    touched: Vec<(SessionId, Duration)>,
    pub primary: Option<Primary>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Connection {
    socket: Socket,
    pub session: SessionId,
    timeout: Duration,
    /// Waiting for the leader to say whether the session is still alive.
    revalidating: bool,
    identities: Identities,
    pub watches: Watches,
    listing: Listing,
}

#[derive(Clone, Debug, PartialEq)]
struct Waiting {
    session: SessionId,
    /// The reply goes to this connection or nowhere, even if the client has made another since.
    socket: Socket,
    request: Request,
    /// As they were when it arrived.
    identities: Identities,
    /// On the leader: the session's newest proposal when this arrived, whichever server that came through.
    behind: Option<Zxid>,
    /// On the leader: the session belonged to another server when this arrived.
    has_moved: bool,
}

/// Pings and SetWatches wait their turn like reads.
#[derive(Clone, Debug, PartialEq)]
enum Request {
    Op(Xid, Rc<Op>),
    SetWatches { last_zxid_seen: Zxid, watches: Vec<(WatchKind, Path)> },
    Ping,
}

impl Server {
    pub fn start(id: ServerId, config: Config, storage: &Storage, out: &mut Outbox) -> Self {
        Self { peer: Peer::start(id, config, storage, out), service: None }
    }

    /// Leading, and past synchronisation.
    pub fn is_established_leader(&self) -> bool {
        self.service.as_ref().is_some_and(|service| service.primary.is_some())
    }

    pub fn step(&mut self, input: Input, storage: &Storage, out: &mut Outbox) {
        match (input, &mut self.service) {
            (Input::Received(socket, Message::ToServer(packet)), Some(service)) => {
                service.on_client(&mut self.peer, socket, packet, out);
            }
            (Input::Received(socket, Message::ToServer(_)), None) => refuse(socket, Refusal::NotServing, out),
            (Input::Closed(socket), Some(service)) if socket.port == Port::Client => service.forget(socket),
            (Input::Accepted(socket) | Input::Closed(socket), _) if socket.port == Port::Client => {}
            (Input::Timeout(Timer::Expiry), Some(Service { primary: Some(primary), .. })) => {
                primary.expire_sessions(&mut self.peer, out);
            }
            (Input::Timeout(Timer::Sweep), Some(Service { primary: Some(primary), .. })) => {
                primary.sweep(&mut self.peer, out);
            }
            (input, _) => self.peer.step(input, storage, out),
        }
        while let Some(upcall) = self.peer.me.next_upcall() {
            self.on_upcall(upcall, out);
        }
    }

    fn on_upcall(&mut self, upcall: Upcall, out: &mut Outbox) {
        match (upcall, &mut self.service) {
            (Upcall::StartServing, _) => self.service = Some(Service::begin(&self.peer, out)),
            (Upcall::StopServing, Some(service)) => {
                service.connections.iter().for_each(|connection| out.close(connection.socket));
                out.cancel_timer(Timer::Expiry);
                out.cancel_timer(Timer::Sweep);
                self.service = None;
            }
            (Upcall::Committed(txn), Some(service)) => service.on_committed(&mut self.peer, &txn, out),
            (Upcall::Pinged, Some(service)) => {
                relay(&self.peer, Relay::Touched(std::mem::take(&mut service.touched)), out)
            }
            (Upcall::Relay(learner, relay), Some(Service { primary: Some(primary), .. })) => {
                primary.on_relay(&mut self.peer, learner, relay, out);
            }
            (Upcall::Relay(_, Relay::Sync), Some(service)) => service.on_synced(&self.peer, out),
            (Upcall::Relay(_, Relay::Revalidated { session, valid }), Some(service)) => {
                service.on_revalidated(session, valid, out);
            }
            _ => {}
        }
    }
}

impl Service {
    fn begin(peer: &Peer, out: &mut Outbox) -> Self {
        // The server's id and the clock keep session ids unique without asking anyone.
        let next_session = SessionId(u64::from(peer.me.id.0) << 56 | (out.now.0 / 1_000) << 16);
        let primary = matches!(peer.role, Role::Leading(_)).then(|| Primary::begin(peer, out));
        Self { connections: Vec::new(), waiting: VecDeque::new(), next_session, touched: Vec::new(), primary }
    }

    fn on_client(&mut self, peer: &mut Peer, socket: Socket, packet: ClientPacket, out: &mut Outbox) {
        match packet {
            _ if packet.size() > peer.me.config.max_buffer => {
                self.forget(socket);
                out.close(socket);
            }
            ClientPacket::Connect { last_zxid_seen, timeout, session } => {
                self.on_connect(peer, socket, last_zxid_seen, peer.me.config.negotiate(timeout), session, out);
            }
            ClientPacket::Auth { scheme, credentials } => self.on_auth(socket, scheme, credentials.as_deref(), out),
            ClientPacket::SetWatches { last_zxid_seen, watches } => {
                self.on_request(peer, socket, Request::SetWatches { last_zxid_seen, watches }, out);
            }
            ClientPacket::Request { xid, op } => self.on_request(peer, socket, Request::Op(xid, op), out),
            ClientPacket::Ping => self.on_request(peer, socket, Request::Ping, out),
        }
    }
}

/// The socket just closes. The client is told nothing, and tries its next server.
fn refuse(socket: Socket, cause: Refusal, out: &mut Outbox) {
    if let Host::Client(client) = socket.peer {
        out.emit(Event::Refused { client, cause });
    }
    out.close(socket);
}

/// Passes something from a learner to its leader.
fn relay(peer: &Peer, relay: Relay, out: &mut Outbox) {
    if let Role::Learning(learner) = &peer.role {
        learner.send(QuorumPacket::Relay(relay), out);
    }
}
