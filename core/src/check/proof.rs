//! Once something has broken: does it show in what clients are told, with no look inside a server?

use std::rc::Rc;

use crate::api::{Op, Outcome, Read, Response};
use crate::base::{SessionId, sort};
use crate::check::history::Point;
use crate::check::ledgers::Party;
use crate::check::{Checker, Guarantee, Violation};
use crate::tree::Data;

const READS_REMEMBERED: usize = 64;

/// One answer to a read.
#[derive(Clone, Debug, PartialEq)]
pub struct AnsweredRead {
    pub client: Party,
    pub op: Rc<Op>,
    pub point: Point,
    pub gist: Gist,
    pub is_true: bool,
}

impl Checker {
    pub(super) fn look_for_proof(&mut self, read: &Read, session: SessionId, new: AnsweredRead, is_rolled_back: bool) {
        let (history, who) = (&self.history, &self.clients[new.client].who);
        let gist_at = |point| gist(&history.at(point).model.read(read, session, who));
        let mut prove = |guarantee, other: Party, point| {
            let violation = Violation::new(guarantee, new.client, Some(other), history.zxid(point));
            self.findings.add(Violation { path: new.op.path().cloned(), visible: true, ..violation });
        };

        // An acknowledged write that would have changed this answer, and is missing from it. Another
        // client's is proof only if this client has itself written since: a mere lag would explain the rest.
        let ledger = &self.clients[new.client];
        let mut write = self.acknowledged;
        while !history.leads_to(write, new.point) {
            if let Some(writer) = history
                .at(write)
                .acknowledged_to
                .filter(|&writer| writer == new.client || history.leads_to(write, ledger.floor))
                && gist_at(write) != new.gist
                && gist_at(history.before(write)) == new.gist
            {
                prove(if is_rolled_back { Guarantee::NoRollback } else { Guarantee::MonotonicReads }, writer, write);
            }
            write = history.before(write);
        }

        // Two servers that gave different answers, though no write came between them.
        let contradicts = |old: &&AnsweredRead| {
            old.op == new.op && old.is_true != new.is_true && old.gist != new.gist && old.point == new.point
        };
        if let Some(old) = self.recent_reads.iter().filter(|old| old.client != new.client).find(contradicts) {
            prove(Guarantee::TrueReads, old.client, new.point);
        }
        if self.recent_reads.len() == READS_REMEMBERED {
            self.recent_reads.remove(0);
        }
        self.recent_reads.push(new);
    }
}

/// What zkCli shows of an answer unless asked for more.
#[derive(Clone, Debug, PartialEq)]
pub enum Gist {
    Data(Data),
    List(Vec<String>),
    Whole(Outcome),
}

pub fn gist(outcome: &Outcome) -> Gist {
    let list = |items: Vec<&str>| Gist::List(items.into_iter().map(str::to_owned).collect());
    match outcome {
        Ok(Response::Data(data, _)) => Gist::Data(data.clone()),
        Ok(Response::Children(names, _)) => list(sort::names(names)),
        Ok(Response::Paths(paths)) => list(sort::names(paths)),
        other => Gist::Whole(other.clone()),
    }
}
