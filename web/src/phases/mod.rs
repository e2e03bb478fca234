//! The phase bar, and beside it the choice of detail.

mod story;

use std::rc::Rc;

use yew::prelude::*;
use zooscope_core::scenario::Detail;
use zooscope_core::view::View;
use zooscope_draw::text::Phrase;

use crate::driver::Driver;
use crate::phases::story::{Phase, Phases};

const LEVELS: [(Detail, Phrase); 3] = [
    (Detail::Client, Phrase::DetailClient),
    (Detail::Plain, Phrase::DetailPlain),
    (Detail::Protocol, Phrase::DetailProtocol),
];

#[hook]
pub fn use_bar(driver: &Driver, view: &View) -> Rc<Html> {
    // A watch's change is also a write's commit, and the bar must not turn into another under the pointer.
    let clicked = use_mut_ref(|| None::<(_, Phases)>);
    let player = driver.player();
    let (told, first_step, detail) = (player.told().0, player.first_step(), player.detail());
    let scenario = Rc::as_ptr(player.timeline().run().scenario());
    use_memo((told, player.timeline().step_count(), scenario, detail, player.language()), |_| {
        clicked.borrow_mut().take_if(|(place, _)| *place != (scenario, told));
        let kept = clicked.borrow().as_ref().map(|(_, phases)| phases.clone());
        // A figure opens on the last step before its story, and that story is the one to offer.
        let is_opening = told == first_step && told > 0 && told + 1 < player.timeline().step_count();
        let has_begun = !is_opening || kept.is_some();
        let phases = kept.or_else(|| Phases::at(player.timeline(), told + usize::from(is_opening), view));
        let button = |phases: &Phases, phase: Phase| {
            let (name, start) = (name(phase, detail)?, phases.start(phase, first_step));
            let (clicked, mut chosen) = (clicked.clone(), phases.clone());
            chosen.current = phase;
            let onclick = driver.on::<MouseEvent>(move |player| {
                if let Some(step) = start {
                    clicked.replace(Some(((scenario, step), chosen.clone())));
                    player.visit(step);
                }
            });
            let (class, current) =
                ((phase < phases.current).then_some("past"), (phase == phases.current && has_begun).then_some("step"));
            Some(
                html! { <button {class} aria-current={current} disabled={start.is_none()} {onclick}>{ name.text() }</button> },
            )
        };
        let buttons = phases.iter().flat_map(|phases| phases.all().iter().filter_map(|&phase| button(phases, phase)));
        html! {
            <div class="phases">
                <div role="group" aria-label={Phrase::BarTitle.text()}>{ for buttons }</div>
                { levels(driver.clone(), detail) }
            </div>
        }
    })
}

fn levels(driver: Driver, detail: Detail) -> Html {
    let onchange = move |event: Event| {
        let level = LEVELS.get(crate::panels::chosen(&event)).map(|level| level.0);
        driver.change(|player| player.set_detail(level));
    };
    html! {
        <select key={detail.name()} aria-label={Phrase::DetailTitle.text()} title={Phrase::DetailTitle.text()} {onchange}>
            { for LEVELS.map(|(level, name)| html! { <option selected={level == detail}>{ name.text() }</option> }) }
        </select>
    }
}

/// `None` for a phase that this level does not show.
fn name(phase: Phase, detail: Detail) -> Option<Phrase> {
    let inside = |name: Phrase| (detail != Detail::Client).then_some(name);
    Some(match phase {
        Phase::NoLeader => inside(Phrase::BarNoLeader)?,
        Phase::Vote => inside(Phrase::BarVote)?,
        Phase::Majority => inside(Phrase::BarMajority)?,
        Phase::CatchUp => inside(Phrase::BarCatchUp)?,
        Phase::Serve => inside(Phrase::BarServe)?,
        Phase::Request => Phrase::BarRequest,
        Phase::Propose => inside(Phrase::BarPropose)?,
        Phase::Ack => inside(if detail == Detail::Protocol { Phrase::BarAck } else { Phrase::BarSave })?,
        Phase::Commit => Phrase::BarCommit,
        Phase::Reply => Phrase::BarReply,
        Phase::Read => Phrase::BarRead,
        Phase::Answer => Phrase::BarAnswer,
        Phase::WatchSet => Phrase::BarWatchSet,
        Phase::Change => Phrase::BarChange,
        Phase::LineUp => Phrase::BarLineUp,
        Phase::Leaves => Phrase::BarLeaves,
        Phase::NodeGoes => Phrase::BarNodeGoes,
        Phase::Fires => Phrase::BarFires,
        Phase::Told => Phrase::BarTold,
        Phase::Handoff => Phrase::BarHandoff,
    })
}
