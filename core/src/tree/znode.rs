//! One node of the tree, and the stat that clients see of it.

use std::rc::Rc;

use crate::ids::{SessionId, Zxid};
use crate::time::Time;

/// `None` is Java's null, which a `create` without data stores. It differs from empty data.
pub type Data = Option<Rc<[u8]>>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Znode {
    pub data: Data,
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
            // No operation here changes an ACL.
            aversion: 0,
            ephemeral_owner: self.ephemeral_owner,
            data_length: self.data.as_ref().map_or(0, |data| data.len()),
            num_children: self.num_children,
        }
    }
}
