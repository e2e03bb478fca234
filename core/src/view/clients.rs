//! Clients and locks as they are drawn: what each client believes, beside what the servers know.

use serde::Serialize;

use crate::api::{KeeperState, Op};
use crate::ids::{ClientId, ServerId, SessionId};
use crate::recipes::{Lock, Standing, sequence_of};
use crate::shell::Shell;
use crate::sim::{Machine, Power, World};
use crate::time::{Duration, Time};
use crate::tree::Path;
use crate::view::{Names, Span};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ClientView {
    pub id: ClientId,
    pub name: String,
    pub power: Power,
    /// The last server that took it in, and the one that it is connected to or trying.
    pub home: ServerId,
    pub server: ServerId,
    /// Whether its end of the connection is open. `state` follows a moment later.
    pub connected: bool,
    pub state: KeeperState,
    pub session: Option<SessionId>,
    pub timeout: Duration,
    /// The leader's clock for the session, from the last touch to the deadline. It does not run without a leader.
    pub lease: Option<Span>,
    /// The servers' truth, which the client may not know.
    pub session_ended: bool,
    /// The operation that it awaits a reply to.
    pub awaiting: Option<&'static str>,
    /// The commands that have not ended, oldest first.
    pub commands: Vec<String>,
    pub watching: Vec<Path>,
    pub locks: Vec<LockBelief>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LockBelief {
    pub path: Path,
    pub belief: Belief,
    /// The client that it waits for, or else that node's name.
    pub behind: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Belief {
    Asking,
    Waiting,
    Holding,
    Leaving,
}

/// A lock's queue in the newest tree that any server has served.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LockView {
    pub path: Path,
    pub queue: Vec<Place>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Place {
    pub node: Path,
    pub client: Option<ClientId>,
}

pub(super) fn all(world: &World, names: &Names) -> Vec<ClientView> {
    world.clients().map(|(id, machine, shell)| client(world, names, id, machine, shell)).collect()
}

pub(super) fn locks(world: &World, names: &Names) -> Vec<LockView> {
    let mut locks: Vec<LockView> = Vec::new();
    for Lock { path, .. } in world.clients().flat_map(|(_, _, shell)| shell.locks()) {
        if locks.iter().any(|lock| lock.path == *path) {
            continue;
        }
        let mut queue: Vec<Place> = Vec::new();
        for (node, znode) in world.newest_tree().iter().flat_map(|tree| tree.children(path)) {
            if let sequence @ Some(_) = sequence_of(node.name()) {
                let place = Place {
                    node: node.clone(),
                    client: znode.ephemeral_owner.and_then(|owner| names.client_of(owner)),
                };
                queue.insert(queue.partition_point(|ahead| sequence_of(ahead.node.name()) < sequence), place);
            }
        }
        locks.push(LockView { path: path.clone(), queue });
    }
    locks
}

fn client(world: &World, names: &Names, id: ClientId, machine: &Machine, shell: &Shell) -> ClientView {
    let client = &shell.client;
    let clocks = world.leader().and_then(|leader| leader.service.as_ref()?.primary.as_ref());
    let tracked = clocks.zip(client.session).map(|(primary, session)| primary.sessions.get(session));
    ClientView {
        id,
        name: names.of(id),
        power: machine.power,
        home: client.hosts.last_good(),
        server: client.server(),
        connected: machine.power != Power::Down && client.is_connected(),
        state: client.state,
        session: client.session,
        timeout: client.timeout,
        lease: tracked.map(|tracked| match tracked {
            Some(session) => Span { began: session.touched, due: session.deadline },
            // It is closing: its time has run out.
            None => Span { began: Time(0), due: Time(0) },
        }),
        session_ended: world.has_lost_session(client),
        awaiting: client.awaited().map(Op::name),
        commands: shell.unfinished().take(8).map(|command| command.text.to_string()).collect(),
        watching: client.watches.iter().map(|(_, path, _)| path.clone()).collect(),
        locks: shell.locks().filter_map(|lock| belief(lock, names)).collect(),
    }
}

fn belief(lock: &Lock, names: &Names) -> Option<LockBelief> {
    let (belief, ahead) = match lock.standing()? {
        Standing::Asking => (Belief::Asking, None),
        Standing::Behind(ahead) => (Belief::Waiting, Some(ahead)),
        Standing::Holding => (Belief::Holding, None),
        Standing::Leaving => (Belief::Leaving, None),
    };
    let behind = ahead.map(|node| names.of_lock_node(node).unwrap_or_else(|| node.name().to_owned()));
    Some(LockBelief { path: lock.path.clone(), belief, behind })
}
