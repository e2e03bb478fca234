//! Which step the caption tells of, and for how long.

use zooscope_core::Step;
use zooscope_draw::pace::reading_time;
use zooscope_draw::text::problem;

use crate::player::Player;

#[derive(Default)]
pub struct Narration {
    /// The step in the caption, and for how many more milliseconds it should stay.
    pub told: usize,
    pub unread: f64,
    /// Stands in for the caption until the next one.
    pub refusal: Option<String>,
}

impl Player {
    pub fn told(&self) -> (usize, &Step) {
        (self.narration.told, self.timeline.step(self.narration.told).expect("a step that was shown has been explored"))
    }

    /// Why the run has stopped here, or why the last action was refused.
    pub fn failure(&self) -> Option<String> {
        self.narration.refusal.clone().or_else(|| self.timeline.run().error().map(problem::error))
    }

    pub(super) fn tell(&mut self) {
        (self.narration.told, self.narration.refusal, self.playback.waits_for_play) =
            (self.timeline.position(), None, false);
        #[cfg(feature = "app")]
        {
            self.sandbox.furthest = self.sandbox.furthest.max(self.narration.told);
        }
        self.narration.unread = reading_time(self.told().1, &self.caption().to_string());
    }
}
