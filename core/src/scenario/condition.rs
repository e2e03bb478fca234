//! The conditions of `until` and `expect`: reading them, testing them, and saying what stands in their way.

use crate::api::KeeperState;
use crate::ids::{ClientId, Host, ServerId};
use crate::names::MessageKind;
use crate::recipes::Contender;
use crate::scenario::cast::Cast;
use crate::scenario::error::{Obstacle, Problem};
use crate::scenario::script::{Condition, Scenario, Target};
use crate::scenario::words::{self, Words};
use crate::shell::{Shell, Thread};
use crate::sim::{Power, World};
use crate::tree::Path;
use crate::zab::ServerState;

const SERVER_STATES: &[&str] = &["leader", "follower", "observer", "looking", "down", "paused"];
const CLIENT_STATES: &[&str] = &["connected", "disconnected", "expired", "closed", "down", "paused"];

pub fn parse(words: &mut Words, cast: &Cast) -> Result<Condition, Problem> {
    let subject = words.need("a condition")?;
    if subject.eq_ignore_ascii_case("broken") && words.rest.is_empty() {
        return Ok(Condition::Broken);
    }
    let target = cast.target(&subject)?;
    if target == Target::Leader && words.rest.is_empty() {
        return Ok(Condition::Leader);
    }
    words.form = "s2 is leader`, `s3 receives ACK`, `s1 sends COMMIT`, `s1 logs`, `alice holds /locks";
    let verb = words::keyword(
        "condition",
        &words.need("a verb")?,
        &["is", "receives", "sends", "logs", "holds", "leads", "joins"],
        |verb| verb,
    )?;
    let mut message = || words::keyword("message", &words.need("a message")?, MessageKind::ALL, MessageKind::name);
    Ok(match (verb, target) {
        ("receives", _) => Condition::Receives(target, message()?),
        ("sends", _) => Condition::Sends(target, message()?),
        ("logs", _) => Condition::Logs(cast.server(&subject)?),
        ("joins", _) => Condition::Joins(cast.client(&subject)?, words.path()?),
        ("leads", _) => Condition::Leads(cast.client(&subject)?, words.path()?),
        ("holds", _) => Condition::Holds(cast.client(&subject)?, words.path()?),
        (_, Target::Host(Host::Client(client))) => {
            Condition::ClientIs(client, words::keyword("state", &words.need("a state")?, CLIENT_STATES, |state| state)?)
        }
        _ => {
            Condition::ServerIs(target, words::keyword("state", &words.need("a state")?, SERVER_STATES, |state| state)?)
        }
    })
}

impl Target {
    pub fn resolve(self, world: &World) -> Result<Host, Problem> {
        match self {
            Self::Host(host) => Ok(host),
            Self::Leader => world.leader_id().map(Host::Server).ok_or(Problem::NoLeader),
        }
    }
}

impl Condition {
    /// Whether it is about what the last event did, and not about a state that lasts.
    pub fn is_momentary(&self) -> bool {
        matches!(self, Self::Receives(..) | Self::Sends(..) | Self::Logs(_))
    }

    pub fn holds(&self, world: &World) -> bool {
        let latest = &world.latest;
        let just_ran = |target: &Target| latest.time == world.now && target.resolve(world).ok() == latest.host;
        match self {
            Self::Leader => world.leader().is_some(),
            Self::Broken => !world.checker.violations().is_empty(),
            Self::ServerIs(target, state) => match target.resolve(world) {
                Ok(host) if *state == "paused" => world.machine(host).power == Power::Paused,
                Ok(Host::Server(server)) => role(world, server) == *state,
                _ => false,
            },
            &Self::ClientIs(client, state) => client_is(world, client, state),
            Self::Holds(client, path) => believers(world, path, Thread::is_holding).any(|holder| holder == *client),
            Self::Leads(client, path) => believers(world, path, Thread::is_master).any(|master| master == *client),
            Self::Joins(client, path) => world.machine(*client).shell().is_some_and(|shell| {
                shell
                    .threads
                    .iter()
                    .any(|thread| thread.path == *path && thread.recipe.contender().is_some_and(Contender::is_settled))
            }),
            Self::Receives(target, kind) => latest.received == Some(*kind) && just_ran(target),
            Self::Sends(target, kind) => latest.sent(*kind) && just_ran(target),
            Self::Logs(target) => latest.logged && just_ran(target),
        }
    }

    pub fn subject(&self, world: &World) -> Option<Host> {
        match self {
            Self::Leader | Self::Broken => None,
            Self::ClientIs(client, _) | Self::Holds(client, _) | Self::Leads(client, _) | Self::Joins(client, _) => {
                Some((*client).into())
            }
            Self::ServerIs(target, _) | Self::Receives(target, _) | Self::Sends(target, _) | Self::Logs(target) => {
                target.resolve(world).ok()
            }
        }
    }
}

/// The word that `status` prints. A server has no role to show until it has synced.
pub fn role(world: &World, server: ServerId) -> &'static str {
    match world.machine(server).server().map(|server| server.service.as_ref().map(|_| server.peer.state())) {
        None => "down",
        Some(Some(ServerState::Leading)) => "leader",
        Some(Some(ServerState::Following)) => "follower",
        Some(Some(ServerState::Observing)) => "observer",
        Some(_) => "looking",
    }
}

/// The live clients that believe they hold the lock, or are master.
pub fn believers(world: &World, path: &Path, believes: fn(&Thread) -> bool) -> impl Iterator<Item = ClientId> {
    let live = world.clients().filter(|(_, machine, _)| machine.power != Power::Down);
    live.filter(move |(_, _, shell)| shell.threads.iter().any(|thread| thread.path == *path && believes(thread)))
        .map(|(client, ..)| client)
}

fn client_is(world: &World, id: ClientId, state: &str) -> bool {
    let machine = world.machine(id);
    let Some(client) = machine.shell().map(|shell| shell.client()) else { return false };
    match state {
        "down" => machine.power == Power::Down,
        "paused" => machine.power == Power::Paused,
        "connected" => machine.power != Power::Down && client.state == KeeperState::SyncConnected,
        "disconnected" => machine.power != Power::Down && client.state == KeeperState::Disconnected,
        "closed" => client.state == KeeperState::Closed,
        // The servers know first. A client that is dead or cut off never does.
        _ => client.state != KeeperState::Closed && world.has_lost_session(client),
    }
}

/// The likeliest reason why something that `subject` was to do, or a `lock` that it wanted, never came.
pub fn obstacle(world: &World, scenario: &Scenario, subject: Option<Host>, lock: Option<&Path>) -> Obstacle {
    let name = |host| match host {
        Host::Server(server) => server.to_string(),
        Host::Client(client) => scenario.clients[client.index()].to_string(),
    };
    let config = world.config;
    let running = config.voters().filter(|&voter| world.machine(voter).power == Power::Up).count();
    let stalled = world.links.iter().find(|link| {
        link.is_stalled()
            && subject.is_none_or(|subject| world.leader().is_none() || [link.from, link.to].contains(&subject))
    });
    let held_disk = config.servers().find(|&server| world.machine(server).disk.held);

    if let Some(subject) = subject.filter(|&subject| world.machine(subject).power != Power::Up) {
        if world.machine(subject).power == Power::Down {
            Obstacle::Down(name(subject))
        } else {
            Obstacle::Paused(name(subject))
        }
    } else if running < config.quorum().into() {
        Obstacle::NoQuorum { running, voters: config.voters, quorum: config.quorum() }
    } else if let Some(holder) =
        lock.and_then(|path| believers(world, path, Thread::is_holding).find(|&holder| Some(holder.into()) != subject))
    {
        Obstacle::Holder(name(holder.into()))
    } else if let Some(link) = stalled {
        (if link.cut { Obstacle::Cut } else { Obstacle::Held })(name(link.from), name(link.to))
    } else if let Some(server) = held_disk {
        Obstacle::DiskHeld(server)
    } else if let Some(client) = subject.and_then(|subject| world.machine(subject).shell()).map(Shell::client) {
        let server = client.server();
        match client.state {
            KeeperState::SyncConnected => Obstacle::Connected(server),
            KeeperState::Disconnected if role(world, server) == "leader" && !config.leader_serves => {
                Obstacle::LeaderServesNo(server)
            }
            KeeperState::Disconnected => Obstacle::Disconnected(server, role(world, server)),
            KeeperState::Expired | KeeperState::Closed | KeeperState::AuthFailed => Obstacle::SessionEnded,
        }
    } else {
        let roles: Vec<String> = config.servers().map(|server| format!("{server} {}", role(world, server))).collect();
        Obstacle::Nothing(roles.join(", "))
    }
}
