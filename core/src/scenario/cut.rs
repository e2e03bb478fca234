//! Writes a run out as a scenario that ends at the present moment, so that any moment can be acted on.

use std::rc::Rc;

use crate::base::{Duration, Time};
use crate::scenario::run::{Activity, Run};
use crate::scenario::script::{Placed, Scenario, Statement};

impl Run {
    /// A scenario whose run ends in this very world. `time` may lie ahead, but not as far as the next advance.
    ///
    /// A statement that is under way becomes its `&` form and a `wait`. The lines after it are left out.
    pub fn cut(&self, time: Time) -> String {
        self.scenario.text_before(self.first_line_cut()) + &self.cut_of_line(time)
    }

    /// The part of that which stands for the line under way.
    pub(super) fn cut_of_line(&self, time: Time) -> String {
        let (scenario, mut text) = (&self.scenario, String::new());
        let mut add = |line: String| text.extend([line, "\n".to_owned()]);

        if let Some(placed) = self.current() {
            // A pasted prompt can stand for two statements, of which the first has run.
            let earlier = scenario.statements[..self.statement].iter().filter(|earlier| earlier.line == placed.line);
            earlier.for_each(|earlier| add(earlier.code.clone()));

            if self.repeats_done > 0 {
                add(format!("repeat {} {}", self.repeats_done, once(placed)));
            }
            if self.goes_on_in_background() {
                wait(self.boot_wait).into_iter().for_each(&mut add);
                add(format!("{} &", placed.code));
            }
        }
        wait(time.max(self.now()) - self.began).into_iter().for_each(add);
        text
    }

    /// What [`Run::cut`] leaves out: the rest of the statement under way, and the lines after it.
    pub fn rest(&self, time: Time) -> String {
        let Some(current) = self.current().filter(|_| self.error().is_none()) else { return String::new() };
        let (mut lines, mut done) = (Vec::new(), self.repeats_done);
        if self.goes_on_in_background() {
            done += 1;
        } else if let Activity::Waiting(end) = self.activity {
            lines.extend(wait(end - time.max(self.now())));
            done += 1;
        }
        for placed in self.scenario.statements[self.statement..].iter().take_while(|next| next.line == current.line) {
            match placed.times - std::mem::take(&mut done) {
                0 => {}
                1 => lines.push(once(placed)),
                times => lines.push(format!("repeat {times} {}", once(placed))),
            }
        }
        lines.extend(self.scenario.lines[current.line + 1..].iter().map(|line| line.text.to_string()));
        lines.into_iter().map(|line| line + "\n").collect()
    }

    /// Whether acting now would drop statements that have not begun.
    pub fn has_statements_ahead(&self) -> bool {
        let under_way = self.activity != Activity::Ready
            && self.current().is_some_and(|placed| self.repeats_done + 1 >= placed.times);
        self.statement + usize::from(under_way) < self.scenario.statements.len()
    }

    /// If an `until … or` is under way: it, and the lines that follow it before any `wait`.
    pub fn errand(&self) -> String {
        if !matches!(self.activity, Activity::Until(Some(_))) {
            return String::new();
        }
        let rest = self.scenario.statements[self.statement..]
            .iter()
            .take_while(|placed| !matches!(placed.statement, Statement::Wait(_)));
        rest.flat_map(|placed| [&*self.scenario.lines[placed.line].text, "\n"]).collect()
    }

    /// Past the last statement: the comments added since, a `wait` for the time since, and what it would print.
    pub(crate) fn free_run(&self, time: Time) -> String {
        if self.current().is_some() {
            return String::new();
        }
        let comments = self.scenario.lines[self.lines_printed..].iter().map(|line| line.text.to_string());
        let news = wait(time - self.began)
            .into_iter()
            .flat_map(|wait| [wait].into_iter().chain(self.unreported().map(|line| format!("#> {line}"))));
        comments.chain(news).map(|line| line + "\n").collect()
    }

    /// Whether this moment is also one of the scenario that is cut from `later` at `time`.
    pub(crate) fn survives_cut(&self, later: &Self, time: Time) -> bool {
        let becomes_wait = later.repeats_done == 0
            && time > later.began
            && later
                .current()
                .is_none_or(|placed| matches!(placed.statement, Statement::Wait(_) | Statement::Until(..)));
        self.advances <= later.advances
            && self.error().is_none()
            && ((self.statement, self.repeats_done) < (later.statement, later.repeats_done)
                || (self.activity == Activity::Ready && self.repeats_done == 0)
                || becomes_wait)
    }

    /// Makes such a moment what it would be in a fresh run of that scenario.
    pub(crate) fn follow_cut(&mut self, scenario: &Rc<Scenario>) {
        self.scenario = scenario.clone();
        let Some(&Placed { statement: Statement::Wait(duration), line, .. }) = self.current() else { return };
        if self.activity == Activity::Free {
            self.advances += 1;
            self.advances_now += u32::from(self.now() == self.began);
            self.lines_printed = line + 1;
        }
        if self.activity != Activity::Ready {
            self.activity = Activity::Waiting(self.began + duration);
        }
    }

    fn goes_on_in_background(&self) -> bool {
        !matches!(self.activity, Activity::Ready | Activity::Booting)
            && self
                .current()
                .is_some_and(|placed| matches!(placed.statement, Statement::Client { .. } | Statement::Command { .. }))
    }

    fn first_line_cut(&self) -> usize {
        self.current().map_or(self.scenario.lines.len(), |placed| placed.line)
    }
}

fn wait(duration: Duration) -> Option<String> {
    (duration > Duration::ZERO).then(|| format!("wait {duration}"))
}

/// The statement without its `repeat`.
fn once(placed: &Placed) -> String {
    let background = matches!(
        placed.statement,
        Statement::Command { background: true, .. } | Statement::Client { background: true, .. }
    );
    format!("{}{}", placed.code, if background { " &" } else { "" })
}
