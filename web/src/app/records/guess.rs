//! Guessing what a server will do with its next input. The answer is read off the world, before and after.

use zooscope_core::view::{ServerDetail, ServerView};
use zooscope_core::{ServerId, ServerState, Timeline};
use zooscope_draw::text::Phrase;

/// What of one server decides the answer.
pub struct Sighting {
    server: ServerView,
    detail: ServerDetail,
    last_sent: Option<u64>,
}

pub fn choices(server: &ServerView) -> [Phrase; 4] {
    if server.ballot.is_some() {
        [Phrase::GuessSwitch, Phrase::GuessKeep, Phrase::GuessLead, Phrase::GuessFollow]
    } else {
        [Phrase::GuessWrite, Phrase::GuessSend, Phrase::GuessLook, Phrase::GuessNothing]
    }
}

impl Sighting {
    pub fn of(timeline: &Timeline, id: ServerId) -> Self {
        let view = timeline.view();
        let sent = view.messages.iter().filter(|message| message.from == id.into() && message.kind.is_some());
        Self {
            last_sent: sent.map(|message| message.serial).max(),
            server: view.servers[id.index()].clone(),
            detail: ServerDetail::of(timeline.run().world(), id),
        }
    }

    /// The choices that came true, the most telling first. `was_flush` if the input was its own disk's.
    pub fn outcomes(&self, after: &Self, was_flush: bool) -> Vec<Phrase> {
        if self.server.ballot.is_some() {
            return vec![match after.server.state {
                Some(ServerState::Leading) => Phrase::GuessLead,
                Some(ServerState::Following) => Phrase::GuessFollow,
                _ if after.detail.vote == self.detail.vote => Phrase::GuessKeep,
                _ => Phrase::GuessSwitch,
            }];
        }
        let has_sent = after.last_sent > self.last_sent;
        let is_looking = |sighting: &Self| sighting.server.state == Some(ServerState::Looking);
        let outcomes = [
            (Phrase::GuessLook, (is_looking(after) && !is_looking(self)) || after.server.ballot.is_some()),
            (Phrase::GuessSend, has_sent),
            (Phrase::GuessWrite, after.detail.unflushed + usize::from(was_flush) > self.detail.unflushed),
            (Phrase::GuessNothing, !has_sent),
        ];
        outcomes.into_iter().filter(|outcome| outcome.1).map(|outcome| outcome.0).collect()
    }
}
