//! A condition of `until`, on its own: something to look for in a run without adding a line to it.

use crate::scenario::cast::Cast;
use crate::scenario::condition;
use crate::scenario::error::Problem;
use crate::scenario::run::Run;
use crate::scenario::script::Condition;
use crate::scenario::words::Words;

#[derive(Clone, Debug, PartialEq)]
pub struct Probe(pub(super) Condition);

impl Probe {
    /// It may name the clients that the whole scenario declares.
    pub fn parse(text: &str, run: &Run) -> Result<Self, Problem> {
        let mut words = Words::split(text, &mut Vec::new())?;
        let condition = condition::parse(&mut words, &Cast::of(&run.scenario, usize::MAX))?;
        words.finish().map(|()| Self(condition))
    }

    pub fn holds(&self, run: &Run) -> bool {
        self.0.subject(&run.world).is_none_or(|subject| run.world.has(subject)) && self.0.holds(&run.world)
    }
}
