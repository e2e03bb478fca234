//! One item of a challenge's goal: a `goal` line, or an `expect` line.

use crate::scenario::cast::Cast;
use crate::scenario::condition;
use crate::scenario::error::Problem;
use crate::scenario::probe::Probe;
use crate::scenario::run::Run;
use crate::scenario::term::Term;
use crate::scenario::words::{self, Word, Words};

const FORM: &str = "goal once|then|finally|always|never CONDITION";

#[derive(Clone, Debug, PartialEq)]
pub struct GoalItem {
    pub(super) when: When,
    /// It holds if all the conditions of any one group do.
    groups: Vec<Vec<Probe>>,
    /// Kept to be read again when a new client takes an old one's name. An `expect` stays with the old one.
    line: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum When {
    Once,
    Then,
    Finally,
    Always,
    Never,
}

impl GoalItem {
    /// Reads a `goal` or `expect` line. It may name the clients that the whole scenario declares.
    pub fn parse(line: &str, run: &Run) -> Result<Self, Problem> {
        Self::read(line, &Cast::of(&run.scenario, usize::MAX))
    }

    pub(super) fn read(line: &str, cast: &Cast) -> Result<Self, Problem> {
        let mut words = Words::split(line, &mut Vec::new())?;
        words.form = FORM;
        if words::keyword(Term::Statement, &words.need(Term::Statement)?, &["goal", "expect"], |verb| verb)? == "expect"
        {
            let probe = Probe(condition::parse(&mut words, cast)?);
            return words.finish().map(|()| probe.into());
        }
        let known = [
            (When::Once, "once"),
            (When::Then, "then"),
            (When::Finally, "finally"),
            (When::Always, "always"),
            (When::Never, "never"),
        ];
        let (when, _) = words::keyword(Term::GoalKind, &words.need(Term::GoalKind)?, &known, |when| when.1)?;
        let (mut groups, mut group) = (Vec::new(), Vec::new());
        loop {
            words.form = FORM;
            group.push(Probe(condition::parse(&mut words, cast)?));
            if !words.rest.front().is_some_and(Word::is_conjunction) {
                break;
            }
            if words.next().is_some_and(|word| word.eq_ignore_ascii_case("or")) {
                groups.push(std::mem::take(&mut group));
            }
        }
        groups.push(group);
        words.finish().map(|()| Self { when, groups, line: Some(line.to_owned()) })
    }

    /// Whether this moment is as the item wants it, whatever came before.
    pub(super) fn holds(&self, run: &Run) -> bool {
        self.groups.iter().any(|group| group.iter().all(|probe| probe.holds(run))) != (self.when == When::Never)
    }

    /// The same item, in which each name means the latest client of `cast` to have it.
    pub(super) fn recast(&self, cast: &Cast) -> Self {
        self.line.as_ref().and_then(|line| Self::read(line, cast).ok()).unwrap_or_else(|| self.clone())
    }
}

impl From<Probe> for GoalItem {
    fn from(probe: Probe) -> Self {
        Self { when: When::Finally, groups: vec![vec![probe]], line: None }
    }
}
