//! One contested node:
//!
//! ```text
//! loop:
//!     if create -e NODE succeeds: return
//!     watch NODE; if it is mine: return
//!     wait until it changes
//! ```
//!
//! Every waiter watches the same node, so a release wakes them all, and all but one write in vain: the herd effect.

use std::rc::Rc;

use crate::api::{Code, CreateMode, EventType, Outcome, Response, WatchedEvent, Write};
use crate::client::curator::{Call, ConnectionState, Signal};
use crate::recipes::contender::{Progress, Seat};
use crate::recipes::{Line, LockFact as Fact, Zk};
use crate::tree::{Data, Path, Stat};

#[derive(Clone, Debug, PartialEq)]
pub struct SameName {
    node: Path,
    /// The node's data, by which this attempt knows it after a lost reply.
    signature: Data,
    /// The session that made the node is lost, so the node may be another's by now.
    is_in_doubt: bool,
}

impl SameName {
    pub fn enter(node: Path, seat: &mut Seat, zk: &mut Zk) -> Self {
        let signature = Some(Rc::from(format!("{}#{}", zk.address, zk.caller.0).as_bytes()));
        let same_name = Self { node, signature, is_in_doubt: false };
        same_name.create(seat, zk);
        same_name
    }

    pub fn on(&mut self, signal: Signal, seat: &mut Seat, zk: &mut Zk) -> Option<Progress> {
        match (signal, seat.line, seat.ahead.clone()) {
            (Signal::Reply(_, outcome), ..) => return self.on_reply(outcome, seat, zk),
            (Signal::Event(WatchedEvent::Node(kind, _)), Line::Wait, Some((ahead, czxid))) => {
                zk.report(Fact::Stampeded { ahead, czxid, deleted: kind == EventType::NodeDeleted });
                self.create(seat, zk);
            }
            (Signal::State(ConnectionState::Lost), ..) => self.is_in_doubt = true,
            _ => {}
        }
        None
    }

    pub fn inspect(&self, seat: &mut Seat, zk: &mut Zk) {
        seat.line = Line::Watch;
        zk.get(&self.node, true);
    }

    pub fn leave(&self, seat: &mut Seat, zk: &mut Zk) {
        if self.is_in_doubt { self.create(seat, zk) } else { self.delete(seat, zk) }
    }

    /// A second try could delete the node of the next holder.
    fn delete(&self, seat: &mut Seat, zk: &mut Zk) {
        seat.line = Line::Delete;
        zk.call_once(Write::Delete { path: self.node.clone(), version: None });
    }

    fn create(&self, seat: &mut Seat, zk: &mut Zk) {
        (seat.line, seat.own, seat.ahead) = (Line::Create, None, None);
        let create = Write::create(self.node.clone(), self.signature.clone(), CreateMode::EPHEMERAL);
        zk.call(Call { parents: Some(CreateMode::CONTAINER), ..create.into() });
    }

    fn on_reply(&self, outcome: Outcome, seat: &mut Seat, zk: &mut Zk) -> Option<Progress> {
        match (seat.line, outcome) {
            (Line::Create, Ok(Response::Created(_, stat))) => return self.on_owned(&stat, seat, zk),
            (Line::Create, Err(Code::NodeExists)) => {
                zk.report(Fact::Taken { node: self.node.clone() });
                self.inspect(seat, zk);
            }
            (Line::Watch, Ok(Response::Data(data, stat)))
                if data == self.signature && stat.ephemeral_owner == zk.session() =>
            {
                return self.on_owned(&stat, seat, zk);
            }
            (Line::Watch, Ok(_) | Err(Code::NoNode)) if seat.is_leaving => return Some(Progress::Left),
            (Line::Watch, Ok(Response::Data(_, stat))) => {
                zk.report(Fact::Herded { node: self.node.clone(), owner: stat.ephemeral_owner });
                (seat.own, seat.ahead) = (None, Some((self.node.clone(), stat.czxid)));
                return Some(Progress::Waiting);
            }
            (Line::Watch, Err(Code::NoNode)) => self.create(seat, zk),
            // A read could miss a delete that is still in flight. A create is ordered after it, and settles the doubt.
            (Line::Delete, Err(code)) if code.is_retryable() => self.create(seat, zk),
            (Line::Delete, Ok(_) | Err(Code::NoNode)) => return Some(Progress::Left),
            (_, outcome) => return outcome.err().map(Progress::Failed),
        }
        None
    }

    fn on_owned(&self, stat: &Stat, seat: &mut Seat, zk: &mut Zk) -> Option<Progress> {
        seat.own = Some((self.node.clone(), stat.czxid));
        if seat.is_leaving {
            self.delete(seat, zk);
            return None;
        }
        Some(Progress::First(self.node.clone(), stat.czxid))
    }
}
