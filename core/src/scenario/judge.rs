//! Finds how far a run has come towards a goal, counting the moments that playback jumped over.

use std::rc::Rc;

use crate::scenario::cast::Cast;
use crate::scenario::goal::{GoalItem, When};
use crate::scenario::probe::Probe;
use crate::scenario::run::{Output, Run};

pub struct Judge {
    /// As they read for the shadow's clients, of which there are `clients`.
    items: Vec<GoalItem>,
    clients: usize,
    /// For each item, the advance at which it was reached or spoilt.
    settled: Vec<Option<u64>>,
    /// Ticks up to this one set the scene, and do not count.
    start: u64,
    /// Follows the run that is judged, one advance at a time.
    shadow: Run,
    is_met: bool,
}

/// Where one item of a goal stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Standing {
    Done,
    /// The first that is still to be done. There is none once a rule is spoilt.
    Missing,
    /// Still to be done, after another.
    Later,
    /// A rule that has been kept so far.
    Kept,
    /// A rule that has been broken. Only going back to before that helps.
    Spoilt,
}

impl Judge {
    /// The goal is that all its conditions hold at once, after the moment that `run` is at.
    pub fn new(goal: Vec<Probe>, run: &Run) -> Self {
        Self::of(goal.into_iter().map(GoalItem::from).collect(), run)
    }

    /// Only what happens after the moment that `run` is at counts.
    pub fn of(items: Vec<GoalItem>, run: &Run) -> Self {
        let settled = vec![None; items.len()];
        Self { items, clients: 0, settled, start: run.advances, shadow: run.clone(), is_met: false }
    }

    /// Once it is met, it stays so.
    pub fn is_met_by(&mut self, run: &Run) -> bool {
        if !self.is_met && !Rc::ptr_eq(self.shadow.scenario(), run.scenario()) {
            self.shadow = Run::new(run.scenario().clone(), &mut Output::default());
            self.settled.fill(None);
            self.clients = 0;
        }
        while !self.is_met && self.shadow.advances < run.advances {
            self.shadow.advance(&mut Output::default());
            self.is_met = self.shadow.advances > self.start && self.look();
        }
        self.is_met
    }

    /// One for each item, at the moment that `run` is at. Once the goal is met, all are done.
    pub fn standings(&mut self, run: &Run) -> Vec<Standing> {
        if self.is_met_by(run) {
            return vec![Standing::Done; self.items.len()];
        }
        let cast = Cast::of(run.scenario(), run.clients());
        let is_settled = |index: usize| self.settled[index].is_some_and(|advance| advance <= run.advances);
        let standing = |(index, item): (usize, &GoalItem)| match item.when {
            When::Always | When::Never if is_settled(index) => Standing::Spoilt,
            When::Always | When::Never => Standing::Kept,
            When::Once | When::Then if is_settled(index) => Standing::Done,
            When::Finally if self.stages(self.items.len()).all(is_settled) && item.recast(&cast).holds(run) => {
                Standing::Done
            }
            _ => Standing::Later,
        };
        let mut standings: Vec<_> = self.items.iter().enumerate().map(standing).collect();
        let mut in_turn = self.stages(self.items.len()).chain(0..self.items.len());
        if !standings.contains(&Standing::Spoilt)
            && let Some(next) = in_turn.find(|&index| standings[index] == Standing::Later)
        {
            standings[next] = Standing::Missing;
        }
        standings
    }

    /// Takes note of the shadow's latest advance, and returns whether the goal is met there.
    fn look(&mut self) -> bool {
        if self.clients != self.shadow.clients() {
            self.clients = self.shadow.clients();
            let cast = Cast::of(self.shadow.scenario(), self.clients);
            self.items = self.items.iter().map(|item| item.recast(&cast)).collect();
        }
        for (index, item) in self.items.iter().enumerate() {
            let is_settled_now = self.settled[index].is_none()
                && match item.when {
                    When::Once => item.holds(&self.shadow),
                    When::Then => self.stages(index).all(|at| self.settled[at].is_some()) && item.holds(&self.shadow),
                    When::Always | When::Never => !item.holds(&self.shadow),
                    When::Finally => false,
                };
            if is_settled_now {
                self.settled[index] = Some(self.shadow.advances);
            }
        }
        self.items.iter().zip(&self.settled).all(|(item, settled)| match item.when {
            When::Once | When::Then => settled.is_some(),
            When::Always | When::Never => settled.is_none(),
            When::Finally => item.holds(&self.shadow),
        })
    }

    /// The `once` and `then` items before `end`.
    fn stages(&self, end: usize) -> impl Iterator<Item = usize> {
        (0..end).filter(|&index| matches!(self.items[index].when, When::Once | When::Then))
    }
}
