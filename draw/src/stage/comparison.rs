//! Two votes side by side. They are compared from the top, and the first row that differs decides.

use std::cmp::Ordering;

use yew::prelude::*;
use zooscope_core::event::{Election, Event};
use zooscope_core::{Note, Remark, ServerState, Vote, VoteField, VoteRead};

use crate::fill;
use crate::stage::geometry::{Rect, point};
use crate::stage::lettering::Font;
use crate::stage::{Frame, group, marks, rect, text};
use crate::text::{Phrase, payload};

const LINE: f64 = 17.0;

pub struct Comparison {
    had: Vote,
    heard: Vote,
    /// Its own and the sender's, where they settle the matter.
    rounds: Option<(u32, u32)>,
    decided_by: Option<VoteField>,
    verdict: String,
}

impl Comparison {
    pub fn of(note: &Note) -> Option<Self> {
        let verdict = |phrase: Phrase, from: zooscope_core::ServerId| fill!(phrase, other = from).to_string();
        let (phrase, from, had, heard, decided_by) = match (&note.event, note.remark()) {
            (&Event::Election(Election::VoteChanged { from, had, heard, decided_by }), _) => {
                (Phrase::VerdictWins, from, had, heard, decided_by)
            }
            (&Event::Election(Election::VoteKept { from, had, heard, decided_by }), _) => {
                (Phrase::VerdictLoses, from, had, heard, decided_by)
            }
            (_, Some(&Remark::VoteRead(VoteRead { from, sender_state, had, own_round, heard, round, .. }))) => {
                let (phrase, rounds) = match round.cmp(&own_round) {
                    _ if sender_state != ServerState::Looking => (Phrase::VerdictSettled, None),
                    Ordering::Less => (Phrase::VerdictOld, Some((own_round, round))),
                    Ordering::Greater => (Phrase::VerdictLater, Some((own_round, round))),
                    Ordering::Equal => (Phrase::VerdictSame, None),
                };
                return Some(Self { had, heard, rounds, decided_by: None, verdict: verdict(phrase, from) });
            }
            _ => return None,
        };
        Some(Self { had, heard, rounds: None, decided_by: Some(decided_by), verdict: verdict(phrase, from) })
    }

    pub fn draw(&self, place: Rect, frame: &Frame) -> Vec<Html> {
        let (left, top) = (place.centre.x - place.width / 2.0 + 7.0, place.centre.y - place.height / 2.0);
        let (columns, is_plain) = ([left + 83.0, left + 137.0], frame.is_plain());
        let entry = |vote: Vote| match frame.contents.txn(vote.zxid) {
            Some(txn) if is_plain => payload::entry(txn, &frame.contents.names),
            None if is_plain => if vote.zxid.counter == 0 { "–" } else { "…" }.to_owned(),
            _ => vote.zxid.to_string(),
        };
        let (had, heard) = (self.had, self.heard);
        let field = |field: VoteField, title: String, order: Ordering, value: &dyn Fn(Vote) -> String| {
            let class = match self.decided_by.map(|decider| field.cmp(&decider)) {
                Some(Ordering::Equal) => "deciding",
                Some(Ordering::Less) => "",
                None if had == heard && self.rounds.is_none() => "",
                _ => "unread",
            };
            (class, title, order, [value(had), value(heard)])
        };
        let epoch = if is_plain { Phrase::RowTerm.text() } else { "epoch" };
        let mut rows = vec![
            field(VoteField::Epoch, epoch.to_owned(), had.epoch.cmp(&heard.epoch), &|vote| vote.epoch.to_string()),
            field(VoteField::Zxid, Phrase::RowLastEntry.to_string(), had.zxid.cmp(&heard.zxid), &entry),
            field(VoteField::Id, Phrase::RowServerId.to_string(), had.leader.cmp(&heard.leader), &|vote| {
                vote.leader.0.to_string()
            }),
        ];
        if let Some((own, other)) = self.rounds {
            rows.pop();
            rows.insert(
                0,
                ("deciding", Phrase::RowRound.to_string(), own.cmp(&other), [own.to_string(), other.to_string()]),
            );
        }
        let mut parts = vec![text("quiet start", left, top + 18.0, Phrase::WhoIsNewer)];
        let seat = |(x, vote): (f64, Vote)| {
            marks::seat(point(x, top + 14.0), marks::server_hue(vote.leader), Some(vote.leader))
        };
        parts.extend(columns.into_iter().zip([had, heard]).map(seat));
        for (index, (class, title, order, values)) in rows.into_iter().enumerate() {
            let y = top + 39.0 + LINE * index as f64;
            let sign = ["<", "=", ">"][(order as i8 + 1) as usize];
            let mut cells = vec![
                rect("", Rect::new(point(place.centre.x, y - 4.0), place.width - 6.0, LINE), 4.0),
                text("start", left, y, title),
                text("mono", left + 110.0, y, sign),
            ];
            cells.extend(columns.into_iter().zip(values).map(|(x, value)| Font::Mono.write("mono", x, y, 44.0, value)));
            parts.push(group(classes!("field", class), cells));
        }
        parts.push(Font::Bold.write("title", place.centre.x, top + 93.0, place.width - 8.0, &self.verdict));
        parts
    }
}
