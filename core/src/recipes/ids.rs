//! Unique ids, from a parent's sequence counter:
//!
//! ```text
//! node = create -e -s PATH/id-
//! delete node
//! return its number
//! ```
//!
//! The counter moves with every creation and never goes back. A lost reply wastes a number, so ids have gaps.

use crate::api::{Code, CreateMode, Response, Write};
use crate::client::curator::{Call, ConnectionState, Signal};
use crate::recipes::{Answer, Line, RecipeFact as Fact, Zk, sequence_of};

#[derive(Clone, Debug, PartialEq)]
pub struct IdMaker {
    pub line: Line,
    id: u64,
}

impl IdMaker {
    pub fn start(zk: &mut Zk) -> Self {
        let create = Write::create(zk.path.child("id-"), None, CreateMode::EPHEMERAL_SEQUENTIAL);
        // A container would be swept away when empty, and its counter with it.
        zk.call(Call { parents: Some(CreateMode::PERSISTENT), ..create.into() });
        Self { line: Line::Create, id: 0 }
    }

    pub fn on(&mut self, signal: Signal, zk: &mut Zk) {
        match (self.line, signal) {
            (Line::Create, Signal::Reply(_, Ok(Response::Created(node, _)))) => {
                let Some(id) = sequence_of(node.name()).and_then(|digits| digits.parse().ok()) else {
                    return zk.fail(Code::BadArguments);
                };
                zk.report(Fact::IdIssued { path: zk.path.clone(), id });
                *self = Self { line: Line::Delete, id };
                zk.delete(&node);
            }
            (Line::Create, Signal::Reply(_, Err(code))) => zk.fail(code),
            (Line::Create, Signal::State(ConnectionState::Lost)) => *self = Self::start(zk),
            (_, Signal::Reply(..) | Signal::State(ConnectionState::Lost)) => zk.finish(Answer::Id(self.id)),
            _ => {}
        }
    }
}
