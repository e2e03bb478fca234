//! The client's own list of its watches (`ZKWatchManager`). A server forgets them with the connection; this does not.

use crate::api::{EventType, WatchKind, WatcherType};
use crate::base::java;
use crate::client::Caller;
use crate::tree::Path;

/// A SetWatches is full once its paths have this many characters, which keeps it far below the usual `jute.maxbuffer`.
const BATCH_LENGTH: usize = 128 * 1024;

/// In the order set.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Watches(Vec<(WatchKind, Path, Caller)>);

impl Watches {
    pub fn add(&mut self, kind: WatchKind, path: &Path, watcher: Caller) {
        let watch = (kind, path.clone(), watcher);
        if !self.0.contains(&watch) {
            self.0.push(watch);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &(WatchKind, Path, Caller)> {
        self.0.iter()
    }

    /// Returns the watchers that an event is for, once each. Their standard watches are used up.
    pub fn trigger(&mut self, event: EventType, path: &Path) -> Vec<Caller> {
        let is_fired = |(kind, watched, _): &(WatchKind, Path, Caller)| match kind {
            WatchKind::Recursive => path.is_within(watched),
            _ if watched != path => false,
            WatchKind::Data | WatchKind::Exist => event != EventType::NodeChildrenChanged,
            WatchKind::Child => matches!(event, EventType::NodeChildrenChanged | EventType::NodeDeleted),
            WatchKind::Persistent => true,
        };
        let watchers = distinct(self.0.iter().filter(|watch| is_fired(watch)).map(|watch| watch.2));
        self.0.retain(|watch| watch.0.is_persistent() || !is_fired(watch));
        watchers
    }

    /// A persistent watch counts as one of either type.
    pub fn has(&self, path: &Path, which: WatcherType) -> bool {
        self.0.iter().filter(|watch| watch.1 == *path).any(|(kind, ..)| match kind {
            WatchKind::Data | WatchKind::Exist => which != WatcherType::Children,
            WatchKind::Child => which != WatcherType::Data,
            WatchKind::Persistent | WatchKind::Recursive => true,
        })
    }

    /// Returns what each watcher is to be told.
    pub fn remove(&mut self, path: &Path, which: WatcherType) -> Vec<(Caller, EventType)> {
        let mut told = Vec::new();
        for (event, kinds, of) in [
            (EventType::ChildWatchRemoved, &[WatchKind::Child][..], WatcherType::Children),
            (EventType::DataWatchRemoved, &[WatchKind::Data, WatchKind::Exist], WatcherType::Data),
            (EventType::PersistentWatchRemoved, &[WatchKind::Persistent, WatchKind::Recursive], WatcherType::Any),
        ] {
            let is_meant = which == of || which == WatcherType::Any;
            let removed = self.0.extract_if(.., |watch| is_meant && kinds.contains(&watch.0) && watch.1 == *path);
            told.extend(distinct(removed.map(|watch| (watch.2, event))));
        }
        told
    }

    /// The server's side of them stays until it fires, unheard.
    pub fn forget(&mut self, watcher: Caller) {
        self.0.retain(|watch| watch.2 != watcher);
    }

    /// Everyone who hears of a change in the connection's state.
    pub fn watchers(&self) -> Vec<Caller> {
        distinct([Caller::DEFAULT].into_iter().chain(self.0.iter().map(|&(_, _, watcher)| watcher)))
    }

    /// What to send to a new server, a SetWatches for each batch. Missed events come back in this order.
    pub fn to_restore(&self) -> Vec<Vec<(WatchKind, Path)>> {
        let of_kind = |kind| {
            let mut paths = distinct(self.0.iter().filter(|watch| watch.0 == kind).map(|watch| watch.1.clone()));
            java::hash_order(&mut paths, java::DEFAULT_CAPACITY);
            paths.into_iter().map(move |path| (kind, path))
        };
        let kinds = [WatchKind::Data, WatchKind::Exist, WatchKind::Child, WatchKind::Persistent, WatchKind::Recursive];
        let (mut batches, mut length) = (Vec::new(), BATCH_LENGTH);
        for (kind, path) in kinds.into_iter().flat_map(of_kind) {
            if length >= BATCH_LENGTH {
                // The Java client puts each new batch at the front of its queue.
                batches.insert(0, Vec::new());
                length = 0;
            }
            length += path.as_str().encode_utf16().count();
            batches[0].push((kind, path));
        }
        batches
    }
}

fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = Vec::new();
    for item in items {
        if !seen.contains(&item) {
            seen.push(item);
        }
    }
    seen
}
