//! Going straight to another moment.

use zooscope_core::Timeline;

use crate::player::Player;
use crate::player::playback::Motion;

/// How far a step is looked for by its number.
const ADVANCES_PER_SEARCH: usize = 300_000;

impl Player {
    pub fn back(&mut self) {
        self.pause();
        let shown = (self.extent.first_step..self.timeline.position()).rfind(|&step| !self.skips(step));
        self.seek_step(shown.unwrap_or(self.extent.first_step));
    }

    pub fn seek_step(&mut self, step: usize) {
        for _ in 0..ADVANCES_PER_SEARCH {
            if self.timeline.step_count() > step || !self.explore() {
                break;
            }
        }
        // Lines that are no steps, such as `detail`, may lie between the first step and the opening mark.
        let opening = (step == self.extent.first_step && !self.is_sandbox()).then(|| self.extent.opening_mark.clone());
        self.jump(|timeline| {
            let is_at_mark = opening.is_some_and(|mark| timeline.has_explored(&mark) && timeline.seek_mark(&mark));
            if !is_at_mark || timeline.position() != step {
                timeline.seek_step(step);
            }
        });
    }

    /// Pauses there.
    pub fn visit(&mut self, step: usize) {
        self.pause();
        self.seek_step(step);
    }

    /// Goes to the step that is this far from `mark start`.
    pub fn seek_number(&mut self, number: isize) {
        if number == 0 {
            return self.rewind();
        }
        self.seek_step(self.origin().saturating_add_signed(number).max(self.extent.first_step));
    }

    /// A figure grows to take in a mark that lies before its start.
    pub fn seek_mark(&mut self, name: &str) -> bool {
        let is_found = self.jump(|timeline| timeline.seek_mark(name));
        self.extent.first_step = self.extent.first_step.min(self.narration.told);
        is_found
    }

    pub fn seek_end(&mut self) {
        self.jump(Timeline::seek_end);
    }

    pub(super) fn rewind(&mut self) {
        if !self.seek_mark(&self.extent.opening_mark.clone()) {
            self.seek_step(0);
        }
    }

    pub(super) fn jump<T>(&mut self, jump: impl FnOnce(&mut Timeline) -> T) -> T {
        self.work.goal = None;
        let result = jump(&mut self.timeline);
        self.showing.settle_at_once();
        if !self.is_playing() {
            self.playback.motion = Motion::Paused;
        }
        (self.playback.clock, self.playback.rate, self.playback.searched) = (self.timeline.time().0 as f64, 0.0, 0);
        self.revision += 1;
        self.tell();
        result
    }
}
