//! Picks each event's phrase, and fills it with the event's own values.

use std::fmt::Display;

use zooscope_core::event::{
    Broadcast, Client, Departure, Dropped, Election, Event, Lock, Recovery, Refusal, Scene, Service,
};
use zooscope_core::view::Names;
use zooscope_core::{Code, Duration, Host, Note, Op, Path, SyncReason, TxnBody, Vote, VoteField, WatchKind, Write};

use crate::fill;
use crate::text::label::{self, duration, servers, shorten};
use crate::text::{Phrase, Text, guarantee};

struct Narrator<'a> {
    actor: Option<Host>,
    names: &'a Names,
}

/// Like [`fill!`], with `{me}` filled in too.
macro_rules! say {
    ($narrator:ident, $phrase:expr $(, $name:ident = $value:expr)* $(,)?) => {
        $narrator.say($phrase, &[$((stringify!($name), &$value as &dyn Display)),*])
    };
}

/// What just happened, and why.
pub fn caption(note: &Note, names: &Names) -> Text {
    let narrator = Narrator { actor: note.actor, names };
    match &note.event {
        Event::Scene(event) => narrator.scene(event),
        Event::Election(event) => narrator.election(event),
        Event::Recovery(event) => narrator.recovery(event),
        Event::Broadcast(event) => narrator.broadcast(event),
        Event::Service(event) => narrator.service(event),
        Event::Client(event) => narrator.client(event),
        Event::Lock(event) => narrator.lock(event),
        Event::Violation(violation) => guarantee::breach(violation, names),
    }
}

impl Narrator<'_> {
    fn say(&self, phrase: Phrase, values: &[(&str, &dyn Display)]) -> Text {
        let me = self.actor.map(|actor| self.names.of(actor)).unwrap_or_default();
        phrase.fill(&[&[("me", &me as &dyn Display)], values].concat())
    }

    fn scene(&self, event: &Scene) -> Text {
        let link = |to: &Option<Host>, on_link, on_disk, time: String| {
            let other = to.map(|to| self.names.of(to));
            say!(self, if to.is_some() { on_link } else { on_disk }, other = other.unwrap_or_default(), time = time)
        };
        match event {
            Scene::Booted { voters, broken: Some(rule), .. } => say!(
                self,
                Phrase::BootedBroken,
                count = voters.count(),
                rule = rule.name(),
                effect = guarantee::effect(*rule)
            ),
            Scene::Booted { voters, quorum, .. } => {
                let phrase =
                    [Phrase::BootedNone, Phrase::BootedAlone, Phrase::Booted][usize::from(voters.count().min(2))];
                say!(self, phrase, count = voters.count(), servers = servers(*voters), quorum = quorum)
            }
            Scene::Started { epoch, last_zxid } => say!(self, Phrase::Started, epoch = epoch, zxid = last_zxid),
            Scene::ServerCrashed { was_leader: true, unflushed: 0 } => say!(self, Phrase::LeaderCrashed),
            Scene::ServerCrashed { unflushed: 0, .. } => say!(self, Phrase::ServerCrashed),
            Scene::ServerCrashed { unflushed, .. } => say!(self, Phrase::ServerCrashedUnflushed, count = unflushed),
            Scene::ClientCrashed { session_timeout: Some(timeout) } => {
                say!(self, Phrase::ClientCrashed, timeout = duration(*timeout))
            }
            Scene::ClientCrashed { session_timeout: None } => say!(self, Phrase::ClientCrashedIdle),
            Scene::Paused => say!(self, Phrase::Paused),
            Scene::Resumed => say!(self, Phrase::Resumed),
            Scene::Partitioned { groups } => {
                let side = |group: &Vec<Host>| {
                    shorten(&group.iter().map(|&host| self.names.of(host)).collect::<Vec<_>>().join(" "), 36)
                };
                say!(self, Phrase::Partitioned, groups = groups.iter().map(side).collect::<Vec<_>>().join(" | "))
            }
            Scene::Healed => say!(self, Phrase::Healed),
            Scene::Held { to } => link(to, Phrase::LinkHeld, Phrase::DiskHeld, String::new()),
            Scene::Released { to } => link(to, Phrase::LinkReleased, Phrase::DiskReleased, String::new()),
            Scene::Delayed { to, by: Duration::ZERO } => {
                link(to, Phrase::LinkUndelayed, Phrase::DiskUndelayed, String::new())
            }
            Scene::Delayed { to, by } => link(to, Phrase::LinkDelayed, Phrase::DiskDelayed, duration(*by)),
            Scene::Reset { other } => say!(self, Phrase::Reset, other = self.names.of(*other)),
            Scene::Fired { timer } => say!(self, Phrase::Fired, timer = timer.name()),
            Scene::Said(text) | Scene::Marked(text) => say!(self, Phrase::Said, text = text),
        }
    }

    fn election(&self, event: &Election) -> Text {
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

    fn recovery(&self, event: &Recovery) -> Text {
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

    fn broadcast(&self, event: &Broadcast) -> Text {
        match event {
            Broadcast::Proposed { txn, followers } => {
                let alone = *followers == 0;
                let what = label::txn(txn, self.names);
                if let TxnBody::Error(_) | TxnBody::MultiError { .. } = txn.body {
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

    fn service(&self, event: &Service) -> Text {
        let name = |session: &_| self.names.of_session(*session);
        match event {
            Service::Refused { client, cause } => {
                let client = self.names.of(*client);
                match cause {
                    Refusal::NotServing => say!(self, Phrase::RefusedNotServing, client = client),
                    Refusal::LeaderServesNo => say!(self, Phrase::RefusedLeaderServesNo, client = client),
                    Refusal::Behind { seen, applied } => {
                        say!(self, Phrase::RefusedBehind, client = client, seen = seen, applied = applied)
                    }
                }
            }
            Service::AdmittedAhead { client, seen, applied } => {
                say!(self, Phrase::AdmittedAhead, client = self.names.of(*client), seen = seen, applied = applied)
            }
            Service::SessionRequested { client, .. } => {
                say!(self, Phrase::SessionRequested, client = self.names.of(*client))
            }
            Service::Revalidated { session, owner, valid } => {
                say!(
                    self,
                    if *valid { Phrase::Revalidated } else { Phrase::RevalidatedDead },
                    client = name(session),
                    other = owner
                )
            }
            Service::SessionExpired { session, timeout } => {
                say!(self, Phrase::SessionExpired, client = name(session), timeout = duration(*timeout))
            }
            Service::SessionMoved { session } => say!(self, Phrase::SessionMoved, client = name(session)),
            Service::Forwarded { session, op, leader } => {
                let phrase = match **op {
                    Op::Write(Write::CreateSession { .. }) => Phrase::ForwardedSession,
                    Op::Sync { .. } => Phrase::ForwardedSync,
                    _ => Phrase::Forwarded,
                };
                say!(self, phrase, client = name(session), op = op.name(), leader = leader)
            }
            Service::Applied { zxid, observer } => {
                say!(self, if *observer { Phrase::Informed } else { Phrase::Applied }, zxid = zxid)
            }
            Service::Replied { session, zxid } => say!(self, Phrase::Replied, client = name(session), zxid = zxid),
            Service::ReadServed { session, op, as_of, watch } => {
                let phrase = match watch {
                    Some(WatchKind::Data) => Phrase::DataWatchSet,
                    Some(WatchKind::Exist) => Phrase::ExistWatchSet,
                    Some(WatchKind::Child) => Phrase::ChildWatchSet,
                    None if matches!(**op, Op::Sync { .. }) => Phrase::SyncServed,
                    None => Phrase::ReadServed,
                };
                let path = op.path().map(label::path).unwrap_or_default();
                say!(self, phrase, client = name(session), op = op.name(), path = path, zxid = as_of)
            }
            Service::WatchFired { session, kind, path, missed } => {
                let phrase = if *missed { Phrase::WatchFiredLate } else { Phrase::WatchFired };
                say!(self, phrase, client = name(session), path = label::path(path), event = format!("{kind:?}"))
            }
            Service::WatchesRestored { session } => say!(self, Phrase::WatchesRestored, client = name(session)),
        }
    }

    fn client(&self, event: &Client) -> Text {
        match event {
            Client::Created { server } => say!(self, Phrase::ClientCreated, other = server),
            Client::Resuming { server } => say!(self, Phrase::Resuming, other = server),
            Client::Connected { server, timeout, resumed } => {
                say!(
                    self,
                    if *resumed { Phrase::Reconnected } else { Phrase::Connected },
                    other = server,
                    timeout = duration(*timeout)
                )
            }
            Client::Disconnected { server, silence: None } => say!(self, Phrase::Disconnected, other = server),
            Client::Disconnected { server, silence: Some(time) } => {
                say!(self, Phrase::DisconnectedSilent, other = server, time = duration(*time))
            }
            Client::Expired { server } => say!(self, Phrase::LearnedExpired, other = server),
            Client::Requested { server, op } => say!(self, Phrase::Requested, other = server, op = label::op(op)),
            Client::Notified { kind, path } => {
                say!(self, Phrase::Notified, event = format!("{kind:?}"), path = label::path(path))
            }
            Client::Typed { command } => say!(self, Phrase::Queued, command = shorten(command, 40)),
            Client::Finished { command, lines, error, is_write, .. } => {
                let answer = lines.first().map(|line| shorten(line, 56) + if lines.len() > 1 { " …" } else { "" });
                let phrase = match answer {
                    _ if *is_write && *error == Some(Code::ConnectionLoss) => Phrase::FinishedInDoubt,
                    Some(_) => Phrase::FinishedWith,
                    None => Phrase::Finished,
                };
                say!(self, phrase, command = shorten(command, 40), answer = answer.unwrap_or_default())
            }
            Client::Printed { line } => say!(self, Phrase::Said, text = line),
        }
    }

    fn lock(&self, event: &Lock) -> Text {
        let owner = |node: &Path| self.names.of_lock_node(node).unwrap_or_else(|| label::path(node));
        match event {
            Lock::Requested { path, .. } => say!(self, Phrase::LockRequested, path = label::path(path)),
            Lock::ParentMissing { path } => say!(self, Phrase::LockParentMissing, path = label::path(path)),
            Lock::Queued { node } => say!(self, Phrase::LockQueued, node = label::node(node)),
            Lock::ParentMade { path } => say!(self, Phrase::LockParentMade, path = label::path(path)),
            Lock::ReplyLost => say!(self, Phrase::LockReplyLost),
            Lock::OwnNodeFound { node } => say!(self, Phrase::LockOwnNodeFound, node = label::node(node)),
            Lock::Waiting { ahead, place } => say!(self, Phrase::LockWaiting, other = owner(ahead), place = place + 1),
            Lock::Woken { ahead, deleted } => {
                say!(self, if *deleted { Phrase::LockWoken } else { Phrase::LockStirred }, other = owner(ahead))
            }
            Lock::Acquired { node, .. } => say!(self, Phrase::LockAcquired, node = label::node(node)),
            Lock::Releasing { .. } => say!(self, Phrase::LockReleasing),
            Lock::GaveUp { path } => say!(self, Phrase::LockGaveUp, path = label::path(path)),
        }
    }
}
