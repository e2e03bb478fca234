//! Play, pause, step and speed, and the scrubber with its landmarks.

use web_sys::HtmlInputElement;
use yew::prelude::*;
use zooscope_core::event::{Client, Event, Lock, Recovery, Scene, Service};
use zooscope_core::{Op, Step};
use zooscope_draw::fill;
use zooscope_draw::text::{Phrase, label};

use crate::driver::Driver;
use crate::player::Player;

/// The pixels of the bar that are not scrubber, and what one letter of a landmark takes.
const BUTTONS_WIDTH: f64 = 350.0;
const LETTER_WIDTH: f64 = 6.5;
const LANDMARK_STEPS_MAX: usize = 5_000;

pub fn draw(driver: &Driver, player: &Player, markers: Html) -> Html {
    let button = |class, name: Phrase, icon: &'static str, change: fn(&mut Player)| {
        html! {
            <button {class} aria-label={name.text()} title={name.text()} onclick={driver.on::<MouseEvent>(change)}>
                <svg viewBox="0 0 16 16" aria-hidden="true"><path d={icon} /></svg>
            </button>
        }
    };
    let (toggle_name, toggle_icon) = if player.is_playing() {
        (Phrase::Pause, "M3 2h3.5v12H3zM9.5 2H13v12H9.5z")
    } else {
        (Phrase::Play, "M3.5 1.5l11 6.5-11 6.5z")
    };
    let speed = if player.speed() < 1.0 { "½×".to_owned() } else { format!("{}×", player.speed() as u32) };

    let first = player.first_step();
    let (position, last) =
        (player.timeline().position().saturating_sub(first), player.timeline().step_count() - 1 - first);
    let seeker = driver.clone();
    let oninput = move |event: InputEvent| {
        let step = event.target_unchecked_into::<HtmlInputElement>().value_as_number() as usize;
        seeker.change(|player| {
            player.pause();
            player.seek_step(first + step);
        });
    };
    let micros = player.clock() as u64;
    let clock = format!("{}.{:04} s", micros / 1_000_000, micros % 1_000_000 / 100);
    let remark = match (player.is_endless(), player.is_playing()) {
        _ if player.is_hurrying() => Phrase::Hurrying,
        (false, _) => Phrase::StepOf,
        (true, true) => Phrase::StepNumber,
        (true, false) => Phrase::PausedAt,
    };
    let remark = fill!(remark, step = position, count = last).to_string();
    html! {
        <div class="controls" data-step={position.to_string()}>
            { button("icon", Phrase::StepBack, "M3 3h2v10H3zM13 3v10L6 8z", Player::back) }
            { button(if player.waits_for_play() { "icon primary beckoning" } else { "icon primary" }, toggle_name, toggle_icon, toggle) }
            { button("icon", Phrase::StepForward, "M11 3h2v10h-2zM3 3v10l7-5z", Player::glide) }
            <button class="speed" aria-label={Phrase::Speed.text()} title={Phrase::Speed.text()}
                onclick={driver.on::<MouseEvent>(Player::next_speed)}>{ speed }</button>
            <div class="scrubber">
                <svg aria-hidden="true">
                    <rect class="rail" y="27" width="100%" height="4" rx="2" />
                    <rect class="played" y="27" width={percent(position, last)} height="4" rx="2" />
                    <g>{ markers }</g>
                    <circle class="thumb" cx={percent(position, last)} cy="29" r="7" />
                </svg>
                <input type="range" aria-label={Phrase::Timeline.text()} min="0" max={last.to_string()}
                    value={position.to_string()} {oninput} />
            </div>
            <div class={classes!("clock", player.is_hurrying().then_some("hurrying"))}><b>{ clock }</b><small>{ remark }</small></div>
        </div>
    }
}

pub fn toggle(player: &mut Player) {
    if player.is_playing() { player.pause() } else { player.play() }
}

/// A dot for each turning point, named where there is room. The latest have first claim to it.
pub fn markers(player: &Player, room: Option<(f64, f64)>) -> Html {
    let steps = player.timeline().steps(player.first_step()..usize::MAX);
    let (last, width) = (steps.len() - 1, room.map_or(0.0, |room| room.0 - BUTTONS_WIDTH));
    let (mut named_from, mut dotted_from) = (f64::MAX, f64::MAX);
    let landmarks = steps.enumerate().rev().take(LANDMARK_STEPS_MAX).filter_map(|(index, step)| {
        let (class, phrase) = landmark(step)?;
        let me = step.note.actor.map(|actor| player.timeline().names().of(actor)).unwrap_or_default();
        let name = fill!(phrase, me = label::shorten(&me, 8)).to_string();
        let (x, half) = (width * index as f64 / last.max(1) as f64, label::columns(&name) as f64 * LETTER_WIDTH / 2.0);
        if x + 8.0 > dotted_from {
            return None;
        }
        dotted_from = x;
        let name = (width > 200.0 && x + half < named_from).then(|| {
            named_from = x - half - 6.0;
            html! { <text x={percent(index, last)} y="14">{ name }</text> }
        });
        Some(html! { <g {class}><circle cx={percent(index, last)} cy="29" r="4.5" />{ name }</g> })
    });
    landmarks.collect()
}

fn landmark(step: &Step) -> Option<(&'static str, Phrase)> {
    Some(match &step.note.event {
        Event::Recovery(Recovery::Established { .. }) => ("elected", Phrase::MarkElected),
        Event::Scene(Scene::ServerCrashed { .. } | Scene::ClientCrashed { .. }) => ("fault", Phrase::MarkCrash),
        Event::Violation(_) => ("fault", Phrase::MarkBroken),
        Event::Service(Service::SessionExpired { .. }) => ("fault", Phrase::MarkExpired),
        Event::Client(Client::Requested { op, .. }) if matches!(**op, Op::Write(_)) => ("written", Phrase::MarkWrite),
        Event::Client(Client::Notified { .. }) => ("fired", Phrase::MarkWatch),
        Event::Lock(Lock::Acquired { .. }) => ("written", Phrase::MarkLock),
        _ => return None,
    })
}

fn percent(step: usize, last: usize) -> String {
    let permille = step as u64 * 1_000 / last.max(1) as u64;
    format!("{}.{}%", permille / 10, permille % 10)
}
