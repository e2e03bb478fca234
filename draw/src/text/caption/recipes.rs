//! The captions of Curator's layer and of the recipes.

use zooscope_core::event::{Curator, Lock, Recipe};
use zooscope_core::{CacheEventType, ConnectionState, Path, Style};

use crate::text::caption::{Narrator, say};
use crate::text::label::{self, duration, node, shorten};
use crate::text::{Phrase, Text};

const VALUE_WIDTH: usize = 24;

impl Narrator<'_> {
    pub(super) fn curator(&self, event: &Curator) -> Text {
        match event {
            Curator::ParentMissing { path } => self.about(Phrase::ParentMissing, path),
            Curator::Emptying { path } => self.about(Phrase::Emptying, path),
            Curator::ReplyLost => say!(self, Phrase::ReplyLost),
            Curator::OwnNodeFound { node: own } => say!(self, Phrase::OwnNodeFound, node = node(own)),
            Curator::Retrying { op, code, retry, sleep, protected } => {
                let phrase = if *protected { Phrase::RetryingProtected } else { Phrase::Retrying };
                say!(self, phrase, op = op.name(), error = format!("{code:?}"), count = retry, time = duration(*sleep))
            }
            Curator::RetriesSpent { op, retries } => say!(self, Phrase::RetriesSpent, op = op.name(), count = retries),
            Curator::StateChanged(ConnectionState::Suspended) => say!(self, Phrase::StateSuspended),
            Curator::StateChanged(ConnectionState::Lost) => say!(self, Phrase::StateLost),
            Curator::StateChanged(_) => say!(self, Phrase::StateReconnected),
            Curator::SessionGivenUp { timeout } => say!(self, Phrase::SessionGivenUp, timeout = duration(*timeout)),
        }
    }

    pub(super) fn lock(&self, event: &Lock) -> Text {
        let owner = |ahead: &Path| self.names.of_lock_node(ahead).unwrap_or_else(|| label::path(ahead));
        match event {
            Lock::Requested { path, style: Style::SameName } => self.about(Phrase::LockRequestedByName, path),
            Lock::Requested { path, .. } => self.about(Phrase::LockRequested, path),
            Lock::Named { prefix: own } | Lock::Queued { node: own } => {
                say!(self, Phrase::LockQueued, node = node(own))
            }
            Lock::Waiting { ahead, place } => say!(self, Phrase::LockWaiting, other = owner(ahead), place = place + 1),
            Lock::Woken { ahead, deleted, .. } => {
                say!(self, if *deleted { Phrase::LockWoken } else { Phrase::LockStirred }, other = owner(ahead))
            }
            Lock::Taken { node } => self.about(Phrase::NodeTaken, node),
            Lock::Herded { node, owner: Some(owner) } => {
                let other = self.names.of_session(*owner);
                let is_namesake = self.actor.is_some_and(|me| self.names.of(me) == other);
                say!(
                    self,
                    if is_namesake { Phrase::HerdedBySelf } else { Phrase::Herded },
                    path = label::path(node),
                    other = other
                )
            }
            Lock::Herded { node, owner: None } => self.about(Phrase::HerdedForGood, node),
            Lock::Stampeded { ahead, .. } => self.about(Phrase::Stampeded, ahead),
            Lock::Presumed { ahead, deleted, .. } => {
                say!(self, if *deleted { Phrase::Presumed } else { Phrase::PresumedByBlink }, other = owner(ahead))
            }
            Lock::Acquired { node: own, style, token, .. } => {
                let phrase = match style {
                    Style::Sequential => Phrase::LockAcquired,
                    Style::SameName => Phrase::LockAcquiredByName,
                    Style::Naive => Phrase::LockAcquiredNaively,
                };
                say!(self, phrase, node = node(own), token = token)
            }
            Lock::Releasing { .. } => say!(self, Phrase::LockReleasing),
            Lock::GaveUp { path, forgets_node } => {
                self.about(if *forgets_node { Phrase::LockGaveUpNaively } else { Phrase::LockGaveUp }, path)
            }
            Lock::Stored { value, token, highest, accepted, .. } => {
                let phrase = match accepted {
                    false => Phrase::StoreRefused,
                    true if token < highest => Phrase::StoredStale,
                    true => Phrase::Stored,
                };
                say!(self, phrase, value = label::data(value.as_deref(), VALUE_WIDTH), token = token, highest = highest)
            }
        }
    }

    pub(super) fn recipe(&self, event: &Recipe) -> Text {
        match event {
            Recipe::Standing { path, style: Style::SameName } => self.about(Phrase::StandingByName, path),
            Recipe::Standing { path, .. } => self.about(Phrase::Standing, path),
            Recipe::Elected { path } => self.about(Phrase::Elected, path),
            Recipe::StoodDown { path, resigned } => {
                self.about(if *resigned { Phrase::Resigned } else { Phrase::StoodDown }, path)
            }
            Recipe::Enqueuing { path, value } => {
                say!(
                    self,
                    Phrase::Enqueuing,
                    path = label::path(path),
                    value = label::data(value.as_deref(), VALUE_WIDTH)
                )
            }
            Recipe::QueueEmpty { path } => self.about(Phrase::QueueEmpty, path),
            Recipe::Claiming { item } => say!(self, Phrase::Claiming, node = node(item)),
            Recipe::Outrun { item } => say!(self, Phrase::Outrun, node = node(item)),
            Recipe::ReceiptFound => say!(self, Phrase::ReceiptFound),
            Recipe::Dequeued { value, .. } => {
                say!(self, Phrase::Dequeued, value = label::data(value.as_deref(), VALUE_WIDTH))
            }
            Recipe::IdIssued { path, id } => say!(self, Phrase::IdIssued, path = label::path(path), id = id),
            Recipe::Registering { node } => self.about(Phrase::Registering, node),
            Recipe::Registered { node } => self.about(Phrase::Registered, node),
            Recipe::Discovered { path, count } => {
                say!(self, Phrase::Discovered, path = label::path(path), count = count)
            }
            Recipe::Picked { instance: Some(instance), among, .. } => {
                say!(self, Phrase::Picked, value = shorten(instance, VALUE_WIDTH), count = among)
            }
            Recipe::Picked { path, instance: None, .. } => self.about(Phrase::PickedNone, path),
            Recipe::Subscribed { path, value: None, .. } => self.about(Phrase::SubscribedToNothing, path),
            Recipe::Subscribed { path, value: Some(value), skipped } => {
                let phrase = if *skipped > 0 { Phrase::SubscribedLate } else { Phrase::Subscribed };
                say!(
                    self,
                    phrase,
                    path = label::path(path),
                    value = label::data(value.as_deref(), VALUE_WIDTH),
                    count = skipped
                )
            }
            Recipe::Rearming { path, kind } => {
                say!(self, Phrase::Rearming, path = label::path(path), event = format!("{kind:?}"))
            }
            Recipe::Cached { kind, path } => {
                let phrase = if *kind == CacheEventType::Initialized { Phrase::CacheLoaded } else { Phrase::Cached };
                say!(self, phrase, path = label::path(path), event = kind.name())
            }
        }
    }

    fn about(&self, phrase: Phrase, path: &Path) -> Text {
        say!(self, phrase, path = label::path(path))
    }
}
