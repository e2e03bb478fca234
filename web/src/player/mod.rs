//! Where playback stands, and the controls that move it. `pace` has how fast it goes.

#[cfg(feature = "app")]
mod adding;
#[cfg(feature = "app")]
mod branches;
mod goals;
mod pace;
#[cfg(feature = "app")]
mod sandbox;
#[cfg(feature = "app")]
mod script;
mod showing;
#[cfg(feature = "app")]
mod skipping;
mod slice;

use zooscope_core::scenario::{Error, Hint, Scenario};
use zooscope_core::{Duration, Moment, Step, Timeline};
use zooscope_draw::pace::{REAL_TIME, reading_time};
use zooscope_draw::text::{Language, problem};

pub use goals::Goal;
#[cfg(feature = "app")]
pub use {
    branches::{Branch, Saved},
    skipping::{Landmark, Skip},
    slice::Slice,
};

use crate::failure;

/// How long the Step button takes to reach the next step, in milliseconds.
const GLIDE: f64 = 380.0;
const SPEEDS: [f64; 5] = [1.0, 2.0, 4.0, 16.0, 0.5];

/// Longer than any default timeout, so that what a fault leads to is found in advance.
const LOOKAHEAD: Duration = Duration::seconds(70);
/// How far a step is looked for by its number.
const TICKS_PER_SEARCH: usize = 300_000;

pub struct Player {
    timeline: Timeline,
    /// The world runs on after the last statement, as it does in the app.
    endless: bool,
    /// Playback pauses after the last statement. In the app it does so once, to let a story's ending stand.
    stops_at_end: bool,
    motion: Motion,
    goal: Option<Goal>,
    /// How many more ticks may be explored for the scrubber.
    survey_left: usize,
    speed: usize,
    /// The step in the caption, and for how many more milliseconds it should stay.
    told: usize,
    unread: f64,
    /// No step before this one, and after the one shown, is featured.
    searched: usize,
    /// The timeline's time, with the fraction of a microsecond that it cannot hold.
    clock: f64,
    rate: f64,
    /// Changes whenever the world shown does.
    revision: u64,
    /// Stands in for the caption until the next one.
    refusal: Option<String>,
    /// A figure has nothing before `mark start`.
    first_step: usize,
    opening_mark: String,
    /// In a lesson the world waits for the learner, and moves as soon as they act.
    plays_on_action: bool,
    /// An action was taken while paused, and nothing will come of it until the world moves.
    waits_for_play: bool,
    language: Language,
    showing: showing::Showing,
    /// The user has asked for less motion, so messages do not travel.
    pub is_still: bool,
    #[cfg(feature = "app")]
    sandbox: sandbox::Sandbox,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Motion {
    Paused,
    Playing,
    /// On the way to a step, with this many milliseconds left.
    Gliding(usize, f64),
}

impl Player {
    pub fn new(scenario: Scenario, endless: bool) -> Self {
        failure::about_to_run(scenario.text());
        let timeline = Timeline::new(scenario);
        let mut player = Self {
            #[cfg(feature = "app")]
            sandbox: sandbox::Sandbox::new(timeline.run().scenario()),
            timeline,
            endless,
            stops_at_end: !endless,
            motion: Motion::Paused,
            goal: None,
            survey_left: 0,
            speed: 0,
            told: 0,
            unread: 0.0,
            searched: 0,
            clock: 0.0,
            rate: 0.0,
            revision: 0,
            refusal: None,
            first_step: 0,
            opening_mark: "start".to_owned(),
            plays_on_action: false,
            waits_for_play: false,
            language: Language::spoken(),
            showing: showing::Showing::default(),
            is_still: false,
        };
        player.survey();
        player.pursue(Goal::Opening(Moment::default()));
        player
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub fn language(&self) -> Language {
        self.language
    }

    pub fn set_language(&mut self, language: Language) {
        language.speak();
        (self.language, self.refusal) = (language, None);
        self.revision += 1;
    }

    /// Makes this the player that phrases and a panic are about. A page may have many.
    pub fn take_the_floor(&self) {
        self.language.speak();
        failure::running(self.timeline.run().scenario());
    }

    pub fn told(&self) -> (usize, &Step) {
        (self.told, self.timeline.step(self.told).expect("a step that was shown has been explored"))
    }

    /// Why the run has stopped here, or why the last action was refused.
    pub fn failure(&self) -> Option<String> {
        self.refusal.clone().or_else(|| self.timeline.run().error().map(problem::error))
    }

    pub fn first_step(&self) -> usize {
        self.first_step
    }

    /// The step that a page's script knows as 0.
    pub fn origin(&self) -> usize {
        self.timeline.step_at(&self.opening_mark).unwrap_or(0)
    }

    pub fn is_endless(&self) -> bool {
        self.endless
    }

    /// Not a figure, nor a lesson.
    pub fn is_sandbox(&self) -> bool {
        self.endless && !self.plays_on_action
    }

    pub fn waits_for_play(&self) -> bool {
        self.waits_for_play && !self.is_moving()
    }

    pub fn clock(&self) -> f64 {
        self.clock
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn speed(&self) -> f64 {
        SPEEDS[self.speed]
    }

    pub fn is_playing(&self) -> bool {
        self.motion == Motion::Playing
    }

    pub fn is_moving(&self) -> bool {
        self.motion != Motion::Paused || self.is_working()
    }

    pub fn is_hurrying(&self) -> bool {
        self.is_playing() && self.rate > 1.5 * REAL_TIME
    }

    /// Only pings are in sight, so a few frames a second will do.
    pub fn is_idle(&self) -> bool {
        self.is_playing() && self.rate == REAL_TIME && !self.is_working() && !self.is_settling()
    }

    pub fn is_at_end(&self) -> bool {
        let run = self.timeline.run();
        !self.timeline.is_within_tick() && (run.next_time().is_none() || (self.stops_at_end && run.is_finished()))
    }

    pub fn play(&mut self) {
        if self.is_at_end() && !self.endless {
            self.rewind();
        } else if self.is_at_end() {
            self.stops_at_end = false;
        }
        self.motion = Motion::Playing;
    }

    /// The caption catches up with the picture, which may have passed steps that were not featured.
    pub fn pause(&mut self) {
        self.stop_gliding();
        self.motion = Motion::Paused;
        self.goal = None;
        self.tell();
    }

    pub fn next_speed(&mut self) {
        self.speed = (self.speed + 1) % SPEEDS.len();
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

    fn glide_to(&mut self, step: usize) {
        self.motion = Motion::Gliding(step, GLIDE);
        if self.is_still {
            self.stop_gliding();
        }
    }

    pub fn back(&mut self) {
        self.pause();
        let shown = (self.first_step..self.timeline.position()).rfind(|&step| !self.skips(step));
        self.seek_step(shown.unwrap_or(self.first_step));
    }

    pub fn seek_step(&mut self, step: usize) {
        for _ in 0..TICKS_PER_SEARCH {
            if self.timeline.step_count() > step || !self.explore() {
                break;
            }
        }
        // Lines that are no steps, such as `detail`, may lie between the first step and the opening mark.
        let opening = (step == self.first_step && !self.is_sandbox()).then(|| self.opening_mark.clone());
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
        self.seek_step(self.origin().saturating_add_signed(number).max(self.first_step));
    }

    /// A figure grows to take in a mark that lies before its start.
    pub fn seek_mark(&mut self, name: &str) -> bool {
        let is_found = self.jump(|timeline| timeline.seek_mark(name));
        self.first_step = self.first_step.min(self.told);
        is_found
    }

    pub fn seek_end(&mut self) {
        self.jump(Timeline::seek_end);
    }

    /// Adds lines in place of what was to come. Of those that take no time, so many ticks are run at once.
    pub fn act(&mut self, lines: &str, ticks: usize) -> Result<Vec<Hint>, Error> {
        self.stop_gliding();
        #[cfg(feature = "app")]
        let left = self.future_at_stake(lines);
        failure::about_to_run(self.timeline.run().cut(self.timeline.time()) + lines);
        let hints = self.jump(|timeline| timeline.act_within(lines, ticks));
        self.take_the_floor();
        #[cfg(feature = "app")]
        if hints.is_ok() {
            self.branch_off(left, lines);
        }
        self.first_step = self.first_step.min(self.told);
        self.survey();
        (self.waits_for_play, self.stops_at_end) = (true, !self.endless);
        if self.plays_on_action && hints.is_ok() {
            self.play();
        }
        self.work();
        hints
    }

    fn rewind(&mut self) {
        if !self.seek_mark(&self.opening_mark.clone()) {
            self.seek_step(0);
        }
    }

    pub fn stop_gliding(&mut self) {
        if let Motion::Gliding(step, _) = self.motion {
            self.seek_step(step);
        }
    }

    fn jump<T>(&mut self, jump: impl FnOnce(&mut Timeline) -> T) -> T {
        self.goal = None;
        let result = jump(&mut self.timeline);
        self.showing.settle_at_once();
        if !self.is_playing() {
            self.motion = Motion::Paused;
        }
        (self.clock, self.rate, self.searched) = (self.timeline.time().0 as f64, 0.0, 0);
        self.revision += 1;
        self.tell();
        result
    }

    fn tell(&mut self) {
        (self.told, self.refusal, self.waits_for_play) = (self.timeline.position(), None, false);
        #[cfg(feature = "app")]
        {
            self.sandbox.furthest = self.sandbox.furthest.max(self.told);
        }
        self.unread = reading_time(self.told().1, &self.caption().to_string());
    }
}
