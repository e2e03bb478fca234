//! Every step's caption, around the one shown, with a filter.

use std::rc::Rc;

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, HtmlInputElement};
use yew::prelude::*;
use zooscope_core::Remark;
use zooscope_core::Step;
use zooscope_core::event::{Event as Happening, Service};
use zooscope_draw::text::{Phrase, caption, label};
use zooscope_draw::{Pick, fill};

use crate::app::inspector::use_traced;
use crate::app::{PanelProps, Side, chosen};

const SHOWN_BEFORE: usize = 50;
const SHOWN_AFTER: usize = 25;
/// Each way from the step shown. Filtering by words means writing each caption.
const SEARCHED: usize = 1_500;

const KINDS: [Phrase; 7] = [
    Phrase::KindAll,
    Phrase::KindElection,
    Phrase::KindRecovery,
    Phrase::KindWrites,
    Phrase::KindSessions,
    Phrase::KindRecipes,
    Phrase::KindFaults,
];

#[component]
pub fn Events(props: &PanelProps) -> Html {
    let (words, kind) = (use_state_eq(String::new), use_state_eq(|| 0));
    let (traced, body) = (use_traced(props), use_node_ref());
    let player = props.driver.player();
    let timeline = player.timeline();
    let position = timeline.position();
    let inputs = (
        position,
        timeline.step_count(),
        (*words).clone(),
        *kind,
        traced.clone(),
        player.language(),
        Rc::as_ptr(timeline.run().scenario()),
    );
    let list = use_memo(inputs, |_| {
        let wanted = words.to_ascii_lowercase();
        let matches = |(_, step): &(usize, &Step)| {
            let has_words = || {
                let caption = caption(&step.note, timeline.names()).to_string().to_ascii_lowercase();
                wanted.split_whitespace().all(|word| caption.contains(word))
            };
            (*kind == 0 || KINDS[*kind] == kind_of(step)) && (wanted.is_empty() || has_words())
        };
        let all = || timeline.steps(0..usize::MAX).enumerate();
        let mut shown: Vec<_> =
            all().take(position + 1).rev().take(SEARCHED).filter(matches).take(SHOWN_BEFORE).collect();
        let latest = shown.first().map(|&(index, _)| index);
        shown.reverse();
        shown.extend(all().skip(position + 1).take(SEARCHED).filter(matches).take(SHOWN_AFTER));
        let events = shown.iter().map(|&(index, step)| {
            let class = classes!("event", (index > position).then_some("ahead"), (Some(index) == latest).then_some("now"));
            html! {
                <li key={index} class={classes!(traced.contains(&index).then_some("traced"))}>
                    <button {class} onclick={props.driver.on::<MouseEvent>(move |player| player.visit(index))}>
                        <small>{ label::clock(step.note.time.0) }</small><span>{ caption(&step.note, timeline.names()).html() }</span>
                    </button>
                    if let Some(zxid) = step.write() {
                        <button class="link" aria-label={fill!(Phrase::WriteTrace, zxid = zxid).to_string()}
                            onclick={props.open::<MouseEvent>(Side::Inspector(Pick::Write(zxid)))}>{ zxid.to_string() }</button>
                    }
                </li>
            }
        });
        html! { if shown.is_empty() { <p class="quiet empty">{ Phrase::NoEvents.text() }</p> } else { <ol>{ for events }</ol> } }
    });
    use_effect_with((body.clone(), Rc::as_ptr(&list), position), |(body, ..)| {
        let body: Option<Element> = body.cast();
        let now = body.as_ref().and_then(|body| body.query_selector(".now").ok()??.dyn_into::<HtmlElement>().ok());
        if let (Some(body), Some(now)) = (body, now) {
            body.set_scroll_top(now.offset_top() - body.client_height() * 3 / 5);
        }
    });
    let oninput = move |event: InputEvent| words.set(event.target_unchecked_into::<HtmlInputElement>().value());
    html! {
        <>
            <div class="toolbar">
                <input type="search" aria-label={Phrase::FilterWords.text()} placeholder={Phrase::FilterWords.text()} {oninput} />
                <select aria-label={Phrase::FilterKind.text()} onchange={let kind = kind.setter(); move |event| kind.set(chosen(&event))}>
                    { for KINDS.iter().enumerate().map(|(index, name)| html! { <option selected={index == *kind}>{ name.text() }</option> }) }
                </select>
            </div>
            <div class="body events" ref={body} tabindex="0">{ Html::clone(&list) }</div>
        </>
    }
}

fn kind_of(step: &Step) -> Phrase {
    match step.note.event {
        _ if matches!(step.note.remark(), Some(Remark::LateProposal(_))) => Phrase::KindWrites,
        _ if matches!(step.note.remark(), Some(Remark::VoteRead(_) | Remark::VoteAnswered { .. })) => {
            Phrase::KindElection
        }
        Happening::Election(_) => Phrase::KindElection,
        Happening::Recovery(_) => Phrase::KindRecovery,
        Happening::Broadcast(_)
        | Happening::Service(Service::Forwarded { .. } | Service::Applied { .. } | Service::Replied { .. }) => {
            Phrase::KindWrites
        }
        Happening::Service(_) | Happening::Client(_) => Phrase::KindSessions,
        Happening::Curator(_) | Happening::Lock(_) | Happening::Recipe(_) => Phrase::KindRecipes,
        Happening::Scene(_) | Happening::Violation(_) => Phrase::KindFaults,
    }
}
