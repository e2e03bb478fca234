//! Naming a moment of a run, so that a link can come back to it.

use crate::base::Time;
use crate::scenario::Run;
use crate::timeline::Timeline;

/// The time says nearly all. If a later release shifts the timings, it still finds the nearest moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    pub time: Time,
    /// How many advances have run at that very microsecond, and how many steps of the last are yet to be shown.
    pub ticks: u32,
    pub untold: u32,
}

impl Moment {
    /// Whether the run's next advance lies beyond this moment.
    pub fn is_reached_by(self, run: &Run) -> bool {
        let advances_then = if run.now() == self.time { run.advances_now } else { 0 };
        run.next_time().is_none_or(|next| next > self.time || (next == self.time && advances_then >= self.ticks))
    }
}

impl Timeline {
    pub fn moment(&self) -> Moment {
        let advances = if self.time == self.shown.now() { self.shown.advances_now } else { 0 };
        Moment {
            time: self.time,
            ticks: advances,
            untold: (self.steps.count_to(self.shown.advances) - self.steps_shown) as u32,
        }
    }

    pub fn seek_moment(&mut self, moment: Moment) {
        while !moment.is_reached_by(&self.head) && self.explore() {}
        self.seek_advance(self.checkpoints.last(|run| run.now() < moment.time).advances);
        while !moment.is_reached_by(&self.shown) {
            self.seek_advance(self.shown.advances + 1);
        }
        self.drift_to(moment.time);
        let first_of_advance = self.steps.count_to(self.shown.advances.saturating_sub(1)).min(self.steps_shown - 1) + 1;
        let first_of_advance = if self.shown.advances == 0 { 1 } else { first_of_advance };
        self.steps_shown = self.steps_shown.saturating_sub(moment.untold as usize).max(first_of_advance);
    }
}
