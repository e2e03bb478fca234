//! What only the app does to its player: buttons, opening another scenario, and the chaos switch.

use zooscope_core::scenario::{Error, Scenario};
use zooscope_core::{Host, Power, Step, Timeline, chaos};

use crate::player::{Player, TICKS_PER_SEARCH};

const STEPS_SKIPPED_MAX: usize = 2_000;

impl Player {
    /// For a button, which has no place of its own to show why its lines were refused.
    /// It does not cut short an earlier button whose lines take turns.
    pub fn press(&mut self, lines: &str) {
        self.stop_gliding();
        let with_errand = format!("{}\n{}", lines.trim_end(), self.timeline.run().errand());
        if let Err(error) = self.act(&with_errand).or_else(|_| self.act(lines)) {
            self.refuse(error.problem);
        }
    }

    /// Plays another scenario at the same speed. One that cannot be read leaves this run as it is.
    pub fn open(&mut self, text: &str) {
        match Scenario::parse(text) {
            Ok(scenario) => self.start(scenario),
            Err(error) => self.refuse(error),
        }
    }

    /// Forgets every action since the scenario was opened.
    pub fn start_over(&mut self) {
        self.start(self.opening.clone());
    }

    fn start(&mut self, scenario: Scenario) {
        *self = Self {
            speed: self.speed,
            revision: self.revision + 1,
            stops_at_end: true,
            ..Self::new(scenario, self.endless)
        };
        self.play();
    }

    /// Runs on, unwatched, until the next command that is under way has ended.
    pub fn skip_to_answers(&mut self) {
        self.stop_gliding();
        let count = |timeline: &Timeline| {
            timeline
                .view()
                .clients
                .iter()
                .filter(|client| client.power != Power::Down)
                .map(|client| client.commands.len())
                .sum::<usize>()
        };
        let is_end = |step: &Step| matches!(step.note.actor, Some(Host::Client(_)));
        let (mut next, before) = (self.timeline.position() + 1, count(&self.timeline));
        let last = next + STEPS_SKIPPED_MAX;
        while before > 0 && next < last && self.explore_until(TICKS_PER_SEARCH, |timeline| timeline.step_count() > next)
        {
            if self.timeline.step(next).is_some_and(is_end) {
                self.seek_step(next);
                if count(&self.timeline) < before {
                    return;
                }
            }
            next += 1;
        }
    }

    pub fn refuse(&mut self, cause: impl ToString) {
        self.pause();
        self.refusal = Some(cause.to_string());
    }

    pub fn is_chaotic(&self) -> bool {
        self.chaotic
    }

    pub fn toggle_chaos(&mut self) {
        self.chaotic = !self.chaotic;
        if self.chaotic {
            self.play();
            self.add_chaos();
        } else {
            self.continue_with(chaos::mending_after);
        }
    }

    /// Adds one episode of random work and faults. Like a click, it is only more lines of scenario.
    pub(super) fn add_chaos(&mut self) {
        let seed = self.timeline.time().0;
        self.continue_with(|scenario| chaos::episode_after(scenario, seed));
    }

    fn continue_with(&mut self, write: impl Fn(&str) -> Result<String, Error>) {
        self.stop_gliding();
        if let Err(error) = write(&self.timeline.run().cut(self.timeline.time())).and_then(|lines| self.act(&lines)) {
            self.chaotic = false;
            self.refuse(error.problem);
        }
    }
}
