//! Whether the run is moving, and the controls that start and stop it. `pace` has how fast it goes.

use zooscope_draw::pace::REAL_TIME;

use crate::player::{Goal, Player};

/// How long the Step button takes to reach the next step, in milliseconds.
const GLIDE: f64 = 380.0;
pub const SPEEDS: [f64; 5] = [1.0, 2.0, 4.0, 16.0, 0.5];

#[derive(Default)]
pub struct Playback {
    pub motion: Motion,
    /// The timeline's time, with the fraction of a microsecond that it cannot hold.
    pub clock: f64,
    pub rate: f64,
    /// No step before this one, and after the one shown, is featured.
    pub searched: usize,
    /// An action was taken while paused, and nothing will come of it until the world moves.
    pub waits_for_play: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Motion {
    #[default]
    Paused,
    Playing,
    /// On the way to a step, with this many milliseconds left.
    Gliding(usize, f64),
}

impl Player {
    pub fn waits_for_play(&self) -> bool {
        self.playback.waits_for_play && !self.is_moving()
    }

    pub fn clock(&self) -> f64 {
        self.playback.clock
    }

    pub fn speed(&self) -> f64 {
        SPEEDS[self.settings.speed]
    }

    pub fn is_playing(&self) -> bool {
        self.playback.motion == Motion::Playing
    }

    pub fn is_moving(&self) -> bool {
        self.playback.motion != Motion::Paused || self.is_working()
    }

    pub fn is_hurrying(&self) -> bool {
        self.is_playing() && self.playback.rate > 1.5 * REAL_TIME
    }

    /// Only pings are in sight, so a few frames a second will do.
    pub fn is_idle(&self) -> bool {
        self.is_playing() && self.playback.rate == REAL_TIME && !self.is_working() && !self.is_settling()
    }

    pub fn play(&mut self) {
        #[cfg(feature = "app")]
        if self.live().is_some() {
            return self.playback.motion = Motion::Playing;
        }
        if self.is_at_end() && !self.extent.endless {
            self.rewind();
        } else if self.is_at_end() {
            self.extent.stops_at_end = false;
        }
        self.playback.motion = Motion::Playing;
    }

    /// The caption catches up with the picture, which may have passed steps that were not featured.
    pub fn pause(&mut self) {
        self.stop_gliding();
        self.playback.motion = Motion::Paused;
        self.work.goal = None;
        #[cfg(feature = "app")]
        self.set_waiting(false);
        self.tell();
    }

    pub fn next_speed(&mut self) {
        self.settings.speed = (self.settings.speed + 1) % SPEEDS.len();
    }

    pub fn step(&mut self) {
        self.glide();
        self.finish_work();
        self.stop_gliding();
    }

    /// As [`Player::step`], but the messages are seen to travel there.
    pub fn glide(&mut self) {
        self.pause();
        self.pursue(Goal::Step(self.timeline.position() + 1));
    }

    pub(super) fn glide_to(&mut self, step: usize) {
        self.playback.motion = Motion::Gliding(step, GLIDE);
        if self.settings.is_still {
            self.stop_gliding();
        }
    }

    pub fn stop_gliding(&mut self) {
        if let Motion::Gliding(step, _) = self.playback.motion {
            self.seek_step(step);
        }
    }
}
