//! Clients as they are drawn: what each client believes, beside what the servers know.

use serde::Serialize;

use crate::api::{KeeperState, Op};
use crate::base::{ClientId, Duration, ServerId, SessionId, Time, Zxid};
use crate::client::curator::ConnectionState;
use crate::monitor::Monitored;
use crate::shell::Shell;
use crate::sim::{Machine, Power, StandIn, describe};
use crate::tree::Path;
use crate::view::{Names, Part, Span};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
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
    /// The oldest few of the commands that have not ended, and how many there are.
    pub commands: Vec<String>,
    pub unanswered: usize,
    pub watching: Vec<Path>,
    /// Only a Curator client has one.
    pub connection_state: Option<ConnectionState>,
    pub namespace: Option<Path>,
    pub last_zxid_seen: Zxid,
    pub recipes: Vec<Part>,
}

pub(super) fn all(world: &Monitored, names: &Names) -> Vec<ClientView> {
    let of = |(id, machine): (ClientId, &Machine)| match machine.stand_in() {
        Some(stand_in) => Some(real_client(world, names, id, machine, stand_in)),
        None => Some(client(world, names, id, machine, machine.shell()?)),
    };
    world.client_machines().filter_map(of).collect()
}

fn client(world: &Monitored, names: &Names, id: ClientId, machine: &Machine, shell: &Shell) -> ClientView {
    let client = shell.client();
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
        lease: lease(world, client.session),
        session_ended: world.has_lost_session(client.session),
        awaiting: client.awaited().map(Op::name),
        commands: shell.unfinished().take(8).map(|command| command.text.to_string()).collect(),
        unanswered: shell.unfinished().count(),
        watching: client.watches.iter().map(|(_, path, _)| path.clone()).collect(),
        connection_state: shell.curator.state.filter(|_| shell.curator.settings.is_some()),
        namespace: Some(shell.curator.namespace().0).filter(|namespace| !namespace.is_root()),
        last_zxid_seen: client.last_zxid_seen,
        recipes: shell.threads.iter().map(|thread| Part::of(thread, world, names)).collect(),
    }
}

/// What it believes is known only from its packets. Its watches are those that its server holds for it.
fn real_client(world: &Monitored, names: &Names, id: ClientId, machine: &Machine, stand_in: &StandIn) -> ClientView {
    let StandIn { server, session, state, timeout, last_zxid_seen, .. } = *stand_in;
    let service = world.machine(server).server().and_then(|server| server.service.as_ref());
    let connection = service.into_iter().flat_map(|it| &it.connections).find(|it| Some(it.session) == session);
    ClientView {
        id,
        name: names.of(id),
        power: machine.power,
        home: server,
        server,
        connected: state == KeeperState::SyncConnected,
        state,
        session,
        timeout,
        lease: lease(world, session),
        session_ended: world.has_lost_session(session),
        awaiting: stand_in.requests().next().map(Op::name),
        commands: stand_in.requests().take(8).map(|op| describe(op).to_string()).collect(),
        unanswered: stand_in.requests().count(),
        watching: connection.into_iter().flat_map(|it| it.watches.iter()).map(|(path, _)| path.clone()).collect(),
        connection_state: None,
        namespace: None,
        last_zxid_seen,
        recipes: Vec::new(),
    }
}

fn lease(world: &Monitored, session: Option<SessionId>) -> Option<Span> {
    let clocks = &world.leader()?.service.as_ref()?.leader.as_ref()?.sessions;
    Some(match clocks.get(session?) {
        Some(session) => Span { began: session.touched, due: session.deadline },
        // It is closing: its time has run out.
        None => Span { began: Time(0), due: Time(0) },
    })
}
