//! The conditions of `until` and `expect`: reading them, and testing them.

mod act;
mod node;
mod obstacle;

pub use act::{Act, Pattern};
pub use node::Property;
pub use obstacle::obstacle;

use crate::api::KeeperState;
use crate::base::{ClientId, Host, ServerId, named};
use crate::monitor::Monitored;
use crate::recipes::Contender;
use crate::scenario::cast::Cast;
use crate::scenario::error::Problem;
use crate::scenario::script::{Condition, Target};
use crate::scenario::term::Term;
use crate::scenario::words::{self, Word, Words};
use crate::shell::Thread;
use crate::sim::{MessageKind, Power};
use crate::tree::Path;
use crate::zab::{ServerState, SyncMode};

const VERBS: &[&str] =
    &["is", "receives", "sends", "logs", "holds", "leads", "joins", "uses", "owns", "saw", "synced", "has"];

named! {
    /// The words that `status` prints, and `paused`.
    ServerStatus {
        Leader = "leader",
        Follower = "follower",
        Observer = "observer",
        Looking = "looking",
        Down = "down",
        Paused = "paused",
    }
}

named! {
    ClientStatus {
        Connected = "connected",
        Disconnected = "disconnected",
        Expired = "expired",
        Closed = "closed",
        Down = "down",
        Paused = "paused",
    }
}

pub fn parse(words: &mut Words, cast: &Cast) -> Result<Condition, Problem> {
    let subject = words.need(Term::Condition)?;
    let is_alone = words.rest.front().is_none_or(Word::is_conjunction);
    if subject.eq_ignore_ascii_case("broken") && is_alone {
        return Ok(Condition::Broken);
    }
    if subject.eq_ignore_ascii_case("not")
        && words.rest.front().is_some_and(|next| !next.text.eq_ignore_ascii_case("not"))
    {
        return Ok(Condition::Not(Box::new(parse(words, cast)?)));
    }
    if subject.starts_with('/') {
        return node::parse(Path::parse(&subject)?, words, cast);
    }
    if let Ok(count) = subject.parse()
        && words.rest.front().is_some_and(|next| next.text.to_ascii_lowercase().starts_with("server"))
    {
        words.next();
        return Ok(Condition::Count(
            count,
            words::keyword(Term::State, &words.need(Term::State)?, ServerStatus::ALL, ServerStatus::name)?,
        ));
    }
    if subject.eq_ignore_ascii_case("someone")
        && words.rest.front().is_some_and(|next| next.text.eq_ignore_ascii_case("saw"))
    {
        words.next();
        return Ok(Condition::Saw(None, words.need(Term::Text)?));
    }
    if let Some(verb) =
        words.rest.front().and_then(|next| act::VERBS.iter().find(|verb| verb.eq_ignore_ascii_case(&next.text)))
    {
        words.next();
        let who = (!subject.eq_ignore_ascii_case("someone")).then(|| cast.client(&subject)).transpose()?;
        return Ok(Condition::Did(who, act::parse(verb, words)?));
    }
    let target = cast.target(&subject)?;
    if target == Target::Leader && is_alone {
        return Ok(Condition::Leader);
    }
    words.form = "s2 is leader`, `s3 receives ACK`, `s1 sends COMMIT`, `s1 logs`, `alice holds /locks";
    let verb = words::keyword(Term::Condition, &words.need(Term::Verb)?, &[VERBS, act::VERBS].concat(), |verb| verb)?;
    let mut message =
        || words::keyword(Term::Message, &words.need(Term::Message)?, MessageKind::ALL, MessageKind::name);
    Ok(match (verb, target) {
        ("receives", _) => Condition::Receives(target, message()?),
        ("sends", _) => Condition::Sends(target, message()?),
        ("logs", _) => Condition::Logs(cast.server(&subject)?),
        ("joins", _) => Condition::Joins(cast.client(&subject)?, words.path()?),
        ("uses", _) => Condition::Uses(cast.client(&subject)?, words.path()?),
        ("owns", _) => Condition::Owns(cast.client(&subject)?, Pattern(words.path()?)),
        ("saw", _) => Condition::Saw(Some(cast.client(&subject)?), words.need(Term::Text)?),
        ("synced", _) => {
            let modes = [(SyncMode::Diff, "DIFF"), (SyncMode::Trunc, "TRUNC"), (SyncMode::Snap, "SNAP")];
            Condition::Synced(
                cast.server(&subject)?,
                words::keyword(Term::Mode, &words.need(Term::Mode)?, &modes, |mode| mode.1)?.0,
            )
        }
        ("has", _) => {
            words::keyword(Term::Condition, &words.need(Term::Name)?, &["epoch"], |noun| noun)?;
            Condition::Epoch(
                cast.server(&subject)?,
                words::number(&words.need(Term::Number)?, 0, u32::MAX.into())? as u32,
            )
        }
        ("leads", _) => Condition::Leads(cast.client(&subject)?, words.path()?),
        ("holds", _) => Condition::Holds(cast.client(&subject)?, words.path()?),
        (_, Target::Host(Host::Client(client))) => Condition::ClientIs(
            client,
            words::keyword(Term::State, &words.need(Term::State)?, ClientStatus::ALL, ClientStatus::name)?,
        ),
        _ => Condition::ServerIs(
            target,
            words::keyword(Term::State, &words.need(Term::State)?, ServerStatus::ALL, ServerStatus::name)?,
        ),
    })
}

impl Target {
    pub fn resolve(self, world: &Monitored) -> Result<Host, Problem> {
        match self {
            Self::Host(host) => Ok(host),
            Self::Leader => world.leader_id().map(Host::Server).ok_or(Problem::NoLeader),
        }
    }
}

impl Condition {
    /// Whether it is about what the last event did, and not about a state that lasts.
    pub fn is_momentary(&self) -> bool {
        matches!(self, Self::Receives(..) | Self::Sends(..) | Self::Logs(_) | Self::Did(..))
    }

    pub fn holds(&self, world: &Monitored) -> bool {
        let latest = &world.seen.latest;
        let just_ran = |target: &Target| latest.time == world.now && target.resolve(world).ok() == latest.host;
        match self {
            Self::Leader => world.leader().is_some(),
            Self::Not(condition) => !condition.holds(world),
            Self::Node(path, property, on) => property.holds(path, *on, world),
            Self::Count(count, state) => {
                world.servers().filter(|&id| Self::ServerIs(Target::Host(id.into()), *state).holds(world)).count()
                    >= *count
            }
            Self::Saw(who, text) => {
                let mut meant = world.client_machines().filter(|(client, ..)| who.is_none_or(|who| who == *client));
                meant.any(|(client, ..)| world.record(client).screen.iter().any(|line| line.contains(text)))
            }
            Self::Synced(target, mode) => {
                target.resolve(world).is_ok_and(|host| world.record(host).last_sync == Some(*mode))
            }
            Self::Epoch(target, epoch) => {
                target.resolve(world).is_ok_and(|host| world.machine(host).disk.storage.current_epoch >= *epoch)
            }
            Self::Broken => !world.seen.checker.violations().is_empty(),
            Self::ServerIs(target, state) => match target.resolve(world) {
                Ok(host) if *state == ServerStatus::Paused => world.machine(host).power == Power::Paused,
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
            Self::Uses(client, path) => believers(world, path, Thread::is_staying).any(|user| user == *client),
            Self::Owns(client, pattern) => owns(world, *client, pattern),
            Self::Did(who, act) => act.was_just_done(*who, world),
            Self::Receives(target, kind) => latest.received == Some(*kind) && just_ran(target),
            Self::Sends(target, kind) => latest.sent(*kind) && just_ran(target),
            Self::Logs(target) => latest.logged && just_ran(target),
        }
    }

    pub fn subject(&self, world: &Monitored) -> Option<Host> {
        match self {
            Self::Leader | Self::Broken | Self::Node(..) | Self::Count(..) => None,
            Self::Not(condition) => condition.subject(world),
            Self::Saw(client, _) | Self::Did(client, _) => client.map(Host::Client),
            Self::ClientIs(client, _)
            | Self::Holds(client, _)
            | Self::Leads(client, _)
            | Self::Joins(client, _)
            | Self::Uses(client, _)
            | Self::Owns(client, _) => Some((*client).into()),
            Self::Synced(target, _)
            | Self::Epoch(target, _)
            | Self::ServerIs(target, _)
            | Self::Receives(target, _)
            | Self::Sends(target, _)
            | Self::Logs(target) => target.resolve(world).ok(),
        }
    }
}

/// A server has no role to show until it has synced.
pub fn role(world: &Monitored, server: ServerId) -> ServerStatus {
    match world.machine(server).server().map(|server| server.service.as_ref().map(|_| server.peer.state())) {
        None => ServerStatus::Down,
        Some(Some(ServerState::Leading)) => ServerStatus::Leader,
        Some(Some(ServerState::Following)) => ServerStatus::Follower,
        Some(Some(ServerState::Observing)) => ServerStatus::Observer,
        Some(_) => ServerStatus::Looking,
    }
}

/// The live clients that believe they hold the lock, or are master.
pub fn believers(world: &Monitored, path: &Path, believes: fn(&Thread) -> bool) -> impl Iterator<Item = ClientId> {
    let live = world.clients().filter(|(_, machine, _)| machine.power != Power::Down);
    live.filter(move |(_, _, shell)| shell.threads.iter().any(|thread| thread.path == *path && believes(thread)))
        .map(|(client, ..)| client)
}

fn owns(world: &Monitored, id: ClientId, pattern: &Pattern) -> bool {
    let session = world.machine(id).belief().and_then(|belief| belief.0);
    let parent = pattern.0.parent();
    let mut siblings = world.newest_tree().into_iter().flat_map(|tree| tree.children(&parent));
    session.is_some() && siblings.any(|(path, node)| node.ephemeral_owner == session && pattern.matches(path))
}

fn client_is(world: &Monitored, id: ClientId, state: ClientStatus) -> bool {
    let machine = world.machine(id);
    let Some((session, believed)) = machine.belief() else { return false };
    match state {
        ClientStatus::Down => machine.power == Power::Down,
        ClientStatus::Paused => machine.power == Power::Paused,
        ClientStatus::Connected => machine.power != Power::Down && believed == KeeperState::SyncConnected,
        ClientStatus::Disconnected => machine.power != Power::Down && believed == KeeperState::Disconnected,
        ClientStatus::Closed => believed == KeeperState::Closed,
        // The servers know first. A client that is dead or cut off never does.
        ClientStatus::Expired => believed != KeeperState::Closed && world.has_lost_session(session),
    }
}
