//! A run that can be stepped, rewound and acted on.
//!
//! History is kept outside the world: a checkpoint now and then, and the events worth a caption.
//! Everything between comes back by replay, since a run is a pure function of its scenario.

use std::ops::Range;
use std::rc::Rc;

use crate::event::{Client, Event, Lock, Scene, Service};
use crate::ids::ServerId;
use crate::scenario::{Entry, Error, Hint, Output, Run, Scenario, render};
use crate::sim::Note;
use crate::time::{Duration, Time};
use crate::tree::Path;
use crate::view::{self, Logs, Names, TreeRow, View};

const TICKS_PER_CHECKPOINT: u64 = 2048;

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
    steps: Vec<Step>,
    /// The events that are no steps of their own: what consoles show, and marks.
    asides: Vec<Stamped<Note>>,
    transcript: Vec<Stamped<Entry>>,
    names: Names,
    /// The tick at which the last statement ended, once the head has got there.
    end: Option<u64>,
}

/// An event that is worth a caption.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    tick: u64,
    pub note: Note,
    /// The serials of the messages that it sent.
    pub sent: Range<u64>,
}

#[derive(Debug)]
struct Stamped<T> {
    tick: u64,
    item: T,
}

impl Timeline {
    pub fn new(scenario: Scenario) -> Self {
        let mut out = Output::default();
        let names = Names::new(&scenario.clients);
        let run = Run::new(Rc::new(scenario), &mut out);
        let mut timeline = Self {
            shown: run.clone(),
            checkpoints: vec![run.clone()],
            head: run,
            time: Time(0),
            steps_shown: 1,
            steps: Vec::new(),
            asides: Vec::new(),
            transcript: Vec::new(),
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

    /// The steps explored so far, which may go beyond the one shown.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// How many steps the scenario's own statements make, once that is known.
    pub fn scripted_steps(&self) -> Option<usize> {
        self.end.map(|end| self.steps_up_to(end))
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
        self.steps_shown = self.steps_shown.min(self.steps.partition_point(|step| step.tick < self.shown.ticks) + 1);
    }

    /// Whether the tick shown has more steps to tell.
    pub fn is_within_tick(&self) -> bool {
        self.steps.get(self.steps_shown).is_some_and(|next| next.tick == self.shown.ticks)
    }

    /// Lets time pass, up to just before the next tick.
    pub fn drift_to(&mut self, time: Time) {
        let limit = self.shown.next_time().map_or(self.time, |next| Time(next.0.saturating_sub(1)));
        self.time = time.min(limit).max(self.time);
    }

    /// Shows a step that has been explored, or else the last that has.
    pub fn seek_step(&mut self, index: usize) {
        let index = index.min(self.steps.len() - 1);
        self.seek_tick(self.steps[index].tick);
        self.steps_shown = index + 1;
    }

    /// Shows the end of the last statement.
    pub fn seek_end(&mut self) {
        while self.end.is_none() && self.explore() {}
        self.seek_tick(self.end.unwrap_or(self.head.ticks));
    }

    /// Returns whether the scenario has such a mark, and its run gets there.
    pub fn seek_mark(&mut self, name: &str) -> bool {
        let is_mark =
            |aside: &Stamped<Note>| matches!(&aside.item.event, Event::Scene(Scene::Marked(mark)) if **mark == *name);
        let mut searched = 0;
        if !self.head.scenario.has_mark(name) {
            return false;
        }
        loop {
            if let Some(mark) = self.asides[searched..].iter().find(|aside| is_mark(aside)) {
                self.seek_tick(mark.tick);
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
        let mut trial = self.checkpoints[kept].continued_by(scenario.clone());
        let mut out = Output::default();
        while !trial.is_finished() && (trial.statement < first_new || trial.next_time() == Some(trial.now())) {
            trial.tick(&mut out);
            out.notes.clear();
        }
        if let Some(error) = trial.error() {
            return Err(renumber(error.clone()));
        }

        self.rewind_history(kept, &scenario);
        while self.head.statement < first_new && self.explore() {}
        let (earlier_steps, moment) = (self.steps.len(), self.head.ticks);
        while self.head.ticks < trial.ticks && self.explore() {}
        if self.head.is_between_statements() && self.checkpoints.last().is_some_and(|last| last.ticks < self.head.ticks)
        {
            self.checkpoints.push(self.head.clone());
        }
        // Every new line has taken effect, so that a second action cannot cut the first in half.
        self.seek_tick(trial.ticks.max(moment));
        if self.steps.get(earlier_steps).is_some_and(|first| first.tick == self.shown.ticks) {
            self.steps_shown = earlier_steps + 1;
        }
        let hints = scenario.hints.iter().filter(|hint| hint.line > offset);
        Ok(hints.map(|hint| Hint { line: hint.line - offset, ..hint.clone() }).collect())
    }

    /// The scenario with its answers, up to the moment shown.
    pub fn transcript(&self) -> String {
        let entries = up_to(&self.transcript, self.shown.ticks).iter().map(|entry| &entry.item);
        render(&self.shown.scenario, entries) + &self.shown.free_run(self.time)
    }

    /// What has been typed at the clients' prompts and printed there, up to the moment shown.
    pub fn console(&self) -> impl DoubleEndedIterator<Item = &Note> {
        let asides = up_to(&self.asides, self.shown.ticks).iter().map(|aside| &aside.item);
        asides.filter(|note| matches!(note.event, Event::Client(_)))
    }

    /// How long the quickest message or flush now under way takes in all. Pings do not count.
    pub fn quickest_work(&self) -> Option<Duration> {
        view::quickest_work(&self.shown.world)
    }

    pub fn view(&self) -> View {
        // A message is not shown before the step that explains it.
        let hidden_from = if self.is_within_tick() { self.steps[self.steps_shown].sent.start } else { u64::MAX };
        View::of(&self.shown.world, &self.names, self.time, hidden_from)
    }

    /// Whether the newest tree that any running server has served has this node.
    pub fn has_node(&self, path: &str) -> bool {
        Path::parse(path).is_ok_and(|path| self.shown.world.newest_tree().is_some_and(|tree| tree.node(&path).is_ok()))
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
        let nearest = &self.checkpoints[self.checkpoints.partition_point(|run| run.ticks <= tick) - 1];
        if !(nearest.ticks..=tick).contains(&self.shown.ticks) {
            self.shown = nearest.continued_by(self.head.scenario.clone());
        }
        let mut out = Output::default();
        while self.shown.ticks < tick {
            self.shown.tick(&mut out);
            out.notes.clear();
        }
        self.time = self.shown.now();
        self.steps_shown = self.steps_up_to(tick);
    }

    fn steps_up_to(&self, tick: u64) -> usize {
        self.steps.partition_point(|step| step.tick <= tick)
    }

    fn rewind_history(&mut self, checkpoint: usize, scenario: &Rc<Scenario>) {
        self.checkpoints.truncate(checkpoint + 1);
        self.head = self.checkpoints[checkpoint].continued_by(scenario.clone());
        self.shown = self.head.clone();
        let tick = self.head.ticks;
        self.steps.truncate(self.steps_up_to(tick));
        self.asides.truncate(up_to(&self.asides, tick).len());
        self.transcript.truncate(up_to(&self.transcript, tick).len());
        self.names.rename(&scenario.clients);
        self.end = None;
        self.record(Output::default());
    }

    fn record(&mut self, out: Output) {
        let tick = self.head.ticks;
        let first = self.steps.len();
        for note in &out.notes {
            self.names.learn(note);
            if is_aside(&note.event) {
                self.asides.push(Stamped { tick, item: note.clone() });
            }
            if is_step(note, &out.notes) {
                if let Some(previous) = self.steps[first..].last_mut() {
                    previous.sent.end = note.serial;
                }
                self.steps.push(Step { tick, note: note.clone(), sent: note.serial..self.head.world.packets_sent });
            }
        }
        self.transcript.extend(out.transcript.into_iter().map(|item| Stamped { tick, item }));
        if self.head.is_finished() {
            self.end.get_or_insert(tick);
        }
    }
}

fn up_to<T>(items: &[Stamped<T>], tick: u64) -> &[Stamped<T>] {
    &items[..items.partition_point(|item| item.tick <= tick)]
}

fn is_aside(event: &Event) -> bool {
    matches!(
        event,
        Event::Scene(Scene::Marked(_))
            | Event::Client(Client::Typed { .. } | Client::Finished { .. } | Client::Printed { .. })
    )
}

/// An event is a step unless another of the same tick tells its story better.
fn is_step(note: &Note, tick: &[Note]) -> bool {
    let beside =
        |better: fn(&Event) -> bool| tick.iter().any(|other| other.actor == note.actor && better(&other.event));
    match note.event {
        Event::Scene(Scene::Marked(_))
        | Event::Service(Service::SessionRequested { .. })
        | Event::Client(Client::Printed { .. }) => false,
        Event::Client(Client::Typed { .. }) => tick.len() == 1,
        Event::Client(Client::Requested { .. } | Client::Notified { .. }) => {
            !beside(|event| matches!(event, Event::Lock(_)))
        }
        Event::Client(Client::Finished { .. }) => {
            !beside(|event| matches!(event, Event::Lock(Lock::Acquired { .. } | Lock::GaveUp { .. })))
        }
        Event::Service(Service::Applied { .. }) => {
            !beside(|event| matches!(event, Event::Service(Service::Replied { .. })))
        }
        _ => true,
    }
}
