//! A short tour for a newcomer. A stop is ticked when the run has shown it, however that came about.

use yew::prelude::*;
use zooscope_core::event::{Client, Event, Lock, Recovery, Scene, Service};
use zooscope_core::view::View;
use zooscope_core::{Power, Step};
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
    let done = use_memo(position, |_| stops_seen(player.timeline().steps(0..position + 1)));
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

fn stops_seen<'a>(steps: impl Iterator<Item = &'a Step>) -> [bool; 6] {
    let [mut elected, mut written, mut fired, mut handed_on, mut replaced, mut outlived] = [false; 6];
    let [mut released, mut crashed, mut expired] = [false; 3];
    for step in steps {
        match &step.note.event {
            Event::Recovery(Recovery::Established { .. }) => (elected, replaced) = (true, replaced || crashed),
            Event::Client(Client::Finished { is_write: true, result, .. }) => written |= result.is_ok(),
            Event::Client(Client::Notified { .. }) => fired = true,
            Event::Lock(Lock::Releasing { .. }) => (released, expired) = (true, false),
            Event::Service(Service::SessionExpired { .. }) => (released, expired) = (false, true),
            Event::Lock(Lock::Requested { .. }) => (released, expired) = (false, false),
            Event::Lock(Lock::Acquired { .. }) => (handed_on, outlived) = (handed_on || released, outlived || expired),
            Event::Scene(Scene::ServerCrashed { was_leader: true, .. }) => crashed = true,
            _ => {}
        }
    }
    [elected, written, fired, handed_on, replaced, outlived]
}
