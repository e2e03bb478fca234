//! Finds whether a run has met a goal at any moment so far, even one that playback jumped over.

use std::rc::Rc;

use crate::scenario::probe::Probe;
use crate::scenario::run::{Output, Run};

pub struct Judge {
    goal: Vec<Probe>,
    /// Ticks up to this one set the scene, and do not count.
    start: u64,
    /// Follows the run that is judged, one tick at a time.
    shadow: Run,
    is_met: bool,
}

impl Judge {
    /// The goal is that all its conditions hold at once, after the moment that `run` is at.
    pub fn new(goal: Vec<Probe>, run: &Run) -> Self {
        Self { goal, start: run.ticks(), shadow: run.clone(), is_met: false }
    }

    /// Once it is met, it stays so.
    pub fn is_met_by(&mut self, run: &Run) -> bool {
        if !self.is_met && !Rc::ptr_eq(self.shadow.scenario(), run.scenario()) {
            self.shadow = Run::new(run.scenario().clone(), &mut Output::default());
        }
        while !self.is_met && self.shadow.ticks() < run.ticks() {
            self.shadow.tick(&mut Output::default());
            self.is_met = self.shadow.ticks() > self.start && self.goal.iter().all(|probe| probe.holds(&self.shadow));
        }
        self.is_met
    }
}
