//! A run that can be stepped, rewound and acted on.
//!
//! History is kept outside the world: a checkpoint now and then, and the events worth a caption.
//! Everything between comes back by replay, since a run is a pure function of its scenario.

mod contents;
mod journal;
mod moment;
mod steps;
mod trace;

use std::ops::Range;
use std::rc::Rc;

pub use moment::Moment;
pub use steps::Step;
pub use trace::{Arrow, Fate, WritePath};

use crate::event::{Event, Scene};
use crate::ids::ServerId;
use crate::scenario::{Entry, Error, Hint, Output, Run, Runner, Scenario, render};
use crate::sim::Note;
use crate::time::{Duration, Time};
use crate::timeline::journal::Journal;
use crate::timeline::steps::{is_aside, steps_of};
use crate::tree::Path;
use crate::view::{self, Logs, Names, TreeRow, View};

const TICKS_PER_CHECKPOINT: u64 = 1024;

#[derive(Debug)]
pub struct Timeline {
    /// The run at the moment shown, and at the furthest moment explored.
    shown: Run,
    head: Run,
    /// May lie between two ticks.
    time: Time,
    /// How many steps have been shown. One tick can make several.
    steps_shown: usize,
    checkpoints: Vec<Run>,
    steps: Journal<Step>,
    /// The events that are no steps of their own: what consoles show, and marks.
    asides: Journal<Note>,
    transcript: Journal<Entry>,
    /// The paths that came into focus.
    touched: Journal<Path>,
    names: Names,
    /// The tick at which the last statement ended, once the head has got there.
    end: Option<u64>,
}

impl Timeline {
    pub fn new(scenario: Scenario) -> Self {
        let mut out = Output::default();
        let names = Names::new(&scenario.clients);
        let run = Run::by(Runner::Timeline, Rc::new(scenario), &mut out);
        let mut timeline = Self {
            shown: run.clone(),
            checkpoints: vec![run.clone()],
            head: run,
            time: Time(0),
            steps_shown: 1,
            steps: Journal::new(),
            asides: Journal::new(),
            transcript: Journal::new(),
            touched: Journal::new(),
            names,
            end: None,
        };
        timeline.record(out);
        timeline
    }

    pub fn time(&self) -> Time {
        self.time
    }

    /// The run at the moment shown.
    pub fn run(&self) -> &Run {
        &self.shown
    }

    /// The run as far as it has been explored.
    pub fn head(&self) -> &Run {
        &self.head
    }

    pub fn names(&self) -> &Names {
        &self.names
    }

    /// The latest step shown. Step 0 is the boot.
    pub fn position(&self) -> usize {
        self.steps_shown - 1
    }

    /// How many steps have been explored, which may go beyond the one shown.
    pub fn step_count(&self) -> usize {
        self.steps.len()
    }

    pub fn step(&self, index: usize) -> Option<&Step> {
        self.steps.get(index).map(|(_, step)| step)
    }

    pub fn steps(&self, range: Range<usize>) -> impl DoubleEndedIterator<Item = &Step> + ExactSizeIterator {
        self.steps.items(range)
    }

    /// Runs the head on by one tick. Returns whether there was one.
    pub fn explore(&mut self) -> bool {
        if self.head.next_time().is_none() {
            return false;
        }
        let mut out = Output::default();
        self.head.tick(&mut out);
        if self.head.ticks.is_multiple_of(TICKS_PER_CHECKPOINT) {
            self.checkpoints.push(self.head.clone());
        }
        self.record(out);
        true
    }

    /// Shows one more tick, and of its steps the first.
    pub fn advance(&mut self) {
        self.seek_tick(self.shown.ticks + 1);
        self.steps_shown = self.steps_shown.min(self.steps.count_to(self.shown.ticks.saturating_sub(1)) + 1);
    }

    /// Whether the tick shown has more steps to tell.
    pub fn is_within_tick(&self) -> bool {
        self.steps.get(self.steps_shown).is_some_and(|next| next.0 == self.shown.ticks)
    }

    /// Lets time pass, up to just before the next tick.
    pub fn drift_to(&mut self, time: Time) {
        let limit = self.shown.next_time().map_or(self.time, |next| Time(next.0.saturating_sub(1)));
        self.time = time.min(limit).max(self.time);
    }

    /// Shows a step that has been explored, or else the last that has.
    pub fn seek_step(&mut self, index: usize) {
        let index = index.min(self.steps.len() - 1);
        self.seek_tick(self.steps.get(index).map_or(0, |step| step.0));
        self.steps_shown = index + 1;
    }

    /// Shows the end of the last statement.
    pub fn seek_end(&mut self) {
        while self.end.is_none() && self.explore() {}
        self.seek_tick(self.end.unwrap_or(self.head.ticks));
    }

    /// Whether the run has been explored as far as this mark.
    pub fn has_explored(&self, mark: &str) -> bool {
        self.asides
            .items(0..usize::MAX)
            .any(|aside| matches!(&aside.event, Event::Scene(Scene::Marked(name)) if **name == *mark))
    }

    /// Returns whether the scenario has such a mark, and its run gets there.
    pub fn seek_mark(&mut self, name: &str) -> bool {
        let is_mark = |aside: &Note| matches!(&aside.event, Event::Scene(Scene::Marked(mark)) if **mark == *name);
        if !self.head.scenario.has_mark(name) {
            return false;
        }
        let mut searched = 0;
        loop {
            let mut unseen = (searched..).map_while(|index| self.asides.get(index));
            if let Some(&(tick, _)) = unseen.find(|(_, aside)| is_mark(aside)) {
                self.seek_tick(tick);
                return true;
            }
            searched = self.asides.len();
            if self.end.is_some() || !self.explore() {
                return false;
            }
        }
    }

    /// Adds `lines` at the moment shown, in place of whatever was to come, and shows that moment again.
    /// If they do not parse, or fail at once, nothing changes. Line numbers count from the first of `lines`.
    pub fn act(&mut self, lines: &str) -> Result<Vec<Hint>, Error> {
        let before = self.shown.cut(self.time);
        let offset = before.lines().count();
        let renumber = |error: Error| Error { line: error.line.saturating_sub(offset), ..error };
        let scenario =
            Rc::new(Scenario::parse_after(&before, lines).map_err(renumber)?.with_seed(self.shown.scenario.seed));
        let first_new = scenario.statements.partition_point(|placed| scenario.lines[placed.line].number <= offset);

        // The statement that is cut changes its form, so its history is made again.
        let is_intact = |run: &Run| {
            run.ticks <= self.shown.ticks
                && run.error().is_none()
                && (run.statement < self.shown.statement || run.is_between_statements())
        };
        let kept = self.checkpoints.iter().rposition(is_intact).unwrap_or(0);
        let (old_scenario, old_moment) = (self.head.scenario.clone(), self.moment());

        self.rewind_history(kept, &scenario);
        while self.head.statement < first_new && self.explore() {}
        let earlier_steps = self.steps.len();
        // Every new line that takes no time runs now, so that a second action cannot cut the first in half.
        while !self.head.is_finished() && self.head.next_time() == Some(self.head.now()) && self.explore() {}
        if let Some(error) = self.head.error().cloned() {
            self.rewind_history(kept, &old_scenario);
            self.seek_moment(old_moment);
            return Err(renumber(error));
        }
        if self.head.is_between_statements() && self.checkpoints.last().is_some_and(|last| last.ticks < self.head.ticks)
        {
            self.checkpoints.push(self.head.clone());
        }
        self.shown = self.head.clone();
        self.seek_tick(self.head.ticks);
        if self.steps.get(earlier_steps).is_some_and(|first| first.0 == self.shown.ticks) {
            self.steps_shown = earlier_steps + 1;
        }
        let hints = scenario.hints.iter().filter(|hint| hint.line > offset);
        Ok(hints.map(|hint| Hint { line: hint.line - offset, ..hint.clone() }).collect())
    }

    /// The scenario with its answers, up to the moment shown.
    pub fn transcript(&self) -> String {
        let entries = self.transcript.up_to(self.shown.ticks);
        render(&self.shown.scenario, entries) + &self.shown.free_run(self.time)
    }

    /// The end of that: its last `count` lines, or a few more.
    pub fn transcript_tail(&self, count: usize) -> String {
        let end = self.transcript.count_to(self.shown.ticks);
        render(&self.shown.scenario, self.transcript.items(end.saturating_sub(count)..end))
            + &self.shown.free_run(self.time)
    }

    /// What has been typed at the clients' prompts and printed there, up to the moment shown.
    pub fn console(&self) -> impl DoubleEndedIterator<Item = &Note> {
        self.asides.up_to(self.shown.ticks).filter(|note| matches!(note.event, Event::Client(_)))
    }

    /// How long the quickest message or flush now under way takes in all. Pings do not count.
    pub fn quickest_work(&self) -> Option<Duration> {
        view::quickest_work(&self.shown.world)
    }

    pub fn view(&self) -> View {
        // A message is not shown before the step that explains it.
        let hidden_from =
            self.step(self.steps_shown).filter(|_| self.is_within_tick()).map_or(u64::MAX, |next| next.sent().start);
        View::of(&self.shown.world, &self.names, self.time, hidden_from)
    }

    /// The world as it was before the tick of the latest step shown.
    pub fn before_step(&self) -> (Run, View) {
        let run = self.replayed(self.steps.get(self.position()).map_or(0, |step| step.0.saturating_sub(1)));
        let view = View::of(&run.world, &self.names, run.now(), u64::MAX);
        (run, view)
    }

    /// Whether the newest tree that any running server has served has this node.
    pub fn has_node(&self, path: &str) -> bool {
        Path::parse(path).is_ok_and(|path| self.shown.world.newest_tree().is_some_and(|tree| tree.node(&path).is_ok()))
    }

    /// The names of a node's children in the newest tree, sorted.
    pub fn children(&self, path: &str) -> Vec<String> {
        let (Ok(path), Some(tree)) = (Path::parse(path), self.shown.world.newest_tree()) else { return Vec::new() };
        tree.children(&path).map(|(child, _)| child.name().to_owned()).collect()
    }

    /// The last `columns` transactions, side by side for every server.
    pub fn logs(&self, columns: usize) -> Logs {
        Logs::of(&self.shown.world, columns)
    }

    /// The first `rows` of one server's tree; `None` if it is down.
    pub fn tree(&self, server: ServerId, rows: usize) -> Option<Vec<TreeRow>> {
        view::tree_rows(&self.shown.world, &self.names, server, rows)
    }

    fn seek_tick(&mut self, tick: u64) {
        while self.head.ticks < tick && self.explore() {}
        let tick = tick.min(self.head.ticks);
        if (self.checkpoint_before(tick).ticks..=tick).contains(&self.shown.ticks) {
            catch_up(&mut self.shown, tick);
        } else {
            self.shown = self.replayed(tick);
        }
        self.time = self.shown.now();
        self.steps_shown = self.steps.count_to(tick);
    }

    /// The run at a tick that has been explored.
    fn replayed(&self, tick: u64) -> Run {
        let mut run = self.checkpoint_before(tick).continued_by(self.head.scenario.clone());
        catch_up(&mut run, tick);
        run
    }

    fn checkpoint_before(&self, tick: u64) -> &Run {
        &self.checkpoints[self.checkpoints.partition_point(|run| run.ticks <= tick) - 1]
    }

    fn rewind_history(&mut self, checkpoint: usize, scenario: &Rc<Scenario>) {
        self.checkpoints.truncate(checkpoint + 1);
        self.head = self.checkpoints[checkpoint].continued_by(scenario.clone());
        self.shown = self.head.clone();
        let tick = self.head.ticks;
        self.steps.forget_after(tick);
        self.asides.forget_after(tick);
        self.transcript.forget_after(tick);
        self.touched.forget_after(tick);
        self.names.rename(&scenario.clients);
        self.end = None;
        self.record(Output::default());
    }

    fn record(&mut self, out: Output) {
        let tick = self.head.ticks;
        for note in &out.notes {
            self.names.learn(note);
            if is_aside(&note.event) {
                self.asides.push(tick, note.clone());
            }
            for path in contents::touched_by(&note.event) {
                if self.touched.up_to(tick).next_back() != Some(&path) {
                    self.touched.push(tick, path);
                }
            }
        }
        steps_of(&out.notes, self.head.world.packets_sent).for_each(|step| self.steps.push(tick, step));
        out.transcript.into_iter().for_each(|entry| self.transcript.push(tick, entry));
        if self.head.is_finished() {
            self.end.get_or_insert(tick);
        }
    }
}

fn catch_up(run: &mut Run, tick: u64) {
    let mut out = Output::default();
    while run.ticks < tick {
        run.tick(&mut out);
        out.notes.clear();
    }
}
