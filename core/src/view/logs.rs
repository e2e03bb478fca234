//! The servers' logs, aligned by zxid.

use std::rc::Rc;

use crate::base::{ServerId, Zxid};
use crate::monitor::Monitored;
use crate::server::DiskWrite;
use crate::sim::Machine;
use crate::tree::Txn;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Logs {
    /// In zxid order.
    pub columns: Vec<Column>,
    /// Whether earlier transactions were left out.
    pub truncated: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    pub txn: Rc<Txn>,
    /// By [`ServerId::index`].
    pub held: Vec<Option<Held>>,
}

/// How one server has a transaction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Held {
    /// On its way to the disk. A crash now would lose it.
    Unflushed,
    /// On disk, and not known by this server to be committed.
    Logged,
    Applied,
    /// A server applies a commit without waiting for its own disk.
    AppliedUnflushed,
    /// Its effect is in a snapshot; the log does not go back so far.
    InSnapshot,
}

impl Held {
    /// From where the disk has an entry, to that and whether the server has applied it.
    pub(super) fn given(self, delivered: Zxid, txn: &Txn) -> Self {
        match self {
            _ if txn.zxid > delivered => self,
            Self::Unflushed => Self::AppliedUnflushed,
            _ => Self::Applied,
        }
    }
}

impl Logs {
    pub(crate) fn of(world: &Monitored, count: usize) -> Self {
        let mut logs = Self::default();
        let machines: Vec<(ServerId, &Machine)> = world.servers().map(|id| (id, world.machine(id))).collect();
        for &(id, machine) in &machines {
            let log = &machine.disk.storage.log;
            let logged = (log.len().saturating_sub(count + 1)..log.len()).map(|index| (&log[index], Held::Logged));
            let queued = machine.disk.queue.iter().rev().take(count + 1).filter_map(|write| match write {
                DiskWrite::Append(txn) => Some((txn, Held::Unflushed)),
                _ => None,
            });
            for (txn, held) in logged.chain(queued) {
                logs.column(txn, machines.len())[id.index()] = Some(held.given(world.record(id).delivered, txn));
            }
        }
        logs.truncated = logs.columns.len() > count;
        logs.columns.drain(..logs.columns.len().saturating_sub(count));

        let is_applied = |held: &Option<Held>| matches!(held, Some(Held::Applied | Held::AppliedUnflushed));
        for column in logs.columns.iter_mut().filter(|column| column.held.iter().any(is_applied)) {
            for (id, _) in machines.iter().filter(|(_, machine)| column.txn.zxid <= machine.disk.storage.oldest_zxid())
            {
                column.held[id.index()].get_or_insert(Held::InSnapshot);
            }
        }
        logs
    }

    fn column(&mut self, txn: &Rc<Txn>, servers: usize) -> &mut [Option<Held>] {
        let index = self.columns.binary_search_by_key(&txn.zxid, |column| column.txn.zxid).unwrap_or_else(|index| {
            self.columns.insert(index, Column { txn: txn.clone(), held: vec![None; servers] });
            index
        });
        &mut self.columns[index].held
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Timeline;
    use crate::scenario::Scenario;

    #[test]
    fn an_applied_write_is_not_shown_as_on_a_disk_that_lacks_it() {
        let mut timeline = Timeline::new(Scenario::parse("client alice s2\nhold s1 disk\nalice> create /x").unwrap());
        timeline.seek_end();
        let held = [Held::AppliedUnflushed, Held::Applied, Held::Applied].map(Some);
        assert_eq!(timeline.logs(1).columns[0].held, held);
    }
}
