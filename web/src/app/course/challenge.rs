//! A lesson's challenge: a set-up, one solution, and the goal that any solution must reach.

use zooscope_core::Timeline;
use zooscope_core::scenario::{Judge, Probe, Run, Scenario};
use zooscope_draw::text::{Phrase, problem};

use crate::app::course::lesson::{no_mark, rehearse, up_to_mark};

#[derive(Debug, PartialEq)]
pub struct Challenge {
    /// Up to `mark start`.
    pub setup: String,
    /// The set-up, and then the solution.
    pub solved: String,
    /// Each condition, with its text.
    pub goal: Vec<(Probe, String)>,
}

impl Challenge {
    pub fn read(text: &str) -> Result<Self, String> {
        let parse = |text: &str| Scenario::parse(text).map_err(|error| problem::error(&error));
        // The console shows the set-up, and its comments could give the answer away.
        let text: String = statements(&rehearse(text)?.text()).flat_map(|line| [line, "\n"]).collect();
        let [setup, solved] = ["start", "solved"].map(|mark| up_to_mark(&text, mark).ok_or_else(|| no_mark(mark)));
        let (setup, solved) = (setup?, solved?);
        let stage = Timeline::new(parse(setup)?);
        let condition = |line: &str| {
            let (_, condition) = line
                .split_once(' ')
                .filter(|(word, _)| word.eq_ignore_ascii_case("expect"))
                .ok_or_else(|| Phrase::LessonBadGoal.to_string())?;
            let probe = Probe::parse(condition, stage.run())
                .map_err(|cause| format!("{line}: {}", problem::problem(&cause)))?;
            Ok((probe, condition.split(" #").next().unwrap_or(condition).trim().to_owned()))
        };
        let goal: Vec<_> = statements(&text[solved.len()..]).map(condition).collect::<Result<_, String>>()?;
        if goal.is_empty() || solved.len() < setup.len() {
            return Err(Phrase::LessonBadGoal.to_string());
        }
        Ok(Self { setup: setup.to_owned(), solved: solved.to_owned(), goal })
    }

    /// `run` is at the end of the set-up.
    pub fn judge(&self, run: &Run) -> Judge {
        Judge::new(self.goal.iter().map(|(probe, _)| probe.clone()).collect(), run)
    }

    /// What a learner would type.
    pub fn solution(&self) -> String {
        let is_typed = |line: &&str| !line.starts_with("mark ") && !line.starts_with("expect ");
        statements(&self.solved[self.setup.len()..]).filter(is_typed).collect::<Vec<_>>().join("\n")
    }
}

fn statements(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
}
