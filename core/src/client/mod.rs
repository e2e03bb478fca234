//! A ZooKeeper client handle (`ZooKeeper`, `ClientCnxn`). It knows a server only by its messages.
//!
//! The handle holds one session for life. It reconnects by itself, but never sends a request twice.

pub mod curator;
mod hosts;
mod io;
mod watches;

use std::collections::VecDeque;
use std::rc::Rc;

pub use io::{Cause, Effects, Fact, Input, Timer};

use crate::api::{
    ClientPacket, Code, KeeperState, Op, Outcome, Read, Response, ServerPacket, WatchedEvent, Write, Xid,
};
use crate::base::{Duration, Port, ServerId, SessionId, Socket, Time, Zxid};
use crate::client::hosts::Hosts;
use crate::client::io::Outbox;
use crate::client::watches::Watches;

/// The Java client sleeps this long after closing a socket, before it tells anyone.
const CLEANUP: Duration = Duration::millis(100);
const RETRY_PAUSE_MAX: Duration = Duration::seconds(1);
const LAP_PAUSE: Duration = Duration::seconds(1);

/// Stands in for a callback: the replies and watch events that a request leads to come back marked with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Caller(pub u32);

#[derive(Clone, Debug, PartialEq)]
pub enum Callback {
    Reply(Xid, Outcome),
    Event(WatchedEvent),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Client {
    pub hosts: Hosts,
    link: Link,
    /// The last state that watchers were told of.
    pub state: KeeperState,
    pub session: Option<SessionId>,
    /// As requested, until a server has negotiated it.
    pub timeout: Duration,
    pub last_zxid_seen: Zxid,
    /// `jute.maxbuffer`.
    max_buffer: usize,
    next_xid: Xid,
    /// Oldest first. While connected, all of them have been sent.
    requests: VecDeque<Request>,
    pub watches: Watches,
    /// Each `addauth` so far: its scheme and credentials.
    credentials: Vec<(Rc<str>, Option<Rc<str>>)>,
    callbacks: VecDeque<(Caller, Callback)>,
    /// Retries get a random pause once any server has picked up.
    ever_answered: bool,
    last_sent: Time,
    last_heard: Time,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Link {
    None,
    Connecting(Socket),
    Connected(Socket),
    /// And not yet reported.
    Broken(Cause),
}

#[derive(Clone, Debug, PartialEq)]
struct Request {
    xid: Xid,
    op: Rc<Op>,
    caller: Caller,
}

impl Caller {
    /// The watcher given when the handle was made. It hears of every change of state.
    pub const DEFAULT: Self = Self(0);
    pub const NOBODY: Self = Self(u32::MAX);
}

impl Client {
    pub fn new(servers: Vec<ServerId>, timeout: Duration, max_buffer: usize, out: &mut Outbox) -> Self {
        let mut client = Self {
            hosts: Hosts::new(servers),
            link: Link::None,
            state: KeeperState::Disconnected,
            session: None,
            timeout,
            last_zxid_seen: Zxid::default(),
            max_buffer,
            next_xid: 1,
            requests: VecDeque::new(),
            watches: Watches::default(),
            credentials: Vec::new(),
            callbacks: VecDeque::new(),
            ever_answered: false,
            last_sent: out.now,
            last_heard: out.now,
        };
        out.report(Fact::Created { server: client.server() });
        client.dial(out);
        client
    }

    /// The server that it is connected to, or trying.
    pub fn server(&self) -> ServerId {
        self.hosts.current()
    }

    /// An expired or closed handle is of no more use.
    pub fn is_alive(&self) -> bool {
        matches!(self.state, KeeperState::SyncConnected | KeeperState::Disconnected)
    }

    pub fn is_connected(&self) -> bool {
        matches!(self.link, Link::Connected(_))
    }

    /// The oldest request that has no reply yet.
    pub fn awaited(&self) -> Option<&Op> {
        self.requests.front().map(|request| &*request.op)
    }

    /// Who made a request that has no reply yet.
    pub fn caller_of(&self, xid: Xid) -> Option<Caller> {
        self.requests.iter().rfind(|request| request.xid == xid).map(|request| request.caller)
    }

    /// What a request that is still unanswered asked for.
    pub fn op_of(&self, xid: Xid) -> Option<&Op> {
        self.requests.iter().find(|request| request.xid == xid).map(|request| &*request.op)
    }

    /// While disconnected, the request waits for the next attempt and shares its fate.
    pub fn submit(&mut self, op: Rc<Op>, caller: Caller, out: &mut Outbox) -> Xid {
        let xid = self.next_xid;
        self.next_xid += 1;
        if self.is_alive() {
            self.requests.push_back(Request { xid, op, caller });
            self.send_request(self.requests.len() - 1, out);
        } else {
            self.callbacks.push_back((caller, Callback::Reply(xid, Err(dead_error(self.state)))));
        }
        xid
    }

    /// Nothing waits for the server's answer. Later requests follow it on the same connection.
    pub fn add_auth(&mut self, scheme: Rc<str>, credentials: Option<Rc<str>>, out: &mut Outbox) {
        self.credentials.push((scheme.clone(), credentials.clone()));
        self.send(ClientPacket::Auth { scheme, credentials }, out);
    }

    /// Gives the session up for dead, though the servers may not have.
    pub fn expire(&mut self, out: &mut Outbox) {
        out.cancel_timer(Timer::Retry);
        out.cancel_timer(Timer::Cleanup);
        self.end(KeeperState::Expired, out);
    }

    /// A new handle, and so a new session, with the same servers and credentials.
    pub fn successor(&self, timeout: Duration, out: &mut Outbox) -> Self {
        Self { credentials: self.credentials.clone(), ..Self::new(self.hosts.all(), timeout, self.max_buffer, out) }
    }

    /// Replies and events, in the order of their arrival.
    pub fn next_callback(&mut self) -> Option<(Caller, Callback)> {
        self.callbacks.pop_front()
    }

    pub fn step(&mut self, input: Input, out: &mut Outbox) {
        match input {
            Input::Timeout(Timer::Retry) => self.dial(out),
            Input::Connected(socket) => {
                self.ever_answered = true;
                if self.session.is_some() {
                    out.report(Fact::Resuming { server: self.server() });
                }
                let Self { last_zxid_seen, timeout, session, .. } = *self;
                out.send(socket, ClientPacket::Connect { last_zxid_seen, timeout, session, is_local: false });
            }
            Input::Packet(_, packet) if packet.size() > self.max_buffer => {
                self.break_link(Cause::TooLarge(packet.size()), out);
            }
            Input::Packet(socket, packet) => self.on_packet(socket, packet, out),
            // After a long pause the read timeout is due as well, and comes first.
            Input::Timeout(Timer::Ping) if out.now - self.last_heard < self.read_timeout() => {
                self.send(ClientPacket::Ping, out);
            }
            Input::Timeout(Timer::Silence) => self.break_link(Cause::Silence(self.read_timeout()), out),
            Input::Closed => self.break_link(Cause::Closed, out),
            Input::Timeout(Timer::Cleanup) => self.on_link_lost(out),
            Input::Timeout(Timer::Ping) => {}
        }
    }

    /// Two thirds of the session timeout, which leaves a third to find another server.
    fn read_timeout(&self) -> Duration {
        self.timeout * 2 / 3
    }

    fn dial(&mut self, out: &mut Outbox) {
        self.link = Link::Connecting(out.dial(self.server(), Port::Client));
        out.set_timer(Timer::Silence, self.timeout / self.hosts.count());
    }

    fn on_packet(&mut self, socket: Socket, packet: ServerPacket, out: &mut Outbox) {
        match packet {
            ServerPacket::Connected { session, timeout } => self.on_connected(socket, session, timeout, out),
            ServerPacket::Expired => {
                out.report(Fact::Expired { server: self.server() });
                return self.end(KeeperState::Expired, out);
            }
            ServerPacket::AuthFailed => return self.end(KeeperState::AuthFailed, out),
            ServerPacket::Reply { zxid, outcome, .. } => {
                // Only replies move this. An event can be newer than what the next server has.
                self.last_zxid_seen = self.last_zxid_seen.max(zxid);
                self.on_reply(*outcome, out);
            }
            ServerPacket::WatchesSet { zxid } | ServerPacket::Answer { zxid, .. } => {
                self.last_zxid_seen = self.last_zxid_seen.max(zxid)
            }
            ServerPacket::Notification(kind, path) => {
                let is_persistent =
                    self.watches.iter().any(|watch| watch.0.is_persistent() && path.is_within(&watch.1));
                out.report(Fact::Notified { kind, path: path.clone(), is_persistent });
                for watcher in self.watches.trigger(kind, &path) {
                    self.callbacks.push_back((watcher, Callback::Event(WatchedEvent::Node(kind, path.clone()))));
                }
            }
            ServerPacket::Authenticated | ServerPacket::Ping => {}
        }
        if self.is_alive() {
            self.last_heard = out.now;
            out.set_timer(Timer::Silence, self.read_timeout());
            self.ping_if_nearly_due(out);
        }
    }

    fn on_connected(&mut self, socket: Socket, session: SessionId, timeout: Duration, out: &mut Outbox) {
        out.report(Fact::Connected { server: self.server(), timeout, resumed: self.session.is_some() });
        (self.link, self.session, self.timeout) = (Link::Connected(socket), Some(session), timeout);
        self.hosts.on_connected();
        self.restart_ping_timer(out);
        self.announce(KeeperState::SyncConnected);
        for (scheme, credentials) in self.credentials.clone().into_iter().rev() {
            self.send(ClientPacket::Auth { scheme, credentials }, out);
        }
        for watches in self.watches.to_restore() {
            self.send(ClientPacket::SetWatches { last_zxid_seen: self.last_zxid_seen, watches }, out);
        }
        (0..self.requests.len()).for_each(|index| self.send_request(index, out));
    }

    /// Replies come in the order of the requests, so this one is for the oldest.
    fn on_reply(&mut self, outcome: Outcome, out: &mut Outbox) {
        let Some(request) = self.requests.pop_front() else { return };
        let is_close = *request.op == Op::Write(Write::CloseSession);
        self.finish(request, outcome, out);
        if is_close {
            self.end(KeeperState::Closed, out);
        }
    }

    /// The list of watches changes only now, when it is known what the server has done with its own.
    fn finish(&mut self, Request { xid, op, caller }: Request, mut outcome: Outcome, out: &mut Outbox) {
        match &*op {
            Op::Read(Read::RemoveWatches { path, which, local }) if *local || outcome.is_ok() => {
                let told = self.watches.remove(path, *which);
                outcome = if told.is_empty() { Err(Code::NoWatcher) } else { Ok(Response::Done) };
                if outcome.is_ok() {
                    out.report(Fact::WatchesRemoved { path: path.clone() });
                }
                for (watcher, event) in told {
                    self.callbacks.push_back((watcher, Callback::Event(WatchedEvent::Node(event, path.clone()))));
                }
            }
            Op::Read(Read::RemoveWatches { path, which, .. }) if !self.watches.has(path, *which) => {
                outcome = Err(Code::NoWatcher);
            }
            Op::Read(read) => {
                read.watch(&outcome).into_iter().for_each(|(kind, path)| self.watches.add(kind, path, caller))
            }
            // `close` ends the handle whatever happens, and reports no error.
            Op::Write(Write::CloseSession) => outcome = Ok(Response::Done),
            _ => {}
        }
        self.callbacks.push_back((caller, Callback::Reply(xid, outcome)));
    }

    fn send_request(&mut self, index: usize, out: &mut Outbox) {
        if let Link::Connected(_) = self.link {
            let Request { xid, op, .. } = self.requests[index].clone();
            out.report(Fact::Requested { server: self.server(), xid, op: op.clone() });
            self.send(ClientPacket::Request { xid, op }, out);
        }
    }

    fn send(&mut self, packet: ClientPacket, out: &mut Outbox) {
        if let Link::Connected(socket) = self.link {
            out.send(socket, packet);
            self.restart_ping_timer(out);
        }
    }

    /// Any request keeps the session alive, so a ping is needed only after a third of the timeout without one.
    fn restart_ping_timer(&mut self, out: &mut Outbox) {
        self.last_sent = out.now;
        out.set_timer(Timer::Ping, self.timeout / 3);
    }

    /// A client that is awake anyway pings up to a second early, and always after ten idle seconds.
    fn ping_if_nearly_due(&mut self, out: &mut Outbox) {
        let (idle, second) = (out.now - self.last_sent, Duration::seconds(1));
        if idle > second && (idle + second >= self.timeout / 3 || idle > second * 10) {
            self.send(ClientPacket::Ping, out);
        }
    }

    fn break_link(&mut self, cause: Cause, out: &mut Outbox) {
        self.hang_up(out);
        self.link = Link::Broken(cause);
        out.set_timer(Timer::Cleanup, CLEANUP);
    }

    fn on_link_lost(&mut self, out: &mut Outbox) {
        let link = std::mem::replace(&mut self.link, Link::None);
        if self.requests.iter().any(|request| *request.op == Op::Write(Write::CloseSession)) {
            // The servers may not have heard. If not, the session lasts until it expires.
            self.fail_requests(Code::ConnectionLoss, out);
            return self.end(KeeperState::Closed, out);
        }
        if let (KeeperState::SyncConnected, Link::Broken(cause)) = (self.state, link) {
            out.report(Fact::Disconnected { server: self.server(), cause });
        }
        // A write that fails this way may have been committed, or may be yet. The client cannot tell.
        self.fail_requests(Code::ConnectionLoss, out);
        self.announce(KeeperState::Disconnected);

        let mut pause = if self.hosts.advance() { LAP_PAUSE } else { Duration::ZERO };
        if self.ever_answered {
            pause = pause + out.random.between(Duration::ZERO, RETRY_PAUSE_MAX);
        }
        out.set_timer(Timer::Retry, pause);
    }

    fn end(&mut self, state: KeeperState, out: &mut Outbox) {
        self.hang_up(out);
        self.fail_requests(dead_error(state), out);
        self.announce(state);
        self.watches = Watches::default();
    }

    fn hang_up(&mut self, out: &mut Outbox) {
        if let Link::Connecting(socket) | Link::Connected(socket) = std::mem::replace(&mut self.link, Link::None) {
            out.close(socket);
        }
        out.cancel_timer(Timer::Ping);
        out.cancel_timer(Timer::Silence);
    }

    fn fail_requests(&mut self, code: Code, out: &mut Outbox) {
        while let Some(request) = self.requests.pop_front() {
            self.finish(request, Err(code), out);
        }
    }

    /// An event of type None goes to every watcher, and uses up no watch.
    fn announce(&mut self, state: KeeperState) {
        if std::mem::replace(&mut self.state, state) != state {
            for watcher in self.watches.watchers() {
                self.callbacks.push_back((watcher, Callback::Event(WatchedEvent::None(state))));
            }
        }
    }
}

/// What a request gets from a handle that has ended in this state.
fn dead_error(state: KeeperState) -> Code {
    if state == KeeperState::AuthFailed { Code::AuthFailed } else { Code::SessionExpired }
}
