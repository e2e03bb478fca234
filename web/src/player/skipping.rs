//! The long ways that only the app takes: to the end, to a moment, or to the next thing of some kind.

use zooscope_core::event::{Broadcast, Event, Lock, Recipe, Recovery, Service};
use zooscope_core::scenario::Probe;
use zooscope_core::view::View;
use zooscope_core::{Duration, Moment, Power, Timeline};
use zooscope_draw::text::Phrase;

use crate::player::{Goal, Player};

/// How far past the last statement something is looked for. It covers any default timeout, and a sweep.
const PATIENCE: Duration = Duration::seconds(150);
/// This long without a step ends a burst.
const LULL: Duration = Duration::seconds(2);

#[derive(Clone, Debug, PartialEq)]
pub enum Skip {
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

impl From<Skip> for Goal {
    fn from(skip: Skip) -> Self {
        Self::Skip(skip)
    }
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
    /// Runs on, unwatched, to the end of what is under way: a command, a statement, or a burst of steps such as an election.
    pub fn skip_ahead(&mut self) {
        self.stop_gliding();
        let view = self.timeline.view();
        let waiting = unanswered(&view);
        if !self.timeline.run().is_finished() && !self.is_sandbox() {
            self.pursue(Skip::End);
            return;
        }
        let has_skipped = (waiting == 0 || view.leader.is_none()) && self.skip_burst();
        if !has_skipped && waiting > 0 {
            self.pursue(Skip::Answer(waiting, self.timeline.moment()));
        }
    }

    /// Returns whether there was one.
    fn skip_burst(&mut self) -> bool {
        self.work();
        let (position, mut time) = (self.timeline.position(), self.timeline.time());
        let ahead = self.timeline.steps(position + 1..usize::MAX);
        let burst =
            ahead.take_while(|step| step.note.time - std::mem::replace(&mut time, step.note.time) < LULL).count();
        if burst > 0 {
            self.seek_step(position + burst);
        }
        burst > 0
    }

    /// One advance of the way.
    pub(super) fn approach(&mut self, mut skip: Skip) {
        let Some(is_reached) = approach(&mut skip, &mut self.timeline) else {
            self.work.goal = Some(skip.into());
            return;
        };
        self.jump(|_| ());
        self.survey();
        // In a challenge, an answer that never comes may be the very point.
        let is_excused = !is_reached && matches!(skip, Skip::Answer(..)) && (self.skip_burst() || !self.is_sandbox());
        if !is_reached && !is_excused {
            self.refuse(Phrase::NothingAhead);
        }
    }

    pub(super) fn approach_featured(&mut self, step: usize) {
        self.work.goal = Some(match step < self.timeline.step_count() {
            true if self.features(step) => return self.glide_to(step),
            true => Goal::Featured(step + 1),
            false if self.explore() => Goal::Featured(step),
            false => Goal::Step(self.timeline.position() + 1),
        });
    }
}

/// Once the way is over, says whether the goal was there.
fn approach(skip: &mut Skip, timeline: &mut Timeline) -> Option<bool> {
    let mut explore_until =
        |is_enough: &dyn Fn(&Timeline) -> bool| (is_enough(timeline) || !timeline.explore()).then_some(());
    match skip {
        Skip::End => {
            explore_until(&|timeline| timeline.head().is_finished())?;
            timeline.seek_end();
        }
        Skip::Moment(moment) => {
            explore_until(&|timeline| moment.is_reached_by(timeline.head()))?;
            timeline.seek_moment(*moment);
        }
        Skip::Next(landmark, from) => {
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
        Skip::Until(probe, from) => return advance_until(timeline, *from, |timeline| probe.holds(timeline.run())),
        Skip::Answer(waiting, from) => {
            let is_answered = |timeline: &Timeline| {
                timeline.console().next_back().is_some_and(|note| note.time == timeline.time())
                    && unanswered(&timeline.view()) < *waiting
            };
            return advance_until(timeline, *from, is_answered);
        }
        Skip::LinesAhead(lines) => {
            let is_there =
                |timeline: &Timeline| timeline.run().is_finished() || timeline.run().lines_ahead().count() <= *lines;
            return if is_there(timeline) { Some(true) } else { advance_until(timeline, Moment::default(), is_there) };
        }
    }
    Some(true)
}

fn advance_until(timeline: &mut Timeline, from: Moment, is_there: impl Fn(&Timeline) -> bool) -> Option<bool> {
    timeline.advance();
    let run = timeline.run();
    if is_there(timeline) {
        timeline.seek_moment(Moment { untold: 0, ..timeline.moment() });
        Some(true)
    } else if run.next_time().is_none() || (run.is_finished() && timeline.time() > from.time + PATIENCE) {
        timeline.seek_moment(from);
        Some(false)
    } else {
        None
    }
}

fn unanswered(view: &View) -> usize {
    view.clients.iter().filter(|client| client.power != Power::Down).map(|client| client.unanswered).sum()
}

#[cfg(test)]
mod tests {
    use zooscope_core::scenario::Scenario;

    use super::*;

    #[test]
    fn what_is_not_ahead_leaves_the_run_where_it_was() {
        let mut player = Player::new(Scenario::parse("client alice\nalice> lock /l").unwrap(), true);
        player.pursue(Skip::Next(Landmark::Handoff, 0));
        player.finish_work();
        assert!(player.caption().to_string().contains("alice holds the lock"));
        let here = player.timeline().moment();
        let probe = Probe::parse("alice is expired", player.timeline().run()).unwrap();
        for goal in [Skip::Next(Landmark::Election, player.timeline().position()), Skip::Until(probe, here)] {
            player.pursue(goal);
            player.finish_work();
            assert_eq!((player.timeline().moment(), player.failure()), (here, Some(Phrase::NothingAhead.to_string())));
        }
    }
}
