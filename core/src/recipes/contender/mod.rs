//! Three ways for one client of many to come first. Locks, master election and registration are built on these.

mod naive;
mod same_name;
mod sequential;

use std::rc::Rc;

use crate::api::Code;
use crate::base::{Zxid, named, sort};
use crate::client::curator::Signal;
use crate::recipes::contender::naive::Naive;
use crate::recipes::contender::same_name::SameName;
use crate::recipes::contender::sequential::Sequential;
use crate::recipes::{Line, Zk};
use crate::tree::{Data, Path};

named! {
    Style {
        Sequential = "sequential",
        SameName = "same-name",
        Naive = "naive",
    }
}

/// One client's one attempt, from the first request to the removal of its node.
#[derive(Clone, Debug, PartialEq)]
pub struct Contender {
    way: Way,
    pub seat: Seat,
}

#[derive(Clone, Debug, PartialEq)]
enum Way {
    Sequential(Sequential),
    SameName(SameName),
    Naive(Naive),
}

/// What every way keeps track of.
#[derive(Clone, Debug, PartialEq)]
pub struct Seat {
    line: Line,
    /// Its own node, and the one that it waits for, each with its czxid.
    pub own: Option<(Path, Zxid)>,
    pub ahead: Option<(Path, Zxid)>,
    /// It no longer wants to be first, and is only removing its node.
    pub is_leaving: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Progress {
    /// With its node, and that node's czxid. Whoever is first later has a higher one, so it serves as a fencing token.
    First(Path, Zxid),
    Waiting,
    Left,
    /// It has stopped, and may still have a node to remove.
    Failed(Code),
}

impl Contender {
    /// `node` is the one to create, or the start of its name.
    pub fn enter(style: Style, node: Path, data: Data, zk: &mut Zk) -> Self {
        let mut seat = Seat { line: Line::Create, own: None, ahead: None, is_leaving: false };
        let way = match style {
            Style::Sequential => Way::Sequential(Sequential::enter(node, data, &mut seat, zk)),
            Style::SameName => Way::SameName(SameName::enter(node, &mut seat, zk)),
            Style::Naive => Way::Naive(Naive::enter(node, zk)),
        };
        Self { way, seat }
    }

    pub fn style(&self) -> Style {
        match self.way {
            Way::Sequential(_) => Style::Sequential,
            Way::SameName(_) => Style::SameName,
            Way::Naive(_) => Style::Naive,
        }
    }

    pub fn line(&self) -> Line {
        self.seat.line
    }

    /// Whether it has nothing more to do until something happens.
    pub fn is_settled(&self) -> bool {
        matches!(self.seat.line, Line::Wait | Line::Hold)
    }

    pub fn on(&mut self, signal: Signal, zk: &mut Zk) -> Option<Progress> {
        let progress = match &mut self.way {
            Way::Sequential(way) => way.on(signal, &mut self.seat, zk),
            Way::SameName(way) => way.on(signal, &mut self.seat, zk),
            Way::Naive(way) => way.on(signal, &mut self.seat, zk),
        };
        progress.inspect(|progress| {
            self.seat.line = if matches!(progress, Progress::First(..)) { Line::Hold } else { Line::Wait }
        })
    }

    /// Looks again at whether it is first.
    pub fn confirm(&mut self, zk: &mut Zk) {
        match (&self.way, self.seat.line) {
            (Way::Sequential(way), Line::Hold) => way.list(&mut self.seat, zk),
            (Way::SameName(way), Line::Hold) => way.inspect(&mut self.seat, zk),
            _ => {}
        }
    }

    /// Returns whether it has left already. If a request is on its way, the leaving goes on from its reply.
    pub fn leave(&mut self, zk: &mut Zk) -> bool {
        self.seat.is_leaving = true;
        match (self.is_settled(), self.seat.own.clone(), &self.way) {
            (false, ..) => {}
            (true, None, _) => return true,
            (true, Some(_), Way::SameName(way)) => way.leave(&mut self.seat, zk),
            (true, Some((node, _)), _) => self.seat.delete(&node, zk),
        }
        false
    }
}

impl Seat {
    fn delete(&mut self, node: &Path, zk: &mut Zk) {
        self.line = Line::Delete;
        zk.delete(node);
    }
}

/// The digits that order a queue. A prefix before them may be random, so names as a whole must not be sorted.
pub fn sequence_of(name: &str) -> Option<&str> {
    let (stem, digits) = name.split_at_checked(name.len().checked_sub(10)?)?;
    (stem.ends_with('-') && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some(digits)
}

/// The sequential nodes among `names`, oldest first.
pub fn in_sequence(names: &[Rc<str>]) -> Vec<&str> {
    let queue: Vec<(u64, &str)> =
        names.iter().filter_map(|name| Some((sequence_of(name)?.parse().ok()?, &**name))).collect();
    sort::by_key(&queue, |&(sequence, name)| (sequence, name)).into_iter().map(|(_, name)| name).collect()
}

/// The first of [`in_sequence`].
pub fn oldest(names: &[Rc<str>]) -> Option<&str> {
    names.iter().filter_map(|name| Some((sequence_of(name)?, &**name))).min().map(|(_, name)| name)
}
