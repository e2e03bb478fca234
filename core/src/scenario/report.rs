//! A whole run as text: the scenario with fresh answers, and how those compare with the recorded ones.

use std::rc::Rc;

use crate::scenario::error::{Error, Hint};
use crate::scenario::run::{Entry, Output, Run};
use crate::scenario::script::Scenario;

#[derive(Debug)]
pub struct Report {
    scenario: Rc<Scenario>,
    entries: Vec<Entry>,
    /// Those about the typing, then those from the run.
    pub hints: Vec<Hint>,
    /// What stopped the run short. The transcript then ends at that line.
    pub error: Option<Error>,
}

impl Scenario {
    /// Runs to the end of the last statement.
    pub fn run(self) -> Report {
        let mut out = Output { hints: self.hints.clone(), ..Output::default() };
        let mut run = Run::new(Rc::new(self), &mut out);
        while !run.is_finished() {
            run.tick(&mut out);
            out.notes.clear();
        }
        out.hints.dedup();
        Report { error: run.error().cloned(), scenario: run.scenario, entries: out.transcript, hints: out.hints }
    }
}

impl Report {
    /// The scenario with its `#>` lines made afresh.
    pub fn transcript(&self) -> String {
        render(&self.scenario, &self.entries)
    }

    /// The recorded transcript and the fresh one, if they differ. A recorded `= *` matches any value.
    pub fn mismatch(&self) -> Option<(String, String)> {
        let mut recorded = Vec::new();
        for (index, line) in self.scenario.lines.iter().enumerate() {
            recorded.push(Entry::Line(index));
            recorded.extend(line.recorded.iter().cloned().map(Entry::Answer));
        }
        let mut patterns = [].iter();
        let masked = self.entries.iter().map(|entry| match entry {
            &Entry::Line(index) => {
                patterns = self.scenario.lines[index].recorded.iter();
                entry.clone()
            }
            Entry::Answer(answer) => {
                let matches =
                    |pattern: &&String| pattern.ends_with("= *") && answer.starts_with(pattern.trim_end_matches('*'));
                Entry::Answer(patterns.next().filter(matches).unwrap_or(answer).clone())
            }
        });
        let (recorded, fresh) =
            (render(&self.scenario, &recorded), render(&self.scenario, &masked.collect::<Vec<_>>()));
        (recorded != fresh).then_some((recorded, fresh))
    }
}

pub(crate) fn render<'a>(scenario: &Scenario, entries: impl IntoIterator<Item = &'a Entry>) -> String {
    let mut text = String::new();
    for entry in entries {
        match entry {
            &Entry::Line(index) => text.push_str(&scenario.lines[index].text),
            Entry::Answer(answer) => text.push_str(format!("#> {answer}").trim_end()),
        }
        text.push('\n');
    }
    text
}
