//! What only the app does to its player: buttons, opening another scenario, the chaos switch, and a lecturer's clicker.

use std::rc::Rc;

use zooscope_core::chaos;
use zooscope_core::scenario::{Error, Scenario};
use zooscope_draw::text::problem;

use crate::player::branches::Branch;
use crate::player::{Goal, Player, TICKS_PER_SEARCH};

pub struct Sandbox {
    opening: Rc<Scenario>,
    chaotic: bool,
    /// Every run, the one shown among them.
    pub(super) branches: Vec<Branch>,
    pub(super) current: usize,
    /// The latest step of this run that the user has seen.
    pub(super) furthest: usize,
    pub(super) goal: Option<Goal>,
    /// Edits to the scenario's text that have not been run.
    pub(super) draft: Option<String>,
    /// The user has done something that a reload should keep.
    pub(super) is_touched: bool,
}

impl Sandbox {
    pub fn new(opening: &Rc<Scenario>) -> Self {
        let branches = vec![Branch::new(1, "")];
        Self {
            opening: opening.clone(),
            chaotic: false,
            branches,
            current: 0,
            furthest: 0,
            goal: None,
            draft: None,
            is_touched: false,
        }
    }
}

impl Player {
    /// For a button, which has no place of its own to show why its lines were refused.
    /// It does not cut short an earlier button whose lines take turns.
    pub fn press(&mut self, lines: &str) {
        self.stop_gliding();
        let with_errand = format!("{}\n{}", lines.trim_end(), self.timeline.run().errand());
        if let Err(error) = self.act(&with_errand).or_else(|_| self.act(lines)) {
            self.refuse(problem::problem(&error.problem));
        }
    }

    /// Plays another scenario at the same speed. The run that it replaces is kept, if the user has done anything to it.
    pub fn open(&mut self, text: &str, title: &str) -> Result<(), Error> {
        // Read again without its answers, so that line numbers are the same as in a link to it.
        let scenario = Scenario::parse(&Scenario::parse(text)?.text())?;
        self.make_room(title);
        self.sandbox.draft = None;
        self.start(scenario);
        self.sandbox.opening = self.timeline.run().scenario().clone();
        self.pursue(Goal::Start);
        self.play();
        Ok(())
    }

    pub fn open_or_refuse(&mut self, text: &str, title: &str) {
        if let Err(error) = self.open(text, title) {
            self.refuse(problem::error(&error));
        }
    }

    /// Goes back to the scenario as it was opened.
    pub fn start_over(&mut self) {
        self.open_or_refuse(&self.sandbox.opening.text(), "");
    }

    /// Paused at step 0.
    pub(super) fn start(&mut self, scenario: Scenario) {
        let mut fresh = Self::new(scenario, self.endless);
        std::mem::swap(&mut fresh.sandbox, &mut self.sandbox);
        *self = Self {
            speed: self.speed,
            revision: self.revision + 1,
            stops_at_end: true,
            is_still: self.is_still,
            showing: self.showing.choices(),
            ..fresh
        };
        (self.sandbox.chaotic, self.sandbox.is_touched) = (false, true);
        self.seek_step(0);
        self.sandbox.furthest = 0;
    }

    pub fn draft(&self) -> Option<&str> {
        self.sandbox.draft.as_deref()
    }

    pub fn set_draft(&mut self, draft: Option<String>) {
        self.pause();
        (self.sandbox.draft, self.sandbox.is_touched) = (draft, true);
        self.revision += 1;
    }

    /// Runs the edited text up to its first changed line, and plays on from there.
    pub fn run_draft(&mut self, draft: &str) -> Result<(), Error> {
        let old = self.timeline.run().scenario().text();
        self.open(draft, "")?;
        let new = self.timeline.run().scenario().text();
        let unchanged = old.lines().zip(new.lines()).take_while(|(old, new)| old == new).count();
        self.seek_step(0);
        self.pursue(Goal::LinesAhead(new.lines().count() - unchanged));
        Ok(())
    }

    /// Shows the last of the steps that happened at once.
    pub fn finish_tick(&mut self) {
        while self.timeline.is_within_tick() {
            self.seek_step(self.timeline.position() + 1);
        }
    }

    pub fn refuse(&mut self, cause: impl ToString) {
        self.pause();
        self.refusal = Some(cause.to_string());
    }

    /// A clicker passes over the steps that playback gives no caption.
    pub fn glide_to_featured(&mut self) {
        self.pause();
        let mut next = self.timeline.position() + 1;
        while self.explore_until(TICKS_PER_SEARCH, |timeline| timeline.step_count() > next) {
            if self.features(next) {
                return self.glide_to(next);
            }
            next += 1;
        }
        self.glide();
    }

    pub fn back_to_featured(&mut self) {
        self.pause();
        let earlier = (0..self.timeline.position()).rfind(|&step| self.features(step));
        self.seek_step(earlier.unwrap_or(0));
    }

    pub fn is_chaotic(&self) -> bool {
        self.sandbox.chaotic
    }

    pub fn toggle_chaos(&mut self) {
        self.sandbox.chaotic = !self.sandbox.chaotic;
        if self.sandbox.chaotic {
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
            self.sandbox.chaotic = false;
            self.refuse(problem::problem(&error.problem));
        }
    }
}
