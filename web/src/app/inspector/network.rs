//! A link, in both directions, and one message on it.

use yew::prelude::*;
use zooscope_core::view::{LinkView, MessageView, View};
use zooscope_core::{Duration, Host};
use zooscope_draw::text::{Phrase, label};
use zooscope_draw::{Pick, fill};

use crate::app::inspector::{Dossier, Scene, Section, fact, with_hex};
use crate::app::{PanelProps, Side};

const SLOWER_BY: Duration = Duration::millis(500);

pub fn link(Scene { view, .. }: &Scene, a: Host, b: Host) -> Dossier {
    let section = |(from, to)| {
        let state = match fault(view, from, to) {
            Some(LinkView { cut: true, .. }) => Phrase::LinkCut.to_string(),
            Some(LinkView { held: true, .. }) => Phrase::Held.to_string(),
            Some(link) => format!("+{}", label::duration(link.delay)),
            None => Phrase::LinkFine.to_string(),
        };
        let messages = on_link(view, from, to).map(|message| fact(Phrase::LinkInFlight, label::message(message)));
        Section::new(direction(view, from, to), [fact("", state)].into_iter().chain(messages))
    };
    let title = fill!(Phrase::LinkTitle, me = label::host(a, view), other = label::host(b, view)).to_string();
    Dossier { title, subtitle: String::new(), sections: [(a, b), (b, a)].map(section).into() }
}

pub fn link_actions(props: &PanelProps, a: Host, b: Host) -> Html {
    let view = &props.view;
    let ends = |from, to| format!("{} {}", label::host(from, view), label::host(to, view));
    let one_way = |(from, to)| {
        let (link, ends) = (fault(view, from, to), ends(from, to));
        let hold =
            if link.is_some_and(|link| link.held) { (Phrase::Release, "release") } else { (Phrase::Hold, "hold") };
        let delay = if link.is_some_and(|link| link.delay > Duration::ZERO) {
            (Phrase::Unslow, Duration::ZERO)
        } else {
            (Phrase::Slow, SLOWER_BY)
        };
        let can_deliver = on_link(view, from, to).next().is_some() && !link.is_some_and(|link| link.cut);
        html! {
            <div class="actions" role="group" aria-label={direction(view, from, to)}>
                <small>{ direction(view, from, to) }</small>
                { props.action(hold.0, format!("{} {ends}", hold.1)) }
                { props.action(delay.0, format!("delay {ends} {}", delay.1)) }
                { can_deliver.then(|| props.action(Phrase::DeliverNext, format!("deliver {ends}"))) }
            </div>
        }
    };
    html! { <>{ for [(a, b), (b, a)].map(one_way) }<div class="actions">{ props.action(Phrase::ResetLink, format!("reset {}", ends(a, b))) }</div></> }
}

pub fn message(Scene { view, .. }: &Scene, serial: u64) -> Dossier {
    let title = Phrase::MessageTitle.to_string();
    let Some(message) = view.messages.iter().find(|message| message.serial == serial) else {
        return Dossier { title, subtitle: Phrase::MessageGone.to_string(), sections: Vec::new() };
    };
    let due = if message.stalled { Phrase::FactStalled.to_string() } else { label::clock(message.span.due.0) };
    let facts = [
        Some(fact(Phrase::FactFrom, label::host(message.from, view))),
        Some(fact(Phrase::FactTo, label::host(message.to, view))),
        Some(fact(Phrase::FactSent, label::clock(message.span.began.0))),
        Some(fact(Phrase::FactDue, due)),
        message.op.map(|op| fact(Phrase::FactOperation, op)),
        message.event.map(|event| fact(Phrase::FactEvent, format!("{event:?}"))),
        message.path.as_ref().map(|path| fact(Phrase::FactPath, label::shorten(path.as_str(), 400))),
        message.xid.map(|xid| fact("xid", xid)),
        message.error.map(|code| fact(Phrase::FactError, format!("{code:?}"))),
        message.sender_state.map(|state| fact(Phrase::FactSender, format!("{state:?}").to_ascii_uppercase())),
        message.round.map(|round| fact(Phrase::FactRound, round)),
        message.vote.map(|vote| fact(Phrase::FactVote, vote.leader)),
        message.epoch.or(message.vote.map(|vote| vote.epoch)).map(|epoch| fact("epoch", epoch)),
        message.zxid.or(message.vote.map(|vote| vote.zxid)).map(|zxid| fact("zxid", with_hex(zxid))),
    ];
    let subtitle = message.kind.map_or_else(|| label::message(message), |kind| kind.name().to_owned());
    Dossier { title, subtitle, sections: vec![Section { heading: None, facts: facts.into_iter().flatten().collect() }] }
}

pub fn message_actions(props: &PanelProps, serial: u64) -> Html {
    let view = &props.view;
    let Some(message @ &MessageView { from, to, .. }) = view.messages.iter().find(|message| message.serial == serial)
    else {
        return Html::default();
    };
    let is_next =
        on_link(view, from, to).next() == Some(message) && !fault(view, from, to).is_some_and(|link| link.cut);
    let write = message.zxid.filter(|zxid| zxid.counter > 0);
    html! {
        <div class="actions">
            { is_next.then(|| props.action(Phrase::DeliverNext, format!("deliver {} {}", label::host(from, view), label::host(to, view)))) }
            <button onclick={props.open::<MouseEvent>(Side::Inspector(Pick::Link(from.min(to), from.max(to))))}>{ direction(view, from, to) }</button>
            if let Some(zxid) = write {
                <button onclick={props.open::<MouseEvent>(Side::Inspector(Pick::Write(zxid)))}>{ fill!(Phrase::WriteTrace, zxid = zxid).to_string() }</button>
            }
        </div>
    }
}

fn direction(view: &View, from: Host, to: Host) -> String {
    fill!(Phrase::LinkDirection, me = label::host(from, view), other = label::host(to, view)).to_string()
}

fn fault(view: &View, from: Host, to: Host) -> Option<&LinkView> {
    view.links.iter().find(|link| (link.from, link.to) == (from, to))
}

fn on_link(view: &View, from: Host, to: Host) -> impl Iterator<Item = &MessageView> {
    view.messages.iter().filter(move |message| (message.from, message.to) == (from, to))
}
