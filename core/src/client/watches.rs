//! The client's own list of its watches (`ZKWatchManager`). A server forgets them with the connection; this does not.

use crate::api::{EventType, WatchKind};
use crate::client::Caller;
use crate::java;
use crate::tree::Path;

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

    /// Uses up the watches that an event matches, and returns their watchers, once each.
    pub fn trigger(&mut self, event: EventType, path: &Path) -> Vec<Caller> {
        let fired = self.0.extract_if(.., |(kind, watched, _)| event.fires(*kind) && watched == path);
        distinct(fired.map(|(_, _, watcher)| watcher))
    }

    /// Everyone who hears of a change in the connection's state.
    pub fn watchers(&self) -> Vec<Caller> {
        distinct([Caller::DEFAULT].into_iter().chain(self.0.iter().map(|&(_, _, watcher)| watcher)))
    }

    /// What to send to a new server. Missed events come back in this order.
    pub fn to_restore(&self) -> Vec<(WatchKind, Path)> {
        let of_kind = |kind| {
            let mut paths = distinct(self.0.iter().filter(|watch| watch.0 == kind).map(|watch| watch.1.clone()));
            java::hash_order(&mut paths, java::DEFAULT_CAPACITY);
            paths.into_iter().map(move |path| (kind, path))
        };
        [WatchKind::Data, WatchKind::Exist, WatchKind::Child].into_iter().flat_map(of_kind).collect()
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
