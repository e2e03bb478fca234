//! The guarantees about watches: each event is one that the history calls for, in its order, at most once, and
//! ahead of any reply that shows the change.

use crate::api::{Code, EventType, Outcome, Read, WatchKind};
use crate::check::history::{History, Point};
use crate::check::{Checker, Guarantee};
use crate::ids::{ClientId, Host, ServerId, Zxid};
use crate::io::Socket;
use crate::tree::Path;

type Watch = (WatchKind, Path);

/// One client's watches, followed along the history.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vigil {
    /// Set on this connection, and not fired by `reached`.
    armed: Vec<Watch>,
    reached: Point,
    /// The events of the transaction at `reached` that have yet to arrive.
    due: Vec<(EventType, Path)>,
    /// Set on any connection, and not heard of since. The client must bring these to its next server.
    unheard: Vec<Watch>,
}

impl Checker {
    pub(super) fn on_notification(&mut self, client: ClientId, server: ServerId, kind: EventType, path: &Path) {
        let vigil = &mut self.clients[client.index()].vigil;
        vigil.follow(&self.history, self.servers[server.index()].delivered);
        let expected =
            vigil.due.iter().position(|due| (due.0, &due.1) == (kind, path)).map(|place| vigil.due.remove(place));
        vigil.unheard.retain(|watch| !is_fired(watch, kind, path.as_str()));
        let zxid = self.history.zxid(vigil.reached);
        self.findings.require(expected.is_some(), Guarantee::WatchOrder, client.into(), Some(server.into()), zxid);
    }

    pub(super) fn check_events_came_first(&mut self, client: ClientId, server: ServerId, reply: Point) {
        let vigil = &mut self.clients[client.index()].vigil;
        vigil.follow(&self.history, reply);
        let zxid = self.history.zxid(vigil.reached);
        self.findings.require(vigil.due.is_empty(), Guarantee::WatchOrder, client.into(), Some(server.into()), zxid);
        vigil.due.clear();
        vigil.reached = reply;
    }

    pub(super) fn on_watches_restored(&mut self, server: ServerId, socket: Socket, seen: Zxid, watches: &[Watch]) {
        let Host::Client(client) = socket.peer else { return };
        let ledger = &mut self.clients[client.index()];
        if ledger.socket.is_none_or(|current| current.id != socket.id) {
            return;
        }
        let vigil = &mut ledger.vigil;
        let has_all = vigil.unheard.iter().all(|watch| watches.contains(watch));
        self.findings.require(has_all, Guarantee::WatchOrder, socket.peer, Some(server.into()), seen);

        vigil.reached = self.servers[server.index()].delivered;
        for (kind, path) in watches {
            let stat = self.history.at(vigil.reached).model.node(path.as_str()).map(|node| node.stat);
            let missed = match kind {
                WatchKind::Exist => stat.map(|_| EventType::NodeCreated),
                _ if stat.is_none() => Some(EventType::NodeDeleted),
                WatchKind::Data => stat.filter(|stat| stat.mzxid > seen).map(|_| EventType::NodeDataChanged),
                WatchKind::Child => stat.filter(|stat| stat.pzxid > seen).map(|_| EventType::NodeChildrenChanged),
            };
            match missed {
                Some(event) => vigil.due.push((event, path.clone())),
                None => vigil.armed.push((*kind, path.clone())),
            }
        }
    }
}

impl Vigil {
    pub fn on_connected(&mut self) {
        self.armed.clear();
        self.due.clear();
    }

    pub fn on_read(&mut self, read: &Read, outcome: &Outcome) {
        let watch = match (read, outcome) {
            (Read::Exists { path, watch: true }, Err(Code::NoNode)) => (WatchKind::Exist, path.clone()),
            (Read::Exists { path, watch: true } | Read::GetData { path, watch: true }, Ok(_)) => {
                (WatchKind::Data, path.clone())
            }
            (Read::GetChildren { path, watch: true }, Ok(_)) => (WatchKind::Child, path.clone()),
            _ => return,
        };
        for list in [&mut self.armed, &mut self.unheard] {
            if !list.contains(&watch) {
                list.push(watch.clone());
            }
        }
    }

    /// Goes on towards `end`, as far as the first transaction that fires a watch.
    fn follow(&mut self, history: &History, end: Point) {
        while self.due.is_empty()
            && !self.armed.is_empty()
            && let Some(next) = history.after(self.reached, end)
        {
            self.reached = next;
            for (kind, path) in &history.at(next).events {
                let fired = self.armed.extract_if(.., |watch| is_fired(watch, *kind, path)).last();
                self.due.extend(fired.map(|(_, path)| (*kind, path)));
            }
        }
    }
}

fn is_fired((watching, watched): &Watch, event: EventType, path: &str) -> bool {
    let is_about_children = event == EventType::NodeChildrenChanged;
    watched.as_str() == path
        && (event == EventType::NodeDeleted || is_about_children == (*watching == WatchKind::Child))
}
