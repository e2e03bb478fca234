//! Captions for the lower levels of detail. An event that has none here has no jargon in its usual one.

use zooscope_core::event::{Broadcast, Client, Departure, Dropped, Election, Event, Recovery, Refusal, Scene, Service};
use zooscope_core::view::Contents;
use zooscope_core::{Code, Note, Op, Read, Remark, VoteField, Zxid};

use crate::text::caption::sessions::asks_to_watch;
use crate::text::caption::{Narrator, say};
use crate::text::label::{self, duration, servers};
use crate::text::{Phrase, Text, payload};

impl Narrator<'_> {
    pub(super) fn plain(&self, note: &Note, contents: &Contents) -> Option<Text> {
        let what = |zxid: &Zxid| {
            contents.txn(*zxid).map_or_else(|| Phrase::PlainChange.to_string(), |txn| payload::txn(txn, self.names))
        };
        let name = |session: &_| self.names.of_session(*session);
        Some(match (&note.event, note.remark()) {
            (Event::Scene(Scene::Delivered { from, .. }), Some(Remark::LateProposal(txn))) => {
                say!(self, Phrase::PlainLate, other = self.names.of(*from), what = payload::txn(txn, self.names))
            }
            (_, Some(_)) if self.remark(note).is_some() => return None,
            (Event::Scene(event), _) => match event {
                Scene::Booted { voters, quorum, broken: None, .. } if voters.count() > 0 => {
                    say!(self, Phrase::PlainBooted, count = voters.count(), quorum = quorum)
                }
                Scene::Started { .. } => say!(self, Phrase::PlainStarted),
                Scene::ServerCrashed { unflushed: 1.., .. } => say!(self, Phrase::PlainCrashedUnsaved),
                Scene::Held { to: None } => say!(self, Phrase::PlainDiskHeld),
                Scene::Delivered { from, .. } => say!(self, Phrase::PlainDelivered, other = self.names.of(*from)),
                _ => return None,
            },
            (Event::Election(event), _) => self.plain_election(event)?,
            (Event::Recovery(event), _) => self.plain_recovery(event)?,
            (Event::Broadcast(event), _) => match event {
                Broadcast::Proposed { txn, .. } => {
                    say!(self, Phrase::PlainProposed, what = payload::txn(txn, self.names))
                }
                Broadcast::AckedEarly { zxid, .. } => say!(self, Phrase::PlainSavedEarly, what = what(zxid)),
                Broadcast::Logged { zxid, .. } => say!(self, Phrase::PlainSaved, what = what(zxid)),
                Broadcast::AckCounted { zxid, from, acks, quorum } => {
                    say!(
                        self,
                        Phrase::PlainCounted,
                        what = what(zxid),
                        other = from,
                        count = acks.count(),
                        quorum = quorum
                    )
                }
                Broadcast::Committed { txn, acks, .. } => {
                    say!(self, Phrase::PlainCommitted, what = payload::txn(txn, self.names), servers = servers(*acks))
                }
                Broadcast::SnapshotTaken { .. } => say!(self, Phrase::PlainSnapshot),
            },
            (Event::Service(event), _) => match event {
                Service::Applied { zxid, .. } => say!(self, Phrase::PlainApplied, what = what(zxid)),
                Service::Replied { session, zxid } => {
                    say!(self, Phrase::PlainReplied, client = name(session), what = what(zxid))
                }
                Service::ReadServed { session, op, watch: None, error, .. } => match **op {
                    Op::Sync { .. } => say!(self, Phrase::PlainSyncServed, client = name(session)),
                    Op::Read(Read::RemoveWatches { .. } | Read::WhoAmI) => return None,
                    _ if asks_to_watch(op) || *error == Some(Code::NoAuth) => return None,
                    _ => say!(self, Phrase::PlainRead, client = name(session)),
                },
                Service::Refused { client, cause: Refusal::Behind { .. } } => {
                    say!(self, Phrase::PlainRefusedBehind, client = self.names.of(*client))
                }
                Service::AdmittedAhead { client, .. } => {
                    say!(self, Phrase::PlainAdmittedAhead, client = self.names.of(*client))
                }
                _ => return None,
            },
            _ => return None,
        })
    }

    fn plain_election(&self, event: &Election) -> Option<Text> {
        Some(match *event {
            Election::Began { vote: Some(_), .. } => say!(self, Phrase::PlainBegan),
            Election::VoteChanged { had, heard, decided_by: VoteField::Id, .. }
            | Election::VoteKept { had, heard, decided_by: VoteField::Id, .. }
                if !had.has_same_history(heard) =>
            {
                return None;
            }
            Election::VoteChanged { heard, decided_by, .. } => {
                let phrase =
                    if decided_by == VoteField::Id { Phrase::PlainSwitchedById } else { Phrase::PlainSwitchedNewer };
                say!(self, phrase, leader = heard.leader)
            }
            Election::VoteKept { had, heard, decided_by, .. } => {
                let phrase = if decided_by == VoteField::Id { Phrase::PlainKeptById } else { Phrase::PlainKeptNewer };
                say!(self, phrase, leader = had.leader, loser = heard.leader)
            }
            Election::QuorumSeen { candidate, .. } => say!(self, Phrase::PlainMajority, leader = candidate),
            Election::Decided { leader, .. } if self.actor == Some(leader.into()) => say!(self, Phrase::PlainElected),
            _ => return None,
        })
    }

    fn plain_recovery(&self, event: &Recovery) -> Option<Text> {
        Some(match *event {
            Recovery::Reported { leader, .. } => say!(self, Phrase::PlainReported, leader = leader),
            Recovery::EpochProposed { .. } => say!(self, Phrase::PlainNewTerm),
            Recovery::EpochAccepted { .. } | Recovery::EpochStoredEarly { .. } => say!(self, Phrase::PlainPromised),
            Recovery::EpochAgreed { .. } => say!(self, Phrase::PlainAgreed),
            Recovery::SyncChosen { learner, .. } => say!(self, Phrase::PlainSync, other = learner),
            Recovery::Truncated { .. } => say!(self, Phrase::PlainTruncated),
            Recovery::Synced { .. } => say!(self, Phrase::PlainSynced),
            Recovery::Established { .. } => say!(self, Phrase::PlainEstablished),
            Recovery::UpToDate { leader, .. } => say!(self, Phrase::PlainUpToDate, leader = leader),
            Recovery::LearnerDropped { learner, cause: Dropped::SlowAck(_) | Dropped::Closed } => {
                say!(self, Phrase::PlainDropped, other = learner)
            }
            Recovery::RoleLeft(Departure::StaleEpoch { .. } | Departure::OutOfSequence { .. }) => {
                say!(self, Phrase::PlainLeft)
            }
            Recovery::RoleLeft(Departure::NoQuorumInTime(_) | Departure::QuorumLost { .. }) => {
                say!(self, Phrase::PlainNoMajority)
            }
            Recovery::LearnerDropped { .. } | Recovery::RoleLeft(_) => return None,
        })
    }

    /// With the ensemble as one box, no server has a name.
    pub(super) fn outside(&self, note: &Note) -> Option<Text> {
        let name = |session: &_| self.names.of_session(*session);
        Some(match &note.event {
            Event::Recovery(Recovery::Established { .. }) => say!(self, Phrase::OutsideReady),
            Event::Client(Client::Created { .. } | Client::Resuming { .. }) => say!(self, Phrase::OutsideDials),
            Event::Client(Client::Connected { timeout, .. }) => {
                say!(self, Phrase::OutsideConnected, timeout = duration(*timeout))
            }
            Event::Client(Client::Requested { op, .. }) => say!(self, Phrase::OutsideRequested, op = label::op(op)),
            Event::Broadcast(Broadcast::Committed { txn, .. }) => {
                say!(self, Phrase::OutsideCommitted, what = payload::txn(txn, self.names))
            }
            Event::Service(Service::ReadServed { session, op, watch, .. }) => {
                let phrase = if watch.is_some() { Phrase::OutsideWatchSet } else { Phrase::OutsideRead };
                say!(self, phrase, client = name(session), path = op.path().map(label::path).unwrap_or_default())
            }
            Event::Service(Service::WatchFired { session, path, .. }) => {
                say!(self, Phrase::OutsideWatchFired, client = name(session), path = label::path(path))
            }
            Event::Service(Service::SessionExpired { session, timeout }) => {
                say!(self, Phrase::OutsideExpired, client = name(session), timeout = duration(*timeout))
            }
            _ if note.is_internal() || matches!(note.event, Event::Scene(Scene::Booted { broken: None, .. })) => {
                say!(self, Phrase::OutsideInside)
            }
            _ => return None,
        })
    }
}
