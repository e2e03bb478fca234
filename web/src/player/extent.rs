//! Where a run begins and ends for its viewer, which differs between a figure, a lesson and the sandbox.

use crate::player::Player;

pub struct Extent {
    /// The world runs on after the last statement, as it does in the app.
    pub endless: bool,
    /// Playback pauses after the last statement. In the app it does so once, to let a story's ending stand.
    pub stops_at_end: bool,
    /// A figure has nothing before `mark start`.
    pub first_step: usize,
    pub opening_mark: String,
    /// In a lesson the world waits for the learner, and moves as soon as they act.
    pub plays_on_action: bool,
}

impl Extent {
    pub fn new(endless: bool) -> Self {
        Self {
            endless,
            stops_at_end: !endless,
            first_step: 0,
            opening_mark: "start".to_owned(),
            plays_on_action: false,
        }
    }
}

impl Player {
    pub fn first_step(&self) -> usize {
        self.extent.first_step
    }

    /// The step that a page's script knows as 0.
    pub fn origin(&self) -> usize {
        self.timeline.step_at(&self.extent.opening_mark).unwrap_or(0)
    }

    pub fn is_endless(&self) -> bool {
        self.extent.endless
    }

    /// Not a figure, nor a lesson.
    pub fn is_sandbox(&self) -> bool {
        self.extent.endless && !self.extent.plays_on_action
    }

    pub fn is_at_end(&self) -> bool {
        let run = self.timeline.run();
        !self.timeline.is_within_tick()
            && (run.next_time().is_none() || (self.extent.stops_at_end && run.is_finished()))
    }
}
