//! Reads. They come from this server's own tree, with no zxid and no word to the leader, so they can be stale.

use std::rc::Rc;

use crate::api::{Outcome, Read, Response};
use crate::ids::SessionId;
use crate::java;
use crate::tree::DataTree;

const CHILDREN_CAPACITY: usize = 8;

pub fn answer(read: &Read, session: SessionId, tree: &DataTree) -> Outcome {
    Ok(match read {
        Read::Exists { path, .. } => Response::Stat(tree.node(path)?.stat()),
        Read::GetData { path, .. } => {
            let node = tree.node(path)?;
            Response::Data(node.data.clone(), node.stat())
        }
        Read::GetChildren { path, .. } => {
            let stat = tree.node(path)?.stat();
            // The list is not sorted. Whoever needs an order, as a lock does, must sort it.
            let mut names: Vec<Rc<str>> = tree.children(path).map(|(child, _)| child.name().into()).collect();
            java::hash_order(&mut names, CHILDREN_CAPACITY);
            Response::Children(names, stat)
        }
        Read::GetAllChildrenNumber { path } => {
            tree.node(path)?;
            let below = path.child("");
            let descendants =
                tree.nodes().filter(|(other, _)| *other != path && other.as_str().starts_with(below.as_str()));
            Response::Count(descendants.count())
        }
        Read::GetEphemerals { prefix } => {
            let owned = tree.ephemerals(session).into_iter();
            Response::Paths(owned.filter(|path| path.as_str().starts_with(prefix.as_str())).collect())
        }
    })
}
