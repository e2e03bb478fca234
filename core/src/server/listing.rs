//! A node's children, in the order in which a server lists them.
//!
//! A cache or a queue lists the same node again after each change. So the last list is kept, and mended
//! as children come and go: each reply then shares its names with the one before.

use std::rc::Rc;

use crate::api::EventType;
use crate::base::java;
use crate::tree::{DataTree, Path};

const CHILDREN_CAPACITY: usize = 8;
/// After this many changes with no read, the list is not worth mending.
const UNREAD_MAX: u8 = 16;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Listing {
    of: Option<Path>,
    names: Rc<Vec<Rc<str>>>,
    unread: u8,
}

impl Listing {
    /// The list is not sorted. Whoever needs an order, as a lock does, must sort it.
    pub fn read(&mut self, parent: &Path, tree: &DataTree) -> Vec<Rc<str>> {
        if self.of.as_ref() != Some(parent) {
            let mut names: Vec<Rc<str>> = tree.children(parent).map(|(child, _)| child.name().into()).collect();
            java::hash_order(&mut names, CHILDREN_CAPACITY);
            (self.of, self.names) = (Some(parent.clone()), Rc::new(names));
        }
        self.unread = 0;
        self.names.to_vec()
    }

    pub fn on_change(&mut self, event: EventType, path: &Path) {
        let is_created = event == EventType::NodeCreated;
        if !(is_created || event == EventType::NodeDeleted) || self.of.as_ref().is_none_or(|of| *of != path.parent()) {
            return;
        }
        let (names, buckets) = (Rc::make_mut(&mut self.names), |count| java::bucket_count(count, CHILDREN_CAPACITY));
        let count = buckets(names.len());
        let bucket = |name: &str| java::bucket_of(java::string_hash(name), count);
        let place = names.partition_point(|name| (bucket(name), &**name) < (bucket(path.name()), path.name()));
        if is_created {
            names.insert(place, path.name().into());
        } else {
            names.remove(place);
        }
        self.unread += 1;
        // A table of another size has another order.
        if buckets(names.len()) != count || self.unread > UNREAD_MAX {
            *self = Self::default();
        }
    }
}
