//! Where a step stands in an election, a write, a read, a watch or a lock's handoff.

use zooscope_core::event::{Broadcast, Client, Election, Event, Lock, Recovery, Scene, Service};
use zooscope_core::view::View;
use zooscope_core::{MessageKind, Op, Read, RecipeKind, Timeline, TxnBody};

/// How many steps before and after the one shown are searched.
const REACH: usize = 600;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Story {
    Election,
    Write,
    Read,
    Watch,
    Handoff,
}

/// Within each story, they come in this order.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Phase {
    NoLeader,
    Vote,
    Majority,
    CatchUp,
    Serve,
    Request,
    Propose,
    Ack,
    Commit,
    Reply,
    Read,
    Answer,
    WatchSet,
    Change,
    LineUp,
    Leaves,
    NodeGoes,
    Fires,
    Told,
    Handoff,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Phases {
    story: Story,
    pub current: Phase,
    /// The first step of each phase that this run has.
    starts: Vec<(Phase, usize)>,
}

impl Story {
    fn phases(self) -> &'static [Phase] {
        use Phase::*;
        match self {
            Self::Election => &[NoLeader, Vote, Majority, CatchUp, Serve],
            Self::Write => &[Request, Propose, Ack, Commit, Reply],
            Self::Read => &[Request, Read, Answer],
            Self::Watch => &[Request, WatchSet, Change, Fires, Told],
            Self::Handoff => &[LineUp, Leaves, NodeGoes, Fires, Handoff],
        }
    }

    /// The story that this event is sure to be part of.
    fn of(event: &Event, view: &View) -> Option<Self> {
        let mut locks = view.recipes.iter().filter(|recipe| matches!(recipe.kind, RecipeKind::Lock(_)));
        Some(match event {
            Event::Recovery(Recovery::LearnerDropped { .. }) => return None,
            Event::Election(_) | Event::Recovery(_) => Self::Election,
            Event::Scene(
                Scene::Booted { .. } | Scene::Started { .. } | Scene::ServerCrashed { was_leader: true, .. },
            ) => Self::Election,
            Event::Lock(_) if locks.next().is_some() => Self::Handoff,
            Event::Scene(Scene::ClientCrashed { .. }) | Event::Service(Service::SessionExpired { .. })
                if locks.next().is_some() =>
            {
                Self::Handoff
            }
            Event::Client(Client::Requested { op, .. }) => match **op {
                _ if op.path().is_some_and(|path| locks.any(|lock| path.is_within(&lock.path))) => Self::Handoff,
                Op::Write(_) => Self::Write,
                Op::Read(
                    Read::Exists { watch: true, .. }
                    | Read::GetData { watch: true, .. }
                    | Read::GetChildren { watch: true, .. },
                ) => Self::Watch,
                _ => Self::Read,
            },
            Event::Client(Client::Created { .. })
            | Event::Service(Service::SessionExpired { .. } | Service::Swept { .. }) => Self::Write,
            _ => return None,
        })
    }

    fn phase(self, event: &Event) -> Option<Phase> {
        use Event::{Broadcast as B, Client as C, Election as E, Lock as L, Recovery as R, Scene as X, Service as S};
        Some(match (self, event) {
            (
                Self::Election,
                X(Scene::Booted { .. } | Scene::Started { .. } | Scene::ServerCrashed { was_leader: true, .. })
                | R(Recovery::RoleLeft(_)),
            ) => Phase::NoLeader,
            (Self::Election, E(Election::QuorumSeen { .. } | Election::Decided { .. } | Election::Joined { .. })) => {
                Phase::Majority
            }
            (Self::Election, E(_) | X(Scene::Delivered { kind: Some(MessageKind::Vote), .. })) => Phase::Vote,
            (Self::Election, R(Recovery::Established { .. } | Recovery::UpToDate { .. })) => Phase::Serve,
            (Self::Election, R(Recovery::LearnerDropped { .. })) => return None,
            (Self::Election, R(_)) => Phase::CatchUp,
            (Self::Write, B(Broadcast::Proposed { .. })) => Phase::Propose,
            (Self::Write, B(Broadcast::Logged { .. } | Broadcast::AckCounted { .. })) => Phase::Ack,
            (Self::Write, B(Broadcast::Committed { .. })) => Phase::Commit,
            (Self::Write, S(Service::Replied { .. } | Service::WatchFired { .. })) => Phase::Reply,
            (Self::Read, S(Service::ReadServed { .. })) => Phase::Read,
            (Self::Read, C(Client::Finished { .. })) => Phase::Answer,
            (Self::Watch, S(Service::ReadServed { watch: Some(_), .. })) => Phase::WatchSet,
            (Self::Watch, B(Broadcast::Committed { txn, .. }))
                if !matches!(txn.body, TxnBody::CreateSession { .. }) =>
            {
                Phase::Change
            }
            (Self::Watch | Self::Handoff, S(Service::WatchFired { .. })) => Phase::Fires,
            (Self::Watch, C(Client::Notified { .. })) => Phase::Told,
            (Self::Handoff, L(Lock::Releasing { .. }) | X(Scene::ClientCrashed { .. })) => Phase::Leaves,
            (Self::Handoff, S(Service::SessionExpired { .. })) => Phase::NodeGoes,
            (Self::Handoff, B(Broadcast::Committed { txn, .. })) if matches!(txn.body, TxnBody::Delete { .. }) => {
                Phase::NodeGoes
            }
            (Self::Handoff, L(Lock::Acquired { .. })) => Phase::Handoff,
            _ => return None,
        })
    }
}

impl Phases {
    pub fn at(timeline: &Timeline, position: usize, view: &View) -> Option<Self> {
        let event = |index: usize| timeline.step(index).map(|step| &step.note.event);
        let story_at = |index: usize| Story::of(event(index)?, view);
        let floor = position.saturating_sub(REACH);
        let (mut first, mut story) = (floor..=position).rev().find_map(|index| Some((index, story_at(index)?)))?;
        // Once a write has fired a watch, the story is the watch's again.
        if story == Story::Write
            && (first..=position).any(|index| matches!(event(index), Some(Event::Service(Service::WatchFired { .. }))))
            && let Some(request) = (floor..first).rfind(|&index| story_at(index) == Some(Story::Watch))
        {
            (first, story) = (request, Story::Watch);
        }
        let (all, phase) = (story.phases(), |index: usize| story.phase(event(index)?));
        let (last, is_opening) = (all[all.len() - 1], |phase: Phase| phase <= all[1]);

        // An election or a handoff has many steps that could open it, and began at the first since the last one ended.
        if matches!(story, Story::Election | Story::Handoff) {
            let mut has_opened = phase(first).is_some_and(is_opening);
            for index in (floor..first).rev() {
                if has_opened && (story_at(index).is_some_and(|other| other != story) || phase(index) == Some(last)) {
                    break;
                }
                has_opened |= phase(index).is_some_and(is_opening);
                if story_at(index) == Some(story) {
                    first = index;
                }
            }
        }
        let mut phases = Self { story, current: all[0], starts: vec![(all[0], first)] };
        for index in first..timeline.step_count().min(position + REACH) {
            let Some(phase) = phase(index).filter(|&phase| phases.is_ready_for(phase)) else { continue };
            if index > position && phases.has(last) && is_opening(phase) {
                break;
            }
            // The change that counts is the last before the watch fires.
            if phase == Phase::Change && !phases.has(Phase::Fires) {
                phases.starts.retain(|start| start.0 != phase);
            }
            if !phases.has(phase) {
                phases.starts.push((phase, index));
            }
            let starts_over =
                matches!(event(index), Some(Event::Election(Election::Began { .. } | Election::VoteChanged { .. })));
            if index <= position
                && (phase > phases.current || starts_over || (phase == Phase::NoLeader && view.leader.is_none()))
            {
                phases.current = phase;
            }
        }
        Some(phases)
    }

    pub fn all(&self) -> &'static [Phase] {
        self.story.phases()
    }

    /// `None` if this run has no such phase, or it is over by `first_step`.
    pub fn start(&self, phase: Phase, first_step: usize) -> Option<usize> {
        let is_over = self.starts.iter().any(|&(other, step)| other > phase && step <= first_step);
        self.starts
            .iter()
            .find(|start| start.0 == phase && (start.1 >= first_step || !is_over))
            .map(|start| start.1.max(first_step))
    }

    fn has(&self, phase: Phase) -> bool {
        self.starts.iter().any(|start| start.0 == phase)
    }

    /// The first holder is handed the lock by nobody, and a watch that was not set cannot fire.
    fn is_ready_for(&self, phase: Phase) -> bool {
        let needed = match self.story {
            Story::Handoff => Phase::NodeGoes,
            Story::Watch => Phase::WatchSet,
            _ => return true,
        };
        phase <= needed || self.has(needed)
    }
}

#[cfg(test)]
mod tests {
    use zooscope_core::scenario::Scenario;

    use super::*;

    /// Each story and phase that the bar passes through after `mark start`.
    fn passed(text: &str) -> Vec<(Story, Phase)> {
        let mut timeline = Timeline::new(Scenario::parse(text).unwrap());
        timeline.seek_end();
        timeline.seek_mark("start");
        let mut passed = Vec::new();
        for step in timeline.position() + 1..timeline.step_count() {
            timeline.seek_step(step);
            let phases = Phases::at(&timeline, step, &timeline.view()).unwrap();
            assert!(phases.start(phases.current, 0).is_some_and(|start| start <= step), "{phases:?} at {step}");
            passed.push((phases.story, phases.current));
        }
        passed.dedup();
        passed
    }

    #[test]
    fn a_write_an_election_and_a_handoff_pass_through_their_phases_in_order() {
        for (story, text) in [
            (Story::Write, "client alice s1\nmark start\nalice> create /x 1"),
            (Story::Election, "until leader\nwait 1s\nmark start\ncrash leader\nuntil leader"),
            (
                Story::Handoff,
                "client alice\nclient bob\nalice> lock /l\nmark start\nbob> lock /l &\nwait 1s\nalice> unlock /l\nwait 1s",
            ),
        ] {
            let passed: Vec<_> =
                passed(text).into_iter().skip_while(|phase| *phase != (story, story.phases()[0])).collect();
            assert_eq!(passed, Vec::from_iter(story.phases().iter().map(|&phase| (story, phase))));
        }
    }

    #[test]
    fn a_write_that_fires_a_watch_ends_in_the_watchs_story() {
        let passed = passed("client alice s1\nclient bob s2\nbob> stat -w /x\nmark start\nalice> create /x 1\nwait 1s");
        let ending = [(Story::Write, Phase::Commit), (Story::Watch, Phase::Fires), (Story::Watch, Phase::Told)];
        assert!(
            passed.iter().filter(|phase| phase.1 != Phase::Reply).collect::<Vec<_>>().ends_with(&ending.each_ref()),
            "{passed:?}"
        );
    }
}
