//! Votes, their order, and the one message of an election.

use serde::Serialize;

use crate::ids::{Epoch, ServerId, Zxid};

/// A candidate and its history. The derived order is the election's rule: epoch, then zxid, then id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Vote {
    /// The candidate's currentEpoch.
    pub epoch: Epoch,
    pub zxid: Zxid,
    pub leader: ServerId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum VoteField {
    Epoch,
    Zxid,
    Id,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum ServerState {
    Looking,
    Following,
    Leading,
    Observing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Notification {
    /// The sender's state.
    pub state: ServerState,
    /// An observer starts with none, which ranks below every vote.
    pub vote: Option<Vote>,
    /// The sender's logical clock (`electionEpoch`). It counts elections, and has nothing to do with epochs.
    pub round: u32,
}

impl Vote {
    /// The first field in which two votes differ, and so the one that decides between them.
    pub fn decided_by(self, other: Vote) -> VoteField {
        if self.epoch != other.epoch {
            VoteField::Epoch
        } else if self.zxid != other.zxid {
            VoteField::Zxid
        } else {
            VoteField::Id
        }
    }
}

impl Notification {
    /// Servers that joined one leader in different rounds still agree, so only a looking one must match in full.
    pub fn agrees_with(&self, other: &Notification) -> bool {
        if self.state == ServerState::Looking || other.state == ServerState::Looking {
            (self.vote, self.round) == (other.vote, other.round)
        } else {
            self.vote.map(|vote| (vote.leader, vote.epoch)) == other.vote.map(|vote| (vote.leader, vote.epoch))
        }
    }
}
