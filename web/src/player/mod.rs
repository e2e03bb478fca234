//! Playback in elastic time. A hop takes milliseconds and a session timeout half a minute, and both must be watchable.
//!
//! The player slows until each hop takes about 0.7 s and each caption can be read, and hurries through idle stretches.

#[cfg(feature = "app")]
mod branches;
mod featured;
#[cfg(feature = "app")]
mod goals;
#[cfg(feature = "app")]
mod sandbox;
#[cfg(feature = "app")]
mod script;

use zooscope_core::event::{Event, Scene};
use zooscope_core::scenario::{Error, Hint, Scenario};
use zooscope_core::{Duration, Step, Time, Timeline};
use zooscope_draw::text::{Language, Text, caption, problem};

#[cfg(feature = "app")]
pub use {
    branches::{Branch, Saved},
    goals::{Goal, Landmark},
};

use crate::failure;
use crate::player::featured::is_featured;

// Rates are simulated microseconds per real millisecond.
const REAL_TIME: f64 = 1_000.0;
const HOP_RATE: f64 = 2_000.0 / 700.0;
/// How long the Step button takes to reach the next step, in milliseconds.
const GLIDE: f64 = 380.0;
const SPEEDS: [f64; 5] = [1.0, 2.0, 4.0, 16.0, 0.5];

/// Longer than any default timeout, so that what a fault leads to is found in advance.
const LOOKAHEAD: Duration = Duration::seconds(70);
/// Bounds on the work of one frame, and of one command.
const TICKS_PER_FRAME: usize = 2_000;
const TICKS_PER_SURVEY: usize = 30_000;
const TICKS_PER_SEARCH: usize = 300_000;

pub struct Player {
    timeline: Timeline,
    /// The world runs on after the last statement, as it does in the app.
    endless: bool,
    /// Playback pauses after the last statement. In the app it does so once, to let a story's ending stand.
    stops_at_end: bool,
    motion: Motion,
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
        let motion = Motion::Paused;
        let mut player = Self {
            #[cfg(feature = "app")]
            sandbox: sandbox::Sandbox::new(timeline.run().scenario()),
            timeline,
            endless,
            stops_at_end: !endless,
            motion,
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
            is_still: false,
        };
        player.survey();
        #[cfg(feature = "app")]
        if endless {
            player.pursue(Goal::Start);
            return player;
        }
        player.rewind();
        player.first_step = player.told;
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

    pub fn caption(&self) -> Text {
        caption(&self.told().1.note, self.timeline.names())
    }

    /// Why the run has stopped here, or why the last action was refused.
    pub fn failure(&self) -> Option<String> {
        self.refusal.clone().or_else(|| self.timeline.run().error().map(problem::error))
    }

    pub fn first_step(&self) -> usize {
        self.first_step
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

    /// Whether it is running ahead to somewhere, a little in each frame.
    pub fn is_working(&self) -> bool {
        #[cfg(feature = "app")]
        return self.sandbox.goal.is_some();
        #[cfg(not(feature = "app"))]
        false
    }

    pub fn is_hurrying(&self) -> bool {
        self.is_playing() && self.rate > 1.5 * REAL_TIME
    }

    /// Only pings are in sight, so a few frames a second will do.
    pub fn is_idle(&self) -> bool {
        self.is_playing() && self.rate == REAL_TIME && !self.is_working()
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
        #[cfg(feature = "app")]
        self.sandbox.goal.take();
        self.tell();
    }

    pub fn next_speed(&mut self) {
        self.speed = (self.speed + 1) % SPEEDS.len();
    }

    pub fn step(&mut self) {
        self.glide();
        self.stop_gliding();
    }

    /// As [`Player::step`], but the messages are seen to travel there.
    pub fn glide(&mut self) {
        self.pause();
        let next = self.timeline.position() + 1;
        if self.explore_until(TICKS_PER_SEARCH, |timeline| timeline.step_count() > next) {
            self.glide_to(next);
        } else if !self.endless {
            self.seek_end();
        }
    }

    fn glide_to(&mut self, step: usize) {
        self.motion = Motion::Gliding(step, GLIDE);
        if self.is_still {
            self.stop_gliding();
        }
    }

    pub fn back(&mut self) {
        self.pause();
        self.seek_step(self.timeline.position().saturating_sub(1).max(self.first_step));
    }

    pub fn seek_step(&mut self, step: usize) {
        self.explore_until(TICKS_PER_SEARCH, |timeline| timeline.step_count() > step);
        self.jump(|timeline| timeline.seek_step(step));
    }

    /// Pauses there.
    pub fn visit(&mut self, step: usize) {
        self.pause();
        self.seek_step(step);
    }

    /// For a figure made from a link. The sandbox runs on after the last statement, so the link's moment may lie beyond it.
    #[cfg(not(feature = "app"))]
    pub fn open_at(&mut self, moment: zooscope_core::Moment) {
        if moment.time == Time(0) {
            return;
        }
        self.jump(|timeline| timeline.seek_moment(moment));
        let run = self.timeline.run();
        if let Some(longer) = run.is_finished().then(|| Scenario::parse(&run.cut(moment.time)).ok()).flatten() {
            *self = Self::new(longer, false);
            self.jump(|timeline| timeline.seek_moment(moment));
        }
        self.first_step = self.first_step.min(self.told);
    }

    pub fn seek_mark(&mut self, name: &str) -> bool {
        self.jump(|timeline| timeline.seek_mark(name))
    }

    pub fn seek_end(&mut self) {
        self.jump(Timeline::seek_end);
    }

    pub fn act(&mut self, lines: &str) -> Result<Vec<Hint>, Error> {
        self.stop_gliding();
        #[cfg(feature = "app")]
        let left = self.future_at_stake(lines);
        failure::about_to_run(self.timeline.run().cut(self.timeline.time()) + lines);
        let hints = self.jump(|timeline| timeline.act(lines));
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

        hints
    }

    /// Plays on for some milliseconds of real time.
    pub fn elapse(&mut self, millis: f64) {
        let mut budget = millis * if self.is_playing() { self.speed() } else { 1.0 };
        #[cfg(feature = "app")]
        if self.is_working() {
            return self.work();
        } else if self.is_chaotic() && self.is_playing() && self.timeline.run().is_finished() {
            self.add_chaos();
        }
        if self.is_playing() {
            self.look_ahead();
        }
        for _ in 0..TICKS_PER_FRAME {
            let Some(cost) = self.cost_of_next_move() else { return };
            let spent = cost.min(budget);
            budget -= spent;
            self.unread -= spent;
            if let Motion::Gliding(_, left) = &mut self.motion {
                *left -= spent;
            }
            if spent < cost {
                self.clock += spent * self.rate;
                return self.timeline.drift_to(Time(self.clock as u64));
            }
            if self.is_at_end() {
                return self.pause();
            }
            if self.make_move() {
                return;
            }
        }
    }

    /// Sets the rate, and returns how many milliseconds away the next tick is; `None` if paused.
    fn cost_of_next_move(&mut self) -> Option<f64> {
        let (rate, target, earliest) = match self.motion {
            Motion::Paused => return None,
            Motion::Playing => (self.natural_rate(), self.searched, self.unread),
            Motion::Gliding(step, left) => (f64::MAX, step, left),
        };
        let next = self.timeline.run().next_time().filter(|_| !self.timeline.is_within_tick());
        let distance = (next.map_or(0.0, |next| next.0 as f64) - self.clock).max(0.0);
        let gap = self.timeline.step(target).map(|step| step.note.time.0 as f64 - self.clock);
        if self.is_at_end() || gap.is_some_and(|gap| gap <= 0.0) {
            self.rate = 0.0;
            return Some(if self.is_playing() { earliest.max(0.0) } else { 0.0 });
        }
        // The next caption must not come before this one has been read.
        // With nothing on the stage yet, though, there is nothing to slow down for.
        let is_empty = self.told == 0 && self.is_playing() && self.timeline.quickest_work().is_none();
        self.rate = gap.filter(|_| earliest > 0.0 && !is_empty).map_or(rate, |gap| rate.min(gap / earliest));
        Some(distance / self.rate)
    }

    fn natural_rate(&self) -> f64 {
        if let Some(work) = self.timeline.quickest_work() {
            // A link that was slowed on purpose should look slow, but not take minutes.
            return HOP_RATE.max(work.0 as f64 / 1_800.0);
        }
        let (position, head) = (self.timeline.position(), self.timeline.head());
        let end = match self.timeline.step(position + 1) {
            Some(next) => next.note.time,
            None if self.timeline.run().is_finished() => return REAL_TIME,
            None => head.now(),
        };
        // 200 ms of quiet take a second to watch, and 30 s take six.
        let quiet = self.timeline.step(position).map_or(0, |last| (end - last.note.time).0).max(1) as f64;
        quiet / (350.0 * (quiet / 10_000.0).powf(0.35)).min(8_000.0)
    }

    /// Shows the next step of this tick, or else the next tick. Returns whether the caption changed.
    fn make_move(&mut self) -> bool {
        if self.timeline.is_within_tick() {
            self.timeline.seek_step(self.timeline.position() + 1);
        } else {
            self.timeline.advance();
        }
        self.clock = self.timeline.time().0 as f64;
        self.revision += 1;
        let position = self.timeline.position();
        match self.motion {
            Motion::Gliding(step, _) if position >= step => self.pause(),
            Motion::Playing
                if position >= self.searched
                    && is_featured(self.timeline.steps(0..position + 1).rev())
                    && position > self.told =>
            {
                self.tell();
            }
            _ => return false,
        }
        true
    }

    /// Finds the next featured step, if one comes soon.
    fn look_ahead(&mut self) {
        self.searched = self.searched.max(self.timeline.position() + 1);
        for _ in 0..TICKS_PER_FRAME {
            if self.searched < self.timeline.step_count() {
                if is_featured(self.timeline.steps(0..self.searched + 1).rev()) {
                    return;
                }
                self.searched += 1;
            } else {
                let head = self.timeline.head();
                let far_enough = head.is_finished() && (!self.endless || head.now() > self.timeline.time() + LOOKAHEAD);
                if far_enough || !self.timeline.explore() {
                    return;
                }
            }
        }
    }

    /// Returns whether `is_found` came true. A figure is not explored past its last statement.
    fn explore_until(&mut self, ticks: usize, is_found: impl Fn(&Timeline) -> bool) -> bool {
        let limit = self.timeline.time() + LOOKAHEAD;
        for _ in 0..ticks {
            let head = self.timeline.head();
            if is_found(&self.timeline)
                || (head.is_finished() && (!self.endless || head.now() > limit))
                || !self.timeline.explore()
            {
                break;
            }
        }
        is_found(&self.timeline)
    }

    /// Explores what lies ahead, so that the scrubber can show it.
    fn survey(&mut self) {
        self.explore_until(TICKS_PER_SURVEY, |_| false);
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
        #[cfg(feature = "app")]
        self.sandbox.goal.take();
        let result = jump(&mut self.timeline);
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
        let per_character = match self.told().1.note.event {
            // These are new to every reader, and the picture does not say them.
            Event::Scene(Scene::Said(_)) | Event::Violation(_) => 50.0,
            _ => 28.0,
        };
        self.unread = 500.0 + per_character * self.caption().to_string().chars().count().min(200) as f64;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each caption of a whole playback at 60 frames a second, and for how many milliseconds it stood.
    fn watch(text: &str) -> Vec<(String, u32)> {
        let mut player = Player::new(Scenario::parse(text).unwrap(), false);
        let mut captions = vec![(player.caption().to_string(), 0)];
        player.play();
        while player.is_playing() {
            let (told, clock) = (player.told().0, player.clock());
            player.elapse(16.0);
            assert!(player.clock() >= clock);
            captions.last_mut().unwrap().1 += 16;
            if player.told().0 != told && player.is_playing() {
                captions.push((player.caption().to_string(), 0));
            }
        }
        captions
    }

    #[test]
    fn a_write_is_told_stage_by_stage_and_slowly_enough_to_read() {
        let captions = watch("servers 5\nclient alice s1\nmark start\nalice> create /x 1");
        let mut rest = captions.iter();
        for words in
            ["alice sends create /x", "forwards", "proposes it", "sends its ACK", "commits it", "replies", "Created /x"]
        {
            assert!(rest.any(|(caption, _)| caption.contains(words)), "{words}: {captions:#?}");
        }
        assert!(captions.iter().all(|&(_, millis)| millis >= 1_400), "{captions:#?}");
    }

    #[test]
    fn half_a_minute_of_silence_passes_in_a_few_seconds() {
        let captions = watch("client alice\nmark start\ncrash alice\nuntil alice is expired");
        let (_, millis) = captions.iter().find(|(caption, _)| caption.contains("alice crashes")).unwrap();
        assert!((3_000..9_000).contains(millis), "{captions:#?}");
    }

    #[test]
    fn gliding_ends_where_stepping_does() {
        let player =
            || Player::new(Scenario::parse("client alice\nalice> lock /l\ncrash leader\nuntil leader").unwrap(), false);
        let (mut stepped, mut glided) = (player(), player());
        while !stepped.is_at_end() {
            stepped.step();
            glided.glide();
            (0..40).for_each(|_| glided.elapse(16.0));
            assert!(!glided.is_moving());
            assert_eq!((glided.told().0, glided.timeline().view()), (stepped.told().0, stepped.timeline().view()));
        }
    }
}
