//! The captions of election, discovery, synchronisation and broadcast.

use zooscope_core::event::{Broadcast, Departure, Dropped, Election, Recovery};
use zooscope_core::{SessionId, SyncReason, TxnBody, Vote, VoteField};

use crate::fill;
use crate::text::caption::{Narrator, say};
use crate::text::label::{self, duration, servers};
use crate::text::{Phrase, Text};

impl Narrator<'_> {
    pub(super) fn election(&self, event: &Election) -> Text {
        match *event {
            Election::Began { round, vote: Some(Vote { epoch, zxid, .. }) } => {
                say!(self, Phrase::ElectionBegan, round = round, epoch = epoch, zxid = zxid)
            }
            Election::Began { vote: None, .. } => say!(self, Phrase::ObserverAsks),
            Election::RoundJoined { from, round } => {
                say!(self, Phrase::RoundJoined, other = from, round = round)
            }
            Election::VoteChanged { had, heard, decided_by, .. } => match decided_by {
                VoteField::Epoch => {
                    say!(self, Phrase::SwitchedByEpoch, leader = heard.leader, heard = heard.epoch, had = had.epoch)
                }
                VoteField::Zxid => {
                    say!(self, Phrase::SwitchedByZxid, leader = heard.leader, heard = heard.zxid, had = had.zxid)
                }
                VoteField::Id if !had.has_same_history(heard) => {
                    say!(self, Phrase::SwitchedBlindly, leader = heard.leader)
                }
                VoteField::Id => say!(self, Phrase::SwitchedById, leader = heard.leader),
            },
            Election::VoteKept { had, heard, decided_by, .. } => {
                let by_id = if had.has_same_history(heard) { Phrase::KeptById } else { Phrase::KeptBlindly };
                let phrase = [Phrase::KeptByEpoch, Phrase::KeptByZxid, by_id][decided_by as usize];
                say!(self, phrase, leader = had.leader, loser = heard.leader)
            }
            Election::QuorumSeen { candidate, backers, wait } => {
                say!(
                    self,
                    if backers.count() == 1 { Phrase::QuorumOfOne } else { Phrase::QuorumSeen },
                    leader = candidate,
                    count = backers.count(),
                    time = duration(wait)
                )
            }
            Election::Resent { silence, backers, quorum, observer } => {
                let phrase = if observer { Phrase::ObserverAsksAgain } else { Phrase::Resent };
                say!(self, phrase, time = duration(silence), count = backers, quorum = quorum)
            }
            Election::Decided { leader, wait } => {
                let phrase =
                    if self.actor == Some(leader.into()) { Phrase::DecidedToLead } else { Phrase::DecidedToFollow };
                say!(self, phrase, leader = leader, time = duration(wait))
            }
            Election::Joined { leader, witnesses } => {
                say!(self, Phrase::Joined, leader = leader, servers = servers(witnesses))
            }
        }
    }

    pub(super) fn recovery(&self, event: &Recovery) -> Text {
        match *event {
            Recovery::Reported { leader, accepted_epoch } => {
                say!(self, Phrase::Reported, leader = leader, epoch = accepted_epoch)
            }
            Recovery::EpochProposed { epoch, reporters } => {
                say!(self, Phrase::EpochProposed, epoch = epoch, servers = servers(reporters))
            }
            Recovery::EpochAccepted { epoch, last_zxid, repeated } => {
                say!(
                    self,
                    if repeated { Phrase::EpochAcceptedBefore } else { Phrase::EpochAccepted },
                    epoch = epoch,
                    zxid = last_zxid
                )
            }
            Recovery::EpochStoredEarly { epoch } => say!(self, Phrase::EpochStoredEarly, epoch = epoch),
            Recovery::EpochAgreed { epoch, by, compared } => {
                say!(
                    self,
                    if compared { Phrase::EpochAgreed } else { Phrase::EpochAgreedBlindly },
                    epoch = epoch,
                    servers = servers(by)
                )
            }
            Recovery::SyncChosen { learner, theirs, reason, txns } => {
                let (phrase, last) = match reason {
                    SyncReason::Behind if txns > 0 => (Phrase::SyncBehind, theirs),
                    SyncReason::Level | SyncReason::Behind => (Phrase::SyncLevel, theirs),
                    SyncReason::Ahead { last } => (Phrase::SyncAhead, last),
                    SyncReason::AheadInSnapshot => (Phrase::SyncAheadInSnapshot, theirs),
                    SyncReason::OutOfWindow => (Phrase::SyncOutOfWindow, theirs),
                    SyncReason::Diverged => (Phrase::SyncDiverged, theirs),
                    SyncReason::StraysKept => (Phrase::SyncStraysKept, theirs),
                };
                let count = fill!(if txns == 1 { Phrase::OneTransaction } else { Phrase::Transactions }, count = txns);
                say!(self, phrase, other = learner, zxid = theirs, last = last, count = count)
            }
            Recovery::Truncated { to, from } => say!(self, Phrase::Truncated, to = to, from = from),
            Recovery::Synced { mode, epoch, stored } => {
                say!(self, if stored { Phrase::Synced } else { Phrase::SyncedInMemory }, mode = mode, epoch = epoch)
            }
            Recovery::Established { epoch, by, last } => {
                say!(
                    self,
                    if last.counter == 0 { Phrase::EstablishedEmpty } else { Phrase::Established },
                    epoch = epoch,
                    zxid = last,
                    servers = servers(by)
                )
            }
            Recovery::UpToDate { leader, observer } => {
                say!(self, if observer { Phrase::ObserverUpToDate } else { Phrase::FollowerUpToDate }, leader = leader)
            }
            Recovery::LearnerDropped { learner, cause } => match cause {
                Dropped::Closed => say!(self, Phrase::DroppedClosed, other = learner),
                Dropped::Silent(time) => say!(self, Phrase::DroppedSilent, other = learner, time = duration(time)),
                Dropped::SlowAck(zxid) => say!(self, Phrase::DroppedSlowAck, other = learner, zxid = zxid),
                Dropped::NewerHistory => say!(self, Phrase::DroppedNewerHistory, other = learner),
            },
            Recovery::RoleLeft(departure) => self.departure(departure),
        }
    }

    fn departure(&self, departure: Departure) -> Text {
        match departure {
            Departure::LeaderClosed(leader) => say!(self, Phrase::LeaderClosed, leader = leader),
            Departure::LeaderSilent(leader, time) => {
                say!(self, Phrase::LeaderSilent, leader = leader, time = duration(time))
            }
            Departure::LeaderUnreachable(leader) => say!(self, Phrase::LeaderUnreachable, leader = leader),
            Departure::StaleEpoch { offered, accepted } => {
                say!(self, Phrase::StaleEpoch, offered = offered, accepted = accepted)
            }
            Departure::OutOfSequence { expected, got } => {
                say!(self, Phrase::OutOfSequence, expected = expected, got = got)
            }
            Departure::NoQuorumInTime(time) => say!(self, Phrase::NoQuorumInTime, time = duration(time)),
            Departure::QuorumLost { synced, quorum } => say!(self, Phrase::QuorumLost, count = synced, quorum = quorum),
        }
    }

    pub(super) fn broadcast(&self, event: &Broadcast) -> Text {
        match event {
            Broadcast::Proposed { txn, followers } => {
                let alone = *followers == 0;
                let what = label::txn(txn, self.names);
                if txn.session != SessionId::NONE && matches!(txn.body, TxnBody::Error(_) | TxnBody::MultiError { .. })
                {
                    say!(
                        self,
                        Phrase::ProposedError,
                        zxid = txn.zxid,
                        client = self.names.of_session(txn.session),
                        error = what
                    )
                } else {
                    say!(
                        self,
                        if alone { Phrase::ProposedAlone } else { Phrase::Proposed },
                        zxid = txn.zxid,
                        what = what
                    )
                }
            }
            Broadcast::AckedEarly { zxid, .. } => say!(self, Phrase::AckedEarly, zxid = zxid),
            Broadcast::Logged { zxid, leader } => say!(self, Phrase::Logged, zxid = zxid, leader = leader),
            Broadcast::AckCounted { zxid, from, acks, quorum } => {
                let phrase =
                    if self.actor == Some((*from).into()) { Phrase::OwnAckCounted } else { Phrase::AckCounted };
                say!(self, phrase, zxid = zxid, other = from, count = acks.count(), quorum = quorum)
            }
            Broadcast::Committed { txn, acks, unanimous } => {
                say!(
                    self,
                    if *unanimous { Phrase::CommittedByAll } else { Phrase::Committed },
                    zxid = txn.zxid,
                    servers = servers(*acks)
                )
            }
            Broadcast::SnapshotTaken { zxid, txns } => say!(self, Phrase::SnapshotTaken, zxid = zxid, count = txns),
        }
    }
}
