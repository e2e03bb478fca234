//! One node of the tree, and the stat that clients see of it.

use std::rc::Rc;

use crate::base::{Duration, SessionId, Time, Zxid};
use crate::tree::{Acl, Txn};

/// `None` is Java's null, which a `create` without data stores. It differs from empty data.
pub type Data = Option<Rc<[u8]>>;

/// What, besides a `delete`, ends a node.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Lifetime {
    #[default]
    Persistent,
    /// The end of the session that made it.
    Ephemeral,
    /// The leader's sweep, once it has had children and has none left.
    Container,
    /// The leader's sweep, once it has no children and has not been set for this long.
    Ttl(Duration),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Znode {
    pub data: Data,
    pub acl: Acl,
    pub aversion: i32,
    pub lifetime: Lifetime,
    pub czxid: Zxid,
    pub mzxid: Zxid,
    /// The last creation or deletion of a child.
    pub pzxid: Zxid,
    pub ctime: Time,
    pub mtime: Time,
    pub version: i32,
    pub ephemeral_owner: Option<SessionId>,
    /// Every child ever created, deleted or not. This is the next sequence number.
    pub children_created: i32,
    pub num_children: i32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stat {
    pub czxid: Zxid,
    pub mzxid: Zxid,
    pub pzxid: Zxid,
    pub ctime: Time,
    pub mtime: Time,
    pub version: i32,
    pub cversion: i32,
    pub aversion: i32,
    pub ephemeral_owner: Option<SessionId>,
    pub data_length: usize,
    pub num_children: i32,
}

impl Znode {
    pub(super) fn new(data: Data, acl: Acl, lifetime: Lifetime, txn: &Txn) -> Self {
        Self {
            data,
            acl,
            aversion: 0,
            lifetime,
            czxid: txn.zxid,
            mzxid: txn.zxid,
            pzxid: txn.zxid,
            ctime: txn.time,
            mtime: txn.time,
            version: 0,
            ephemeral_owner: (lifetime == Lifetime::Ephemeral).then_some(txn.session),
            children_created: 0,
            num_children: 0,
        }
    }

    /// Whether the leader's sweep would take it now.
    pub fn is_spent(&self, now: Time) -> bool {
        self.num_children == 0
            && match self.lifetime {
                Lifetime::Container => self.children_created > 0,
                Lifetime::Ttl(ttl) => now - self.mtime > ttl,
                Lifetime::Persistent | Lifetime::Ephemeral => false,
            }
    }

    pub fn stat(&self) -> Stat {
        Stat {
            czxid: self.czxid,
            mzxid: self.mzxid,
            pzxid: self.pzxid,
            ctime: self.ctime,
            mtime: self.mtime,
            version: self.version,
            // Creations plus deletions. The built-in nodes were never created, so a fresh root shows -1.
            cversion: 2 * self.children_created - self.num_children,
            aversion: self.aversion,
            ephemeral_owner: self.ephemeral_owner,
            data_length: self.data.as_ref().map_or(0, |data| data.len()),
            num_children: self.num_children,
        }
    }
}
