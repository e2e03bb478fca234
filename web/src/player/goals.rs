//! Running ahead to somewhere. It is done a little in each frame, so that a long way never freezes the tab.

use zooscope_core::event::{Broadcast, Event, Lock, Recipe, Recovery, Service};
use zooscope_core::scenario::Probe;
use zooscope_core::view::View;
use zooscope_core::{Duration, Moment, Power, Timeline};
use zooscope_draw::text::Phrase;

use crate::player::Player;

/// About a frame's worth, in slices between two looks at the goal.
const SLICES: usize = 24;
const TICKS_PER_SLICE: usize = 500;
/// How far past the last statement something is looked for. It covers any default timeout, and a sweep.
const PATIENCE: Duration = Duration::seconds(150);
/// This long without a step ends a burst.
const LULL: Duration = Duration::seconds(2);

#[derive(Clone, Debug, PartialEq)]
pub enum Goal {
    /// `mark start`, if there is one.
    Start,
    End,
    Moment(Moment),
    /// The first step of this kind, from that one on.
    Next(Landmark, usize),
    /// These two search from that moment, and go back to it if they find nothing.
    Until(Probe, Moment),
    /// Fewer commands than this are unanswered.
    Answer(usize, Moment),
    /// No more than this many lines are left to run.
    LinesAhead(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Landmark {
    Election,
    Commit,
    Watch,
    Handoff,
}

impl Landmark {
    fn marks(self, event: &Event) -> bool {
        matches!(
            (self, event),
            (Self::Election, Event::Recovery(Recovery::Established { .. }))
                | (Self::Commit, Event::Broadcast(Broadcast::Committed { .. }))
                | (Self::Watch, Event::Service(Service::WatchFired { .. }))
                | (Self::Handoff, Event::Lock(Lock::Acquired { .. }) | Event::Recipe(Recipe::Elected { .. }))
        )
    }
}

impl Player {
    /// A goal that is near is reached at once.
    pub fn pursue(&mut self, goal: Goal) {
        self.stop_gliding();
        self.sandbox.goal = Some(goal);
        self.work();
    }

    /// Runs on, unwatched, to the end of what is under way: a command, a statement, or a burst of steps such as an election.
    pub fn skip_ahead(&mut self) {
        self.stop_gliding();
        let view = self.timeline.view();
        let waiting = unanswered(&view);
        if !self.timeline.run().is_finished() && !self.is_sandbox() {
            self.pursue(Goal::End);
            return;
        }
        let has_skipped = (waiting == 0 || view.leader.is_none()) && self.skip_burst();
        if !has_skipped && waiting > 0 {
            self.pursue(Goal::Answer(waiting, self.timeline.moment()));
        }
    }

    /// Returns whether there was one.
    fn skip_burst(&mut self) -> bool {
        let (position, mut time) = (self.timeline.position(), self.timeline.time());
        let ahead = self.timeline.steps(position + 1..usize::MAX);
        let burst =
            ahead.take_while(|step| step.note.time - std::mem::replace(&mut time, step.note.time) < LULL).count();
        if burst > 0 {
            self.seek_step(position + burst);
        }
        burst > 0
    }

    pub(super) fn work(&mut self) {
        for _ in 0..SLICES {
            let Some(mut goal) = self.sandbox.goal.take() else { return };
            match approach(&mut goal, &mut self.timeline) {
                None => self.sandbox.goal = Some(goal),
                Some(is_reached) => {
                    self.jump(|_| ());
                    self.survey();
                    // In a challenge, an answer that never comes may be the very point.
                    let is_excused =
                        !is_reached && matches!(goal, Goal::Answer(..)) && (self.skip_burst() || !self.is_sandbox());
                    if !is_reached && !is_excused {
                        self.refuse(Phrase::NothingAhead);
                    }
                }
            }
        }
    }
}

/// One slice of the way. Once that is over, says whether the goal was there.
fn approach(goal: &mut Goal, timeline: &mut Timeline) -> Option<bool> {
    let mut explore_until = |is_enough: &dyn Fn(&Timeline) -> bool| {
        (0..TICKS_PER_SLICE).any(|_| is_enough(timeline) || !timeline.explore()).then_some(())
    };
    match goal {
        Goal::Start => {
            let is_over = explore_until(&|timeline| {
                timeline.head().is_finished() || !timeline.head().scenario().has_mark("start")
            });
            (is_over.is_some() || timeline.has_explored("start")).then_some(())?;
            timeline.seek_mark("start");
        }
        Goal::End => {
            explore_until(&|timeline| timeline.head().is_finished())?;
            timeline.seek_end();
        }
        Goal::Moment(moment) => {
            explore_until(&|timeline| moment.is_reached_by(timeline.head()))?;
            timeline.seek_moment(*moment);
        }
        Goal::Next(landmark, from) => {
            let is_over = explore_until(&|timeline| {
                timeline.head().is_finished() && timeline.head().now() > timeline.time() + PATIENCE
            });
            let Some(found) = timeline.steps(*from..usize::MAX).position(|step| landmark.marks(&step.note.event))
            else {
                *from = timeline.step_count();
                return is_over.map(|()| false);
            };
            timeline.seek_step(*from + found);
        }
        Goal::Until(probe, from) => return advance_until(timeline, *from, |timeline| probe.holds(timeline.run())),
        Goal::Answer(waiting, from) => {
            let is_answered = |timeline: &Timeline| {
                timeline.console().next_back().is_some_and(|note| note.time == timeline.time())
                    && unanswered(&timeline.view()) < *waiting
            };
            return advance_until(timeline, *from, is_answered);
        }
        Goal::LinesAhead(lines) => {
            let is_there =
                |timeline: &Timeline| timeline.run().is_finished() || timeline.run().lines_ahead().count() <= *lines;
            return if is_there(timeline) { Some(true) } else { advance_until(timeline, Moment::default(), is_there) };
        }
    }
    Some(true)
}

fn advance_until(timeline: &mut Timeline, from: Moment, is_there: impl Fn(&Timeline) -> bool) -> Option<bool> {
    for _ in 0..TICKS_PER_SLICE {
        timeline.advance();
        if is_there(timeline) {
            timeline.seek_moment(Moment { untold: 0, ..timeline.moment() });
            return Some(true);
        } else if timeline.run().next_time().is_none()
            || (timeline.run().is_finished() && timeline.time() > from.time + PATIENCE)
        {
            timeline.seek_moment(from);
            return Some(false);
        }
    }
    None
}

fn unanswered(view: &View) -> usize {
    view.clients.iter().filter(|client| client.power != Power::Down).map(|client| client.unanswered).sum()
}

#[cfg(test)]
mod tests {
    use zooscope_core::scenario::Scenario;

    use super::*;

    fn finish(player: &mut Player) -> usize {
        (0..).take_while(|_| player.is_working().then(|| player.elapse(16.0)).is_some()).count()
    }

    #[test]
    fn a_long_way_takes_many_frames() {
        let mut player = Player::new(Scenario::parse("wait 10h\nmark start\ncrash leader").unwrap(), true);
        assert!(finish(&mut player) > 2);
        assert_eq!(player.timeline().time().0, 36_000_000_000);
    }

    #[test]
    fn what_is_not_ahead_leaves_the_run_where_it_was() {
        let mut player = Player::new(Scenario::parse("client alice\nalice> lock /l").unwrap(), true);
        player.pursue(Goal::Next(Landmark::Handoff, 0));
        finish(&mut player);
        assert!(player.caption().to_string().contains("alice holds the lock"));
        let here = player.timeline().moment();
        let probe = Probe::parse("alice is expired", player.timeline().run()).unwrap();
        for goal in [Goal::Next(Landmark::Election, player.timeline().position()), Goal::Until(probe, here)] {
            player.pursue(goal);
            finish(&mut player);
            assert_eq!((player.timeline().moment(), player.failure()), (here, Some(Phrase::NothingAhead.to_string())));
        }
    }
}
