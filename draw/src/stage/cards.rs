//! The card beside a server that shows its reasoning: two votes compared, or a quorum being counted.

use yew::prelude::*;
use zooscope_core::event::{Broadcast, Election, Event, Recovery};
use zooscope_core::view::View;
use zooscope_core::{MessageKind, ServerId, ServerSet, Step, Vote, VoteField};

use crate::fill;
use crate::stage::geometry::{Rect, point};
use crate::stage::layout::Layout;
use crate::stage::{circle, group, path, rect, text};
use crate::text::{Phrase, label};

const SEAT_PITCH: f64 = 19.0;
const SEATS_PER_ROW: u8 = 9;

pub struct Card {
    server: ServerId,
    content: Content,
}

enum Content {
    Comparison { had: Vote, heard: Vote, decided_by: VoteField, switched: bool },
    Tally { class: &'static str, title: String, answered: ServerSet, voters: u8 },
}

impl Card {
    /// The one that goes with the caption, or else the tally of a leader that is counting.
    pub fn of(view: &View, step: &Step) -> Option<Self> {
        let mut card = Self::unsigned(view, step)?;
        // In a large ring the nearest free place may be beside another server.
        if let Content::Tally { class: "acks", title, .. } = &mut card.content
            && view.servers.len() > 6
        {
            *title = format!("{}: {title}", card.server);
        }
        Some(card)
    }

    fn unsigned(view: &View, step: &Step) -> Option<Self> {
        let voters = view.voters() as u8;
        let tally = |subject: String, answered: ServerSet| {
            let phrase = if answered.count() >= view.quorum { Phrase::TallyMet } else { Phrase::TallyNeeds };
            let title =
                fill!(phrase, subject = subject, quorum = view.quorum, count = answered.count(), voters = voters)
                    .to_string();
            Content::Tally { class: "acks", title, answered, voters }
        };
        let told = match step.note.event {
            Event::Election(
                Election::VoteChanged { had, heard, decided_by, .. }
                | Election::VoteKept { had, heard, decided_by, .. },
            ) => {
                let switched = matches!(step.note.event, Event::Election(Election::VoteChanged { .. }));
                Some(Content::Comparison { had, heard, decided_by, switched })
            }
            Event::Election(Election::QuorumSeen { candidate, backers, .. }) => {
                let me = step.note.actor?.server()?;
                let title = fill!(Phrase::TallyVotes, me = me, count = backers.count(), leader = candidate).to_string();
                Some(Content::Tally { class: "votes", title, answered: backers, voters })
            }
            Event::Recovery(Recovery::EpochProposed { reporters, .. }) => {
                Some(tally(MessageKind::FollowerInfo.name().into(), reporters))
            }
            Event::Recovery(Recovery::EpochAgreed { by, .. }) => Some(tally(MessageKind::AckEpoch.name().into(), by)),
            Event::Recovery(Recovery::Established { by, .. }) => Some(tally(MessageKind::NewLeader.name().into(), by)),
            Event::Broadcast(Broadcast::AckCounted { zxid, acks, .. }) => Some(tally(zxid.to_string(), acks)),
            Event::Broadcast(Broadcast::Committed { ref txn, acks, .. }) => Some(tally(txn.zxid.to_string(), acks)),
            _ => None,
        };
        if let Some((content, server)) = told.zip(step.note.actor.and_then(|actor| actor.server())) {
            return Some(Self { server, content });
        }
        let counting = view.servers.iter().filter_map(|server| Some((server, server.tally?)));
        let (server, counted) = counting.max_by_key(|(server, _)| server.accepted_epoch)?;
        let stage = if counted.awaited == MessageKind::Ack { MessageKind::NewLeader } else { counted.awaited };
        let subject = counted.zxid.map_or(stage.name().to_owned(), |zxid| zxid.to_string());
        Some(Self { server: server.id, content: tally(subject, counted.answered) })
    }

    /// Its width and height, and the server that it wants to be near.
    pub fn claim(&self) -> (f64, f64, ServerId) {
        match &self.content {
            Content::Comparison { .. } => (186.0, 92.0, self.server),
            Content::Tally { title, voters, .. } => {
                // A few widths only, so that the card does not twitch with each new title.
                let words = [146.0, 204.0, 232.0]
                    [usize::from(label::columns(title) > 19) + usize::from(label::columns(title) > 27)];
                let seats = f64::from((*voters).min(SEATS_PER_ROW)) * SEAT_PITCH + 16.0;
                (seats.max(words), 31.0 + f64::from(voters.div_ceil(SEATS_PER_ROW)) * SEAT_PITCH, self.server)
            }
        }
    }

    pub fn draw(&self, place: Rect, layout: &Layout) -> Html {
        let anchor = layout.at(self.server.into());
        let top = place.centre.y - place.height / 2.0;
        let tether = path("tether", format!("M{}L{}", anchor.pair(), place.centre.pair()));
        let tether = (!layout.is_blocked(self.server, place.centre)).then_some(tether);
        let mut parts: Vec<Html> = tether.into_iter().chain([rect("plate", place, 9.0)]).collect();
        let class = match &self.content {
            &Content::Comparison { had, heard, decided_by, switched } => {
                parts.push(text("cell winner", place.centre.x - 64.0, top + 20.0, self.server));
                parts.extend(comparison(had, heard, decided_by, switched, place.centre.x, top));
                "comparison votes"
            }
            Content::Tally { class, title, answered, voters } => {
                parts.push(text("cell", place.centre.x, top + 17.0, title));
                for index in 0..*voters {
                    let column = f64::from(index % SEATS_PER_ROW) - f64::from((*voters).min(SEATS_PER_ROW) - 1) / 2.0;
                    let at = point(
                        place.centre.x + column * SEAT_PITCH,
                        top + 34.0 + f64::from(index / SEATS_PER_ROW) * SEAT_PITCH,
                    );
                    let class = classes!("seat", answered.contains(ServerId(index + 1)).then_some("answered"));
                    parts.push(group(class, vec![circle("", at, 8.0), text("", at.x, at.y + 3.4, index + 1)]));
                }
                class
            }
        };
        group(classes!("card", class), parts)
    }
}

/// The fields are compared from the left, and the first that differs decides.
fn comparison(had: Vote, heard: Vote, decided_by: VoteField, switched: bool, middle: f64, top: f64) -> Vec<Html> {
    let row = |index: u8| top + 20.0 + f64::from(index) * 20.0;
    let mut cells =
        vec![text("cell", middle - 64.0, row(1), Phrase::Heard), text("cell", middle - 64.0, row(2), Phrase::Had)];
    for (field, heading, x) in
        [(VoteField::Epoch, "epoch", -18.0), (VoteField::Zxid, "zxid", 28.0), (VoteField::Id, "id", 68.0)]
    {
        cells.push(text("cell quiet", middle + x, row(0), heading));
        for (index, vote) in [(1, heard), (2, had)] {
            let value = match field {
                VoteField::Epoch => vote.epoch.to_string(),
                VoteField::Zxid => vote.zxid.to_string(),
                VoteField::Id => vote.leader.to_string(),
            };
            let class = match field.cmp(&decided_by) {
                std::cmp::Ordering::Equal if (vote == heard) == switched => "cell winner",
                std::cmp::Ordering::Greater => "cell quiet",
                _ => "cell",
            };
            cells.push(text(class, middle + x, row(index), value));
        }
        // With the rule broken, fields that differ are passed over.
        if field == decided_by || (field < decided_by && (decided_by != VoteField::Id || had.has_same_history(heard))) {
            let (class, verdict) =
                if field == decided_by { ("cell winner", Phrase::Wins) } else { ("cell tie", Phrase::Tie) };
            cells.push(text(class, middle + x, row(3), verdict));
        }
    }
    cells
}
