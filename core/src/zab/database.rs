//! What a server has in memory (`ZKDatabase`): the state, and the transactions most recently applied to it.

use std::collections::VecDeque;
use std::rc::Rc;

use crate::base::Zxid;
use crate::zab::{Config, Snapshot, StateMachine, Storage, Transaction};

#[derive(Clone, Debug, PartialEq)]
pub struct Database<S: StateMachine> {
    pub state: S,
    /// The last transaction applied or, until a new epoch has one, that epoch with a counter of 0.
    pub last_processed: Zxid,
    /// The last few that were applied. A leader can send a DIFF only from these, and by then all are committed.
    pub committed_log: VecDeque<Rc<S::Txn>>,
    committed_log_max: usize,
}

impl<S: StateMachine> Database<S> {
    pub fn from_snapshot(snapshot: &Snapshot<S>, config: &Config) -> Self {
        Self {
            state: snapshot.state.clone(),
            last_processed: snapshot.zxid,
            committed_log: VecDeque::new(),
            committed_log_max: config.commit_log_count as usize,
        }
    }

    /// Replays the whole log, since nothing on disk says which of it was committed. That does no harm:
    /// no client is served until a leader has either adopted those entries or removed them.
    pub fn restore(storage: &Storage<S>, config: &Config) -> Self {
        let snapshot = storage.newest_snapshot();
        let mut database = Self::from_snapshot(snapshot, config);
        database.replay(storage.log.iter().filter(|txn| txn.zxid() > snapshot.zxid).cloned());
        database
    }

    /// The one way in which a transaction reaches the state, so that the committed log has no holes (ZOOKEEPER-4925).
    pub fn apply(&mut self, txn: Rc<S::Txn>) -> S::Outcome {
        let outcome = self.state.apply(&txn);
        self.last_processed = txn.zxid();
        self.committed_log.push_back(txn);
        if self.committed_log.len() > self.committed_log_max {
            self.committed_log.pop_front();
        }
        outcome
    }

    /// Applies transactions while no client is connected to hear of them.
    pub fn replay(&mut self, txns: impl IntoIterator<Item = Rc<S::Txn>>) {
        for txn in txns {
            self.apply(txn);
        }
    }

    pub fn snapshot(&self) -> Rc<Snapshot<S>> {
        Rc::new(Snapshot { zxid: self.last_processed, state: self.state.clone() })
    }
}
