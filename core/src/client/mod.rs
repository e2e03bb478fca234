//! A ZooKeeper client handle (`ZooKeeper`, `ClientCnxn`). It knows a server only by its messages.
//!
//! The handle holds one session for life. It reconnects by itself, but never sends a request twice.

mod hosts;
mod watches;

use std::collections::VecDeque;
use std::rc::Rc;

use crate::api::{ClientPacket, Code, KeeperState, Op, Outcome, Response, ServerPacket, WatchedEvent, Write, Xid};
use crate::client::hosts::Hosts;
use crate::client::watches::Watches;
use crate::event::Client as Event;
use crate::ids::{ServerId, SessionId, Zxid};
use crate::io::{Input, Message, Outbox, Port, Socket, Timer};
use crate::time::{Duration, Time};

/// The Java client sleeps this long after closing a socket, before it tells anyone.
const CLEANUP: Duration = Duration::millis(100);
const RETRY_PAUSE_MAX: Duration = Duration::seconds(1);
const LAP_PAUSE: Duration = Duration::seconds(1);

/// Stands in for a callback: the replies and watch events that a request leads to come back marked with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Caller(pub u32);

#[derive(Clone, Debug, PartialEq)]
pub enum Callback {
    Reply(Outcome),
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
    last_zxid_seen: Zxid,
    next_xid: Xid,
    /// Oldest first. While connected, all of them have been sent.
    requests: VecDeque<Request>,
    pub watches: Watches,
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
    /// Broken, and not yet reported. `silent` if it was we who gave up.
    Broken {
        silent: bool,
    },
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
}

impl Client {
    pub fn new(servers: Vec<ServerId>, timeout: Duration, out: &mut Outbox) -> Self {
        let mut client = Self {
            hosts: Hosts::new(servers),
            link: Link::None,
            state: KeeperState::Disconnected,
            session: None,
            timeout,
            last_zxid_seen: Zxid::default(),
            next_xid: 1,
            requests: VecDeque::new(),
            watches: Watches::default(),
            callbacks: VecDeque::new(),
            ever_answered: false,
            last_sent: out.now,
            last_heard: out.now,
        };
        out.emit(Event::Created { server: client.server() });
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

    /// While disconnected, the request waits for the next attempt and shares its fate.
    pub fn submit(&mut self, op: Op, caller: Caller, out: &mut Outbox) {
        if !self.is_alive() {
            return self.callbacks.push_back((caller, Callback::Reply(Err(Code::SessionExpired))));
        }
        self.requests.push_back(Request { xid: self.next_xid, op: Rc::new(op), caller });
        self.next_xid += 1;
        self.send_request(self.requests.len() - 1, out);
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
                    out.emit(Event::Resuming { server: self.server() });
                }
                let Self { last_zxid_seen, timeout, session, .. } = *self;
                out.send(socket, ClientPacket::Connect { last_zxid_seen, timeout, session });
            }
            Input::Received(socket, Message::ToClient(packet)) => self.on_packet(socket, packet, out),
            // After a long pause the read timeout is due as well, and comes first.
            Input::Timeout(Timer::Ping) if out.now - self.last_heard < self.read_timeout() => {
                self.send(ClientPacket::Ping, out);
            }
            Input::Timeout(Timer::Silence) => self.break_link(true, out),
            Input::Closed(_) => self.break_link(false, out),
            Input::Timeout(Timer::Cleanup) => self.on_link_lost(out),
            _ => {}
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
                out.emit(Event::Expired { server: self.server() });
                return self.end(KeeperState::Expired, out);
            }
            ServerPacket::Reply { zxid, outcome, .. } => {
                // Only replies move this. An event can be newer than what the next server has.
                self.last_zxid_seen = self.last_zxid_seen.max(zxid);
                self.on_reply(*outcome, out);
            }
            ServerPacket::Notification(kind, path) => {
                out.emit(Event::Notified { kind, path: path.clone() });
                for watcher in self.watches.trigger(kind, &path) {
                    self.callbacks.push_back((watcher, Callback::Event(WatchedEvent::Node(kind, path.clone()))));
                }
            }
            ServerPacket::Ping => {}
        }
        if self.is_alive() {
            self.last_heard = out.now;
            out.set_timer(Timer::Silence, self.read_timeout());
            self.ping_if_nearly_due(out);
        }
    }

    fn on_connected(&mut self, socket: Socket, session: SessionId, timeout: Duration, out: &mut Outbox) {
        out.emit(Event::Connected { server: self.server(), timeout, resumed: self.session.is_some() });
        (self.link, self.session, self.timeout) = (Link::Connected(socket), Some(session), timeout);
        self.hosts.on_connected();
        self.restart_ping_timer(out);
        self.announce(KeeperState::SyncConnected);
        let watches = self.watches.to_restore();
        if !watches.is_empty() {
            self.send(ClientPacket::SetWatches { last_zxid_seen: self.last_zxid_seen, watches }, out);
        }
        (0..self.requests.len()).for_each(|index| self.send_request(index, out));
    }

    /// Replies come in the order of the requests, so this one is for the oldest.
    fn on_reply(&mut self, outcome: Outcome, out: &mut Outbox) {
        let Some(Request { op, caller, .. }) = self.requests.pop_front() else { return };
        if let (Op::Read(read), Ok(_) | Err(Code::NoNode)) = (&*op, &outcome)
            && let Some((kind, path)) = read.watch(outcome.is_ok())
        {
            self.watches.add(kind, path, caller);
        }
        self.callbacks.push_back((caller, Callback::Reply(outcome)));
        if *op == Op::Write(Write::CloseSession) {
            self.end(KeeperState::Closed, out);
        }
    }

    fn send_request(&mut self, index: usize, out: &mut Outbox) {
        if let Link::Connected(_) = self.link {
            let Request { xid, op, .. } = self.requests[index].clone();
            out.emit(Event::Requested { server: self.server(), op: op.clone() });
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

    fn break_link(&mut self, silent: bool, out: &mut Outbox) {
        self.hang_up(out);
        self.link = Link::Broken { silent };
        out.set_timer(Timer::Cleanup, CLEANUP);
    }

    fn on_link_lost(&mut self, out: &mut Outbox) {
        let silent = std::mem::replace(&mut self.link, Link::None) == Link::Broken { silent: true };
        if self.requests.iter().any(|request| *request.op == Op::Write(Write::CloseSession)) {
            // The servers may not have heard. If not, the session lasts until it expires.
            self.fail_requests(Code::ConnectionLoss);
            return self.end(KeeperState::Closed, out);
        }
        if self.state == KeeperState::SyncConnected {
            out.emit(Event::Disconnected { server: self.server(), silence: silent.then(|| self.read_timeout()) });
        }
        // A write that fails this way may have been committed, or may be yet. The client cannot tell.
        self.fail_requests(Code::ConnectionLoss);
        self.announce(KeeperState::Disconnected);

        let mut pause = if self.hosts.advance() { LAP_PAUSE } else { Duration::ZERO };
        if self.ever_answered {
            pause = pause + out.random.between(Duration::ZERO, RETRY_PAUSE_MAX);
        }
        out.set_timer(Timer::Retry, pause);
    }

    fn end(&mut self, state: KeeperState, out: &mut Outbox) {
        self.hang_up(out);
        self.fail_requests(Code::SessionExpired);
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

    fn fail_requests(&mut self, code: Code) {
        for Request { op, caller, .. } in self.requests.drain(..) {
            // `close` ends the handle whatever happens, and reports no error.
            let outcome = if *op == Op::Write(Write::CloseSession) { Ok(Response::Done) } else { Err(code) };
            self.callbacks.push_back((caller, Callback::Reply(outcome)));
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
