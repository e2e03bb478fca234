//! The store that a lock protects. It lies outside ZooKeeper.

use rpds::RedBlackTreeMap;

use crate::base::Zxid;
use crate::shell::StoreWrite;
use crate::tree::Path;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Store {
    /// Whether it refuses a token older than one that it has seen.
    pub fencing: bool,
    highest_tokens: RedBlackTreeMap<Path, Zxid>,
}

impl Store {
    /// Returns the highest token seen before, and whether the write was accepted.
    pub(super) fn write(&mut self, StoreWrite { lock, token, .. }: &StoreWrite) -> (Zxid, bool) {
        let highest = self.highest_tokens.get(lock).copied().unwrap_or_default();
        self.highest_tokens.insert_mut(lock.clone(), highest.max(*token));
        (highest, !self.fencing || *token >= highest)
    }
}
