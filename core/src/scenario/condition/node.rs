//! The conditions about a path: its node, and the lock that it may be.

use crate::base::ServerId;
use crate::monitor::Monitored;
use crate::scenario::cast::Cast;
use crate::scenario::condition::{Act, believers};
use crate::scenario::error::Problem;
use crate::scenario::script::{Condition, Target};
use crate::scenario::term::Term;
use crate::scenario::words::{self, Words};
use crate::shell::Thread;
use crate::tree::Path;

#[derive(Clone, Debug, PartialEq)]
pub enum Property {
    Exists,
    Data(String),
    Children(u64),
    Holders(u64),
    /// One release has woken at least this many.
    Woke(u64),
    Stores(String),
}

pub fn parse(path: Path, words: &mut Words, cast: &Cast) -> Result<Condition, Problem> {
    words.form = "/x exists`, `/x is VALUE on s1`, `/x has 2 children`, `/locks has 2 holders";
    let count = |words: &mut Words| words::number(&words.need(Term::Number)?, 0, u32::MAX.into());
    let property = match words::keyword(
        Term::Condition,
        &words.need(Term::Verb)?,
        &["exists", "is", "has", "woke", "stores", "refuses"],
        |verb| verb,
    )? {
        "exists" => Property::Exists,
        "is" => Property::Data(words.need(Term::Value)?),
        "stores" => Property::Stores(words.need(Term::Value)?),
        "refuses" => return Ok(Condition::Did(Some(cast.client(&words.need(Term::Name)?)?), Act::IsRefused(path))),
        "woke" => Property::Woke(count(words)?),
        _ => {
            let count = count(words)?;
            let noun = words::keyword(
                Term::Condition,
                &words.need(Term::Name)?,
                &["children", "child", "holders", "holder"],
                |noun| noun,
            )?;
            if noun.starts_with("child") { Property::Children(count) } else { Property::Holders(count) }
        }
    };
    let is_on = words.rest.front().is_some_and(|word| word.text.eq_ignore_ascii_case("on")) && words.next().is_some();
    let server = is_on.then(|| cast.server(&words.need(Term::Server)?)).transpose()?;
    Ok(Condition::Node(path, property, server))
}

impl Property {
    /// With no server named, it is about the newest tree that any has served.
    pub fn holds(&self, path: &Path, on: Option<Target>, world: &Monitored) -> bool {
        let of_server = |id: ServerId| world.machine(id).server().map(|server| server.tree());
        let tree = on.map_or_else(|| world.newest_tree(), |on| of_server(on.resolve(world).ok()?.server()?));
        let (node, record) = (tree.and_then(|tree| tree.node(path).ok()), world.seen.recipes.get(path));
        match self {
            Self::Exists => node.is_some(),
            Self::Data(text) => node.is_some_and(|node| node.data.as_deref() == Some(text.as_bytes())),
            Self::Children(count) => node.is_some_and(|node| node.num_children as u64 == *count),
            Self::Holders(count) => believers(world, path, Thread::is_holding).count() as u64 == *count,
            Self::Woke(count) => record.is_some_and(|record| record.wakeups().any(|woken| u64::from(woken) >= *count)),
            Self::Stores(text) => {
                let last = record.and_then(|record| record.writes.iter().rfind(|write| write.accepted));
                last.is_some_and(|write| write.value.as_deref() == Some(text.as_bytes()))
            }
        }
    }
}
