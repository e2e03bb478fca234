//! Saved moments to replay from. They are spaced by the time that a replay takes, and their number is bounded.

use std::rc::Rc;

use crate::scenario::{Run, Scenario};

/// In a run's `effort`: a few milliseconds.
const SPACING: u64 = 4096;
const COUNT_MAX: usize = 2048;
/// Trees and logs are shared between checkpoints, but queues are copied, so each request in one widens the spacing.
const PER_REQUEST: u64 = 16;

#[derive(Debug)]
pub struct Checkpoints {
    runs: Vec<Run>,
    spacing: u64,
}

impl Checkpoints {
    pub fn new(first: Run) -> Self {
        Self { runs: vec![first], spacing: SPACING }
    }

    /// Saves this moment if one is due.
    pub fn offer(&mut self, head: &Run) {
        let since = head.effort() - self.runs[self.runs.len() - 1].effort();
        if since < self.spacing || since < PER_REQUEST * head.world.backlog() as u64 {
            return;
        }
        if self.runs.len() == COUNT_MAX {
            self.runs = self.runs.drain(..).step_by(2).collect();
            self.spacing *= 2;
        }
        self.runs.push(head.clone());
    }

    /// The latest that is early enough, or else the boot.
    pub fn last(&self, is_early_enough: impl Fn(&Run) -> bool) -> &Run {
        &self.runs[self.runs.partition_point(is_early_enough).saturating_sub(1)]
    }

    pub fn extend(&mut self, longer: &Rc<Scenario>) {
        self.runs.iter_mut().for_each(|run| run.scenario = longer.clone());
    }

    /// Forgets those after `advance`, and makes the rest moments of a scenario that was cut from theirs.
    pub fn follow_cut(&mut self, advance: u64, scenario: &Rc<Scenario>) {
        self.runs.retain(|run| run.advances <= advance);
        self.runs.iter_mut().for_each(|run| run.follow_cut(scenario));
    }
}
