//! Watches (`WatchManager`). They belong to one connection on one server, and go when it goes.

use std::collections::BTreeSet;

use crate::api::{EventType, WatchKind};
use crate::ids::Zxid;
use crate::tree::{DataTree, Path};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Watches(BTreeSet<(WatchKind, Path)>);

impl Watches {
    pub fn add(&mut self, kind: WatchKind, path: Path) {
        self.0.insert((kind, path));
    }

    pub fn iter(&self) -> impl Iterator<Item = &(WatchKind, Path)> {
        self.0.iter()
    }

    /// Uses up every watch that this change matches. However many there are, the client is told once.
    pub fn trigger(&mut self, event: EventType, path: &Path) -> bool {
        let kinds = [WatchKind::Data, WatchKind::Exist, WatchKind::Child];
        kinds.into_iter().filter(|&kind| event.fires(kind) && self.0.remove(&(kind, path.clone()))).count() > 0
    }
}

/// What a watch missed while its client was away (`DataTree.setWatches`). Only the present tree can tell,
/// so a node that came and went meanwhile leaves no trace.
pub fn missed(kind: WatchKind, path: &Path, last_zxid_seen: Zxid, tree: &DataTree) -> Option<EventType> {
    match (kind, tree.node(path)) {
        (WatchKind::Data | WatchKind::Child, Err(_)) => Some(EventType::NodeDeleted),
        (WatchKind::Data, Ok(node)) if node.mzxid > last_zxid_seen => Some(EventType::NodeDataChanged),
        (WatchKind::Child, Ok(node)) if node.pzxid > last_zxid_seen => Some(EventType::NodeChildrenChanged),
        (WatchKind::Exist, Ok(_)) => Some(EventType::NodeCreated),
        _ => None,
    }
}
