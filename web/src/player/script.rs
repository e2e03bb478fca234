//! What a lesson does to the player: it borrows the stage, and plays its story from mark to mark.

use zooscope_core::Moment;
use zooscope_core::scenario::Scenario;

use crate::player::{Goal, Player};

impl Player {
    /// Returns the run as it is, and leaves an empty stage.
    pub fn park(&mut self) -> Self {
        self.exchange(Self::new(Scenario::parse("").expect("an empty scenario is valid"), false))
    }

    pub fn resume(&mut self, parked: Self) {
        self.exchange(parked);
    }

    /// Plays from a mark to the end, or shows the end at once. Nothing before the mark can be reached.
    pub fn perform(&mut self, scenario: Scenario, mark: &str, is_played: bool) {
        self.exchange(Self::new(scenario, false));
        mark.clone_into(&mut self.extent.opening_mark);
        self.pursue(Goal::Opening(Moment::default()));
        self.finish_work();
        if is_played && !self.settings.is_still && !self.is_at_end() {
            self.play();
            // That caption was there to be read before.
            self.narration.unread = 0.0;
        } else {
            self.seek_end();
        }
    }

    pub fn skip(&mut self) {
        self.pause();
        self.seek_end();
    }

    /// The world runs on from the moment shown, for the learner to act on.
    pub fn leave_script(&mut self) {
        self.pause();
        (self.extent.endless, self.extent.stops_at_end) = (true, false);
        self.survey();
        self.work();
        self.extent.plays_on_action = true;
        self.revision += 1;
    }

    /// The user's settings stay.
    fn exchange(&mut self, other: Self) -> Self {
        let Self { settings, revision, .. } = *self;
        let showing = self.showing.choices();
        std::mem::replace(self, Self { settings, showing, revision: revision + 1, ..other })
    }
}
