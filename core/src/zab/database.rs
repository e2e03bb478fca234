//! A server's state in memory (`ZKDatabase`): the tree, and the transactions most recently applied to it.

use std::collections::VecDeque;
use std::rc::Rc;

use crate::api::Outcome;
use crate::config::Config;
use crate::ids::Zxid;
use crate::tree::{Changes, DataTree, Txn};
use crate::zab::{Snapshot, Storage};

#[derive(Clone, Debug, PartialEq)]
pub struct Database {
    pub tree: DataTree,
    pub last_processed: Zxid,
    /// A leader can send a DIFF only from this window.
    pub committed_log: VecDeque<Rc<Txn>>,
    committed_log_max: usize,
}

impl Database {
    pub fn from_snapshot(snapshot: &Snapshot, config: &Config) -> Self {
        Self {
            tree: snapshot.tree.clone(),
            last_processed: snapshot.zxid,
            committed_log: VecDeque::new(),
            committed_log_max: config.commit_log_count as usize,
        }
    }

    /// Replays the whole log, since nothing on disk says which of it was committed. That does no harm:
    /// no client is served until a leader has either adopted those entries or removed them.
    pub fn restore(storage: &Storage, config: &Config) -> Self {
        let snapshot = storage.newest_snapshot();
        let mut database = Self::from_snapshot(snapshot, config);
        database.replay(storage.log.iter().filter(|txn| txn.zxid > snapshot.zxid).cloned());
        database
    }

    /// The one way in which a transaction reaches the tree, so that the committed log has no holes (ZOOKEEPER-4925).
    pub fn apply(&mut self, txn: Rc<Txn>, changes: &mut Changes) -> Outcome {
        let outcome = self.tree.apply(&txn, changes);
        self.last_processed = txn.zxid;
        self.committed_log.push_back(txn);
        if self.committed_log.len() > self.committed_log_max {
            self.committed_log.pop_front();
        }
        outcome
    }

    /// Applies transactions while no client is connected to hear of them.
    pub fn replay(&mut self, txns: impl IntoIterator<Item = Rc<Txn>>) {
        for txn in txns {
            let _unheard = self.apply(txn, &mut Changes::new());
        }
    }

    pub fn snapshot(&self) -> Rc<Snapshot> {
        Rc::new(Snapshot { zxid: self.last_processed, tree: self.tree.clone() })
    }
}
