//! One server's tree as an outline, with the watches that this server holds.

use crate::ids::{ClientId, ServerId};
use crate::sim::World;
use crate::tree::{Path, Znode};
use crate::view::Names;

#[derive(Clone, Debug, PartialEq)]
pub struct TreeRow {
    pub path: Path,
    pub depth: usize,
    /// `None` for a node that is watched and does not exist.
    pub node: Option<Znode>,
    /// The client whose ephemeral node it is.
    pub owner: Option<ClientId>,
    pub watchers: Vec<ClientId>,
    /// The last transaction that this server applied made or changed it.
    pub fresh: bool,
}

pub(crate) fn tree_rows(world: &World, names: &Names, server: ServerId, limit: usize) -> Option<Vec<TreeRow>> {
    let server = world.machine(server).server()?;
    let database = &server.peer.me.database;
    let connections = server.service.iter().flat_map(|service| &service.connections);
    let watches: Vec<(&Path, ClientId)> = connections
        .filter_map(|connection| Some((connection, names.client_of(connection.session)?)))
        .flat_map(|(connection, client)| connection.watches.iter().map(move |(path, _)| (path, client)))
        .collect();
    let row = |path: &Path, depth, node: Option<&Znode>| {
        let mut watchers: Vec<ClientId> = watches.iter().filter(|watch| watch.0 == path).map(|watch| watch.1).collect();
        watchers.dedup();
        TreeRow {
            path: path.clone(),
            depth,
            node: node.cloned(),
            owner: node.and_then(|node| names.client_of(node.ephemeral_owner?)),
            watchers,
            fresh: node.is_some_and(|node| node.mzxid.counter > 0 && node.mzxid == database.last_processed),
        }
    };

    let mut rows = Vec::new();
    let mut unvisited = vec![(Path::root(), 0)];
    while rows.len() < limit
        && let Some((path, depth)) = unvisited.pop()
    {
        rows.push(row(&path, depth, database.tree.node(&path).ok()));
        // Oldest first, so that a queue reads in its order. ZooKeeper's own nodes come last, and stay folded.
        let mut children: Vec<(u64, &Path)> = Vec::new();
        for (child, node) in database.tree.children(&path).filter(|(_, node)| depth == 0 || node.czxid.counter > 0) {
            let age = node.czxid.bits().wrapping_sub(1);
            children.insert(children.partition_point(|older| older.0 <= age), (age, child));
        }
        unvisited.extend(children.into_iter().rev().map(|(_, child)| (child.clone(), depth + 1)));
    }
    for &(path, _) in &watches {
        if database.tree.node(path).is_err() && rows.iter().all(|row| row.path != *path) {
            rows.push(row(path, 1, None));
        }
    }
    Some(rows)
}
