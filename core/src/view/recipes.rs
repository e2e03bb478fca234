//! Recipes as they are drawn: the nodes that the servers have, beside where each client has got to.

use serde::Serialize;

use crate::base::{ClientId, Zxid};
use crate::monitor::{Monitored, Record};
use crate::recipes::{Line, Recipe, RecipeKind, sequence_of};
use crate::shell::Thread;
use crate::shell::output::text;
use crate::tree::{Data, Path};
use crate::view::Names;

/// Longer lists are cut to this.
const SHOWN: usize = 12;
const DATA_SHOWN: usize = 64;

/// One client's part in a recipe.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Part {
    /// For a registration, the service's.
    pub path: Path,
    pub kind: RecipeKind,
    pub line: Line,
    /// It believes that it holds the lock, is master, or is registered.
    pub is_first: bool,
    pub is_leaving: bool,
    pub node: Option<Path>,
    pub token: Option<Zxid>,
    /// The client that it waits for, or else that node's name.
    pub behind: Option<String>,
    /// What it has in memory: a cache's nodes, a subscriber's value, the instances of a service.
    pub copy: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub path: Path,
    pub data: Option<String>,
    /// The client whose ephemeral node it is.
    pub owner: Option<ClientId>,
    /// In a copy: the newest tree has other data, or no such node.
    pub is_stale: bool,
}

/// Everything about one path that a recipe uses.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RecipeView {
    pub path: Path,
    pub kind: RecipeKind,
    /// From the newest tree that any server has served: the node's data, and its children in their order.
    pub data: Option<String>,
    pub children: Vec<Entry>,
    /// How many children there are in all.
    pub count: usize,
    /// The latest of each, oldest first.
    pub wakeups: Vec<u32>,
    pub stored: Vec<Stored>,
    pub handed: Vec<(ClientId, String)>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Stored {
    pub client: ClientId,
    pub value: String,
    pub token: Zxid,
    pub accepted: bool,
}

/// Those in use, then those that have only left results.
pub(super) fn all(world: &Monitored, names: &Names) -> Vec<RecipeView> {
    let threads = world.clients().flat_map(|(_, _, shell)| &shell.threads);
    let used = world.seen.recipes.0.iter().map(|(path, record)| (path.clone(), record.kind));
    let mut views: Vec<RecipeView> = Vec::new();
    for (path, kind) in threads.map(|thread| (subject(thread), thread.recipe.position().0)).chain(used) {
        if views.len() < SHOWN && !views.iter().any(|view| view.path == path && view.kind.goes_with(kind)) {
            views.push(RecipeView::of(path, kind, world, names));
        }
    }
    views
}

impl RecipeView {
    fn of(path: Path, kind: RecipeKind, world: &Monitored, names: &Names) -> Self {
        let (tree, record) =
            (world.newest_tree(), world.seen.recipes.get(&path).filter(|record| record.kind.goes_with(kind)));
        let node = tree.and_then(|tree| tree.node(&path).ok());
        let mut children: Vec<Entry> = Vec::new();
        for (child, znode) in tree.iter().flat_map(|tree| tree.children(&path)).take(SHOWN * SHOWN) {
            let owner = znode.ephemeral_owner.and_then(|owner| names.client_of(owner));
            let place = children.partition_point(|ahead| sequence_of(ahead.path.name()) <= sequence_of(child.name()));
            children.insert(place, Entry { path: child.clone(), data: brief(&znode.data), owner, is_stale: false });
        }
        children.truncate(SHOWN);
        let stored = record.iter().flat_map(|record| &record.writes);
        let handed = record.iter().flat_map(|record| &record.handed);
        Self {
            kind,
            data: node.map(|node| brief(&node.data).unwrap_or_else(|| text(&None))),
            children,
            count: node.map_or(0, |node| node.num_children as usize),
            wakeups: latest(record.into_iter().flat_map(Record::wakeups)),
            stored: latest(stored.map(|write| Stored {
                client: write.client,
                value: brief(&write.value).unwrap_or_default(),
                token: write.token,
                accepted: write.accepted,
            })),
            handed: latest(handed.map(|(client, what)| (*client, what.chars().take(DATA_SHOWN).collect()))),
            path,
        }
    }
}

impl Part {
    pub(super) fn of(thread: &Thread, world: &Monitored, names: &Names) -> Self {
        let ((kind, line), seat) =
            (thread.recipe.position(), thread.recipe.contender().map(|contender| &contender.seat));
        let truth = |path: &Path| world.newest_tree().and_then(|tree| tree.node(path).ok());
        let copied = |path: Path, data: Option<&Data>| Entry {
            is_stale: truth(&path).is_none_or(|node| data.is_some_and(|data| *data != node.data)),
            data: data.map(|data| brief(data).unwrap_or_else(|| text(&None))),
            owner: None,
            path,
        };
        let behind = seat.and_then(|seat| seat.ahead.as_ref()).filter(|_| line != Line::Hold).map(|(node, _)| {
            let owner = truth(node).and_then(|node| node.ephemeral_owner).map(|owner| names.of_session(owner));
            owner.or_else(|| names.of_lock_node(node)).unwrap_or_else(|| node.name().to_owned())
        });
        Self {
            path: subject(thread),
            kind,
            line,
            is_first: line == Line::Hold,
            is_leaving: seat.is_some_and(|seat| seat.is_leaving),
            node: seat.and_then(|seat| seat.own.clone()).map(|(node, _)| node),
            token: if let Recipe::Lock(lock) = &thread.recipe { lock.token } else { None },
            behind,
            copy: match &thread.recipe {
                Recipe::Cache(cache) => {
                    cache.nodes.iter().take(SHOWN).map(|(path, node)| copied(path.clone(), Some(&node.0))).collect()
                }
                Recipe::Subscriber(subscriber) => {
                    subscriber.known.iter().map(|known| copied(thread.path.clone(), Some(&known.0))).collect()
                }
                Recipe::Discovery(discovery) => discovery
                    .instances
                    .iter()
                    .flatten()
                    .take(SHOWN)
                    .map(|name| copied(thread.path.child(name), None))
                    .collect(),
                _ => Vec::new(),
            },
        }
    }
}

impl RecipeKind {
    /// Whether the two are sides of one recipe, and so belong in one picture.
    pub fn goes_with(self, other: Self) -> bool {
        let side = |kind| match kind {
            Self::Consumer => Self::Producer,
            Self::Discovery => Self::Registration,
            Self::Subscriber => Self::Publisher,
            kind => kind,
        };
        std::mem::discriminant(&side(self)) == std::mem::discriminant(&side(other))
    }
}

fn subject(thread: &Thread) -> Path {
    if let Recipe::Registration(_) = thread.recipe { thread.path.parent() } else { thread.path.clone() }
}

fn brief(data: &Data) -> Option<String> {
    data.as_deref().map(|bytes| {
        String::from_utf8_lossy(&bytes[..bytes.len().min(DATA_SHOWN * 4)]).chars().take(DATA_SHOWN).collect()
    })
}

fn latest<T>(items: impl DoubleEndedIterator<Item = T>) -> Vec<T> {
    let mut latest: Vec<T> = items.rev().take(SHOWN).collect();
    latest.reverse();
    latest
}
