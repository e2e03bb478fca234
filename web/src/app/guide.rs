//! A short tour for a newcomer. A stop is ticked when the run has shown it, however that came about.

use std::rc::Rc;

use yew::prelude::*;
use zooscope_core::event::{Client, Event, Lock, Recovery, Scene, Service};
use zooscope_core::scenario::Scenario;
use zooscope_core::view::View;
use zooscope_core::{Power, Timeline};
use zooscope_draw::fill;
use zooscope_draw::text::Phrase;

use crate::app::PanelProps;

const STOPS: [(Phrase, Phrase); 6] = [
    (Phrase::GuideElect, Phrase::GuideElectHow),
    (Phrase::GuideWrite, Phrase::GuideWriteHow),
    (Phrase::GuideWatch, Phrase::GuideWatchHow),
    (Phrase::GuideLock, Phrase::GuideLockHow),
    (Phrase::GuideCrash, Phrase::GuideCrashHow),
    (Phrase::GuideExpire, Phrase::GuideExpireHow),
];

#[component]
pub fn Guide(props: &PanelProps) -> Html {
    let player = props.driver.player();
    let position = player.timeline().position();
    let progress = use_mut_ref(Progress::default);
    let done = &progress.borrow_mut().as_of(player.timeline(), position);
    // A stop that was picked stays open until the next tick.
    let picked = use_state_eq(|| None);
    let open = picked.filter(|&(_, then)| then == *done).map(|(stop, _)| stop).or(done.iter().position(|done| !done));

    let stops = STOPS.iter().enumerate().map(|(index, (title, _))| {
        let (picked, done) = (picked.clone(), *done);
        let mark = if done[index] { "✓".to_owned() } else { (index + 1).to_string() };
        html! {
            <li class={classes!(done[index].then_some("done"), (open == Some(index)).then_some("open"))}>
                <button onclick={move |_| picked.set(Some((index, done)))}>
                    <span class="mark" aria-label={done[index].then_some(Phrase::Done.text())}>{ mark }</span>
                    { title.text() }
                </button>
            </li>
        }
    });
    let View { servers, quorum, .. } = &*props.view;
    let running = servers.iter().filter(|server| server.voter && server.power != Power::Down).count();
    let is_stuck = running < usize::from(*quorum);
    let advice = if is_stuck { Phrase::GuideNoQuorum } else { open.map_or(Phrase::GuideDone, |stop| STOPS[stop].1) };
    let advice = fill!(advice, count = running, voters = props.view.voters(), quorum = quorum);
    html! {
        <section class="panel guide">
            <h2>{ Phrase::GuideTitle.text() }</h2>
            <ol>{ for stops }</ol>
            <p class={classes!(is_stuck.then_some("stuck"))}>{ advice.html() }</p>
        </section>
    }
}

#[component]
pub fn Glossary(_: &PanelProps) -> Html {
    let words = [
        Phrase::GlossaryEpoch,
        Phrase::GlossaryZxid,
        Phrase::GlossaryQuorum,
        Phrase::GlossarySession,
        Phrase::GlossarySync,
    ];
    html! {
        <section class="panel glossary" tabindex="0">
            <h2>{ Phrase::GlossaryTitle.text() }</h2>
            { for words.map(|word| html! { <p>{ fill!(word).html() }</p> }) }
            <p class="invitation">{ Phrase::PickSomeone.text() }</p>
        </section>
    }
}

/// Each step is read once, however long the run.
#[derive(Default)]
struct Progress {
    scenario: Option<Rc<Scenario>>,
    steps_read: usize,
    /// The step at which each stop was first shown.
    reached: [Option<usize>; 6],
    released: bool,
    expired: bool,
    crashed: bool,
}

impl Progress {
    fn as_of(&mut self, timeline: &Timeline, position: usize) -> [bool; 6] {
        let scenario = timeline.run().scenario();
        if !self.scenario.as_ref().is_some_and(|known| Rc::ptr_eq(known, scenario)) {
            *self = Self { scenario: Some(scenario.clone()), ..Self::default() };
        }
        for (index, step) in (self.steps_read..).zip(timeline.steps(self.steps_read..position + 1)) {
            for stop in self.read(&step.note.event) {
                self.reached[*stop].get_or_insert(index);
            }
        }
        self.steps_read = self.steps_read.max(position + 1);
        self.reached.map(|step| step.is_some_and(|step| step <= position))
    }

    /// Returns the stops that the event shows.
    fn read(&mut self, event: &Event) -> &'static [usize] {
        match event {
            Event::Recovery(Recovery::Established { .. }) => return if self.crashed { &[0, 4] } else { &[0] },
            Event::Client(Client::Finished { is_write: true, result, .. }) if result.is_ok() => return &[1],
            Event::Client(Client::Notified { .. }) => return &[2],
            Event::Lock(Lock::Acquired { .. }) if self.released => return &[3],
            Event::Lock(Lock::Acquired { .. }) if self.expired => return &[5],
            Event::Lock(Lock::Releasing { .. }) => (self.released, self.expired) = (true, false),
            Event::Service(Service::SessionExpired { .. }) => (self.released, self.expired) = (false, true),
            Event::Lock(Lock::Requested { .. }) => (self.released, self.expired) = (false, false),
            Event::Scene(Scene::ServerCrashed { was_leader: true, .. }) => self.crashed = true,
            _ => {}
        }
        &[]
    }
}
