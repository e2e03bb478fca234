//! Writes a run out as a scenario that ends at the present moment, so that any moment can be acted on.

use std::rc::Rc;

use crate::scenario::run::{Activity, Run};
use crate::scenario::script::{Scenario, Statement};
use crate::time::{Duration, Time};

impl Run {
    /// A scenario whose run ends in this very world. `time` may lie ahead, but not as far as the next tick.
    ///
    /// A statement that is under way becomes its `&` form and a `wait`. The lines after it are left out.
    pub fn cut(&self, time: Time) -> String {
        let scenario = &self.scenario;
        let mut text = scenario.text_before(self.first_line_cut());
        let mut add = |line: String| text.extend([line, "\n".to_owned()]);

        if let Some(placed) = self.current() {
            // A pasted prompt can stand for two statements, of which the first has run.
            let earlier = scenario.statements[..self.statement].iter().filter(|earlier| earlier.line == placed.line);
            earlier.for_each(|earlier| add(earlier.code.clone()));

            let code = &placed.code;
            if self.repeats_done > 0 {
                let background = matches!(placed.statement, Statement::Command { background: true, .. });
                add(format!("repeat {} {code}{}", self.repeats_done, if background { " &" } else { "" }));
            }
            let under_way = !matches!(self.activity, Activity::Ready | Activity::Booting);
            if under_way && matches!(placed.statement, Statement::Client { .. } | Statement::Command { .. }) {
                wait(self.boot_wait).into_iter().for_each(&mut add);
                add(format!("{code} &"));
            }
        }
        wait(time.max(self.now()) - self.began).into_iter().for_each(add);
        text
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

    /// Carries on under a scenario that has the same statements as far as this run has come.
    pub(crate) fn continued_by(&self, scenario: Rc<Scenario>) -> Self {
        let mut run = self.clone();
        run.scenario = scenario;
        run
    }

    /// Whether a cut could leave this moment's history as it is: no statement is under way.
    pub(crate) fn is_between_statements(&self) -> bool {
        self.activity == Activity::Ready && self.repeats_done == 0
    }

    fn first_line_cut(&self) -> usize {
        self.current().map_or(self.scenario.lines.len(), |placed| placed.line)
    }
}

fn wait(duration: Duration) -> Option<String> {
    (duration > Duration::ZERO).then(|| format!("wait {duration}"))
}
