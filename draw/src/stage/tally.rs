//! A count that fills up to the quorum line: of votes, of promises or of copies.

use yew::prelude::*;
use zooscope_core::event::{Broadcast, Election, Event, Recovery};
use zooscope_core::{MessageKind, ServerId, ServerSet, Zxid};

use crate::fill;
use crate::stage::geometry::{Rect, point};
use crate::stage::lettering::Font;
use crate::stage::{Frame, marks, path};
use crate::text::{Phrase, payload};

const SEATS_PER_ROW: usize = 7;
const PITCH: f64 = 22.0;

pub struct Tally {
    pub server: ServerId,
    title: Phrase,
    subject: String,
    answered: ServerSet,
}

impl Tally {
    /// The one that goes with the caption, or else that of a leader that is counting.
    pub fn of(frame: &Frame) -> Option<Self> {
        let write = |zxid: Zxid| match frame.contents.txn(zxid).map(|txn| payload::txn(txn, &frame.contents.names)) {
            Some(what) if frame.is_plain() => what,
            None if frame.is_plain() => String::new(),
            what => format!("{zxid} {}", what.unwrap_or_default()),
        };
        let stage = |kind: MessageKind, answered: ServerSet| {
            let title = match kind {
                MessageKind::FollowerInfo => Phrase::TallyJoin,
                MessageKind::AckEpoch => Phrase::TallyPromise,
                _ => Phrase::TallyCatchUp,
            };
            (title, if frame.is_plain() { String::new() } else { kind.name().to_owned() }, answered)
        };
        let note = &frame.props.step.note;
        let told = match note.event {
            Event::Election(Election::QuorumSeen { candidate, backers, .. }) => {
                Some((Phrase::TallyElect, candidate.to_string(), backers))
            }
            Event::Recovery(Recovery::EpochProposed { reporters, .. }) => {
                Some(stage(MessageKind::FollowerInfo, reporters))
            }
            Event::Recovery(Recovery::EpochAgreed { by, .. }) => Some(stage(MessageKind::AckEpoch, by)),
            Event::Recovery(Recovery::Established { by, .. }) => Some(stage(MessageKind::NewLeader, by)),
            Event::Broadcast(Broadcast::AckCounted { zxid, acks, .. }) => {
                Some((Phrase::TallyCommit, write(zxid), acks))
            }
            Event::Broadcast(Broadcast::Committed { ref txn, acks, .. }) => {
                Some((Phrase::TallyCommitted, write(txn.zxid), acks))
            }
            _ => None,
        };
        let ((title, subject, answered), server) =
            told.zip(note.actor.and_then(|actor| actor.server())).or_else(|| {
                let counting = frame.view.servers.iter().filter_map(|server| Some((server, server.tally?)));
                let (server, counted) = counting.max_by_key(|(server, _)| server.accepted_epoch)?;
                let kind = if counted.awaited == MessageKind::Ack { MessageKind::NewLeader } else { counted.awaited };
                let copies = counted.zxid.map(|zxid| (Phrase::TallyCommit, write(zxid), counted.answered));
                Some((copies.unwrap_or_else(|| stage(kind, counted.answered)), server.id))
            })?;
        Some(Self { server, title, subject, answered })
    }

    pub fn height(voters: usize) -> f64 {
        42.0 + PITCH * voters.div_ceil(SEATS_PER_ROW).min(2) as f64
    }

    pub fn draw(&self, place: Rect, frame: &Frame) -> Vec<Html> {
        let (left, top) = (place.centre.x - place.width / 2.0 + 7.0, place.centre.y - place.height / 2.0);
        let (quorum, room) = (usize::from(frame.view.quorum), place.width - 12.0);
        let mut parts = vec![
            Font::Bold.write("title start", left, top + 17.0, room, fill!(self.title, quorum = quorum)),
            Font::Mono.write("mono start", left, top + 32.0, room, &self.subject),
        ];
        let place_of = |index: usize| {
            let beyond =
                if index >= quorum && index / SEATS_PER_ROW == (quorum.max(1) - 1) / SEATS_PER_ROW { 5.0 } else { 0.0 };
            point(
                left + 10.0 + beyond + PITCH * (index % SEATS_PER_ROW) as f64,
                top + 49.0 + PITCH * (index / SEATS_PER_ROW) as f64,
            )
        };
        let mut answered = self.answered.iter();
        let seats = 0..frame.view.voters().min(2 * SEATS_PER_ROW);
        parts.extend(seats.map(|index| marks::seat(place_of(index), "", answered.next())));
        parts.push(path("quorum", format!("M{}v24", (place_of(quorum.max(1) - 1) + point(13.5, -12.0)).pair())));
        parts
    }
}
