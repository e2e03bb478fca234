//! The conditions about what a client has just done: `alice creates /x`, `someone hears NodeDeleted /x`.

use crate::api::{EventType, Op, Write};
use crate::base::{ClientId, Host, named};
use crate::monitor::{Deed, Monitored};
use crate::scenario::commands;
use crate::scenario::error::Problem;
use crate::scenario::term::Term;
use crate::scenario::words::{self, Words};
use crate::tree::{Lifetime, Path, Txn, TxnBody};

pub const VERBS: &[&str] = &["creates", "sets", "deletes", "reads", "hears", "runs"];

const EVENTS: &[(EventType, &str)] = &[
    (EventType::NodeCreated, "NodeCreated"),
    (EventType::NodeDeleted, "NodeDeleted"),
    (EventType::NodeDataChanged, "NodeDataChanged"),
    (EventType::NodeChildrenChanged, "NodeChildrenChanged"),
];

#[derive(Clone, Debug, PartialEq)]
pub enum Act {
    /// With a kind, if only that counts.
    Creates(Option<NodeKind>, Pattern),
    Sets(Pattern),
    Deletes(Pattern),
    Reads(Pattern, String),
    Hears(EventType, Pattern),
    /// Any of these commands.
    Runs(Vec<&'static str>),
    IsRefused(Path),
}

named! {
    NodeKind {
        Sequential = "sequential",
        Ephemeral = "ephemeral",
        Persistent = "persistent",
    }
}

/// A path. A final `*` stands for the rest of a name.
#[derive(Clone, Debug, PartialEq)]
pub struct Pattern(pub Path);

impl Pattern {
    pub fn matches(&self, path: &Path) -> bool {
        match self.0.as_str().strip_suffix('*') {
            Some(start) => path.as_str().strip_prefix(start).is_some_and(|rest| !rest.contains('/')),
            None => self.0 == *path,
        }
    }
}

/// `verb` is one of [`VERBS`].
pub fn parse(verb: &str, words: &mut Words) -> Result<Act, Problem> {
    words.form = "alice creates /x`, `alice reads /x VALUE`, `alice hears NodeDeleted /x`, `alice runs delete";
    let pattern = |words: &mut Words| words.path().map(Pattern);
    Ok(match verb {
        "creates" => {
            let has_kind = words.rest.front().is_some_and(|word| !word.text.starts_with('/'));
            let kind =
                has_kind.then(|| words::keyword(Term::Mode, &words.need(Term::Mode)?, NodeKind::ALL, NodeKind::name));
            Act::Creates(kind.transpose()?, pattern(words)?)
        }
        "sets" => Act::Sets(pattern(words)?),
        "deletes" => Act::Deletes(pattern(words)?),
        "reads" => Act::Reads(pattern(words)?, words.need(Term::Value)?),
        "hears" => {
            let (kind, _) = words::keyword(Term::Event, &words.need(Term::Event)?, EVENTS, |event| event.1)?;
            Act::Hears(kind, pattern(words)?)
        }
        _ => {
            let known: Vec<_> = commands::forms().map(commands::name_of).collect();
            let mut names = Vec::new();
            while names.is_empty() || words.rest.front().is_some_and(|word| !word.is_conjunction()) {
                names.push(words::keyword(Term::Command, &words.need(Term::Command)?, &known, |name| name)?);
            }
            Act::Runs(names)
        }
    })
}

impl Act {
    /// With no `who`, anyone will do.
    pub fn was_just_done(&self, who: Option<ClientId>, world: &Monitored) -> bool {
        let latest = &world.seen.latest;
        let is_actor = who.is_none_or(|who| latest.host == Some(Host::Client(who)));
        let is_it = |deed: &Deed| match (self, deed) {
            (_, Deed::Committed(txn)) => self.is_done_by(txn, who, world),
            _ if !is_actor => false,
            (Self::Reads(pattern, value), Deed::Read(path, data)) => {
                pattern.matches(path) && data.as_deref() == Some(value.as_bytes())
            }
            (Self::Hears(wanted, pattern), Deed::Heard(kind, path)) => wanted == kind && pattern.matches(path),
            (Self::Runs(names), Deed::Typed(text)) => {
                let typed = text.split_whitespace().next().unwrap_or_default().trim_matches(['"', '\'']);
                let typed = commands::renamed(typed).map_or(typed, |(_, new)| commands::name_of(new));
                names.iter().any(|name| name.eq_ignore_ascii_case(typed))
            }
            (Self::IsRefused(wanted), Deed::Refused(lock)) => wanted == lock,
            _ => false,
        };
        latest.time == world.now && latest.deeds.iter().any(is_it)
    }

    fn is_done_by(&self, txn: &Txn, who: Option<ClientId>, world: &Monitored) -> bool {
        let author =
            world.client_machines().find(|(_, machine)| machine.belief().is_some_and(|it| it.0 == Some(txn.session)));
        if who.is_some() && who != author.map(|(client, ..)| client) {
            return false;
        }
        // A transaction has the whole name. Only the request says whether ZooKeeper chose the number.
        let writes = match author.and_then(|(_, machine)| machine.shell()?.client().op_of(txn.cxid)) {
            Some(Op::Write(Write::Multi(writes))) => writes,
            Some(Op::Write(write)) => std::slice::from_ref(write),
            _ => &[],
        };
        let bodies = if let TxnBody::Multi(bodies) = &txn.body { bodies } else { std::slice::from_ref(&txn.body) };
        bodies.iter().enumerate().any(|(index, body)| match (self, body) {
            (Self::Creates(kind, pattern), TxnBody::Create { path, lifetime, .. }) => {
                pattern.matches(path)
                    && kind.is_none_or(|kind| match kind {
                        NodeKind::Sequential => {
                            matches!(writes.get(index), Some(Write::Create { mode, .. }) if mode.sequential)
                        }
                        NodeKind::Ephemeral => *lifetime == Lifetime::Ephemeral,
                        NodeKind::Persistent => *lifetime != Lifetime::Ephemeral,
                    })
            }
            (Self::Sets(pattern), TxnBody::SetData { path, .. })
            | (Self::Deletes(pattern), TxnBody::Delete { path }) => pattern.matches(path),
            _ => false,
        })
    }
}
