//! What an inspector shows: one server or one znode, in depth.

use std::rc::Rc;

use crate::api::WatchKind;
use crate::base::{ClientId, Host, ServerId, ServerSet, SessionId, Time, Zxid};
use crate::monitor::Monitored;
use crate::sim::Payload;
use crate::tree::{Path, Txn, Znode};
use crate::view::{MessageView, Names};
use crate::zab::{Role, ServerState, Vote};

/// Each list is cut to this.
const SHOWN: usize = 12;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ServerDetail {
    /// The last transaction that it has known to be committed.
    pub committed: Zxid,
    /// Its newest snapshot, how many transactions its log has, and how many writes its disk has yet to flush.
    pub snapshot: Zxid,
    pub log_length: usize,
    pub unflushed: usize,
    /// How many znodes it has in memory.
    pub nodes: usize,
    /// On a leader: the proposals that lack a quorum, with who has acknowledged each.
    pub outstanding: Vec<(Rc<Txn>, ServerSet)>,
    /// Only a leader knows the deadlines.
    pub sessions: Vec<(SessionId, Option<Time>)>,
    pub watches: Vec<(SessionId, WatchKind, Path)>,
    pub round: Option<u32>,
    /// While it is looking: its own vote, and the latest from each voter.
    pub vote: Option<Vote>,
    pub ballots: Vec<(ServerId, Vote, ServerState)>,
    pub inbox: Vec<Incoming>,
}

/// The front of one link. TCP keeps order, so nothing behind it can arrive first.
#[derive(Clone, Debug, PartialEq)]
pub struct Incoming {
    pub from: Host,
    /// `None` if only TCP's own handshakes are on their way.
    pub message: Option<MessageView>,
    pub behind: usize,
    pub is_cut: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct NodeDetail {
    pub node: Option<Znode>,
    /// On every server, since each has only its own clients' watches.
    pub watchers: Vec<(ClientId, WatchKind, ServerId)>,
}

impl ServerDetail {
    pub fn of(world: &Monitored, id: ServerId) -> Self {
        let machine = world.machine(id);
        let storage = &machine.disk.storage;
        let mut detail = Self {
            committed: world.record(id).delivered,
            snapshot: storage.newest_snapshot().zxid,
            log_length: storage.log.len(),
            unflushed: machine.disk.queue.len(),
            inbox: inbox(world, id.into()),
            ..Self::default()
        };
        let Some(server) = machine.server() else { return detail };
        let (tree, service) = (server.tree(), server.service.as_ref());
        let deadline = |session| Some(service?.leader.as_ref()?.sessions.get(session)?.deadline);
        let connections = service.iter().flat_map(|service| &service.connections);
        detail.nodes = tree.size();
        detail.sessions =
            tree.sessions().iter().take(SHOWN).map(|session| (session.id, deadline(session.id))).collect();
        detail.watches = connections
            .flat_map(|connection| {
                connection.watches.iter().map(|(path, &kind)| (connection.session, kind, path.clone()))
            })
            .take(SHOWN)
            .collect();
        match server.peer.role() {
            Role::Leading(leader) => {
                detail.outstanding = leader
                    .outstanding
                    .iter()
                    .take(SHOWN)
                    .map(|proposal| (proposal.txn.clone(), proposal.acks))
                    .collect();
            }
            Role::Looking(election) => {
                (detail.round, detail.vote) = (Some(server.peer.elector().round), election.vote);
                detail.ballots =
                    election.heard().filter_map(|(voter, heard)| Some((voter, heard.vote?, heard.state))).collect();
            }
            Role::Learning(_) | Role::Draining(_) => {}
        }
        detail
    }
}

impl NodeDetail {
    pub fn of(world: &Monitored, names: &Names, server: ServerId, path: &Path) -> Self {
        let mut watchers = Vec::new();
        for id in world.servers() {
            let service = world.machine(id).server().and_then(|server| server.service.as_ref());
            for connection in service.iter().flat_map(|service| &service.connections) {
                let covers =
                    |watched: &Path, kind| watched == path || (kind == WatchKind::Recursive && path.is_within(watched));
                let kinds = connection.watches.iter().filter(|&(watched, &kind)| covers(watched, kind));
                watchers.extend(kinds.filter_map(|(_, &kind)| Some((names.client_of(connection.session)?, kind, id))));
            }
        }
        let tree = world.machine(server).server().map(|server| server.tree());
        Self { node: tree.and_then(|tree| tree.node(path).ok()).cloned(), watchers }
    }
}

fn inbox(world: &Monitored, host: Host) -> Vec<Incoming> {
    let mut inbox: Vec<Incoming> = Vec::new();
    for link in world.links.iter().filter(|link| link.to == host && !link.packets.is_empty()) {
        // As `deliver` does: the first message, or else the first packet of any kind.
        let mut messages = link.packets.iter().filter(|packet| matches!(packet.payload, Payload::Data(_)));
        let message = MessageView::of(link, messages.next().unwrap_or(&link.packets[0]));
        let incoming = Incoming { from: link.from, message, behind: messages.count(), is_cut: link.cut };
        inbox.insert(inbox.partition_point(|other| other.from < link.from), incoming);
    }
    inbox
}
