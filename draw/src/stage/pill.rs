//! What a message says: its name, and the data that it carries.

use yew::prelude::*;
use zooscope_core::scenario::Detail;
use zooscope_core::view::{Carried, MessageView};
use zooscope_core::{MessageKind, Op, Read, ServerState, Write};

use crate::stage::geometry::{Rect, point};
use crate::stage::lettering::Font;
use crate::stage::{Frame, group, rect, text};
use crate::text::{Phrase, label, payload};

pub const HEIGHT: f64 = 22.0;

#[derive(PartialEq)]
pub struct Pill {
    name: String,
    data: String,
    /// The slot for the data is there, and is empty.
    is_empty: bool,
}

impl Pill {
    pub fn of(message: &MessageView, frame: &Frame) -> Self {
        let (name, data) = words(message, frame);
        let room = if frame.layout.is_narrow() { 82.0 } else { 124.0 };
        Self { name, data: Font::Mono.fit(&data, room), is_empty: message.event.is_some() }
    }

    pub fn width(&self) -> f64 {
        Font::Mono.width(&self.name) + 16.0 + if self.data.is_empty() { 0.0 } else { self.slot_width() }
    }

    fn slot_width(&self) -> f64 {
        Font::Mono.width(&self.data) + 10.0
    }

    pub fn title(&self) -> String {
        format!("{} {}", self.name, self.data).trim_end().to_owned()
    }

    pub fn draw(&self, place: Rect) -> Html {
        let (left, y) = (place.centre.x - place.width / 2.0, place.centre.y);
        let slot =
            Rect::new(point(left + place.width - 3.0 - self.slot_width() / 2.0, y), self.slot_width(), HEIGHT - 6.0);
        let data = (!self.data.is_empty()).then(|| {
            let parts = vec![rect("", slot, 8.0), text("mono", slot.centre.x, y + 4.0, &self.data)];
            group(classes!("payload", self.is_empty.then_some("empty")), parts)
        });
        html! { <>{ rect("pill", place, HEIGHT / 2.0) }{ text("label start", left + 8.0, y + 4.0, &self.name) }{ data }</> }
    }
}

fn words(message: &MessageView, frame: &Frame) -> (String, String) {
    let names = &frame.contents.names;
    let carried = frame.contents.messages.iter().find(|carried| carried.0 == message.serial).map(|carried| &carried.1);
    let Some(kind) = message.kind else { return (label::message(message), String::new()) };
    let name = if frame.is_plain() { plain_name(kind) } else { kind.name() }.to_owned();
    match (carried, message) {
        (_, MessageView { vote: Some(vote), sender_state, .. }) => match sender_state {
            Some(ServerState::Leading) => (Phrase::ILead.to_string(), String::new()),
            Some(ServerState::Following) => (Phrase::PillFollow.to_string(), vote.leader.to_string()),
            _ => (Phrase::PillVote.to_string(), vote.leader.to_string()),
        },
        (_, MessageView { event: Some(event), .. }) => (format!("{event:?}"), Phrase::PillNoValue.to_string()),
        (Some(Carried::Txn(txn)), _) => (name, payload::txn(txn, names)),
        (Some(Carried::Request(op)), _) => {
            let name = match **op {
                _ if frame.inside.detail != Detail::Plain => op.name(),
                Op::Write(Write::SetData { .. }) => Phrase::PillWrite.text(),
                Op::Read(Read::GetData { .. }) => Phrase::PillRead.text(),
                _ => op.name(),
            };
            (name.to_owned(), payload::request(op))
        }
        (Some(Carried::Reply(outcome)), _) => (Phrase::Reply.to_string(), payload::reply(outcome)),
        _ if matches!(kind, MessageKind::Vote | MessageKind::Reply | MessageKind::Connect) || message.op.is_some() => {
            (label::message(message), String::new())
        }
        (_, MessageView { zxid, .. }) if frame.is_plain() => {
            let txn = zxid
                .filter(|_| matches!(kind, MessageKind::Ack | MessageKind::Commit))
                .and_then(|zxid| frame.contents.txn(zxid));
            (name, txn.map(|txn| payload::entry(txn, names)).unwrap_or_default())
        }
        (_, MessageView { zxid: Some(zxid), .. }) => (name, zxid.to_string()),
        (_, MessageView { epoch, .. }) => (name, epoch.map(|epoch| epoch.to_string()).unwrap_or_default()),
    }
}

fn plain_name(kind: MessageKind) -> &'static str {
    use MessageKind as Kind;
    let phrase = match kind {
        Kind::Proposal => Phrase::PillSave,
        Kind::Ack => Phrase::PillSaved,
        Kind::Commit | Kind::Inform => Phrase::PillFinal,
        Kind::FollowerInfo | Kind::ObserverInfo => Phrase::PillJoin,
        Kind::LeaderInfo => Phrase::PillTerm,
        Kind::AckEpoch => Phrase::PillPromise,
        Kind::Diff | Kind::Snap => Phrase::PillCatchUp,
        Kind::Trunc => Phrase::PillDrop,
        Kind::NewLeader => Phrase::PillConfirm,
        Kind::UpToDate => Phrase::PillServe,
        _ => return kind.name(),
    };
    phrase.text()
}
