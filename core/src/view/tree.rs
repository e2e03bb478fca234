//! One server's tree as an outline, with the watches that this server holds.

use crate::base::{ClientId, ServerId};
use crate::monitor::Monitored;
use crate::tree::{DataTree, Path, Znode};
use crate::view::Names;

#[derive(Clone, Debug, PartialEq)]
pub struct TreeRow {
    pub path: Path,
    pub depth: usize,
    /// `None` for a node that this server lacks, and that is watched or that the leader has.
    pub node: Option<Znode>,
    /// The client whose ephemeral node it is.
    pub owner: Option<ClientId>,
    pub watchers: Vec<ClientId>,
    /// The last transaction that this server applied made or changed it.
    pub fresh: bool,
    pub difference: Option<Difference>,
    /// How many of its children are left out.
    pub hidden: usize,
}

/// From the leader's tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Difference {
    Missing,
    Extra,
    Changed,
}

/// Under each node, no more than this many children are listed.
const CHILDREN_SHOWN: usize = 40;

pub(crate) fn tree_rows(world: &Monitored, names: &Names, id: ServerId, limit: usize) -> Option<Vec<TreeRow>> {
    let server = world.machine(id).server()?;
    let own = server.tree();
    let leaders = world.leader().map(|leader| leader.tree()).filter(|tree| tree.lineage != own.lineage);
    let connections = server.service.iter().flat_map(|service| &service.connections);
    let watches: Vec<(&Path, ClientId)> = connections
        .filter_map(|connection| Some((connection, names.client_of(connection.session)?)))
        .flat_map(|(connection, client)| connection.watches.iter().map(move |(path, _)| (path, client)))
        .collect();
    let row = |path: &Path, depth, hidden| {
        let node = own.node(path).ok();
        let mut watchers: Vec<ClientId> = watches.iter().filter(|watch| watch.0 == path).map(|watch| watch.1).collect();
        watchers.dedup();
        TreeRow {
            path: path.clone(),
            depth,
            node: node.cloned(),
            owner: node.and_then(|node| names.client_of(node.ephemeral_owner?)),
            watchers,
            fresh: node
                .is_some_and(|node| node.mzxid.counter > 0 && node.mzxid == server.peer.database().last_processed),
            difference: leaders.and_then(|leaders| difference(node, leaders.node(path).ok())),
            hidden,
        }
    };

    let mut rows = Vec::new();
    let mut unvisited = vec![(Path::root(), 0)];
    while rows.len() < limit
        && let Some((path, depth)) = unvisited.pop()
    {
        let (children, hidden) = children(own, leaders, &path);
        rows.push(row(&path, depth, hidden));
        unvisited.extend(children.into_iter().rev().map(|child| (child.clone(), depth + 1)));
    }
    for &(path, _) in &watches {
        if own.node(path).is_err() && rows.len() < limit && rows.iter().all(|row| row.path != *path) {
            rows.push(row(path, 0, 0));
        }
    }
    Some(rows)
}

/// Oldest first, so that a queue reads in its order. ZooKeeper's own nodes come last, and stay folded.
fn children<'a>(tree: &'a DataTree, leaders: Option<&'a DataTree>, parent: &Path) -> (Vec<&'a Path>, usize) {
    let missing = leaders
        .iter()
        .flat_map(|leaders| leaders.children(parent).take(CHILDREN_SHOWN))
        .filter(|(child, _)| tree.node(child).is_err());
    let mut children: Vec<(u64, &Path)> = Vec::new();
    for (child, node) in tree.children(parent).take(CHILDREN_SHOWN).chain(missing) {
        if parent.is_root() || node.czxid.counter > 0 {
            let age = node.czxid.bits().wrapping_sub(1);
            children.insert(children.partition_point(|older| older.0 <= age), (age, child));
        }
    }
    let hidden = tree.node(parent).map_or(0, |node| (node.num_children as usize).saturating_sub(CHILDREN_SHOWN));
    (children.into_iter().map(|(_, child)| child).collect(), hidden)
}

fn difference(ours: Option<&Znode>, leaders: Option<&Znode>) -> Option<Difference> {
    match (ours, leaders) {
        (None, Some(_)) => Some(Difference::Missing),
        (Some(_), None) => Some(Difference::Extra),
        (Some(ours), Some(leaders)) if (ours.mzxid, &ours.acl) != (leaders.mzxid, &leaders.acl) => {
            Some(Difference::Changed)
        }
        _ => None,
    }
}
