//! The election's connections (`QuorumCnxManager`): one for each pair of servers, dialled by the higher id.

use crate::base::{Duration, Port, ServerId, Socket};
use crate::zab::election::Outbox;
use crate::zab::{Config, Notification, Timer};

const DIAL_TIMEOUT: Duration = Duration::seconds(5);

#[derive(Clone, Debug, PartialEq)]
pub struct Messenger {
    id: ServerId,
    peers: Vec<Channel>,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Channel {
    dialling: Option<Socket>,
    open: Option<Socket>,
    /// Only the newest notification is kept. Every new connection carries it, so duplicates are normal.
    latest: Option<Notification>,
}

impl Messenger {
    pub fn new(id: ServerId, config: &Config) -> Self {
        Self { id, peers: config.servers().map(|_| Channel::default()).collect() }
    }

    pub fn send(&mut self, to: ServerId, notification: Notification, out: &mut Outbox) {
        let channel = &mut self.peers[to.index()];
        channel.latest = Some(notification);
        match channel.open {
            Some(socket) => out.send(socket, notification),
            None => channel.dial(to, out),
        }
    }

    pub fn on_accepted(&mut self, peer: ServerId, socket: Socket, out: &mut Outbox) {
        let channel = &mut self.peers[peer.index()];
        if peer > self.id {
            channel.adopt(socket, out);
        } else {
            // A lower id dials only to be called back. It has no connection, so ours is stale.
            out.close(socket);
            if let Some(stale) = channel.open.take() {
                out.close(stale);
            }
            channel.dial(peer, out);
        }
    }

    pub fn on_connected(&mut self, peer: ServerId, socket: Socket, out: &mut Outbox) {
        let channel = &mut self.peers[peer.index()];
        channel.stop_dialling(peer, out);
        if peer < self.id {
            channel.adopt(socket, out);
        } else {
            out.close(socket);
        }
    }

    pub fn on_closed(&mut self, peer: ServerId, socket: Socket, out: &mut Outbox) {
        let channel = &mut self.peers[peer.index()];
        if channel.dialling == Some(socket) {
            channel.stop_dialling(peer, out);
        }
        channel.open.take_if(|open| *open == socket);
    }

    pub fn on_dial_timeout(&mut self, peer: ServerId, out: &mut Outbox) {
        if let Some(socket) = self.peers[peer.index()].dialling.take() {
            out.close(socket);
        }
    }
}

impl Channel {
    fn dial(&mut self, peer: ServerId, out: &mut Outbox) {
        if self.dialling.is_none() {
            self.dialling = Some(out.dial(peer, Port::Election));
            out.set_timer(Timer::Dial(peer), DIAL_TIMEOUT);
        }
    }

    fn stop_dialling(&mut self, peer: ServerId, out: &mut Outbox) {
        self.dialling = None;
        out.cancel_timer(Timer::Dial(peer));
    }

    fn adopt(&mut self, socket: Socket, out: &mut Outbox) {
        if let Some(old) = self.open.replace(socket) {
            out.close(old);
        }
        if let Some(notification) = self.latest {
            out.send(socket, notification);
        }
    }
}
