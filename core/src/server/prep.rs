//! Turns a write into a transaction (`PrepRequestProcessor`). Only the leader does this.

use std::rc::Rc;

use crate::api::{Code, CreateMode, Version, Write, Xid};
use crate::ids::{SessionId, Zxid};
use crate::time::Time;
use crate::tree::{BUILT_IN, Changes, Data, DataTree, Path, Txn, TxnBody, Znode};

#[derive(Clone, Debug, PartialEq)]
pub struct Prep {
    /// The tree as it will be once every outstanding proposal commits (`outstandingChanges`).
    /// Checking against this is why two creates of one path, both in flight, cannot both succeed.
    future: DataTree,
}

impl Prep {
    pub fn new(tree: &DataTree) -> Self {
        Self { future: tree.clone() }
    }

    /// A write that has been refused already, for its session's sake, comes as `Err`.
    pub fn prepare(
        &mut self,
        zxid: Zxid,
        session: SessionId,
        cxid: Xid,
        time: Time,
        write: Result<&Write, Code>,
    ) -> Rc<Txn> {
        let mut txn = Txn { zxid, session, cxid, time, body: TxnBody::Check };
        txn.body = write.and_then(|write| self.stage(write, &mut txn)).unwrap_or_else(TxnBody::Error);
        Rc::new(txn)
    }

    /// Checks one write and adds its effect to the future tree. `txn` lends its header.
    fn stage(&mut self, write: &Write, txn: &mut Txn) -> Result<TxnBody, Code> {
        txn.body = match write {
            Write::Create { path, data, mode } => self.create(path, data, *mode)?,
            Write::Delete { path, version } => {
                if BUILT_IN.contains(&path.as_str()) {
                    return Err(Code::BadArguments);
                }
                if self.node_at(path, *version)?.num_children > 0 {
                    return Err(Code::NotEmpty);
                }
                TxnBody::Delete { path: path.clone() }
            }
            Write::SetData { path, data, version } => {
                self.node_at(path, *version)?;
                TxnBody::SetData { path: path.clone(), data: data.clone() }
            }
            Write::Check { path, version } => self.node_at(path, *version).map(|_| TxnBody::Check)?,
            Write::Multi(writes) => return Ok(self.multi(writes, txn)),
            &Write::CreateSession { timeout } => TxnBody::CreateSession { timeout },
            Write::CloseSession => TxnBody::CloseSession,
        };
        self.future.apply(txn, &mut Changes::new())?;
        Ok(txn.body.clone())
    }

    fn create(&self, path: &Path, data: &Data, mode: CreateMode) -> Result<TxnBody, Code> {
        let parent = self.future.node(&path.parent())?;
        let path = if mode.sequential { path.with_sequence(parent.children_created) } else { path.clone() };
        if self.future.node(&path).is_ok() {
            return Err(Code::NodeExists);
        }
        if parent.ephemeral_owner.is_some() {
            return Err(Code::NoChildrenForEphemerals);
        }
        Ok(TxnBody::Create { path, data: data.clone(), ephemeral: mode.ephemeral })
    }

    /// Each operation sees those before it. If one is refused, all are undone.
    fn multi(&mut self, writes: &[Write], txn: &mut Txn) -> TxnBody {
        let before = self.future.clone();
        let mut bodies = Vec::new();
        for write in writes {
            match self.stage(write, txn) {
                Ok(body) => bodies.push(body),
                Err(code) => {
                    self.future = before;
                    return TxnBody::MultiError { ops: writes.len(), failed: bodies.len(), code };
                }
            }
        }
        TxnBody::Multi(bodies)
    }

    fn node_at(&self, path: &Path, version: Version) -> Result<&Znode, Code> {
        let node = self.future.node(path)?;
        if version.is_some_and(|version| version != node.version) { Err(Code::BadVersion) } else { Ok(node) }
    }
}
