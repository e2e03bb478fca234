//! Every proposal ever made, with the model's state after it.
//!
//! Each leader's term starts from some earlier point, so this is a tree. In a sound run the committed
//! transactions are one path through it, and the other branches are proposals that were abandoned.

use std::rc::Rc;

use rpds::Vector;

use crate::api::{Outcome, Response};
use crate::base::{Epoch, ServerId, Zxid};
use crate::check::ledgers::Party;
use crate::check::model::{Events, Model};
use crate::tree::{Lineage, Txn};

#[derive(Clone, Debug, PartialEq)]
pub struct History {
    origin: Rc<Entry>,
    terms: Vec<Term>,
}

#[derive(Clone, Debug, PartialEq)]
struct Term {
    epoch: Epoch,
    leader: ServerId,
    base: Point,
    /// What the leader really started from, which in a sound run is the base's.
    lineage: Lineage,
    /// How many of its first entries are no longer kept.
    forgotten: usize,
    entries: Vector<Entry>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub txn: Option<Rc<Txn>>,
    pub lineage: Lineage,
    pub model: Model,
    pub outcome: Outcome,
    pub events: Events,
    /// The client that was told it had succeeded.
    pub acknowledged_to: Option<Party>,
}

/// The state after a term's `counter`th proposal. The default is the empty history.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point {
    /// From 1.
    term: usize,
    counter: usize,
}

impl Term {
    fn count(&self) -> usize {
        self.forgotten + self.entries.len()
    }

    fn index_of(&self, point: Point) -> usize {
        (point.counter - 1).saturating_sub(self.forgotten)
    }
}

impl History {
    pub fn new(config: &str) -> Self {
        let (model, outcome) = (Model::new(config), Ok(Response::Done));
        let origin = Entry {
            txn: None,
            lineage: Lineage::default(),
            model,
            outcome,
            events: Events::new(),
            acknowledged_to: None,
        };
        Self { origin: Rc::new(origin), terms: Vec::new() }
    }

    /// For a point that is forgotten, the oldest that is not.
    pub fn at(&self, point: Point) -> &Entry {
        let Some(term) = point.term.checked_sub(1).map(|index| &self.terms[index]) else { return &self.origin };
        &term.entries[term.index_of(point)]
    }

    pub fn zxid(&self, point: Point) -> Zxid {
        match point.term.checked_sub(1).map(|index| &self.terms[index]) {
            Some(term) if point.counter <= term.forgotten => Zxid { epoch: term.epoch, counter: point.counter as u32 },
            _ => self.at(point).lineage.last,
        }
    }

    /// Who proposed it.
    pub fn leader(&self, point: Point) -> Option<ServerId> {
        point.term.checked_sub(1).map(|term| self.terms[term].leader)
    }

    pub fn acknowledge(&mut self, point: Point, client: Party) {
        if let Some(term) = point.term.checked_sub(1).map(|index| &mut self.terms[index]) {
            let index = term.index_of(point);
            term.entries[index].acknowledged_to = Some(client);
        }
    }

    pub fn begin_term(&mut self, epoch: Epoch, leader: ServerId, base: Point, lineage: Lineage) {
        self.terms.push(Term { epoch, leader, base, lineage, forgotten: 0, entries: Vector::new() });
    }

    /// The end of a leader's latest term, and the zxid that its next proposal must have.
    pub fn tip(&self, leader: ServerId) -> Option<(Point, Zxid)> {
        let index = self.terms.iter().rposition(|term| term.leader == leader)?;
        let count = self.terms[index].count();
        Some((self.point(index + 1, count), Zxid { epoch: self.terms[index].epoch, counter: count as u32 + 1 }))
    }

    /// Adds to a leader's latest term. `run` does the transaction's work on the model.
    pub fn propose(&mut self, leader: ServerId, txn: &Rc<Txn>, run: impl FnOnce(&mut Model, &mut Events) -> Outcome) {
        let Some(mut model) = self.tip(leader).map(|(tip, _)| self.at(tip).model.clone()) else { return };
        let Some(term) = self.terms.iter_mut().rfind(|term| term.leader == leader) else { return };
        let mut events = Events::new();
        let outcome = run(&mut model, &mut events);
        events.shrink_to_fit();
        let lineage = term.entries.last().map_or(term.lineage, |last| last.lineage).followed_by(txn);
        term.entries.push_back_mut(Entry {
            txn: Some(txn.clone()),
            lineage,
            model,
            outcome,
            events,
            acknowledged_to: None,
        });
    }

    /// Where a zxid is. Only if two leaders shared an epoch is there a choice, which `is_it` then makes.
    pub fn find(&self, zxid: Zxid, is_it: impl Fn(Point) -> bool) -> Option<Point> {
        let counter = zxid.counter as usize;
        let mut fallback = (zxid == Zxid::default()).then(Point::default);
        for (index, term) in self.terms.iter().enumerate().rev() {
            if term.epoch == zxid.epoch && counter <= term.count() {
                let point = self.point(index + 1, counter);
                if is_it(point) {
                    return Some(point);
                }
                fallback.get_or_insert(point);
            }
        }
        fallback
    }

    /// Whether the history up to `later` includes `earlier`. It costs one step for each term between them.
    pub fn leads_to(&self, earlier: Point, mut later: Point) -> bool {
        while later.term > earlier.term {
            later = self.terms[later.term - 1].base;
        }
        later.term == earlier.term && later.counter >= earlier.counter
    }

    pub fn before(&self, point: Point) -> Point {
        self.point(point.term, point.counter.saturating_sub(1))
    }

    /// The step after `from` on the way to `to`, if `to` lies ahead.
    pub fn after(&self, from: Point, mut to: Point) -> Option<Point> {
        while to.term > from.term {
            let base = self.terms[to.term - 1].base;
            if base == from {
                return Some(Point { term: to.term, counter: 1 });
            }
            to = base;
        }
        (to.term == from.term && to.counter > from.counter).then_some(Point { counter: from.counter + 1, ..from })
    }

    /// Each term keeps its last entry, which a deposed leader may still add to.
    pub fn forget_before(&mut self, oldest: Point) {
        for (term, number) in self.terms.iter_mut().zip(1..=oldest.term) {
            let first_kept = if number == oldest.term { oldest.counter } else { term.count() };
            if first_kept > term.forgotten + 1 {
                term.entries = term.entries.iter().skip(first_kept - 1 - term.forgotten).cloned().collect();
                term.forgotten = first_kept - 1;
            }
        }
    }

    /// A term with no proposal yet stands where it began.
    fn point(&self, term: usize, counter: usize) -> Point {
        if counter == 0 && term > 0 { self.terms[term - 1].base } else { Point { term, counter } }
    }
}
