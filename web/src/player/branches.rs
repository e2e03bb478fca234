//! What-ifs. Acting in the past starts another run, and the one that was left is kept as a link to that moment.

use std::cell::RefCell;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use zooscope_core::scenario::Scenario;
use zooscope_draw::text::problem;

use crate::link;
use crate::player::{Goal, Player};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Branch {
    pub number: u32,
    /// What set it apart: the action that began it, or the name of what was opened.
    pub title: String,
    link: String,
    furthest: usize,
    has_actions: bool,
}

/// All that a reload needs.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    branches: Vec<Branch>,
    current: usize,
    draft: Option<String>,
}

thread_local! {
    /// The moment changes with every step, and the scenario seldom.
    static PACKED: RefCell<Option<(Rc<Scenario>, String)>> = RefCell::default();
}

impl Branch {
    pub fn new(number: u32, title: &str) -> Self {
        Self { number, title: title.to_owned(), link: String::new(), furthest: 0, has_actions: false }
    }
}

impl Saved {
    pub fn link(&self) -> Option<&str> {
        self.branches.get(self.current).map(|branch| &*branch.link)
    }
}

impl Player {
    /// With the index of the one shown.
    pub fn branches(&self) -> (&[Branch], usize) {
        (&self.sandbox.branches, self.sandbox.current)
    }

    /// The fragment of a link to the moment shown.
    pub fn link(&self) -> String {
        let scenario = self.timeline.run().scenario();
        let moment = if let Some(Goal::Moment(moment)) = self.sandbox.goal { moment } else { self.timeline.moment() };
        PACKED.with_borrow_mut(|packed| {
            packed.take_if(|(known, _)| !Rc::ptr_eq(known, scenario));
            link::fragment(&packed.get_or_insert_with(|| (scenario.clone(), link::pack(&scenario.text()))).1, moment)
        })
    }

    /// A link that cannot be read leaves the run as it is, and says why.
    pub fn open_link(&mut self, fragment: &str) {
        if let Some((scenario, goal)) = self.read_link(fragment) {
            self.make_room("");
            self.start(scenario);
            self.sandbox.branches[self.sandbox.current].has_actions = true;
            // Whoever sent it may have seen what comes next, so acting here keeps that as a run of its own.
            self.sandbox.furthest = u32::MAX as usize;
            self.pursue(goal);
        }
    }

    pub fn switch_to(&mut self, index: usize) {
        self.stop_gliding();
        self.sandbox.branches[self.sandbox.current] = self.as_branch();
        self.show_branch(index);
    }

    /// The run shown cannot be forgotten.
    pub fn forget(&mut self, index: usize) {
        if index != self.sandbox.current {
            self.sandbox.branches.remove(index);
            self.sandbox.current -= usize::from(index < self.sandbox.current);
            self.revision += 1;
        }
    }

    /// `None` while the page only plays what it opened with.
    pub fn saved(&self) -> Option<Saved> {
        (self.sandbox.is_touched || (!self.is_moving() && self.told > 0)).then(|| {
            let mut branches = self.sandbox.branches.clone();
            branches[self.sandbox.current] = self.as_branch();
            Saved { branches, current: self.sandbox.current, draft: self.sandbox.draft.clone() }
        })
    }

    pub fn restore(&mut self, Saved { branches, current, draft }: Saved) {
        (self.sandbox.branches, self.sandbox.current, self.sandbox.draft) = (branches, current, draft);
        self.show_branch(current);
    }

    /// The run as it is, if adding `lines` now would drop some of it that the user has seen or written.
    pub(super) fn future_at_stake(&self, lines: &str) -> Option<Branch> {
        let (run, errand) = (self.timeline.run(), self.timeline.run().errand());
        let is_carried_over = !errand.is_empty() && lines.ends_with(&errand);
        (self.timeline.position() < self.sandbox.furthest || (run.has_statements_ahead() && !is_carried_over))
            .then(|| self.as_branch())
    }

    pub(super) fn branch_off(&mut self, left: Option<Branch>, lines: &str) {
        if let Some(left) = left {
            let is_declaration = |line: &&str| line.starts_with("client ");
            let action = lines.lines().find(|line| !is_declaration(line)).or(lines.lines().next());
            self.add_branch(left, action.unwrap_or_default().trim_end_matches(" &"));
        }
        self.sandbox.branches[self.sandbox.current].has_actions = true;
        (self.sandbox.furthest, self.sandbox.is_touched) = (self.timeline.position(), true);
    }

    /// Before another scenario takes this one's place.
    pub(super) fn make_room(&mut self, title: &str) {
        let current = &mut self.sandbox.branches[self.sandbox.current];
        if current.has_actions || self.sandbox.draft.is_some() {
            self.add_branch(self.as_branch(), title);
            self.sandbox.branches[self.sandbox.current].has_actions = self.sandbox.draft.is_some();
        } else {
            title.clone_into(&mut current.title);
        }
    }

    fn add_branch(&mut self, left: Branch, title: &str) {
        let branches = &mut self.sandbox.branches;
        branches[self.sandbox.current] = left;
        branches.push(Branch::new(branches.iter().map(|branch| branch.number).max().unwrap_or(0) + 1, title));
        self.sandbox.current = branches.len() - 1;
    }

    fn as_branch(&self) -> Branch {
        Branch {
            link: self.link(),
            furthest: self.sandbox.furthest,
            ..self.sandbox.branches[self.sandbox.current].clone()
        }
    }

    fn show_branch(&mut self, index: usize) {
        let Branch { link, furthest, .. } = self.sandbox.branches[index].clone();
        if let Some((scenario, goal)) = self.read_link(&link) {
            self.start(scenario);
            (self.sandbox.current, self.sandbox.furthest, self.stops_at_end) = (index, furthest, false);
            self.pursue(goal);
        }
    }

    fn read_link(&mut self, fragment: &str) -> Option<(Scenario, Goal)> {
        let read = link::read(fragment).map_err(|cause| cause.to_string()).and_then(|(text, moment)| {
            Ok((Scenario::parse(&text).map_err(|error| problem::error(&error))?, Goal::Moment(moment)))
        });
        read.map_err(|cause| self.refuse(cause)).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn player() -> Player {
        let mut player = Player::new(Scenario::parse("servers 5").unwrap(), true);
        player.press("client alice &\nalice> create /x &");
        (0..90).for_each(|_| player.step());
        player
    }

    #[test]
    fn only_acting_in_the_past_starts_a_branch_and_the_first_run_comes_back_whole() {
        let mut player = player();
        player.press("alice> ls / &");
        (0..5).for_each(|_| player.step());
        let (seen, steps) = (player.timeline().view(), player.timeline().position());
        assert_eq!(player.branches().0.len(), 1);

        (0..7).for_each(|_| player.back());
        let fork = player.timeline().view();
        player.press("crash s5");
        assert_eq!((player.branches().0[1].title.as_str(), player.branches().1), ("crash s5", 1));
        player.switch_to(0);
        assert_eq!(player.timeline().view(), fork);
        player.seek_step(steps);
        assert_eq!(player.timeline().view(), seen);
    }

    #[test]
    fn what_is_saved_restores_every_run_and_the_draft() {
        let mut player = player();
        player.back();
        player.press("crash s1");
        player.set_draft(Some("servers".to_owned()));
        let mut reloaded = Player::new(Scenario::parse("servers 5").unwrap(), true);
        reloaded.restore(player.saved().unwrap());
        assert_eq!((reloaded.saved(), reloaded.timeline().view()), (player.saved(), player.timeline().view()));
    }
}
