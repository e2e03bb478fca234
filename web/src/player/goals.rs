//! Running ahead to somewhere. It is done in slices, so that a long way never freezes the page, and Pause stops it.

use zooscope_core::{Duration, Moment, Time};

use crate::player::Player;
#[cfg(feature = "app")]
use crate::player::skipping::Skip;
use crate::player::slice::Slice;

/// Longer than any default timeout, so that what a fault leads to is found in advance.
pub const LOOKAHEAD: Duration = Duration::seconds(70);
/// How far the scrubber is filled in advance.
const ADVANCES_PER_SURVEY: usize = 30_000;
/// An election that never ends would otherwise be searched for ever.
const SKIPPED_MAX: usize = 500;

#[derive(Default)]
pub struct Work {
    pub goal: Option<Goal>,
    /// How many more advances may be explored for the scrubber.
    survey_left: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Goal {
    /// `mark start`, if there is one. A figure that is made from a link goes on to the link's moment.
    Opening(Moment),
    /// The first step that is shown, from this one on.
    Step(usize),
    /// The same, of those that playback gives a caption.
    #[cfg(feature = "app")]
    Featured(usize),
    #[cfg(feature = "app")]
    Skip(Skip),
}

impl Player {
    /// A goal that is near is reached at once.
    pub fn pursue(&mut self, goal: impl Into<Goal>) {
        self.stop_gliding();
        self.work.goal = Some(goal.into());
        self.work();
    }

    /// Whether the stage waits for a goal to be reached.
    pub fn is_working(&self) -> bool {
        self.work.goal.is_some()
    }

    pub fn is_opening(&self) -> bool {
        matches!(self.work.goal, Some(Goal::Opening(_)))
    }

    pub fn has_work(&self) -> bool {
        self.is_working() || self.work.survey_left > 0
    }

    /// One slice of it.
    pub fn work(&mut self) {
        let mut slice = Slice::of(Slice::BETWEEN_FRAMES);
        while self.has_work() && slice.has_time() {
            match self.work.goal.take() {
                Some(Goal::Opening(moment)) => self.approach_opening(moment),
                Some(Goal::Step(step)) => self.approach_step(step),
                #[cfg(feature = "app")]
                Some(Goal::Skip(skip)) => self.approach(skip),
                #[cfg(feature = "app")]
                Some(Goal::Featured(step)) => self.approach_featured(step),
                None => self.survey_advance(),
            }
        }
    }

    /// All of it, for a caller that must have the result.
    pub fn finish_work(&mut self) {
        while self.has_work() {
            self.work();
        }
    }

    /// Has what lies ahead explored, so that the scrubber can show it.
    pub(super) fn survey(&mut self) {
        self.work.survey_left = ADVANCES_PER_SURVEY;
    }

    /// One advance, unless it is far enough ahead. A figure is not explored past its last statement.
    pub(super) fn explore(&mut self) -> bool {
        let head = self.timeline.head();
        let is_far_enough =
            head.is_finished() && (!self.extent.endless || head.now() > self.timeline.time() + LOOKAHEAD);
        !is_far_enough && self.timeline.explore()
    }

    fn survey_advance(&mut self) {
        self.work.survey_left = if self.explore() { self.work.survey_left - 1 } else { 0 };
    }

    fn approach_opening(&mut self, moment: Moment) {
        let (head, mark) = (self.timeline.head(), &self.extent.opening_mark);
        let is_at_mark = head.is_finished() || self.timeline.has_explored(mark) || !head.scenario().has_mark(mark);
        if (is_at_mark && moment.is_reached_by(head)) || !self.timeline.explore() {
            // A figure's panels depend on what the survey finds.
            if self.extent.endless || self.work.survey_left == 0 {
                return self.open_at(moment);
            }
            self.survey_advance();
        }
        self.work.goal = Some(Goal::Opening(moment));
    }

    fn open_at(&mut self, moment: Moment) {
        self.rewind();
        if !(cfg!(feature = "app") && self.extent.endless) {
            self.extent.first_step = self.narration.told;
        }
        if moment.time > Time(0) {
            self.jump(|timeline| {
                timeline.seek_moment(moment);
                // The sandbox runs on after the last statement, so the link's moment may lie beyond it.
                if timeline.run().is_finished() && timeline.act("").is_ok() {
                    timeline.seek_moment(moment);
                }
            });
            self.extent.first_step = self.extent.first_step.min(self.narration.told);
        }
    }

    fn approach_step(&mut self, step: usize) {
        if step >= self.timeline.step_count() {
            if self.explore() {
                self.work.goal = Some(Goal::Step(step));
            } else if !self.extent.endless {
                self.seek_end();
            }
        } else if self.skips(step) && step <= self.timeline.position() + SKIPPED_MAX {
            self.work.goal = Some(Goal::Step(step + 1));
        } else {
            self.glide_to(step);
        }
    }
}

#[cfg(test)]
mod tests {
    use zooscope_core::scenario::Scenario;

    use super::*;

    const HOURS: u64 = 3_600_000_000;

    fn slices(player: &mut Player) -> usize {
        (0..).take_while(|_| player.is_working().then(|| player.work()).is_some()).count()
    }

    #[test]
    fn a_long_way_takes_many_slices() {
        for is_endless in [false, true] {
            let text = "wait 2h\nmark start\nwait 2h\ncrash leader";
            let mut player = Player::new(Scenario::parse(text).unwrap(), is_endless);
            assert!(slices(&mut player) > 2);
            assert_eq!(player.timeline().time().0, 2 * HOURS);
            player.glide();
            assert!(slices(&mut player) > 0);
            (0..40).for_each(|_| player.elapse(16.0));
            assert_eq!((player.timeline().time().0, player.is_moving()), (4 * HOURS, false));
        }
    }

    #[test]
    fn pause_stops_a_long_way() {
        let mut player = Player::new(Scenario::parse("wait 23h\nmark start").unwrap(), false);
        player.pause();
        player.finish_work();
        assert!(player.timeline().head().now().0 < 5 * HOURS);
        assert_eq!(player.timeline().time().0, 0);
    }
}
