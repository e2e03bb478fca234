//! All that a client's program is told, and what it can ask for beyond its recipes and its handle.

use std::rc::Rc;

use crate::api::Code;
use crate::base::{self, Reports, Writes, Zxid};
use crate::client::curator;
use crate::recipes::{self, Answer};
use crate::shell::{News, Order};
use crate::tree::{Data, Path};

#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    Typed(Order),
    Curator(curator::Input),
    /// The answer to a [`StoreWrite`]: the highest token that the store had seen, if that made it refuse.
    Stored(Result<(), Zxid>),
}

/// A lock's holder writes to the store that the lock protects.
#[derive(Clone, Debug, PartialEq)]
pub struct StoreWrite {
    pub lock: Path,
    pub token: Zxid,
    pub value: Data,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Fact {
    /// A command was typed at the prompt.
    Typed { command: Rc<str> },
    /// That command has ended, and printed `lines`.
    Finished { id: u32, command: Rc<str>, lines: Rc<[String]>, result: Rc<Result<Answer, Code>>, is_write: bool },
    /// Something was printed unasked. `source` is the id of the command that it stems from, or 0.
    Printed { line: Rc<str>, source: u32, news: Rc<News> },
}

pub trait Effects: recipes::Effects + Writes<StoreWrite> + Reports<Fact> {}

pub type Outbox<'a> = base::Outbox<'a, dyn Effects>;
