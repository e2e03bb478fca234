//! The phase bar: where the step stands in an election, a write, a read, a watch or a lock's handoff.

use yew::prelude::*;
use zooscope_core::event::{Broadcast, Client, Election, Event, Lock, Recovery, Scene, Service};
use zooscope_core::scenario::Detail;
use zooscope_core::view::View;
use zooscope_core::{MessageKind, Op, Read, RecipeKind, Timeline, TxnBody};
use zooscope_draw::text::Phrase;

use crate::driver::Driver;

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

#[derive(Debug, PartialEq)]
pub struct Phases {
    story: Story,
    current: usize,
    /// The first step of each phase, if this run has one.
    starts: [Option<usize>; 5],
}

impl Story {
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

    fn phase(self, event: &Event) -> Option<usize> {
        use Event::{Broadcast as B, Client as C, Election as E, Lock as L, Recovery as R, Scene as X, Service as S};
        Some(match (self, event) {
            (
                Self::Election,
                X(Scene::Booted { .. } | Scene::Started { .. } | Scene::ServerCrashed { was_leader: true, .. })
                | R(Recovery::RoleLeft(_)),
            ) => 0,
            (Self::Election, E(Election::QuorumSeen { .. } | Election::Decided { .. } | Election::Joined { .. })) => 2,
            (Self::Election, E(_) | X(Scene::Delivered { kind: Some(MessageKind::Vote), .. })) => 1,
            (Self::Election, R(Recovery::Established { .. } | Recovery::UpToDate { .. })) => 4,
            (Self::Election, R(Recovery::LearnerDropped { .. })) => return None,
            (Self::Election, R(_)) => 3,
            (Self::Write, B(Broadcast::Proposed { .. })) | (Self::Read, S(Service::ReadServed { .. })) => 1,
            (Self::Write, B(Broadcast::Logged { .. } | Broadcast::AckCounted { .. }))
            | (Self::Read, C(Client::Finished { .. })) => 2,
            (Self::Write, B(Broadcast::Committed { .. })) => 3,
            (Self::Write, S(Service::Replied { .. } | Service::WatchFired { .. })) => 4,
            (Self::Watch, S(Service::ReadServed { watch: Some(_), .. })) => 1,
            (Self::Watch, B(Broadcast::Committed { txn, .. }))
                if !matches!(txn.body, TxnBody::CreateSession { .. }) =>
            {
                2
            }
            (Self::Watch | Self::Handoff, S(Service::WatchFired { .. })) => 3,
            (Self::Watch, C(Client::Notified { .. })) | (Self::Handoff, L(Lock::Acquired { .. })) => 4,
            (Self::Handoff, L(Lock::Releasing { .. }) | X(Scene::ClientCrashed { .. })) => 1,
            (Self::Handoff, S(Service::SessionExpired { .. })) => 2,
            (Self::Handoff, B(Broadcast::Committed { txn, .. })) if matches!(txn.body, TxnBody::Delete { .. }) => 2,
            _ => return None,
        })
    }

    /// `None` for a phase that this level does not show.
    fn names(self, detail: Detail) -> [Option<Phrase>; 5] {
        let (request, is_open) = (Some(Phrase::BarRequest), detail != Detail::Client);
        let ack = if detail == Detail::Protocol { Phrase::BarAck } else { Phrase::BarSave };
        match self {
            Self::Election => {
                [Phrase::BarNoLeader, Phrase::BarVote, Phrase::BarMajority, Phrase::BarCatchUp, Phrase::BarServe]
                    .map(|name| is_open.then_some(name))
            }
            Self::Write => [
                request,
                is_open.then_some(Phrase::BarPropose),
                is_open.then_some(ack),
                Some(Phrase::BarCommit),
                Some(Phrase::BarReply),
            ],
            Self::Read => [request, Some(Phrase::BarRead), Some(Phrase::BarAnswer), None, None],
            Self::Watch => {
                [Phrase::BarRequest, Phrase::BarWatchSet, Phrase::BarChange, Phrase::BarFires, Phrase::BarTold]
                    .map(Some)
            }
            Self::Handoff => {
                [Phrase::BarLineUp, Phrase::BarLeaves, Phrase::BarNodeGoes, Phrase::BarFires, Phrase::BarHandoff]
                    .map(Some)
            }
        }
    }
}

impl Phases {
    pub fn at(timeline: &Timeline, position: usize, view: &View) -> Option<Self> {
        let event = |index: usize| timeline.step(index).map(|step| &step.note.event);
        let floor = position.saturating_sub(REACH);
        let (latest, story) =
            (floor..=position).rev().find_map(|index| Some((index, Story::of(event(index)?, view)?)))?;
        let phase = |index: usize| story.phase(event(index)?);
        let is_other =
            |index: usize| event(index).and_then(|event| Story::of(event, view)).is_some_and(|other| other != story);

        // An election or a handoff has many steps that could open it, and began at the first since the last one ended.
        let mut first = latest;
        if matches!(story, Story::Election | Story::Handoff) {
            let mut has_opened = phase(latest).is_some_and(|phase| phase < 2);
            for index in (floor..latest).rev() {
                if has_opened && (is_other(index) || phase(index) == Some(4)) {
                    break;
                }
                has_opened |= phase(index).is_some_and(|phase| phase < 2);
                if event(index).and_then(|event| Story::of(event, view)) == Some(story) {
                    first = index;
                }
            }
        }
        let (mut starts, mut current) = ([Some(first), None, None, None, None], 0);
        for index in first..timeline.step_count().min(position + REACH) {
            let Some(phase) = phase(index) else { continue };
            let is_over = starts[4].is_some() && phase < 2;
            // The first holder is handed the lock by nobody, and a watch that was not set cannot fire.
            let is_early = (story == Story::Handoff && phase > 2 && starts[2].is_none())
                || (story == Story::Watch && phase > 1 && starts[1].is_none());
            if is_over && index > position {
                break;
            } else if !is_early {
                starts[phase].get_or_insert(index);
                let starts_over = story == Story::Election
                    && matches!(
                        event(index),
                        Some(Event::Election(Election::Began { .. } | Election::VoteChanged { .. }))
                    );
                if index <= position && (phase > current || starts_over) {
                    current = phase;
                }
            }
        }
        Some(Self { story, current, starts })
    }
}

/// The bar, and beside it the level of detail.
pub fn draw(driver: &Driver, phases: Option<&Phases>, detail: Detail, first_step: usize) -> Html {
    let names = phases.map_or([None; 5], |phases| phases.story.names(detail));
    let button = |(index, name): (usize, Option<Phrase>)| {
        let (name, phases) = name.zip(phases)?;
        let start = phases.starts[index];
        let onclick = driver
            .on::<MouseEvent>(move |player| start.into_iter().for_each(|step| player.visit(step.max(first_step))));
        let (class, current) =
            ((index < phases.current).then_some("past"), (index == phases.current).then_some("step"));
        Some(
            html! { <button {class} aria-current={current} disabled={start.is_none()} {onclick}>{ name.text() }</button> },
        )
    };
    let levels = [
        (Detail::Client, Phrase::DetailClient),
        (Detail::Plain, Phrase::DetailPlain),
        (Detail::Protocol, Phrase::DetailProtocol),
    ];
    let chooser = driver.clone();
    let onchange = move |event: yew::Event| {
        let level = levels.get(crate::panels::chosen(&event)).map(|level| level.0);
        chooser.change(|player| player.set_detail(level));
    };
    html! {
        <div class="phases">
            <div role="group" aria-label={Phrase::BarTitle.text()}>{ for names.into_iter().enumerate().filter_map(button) }</div>
            <select key={detail.name()} aria-label={Phrase::DetailTitle.text()} title={Phrase::DetailTitle.text()} {onchange}>
                { for levels.map(|(level, name)| html! { <option selected={level == detail}>{ name.text() }</option> }) }
            </select>
        </div>
    }
}

#[cfg(test)]
mod tests {
    use zooscope_core::scenario::Scenario;

    use super::*;

    /// Each story and phase that the bar passes through after `mark start`.
    fn passed(text: &str) -> Vec<(Story, usize)> {
        let mut timeline = Timeline::new(Scenario::parse(text).unwrap());
        timeline.seek_end();
        timeline.seek_mark("start");
        let mut passed = Vec::new();
        for step in timeline.position() + 1..timeline.step_count() {
            timeline.seek_step(step);
            let phases = Phases::at(&timeline, step, &timeline.view()).unwrap();
            assert!(phases.starts[phases.current].is_some_and(|start| start <= step), "{phases:?} at {step}");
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
            let passed: Vec<_> = passed(text).into_iter().skip_while(|phase| *phase != (story, 0)).collect();
            assert_eq!(passed, [0, 1, 2, 3, 4].map(|phase| (story, phase)));
        }
    }
}
