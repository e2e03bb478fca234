//! A queue of sequential nodes, as in Curator's `InterProcessMutex` and `LeaderLatch`:
//!
//! ```text
//! me = create -e -s PATH/lock-
//! loop:
//!     queue = ls PATH
//!     if me is first: return
//!     watch the one ahead; wait for any event
//! ```
//!
//! Each waiter watches one node, so a release wakes one client. Being woken proves nothing: the one ahead may
//! have given up, or the connection may have blinked. Only a fresh list decides.

use std::rc::Rc;

use crate::api::{Code, CreateMode, EventType, Outcome, Response, WatchedEvent, Write};
use crate::base::Zxid;
use crate::client::curator::{Call, ConnectionState, Signal};
use crate::recipes::contender::{Progress, Seat, in_sequence};
use crate::recipes::{Line, LockFact as Fact, Zk};
use crate::tree::{Data, Path};

#[derive(Clone, Debug, PartialEq)]
pub struct Sequential {
    /// Protected, so that a lost reply does not leave an orphan ahead, for which it would wait for ever.
    create: Call,
    /// A create in doubt may commit after the search for it, so a second node may turn up.
    may_have_twin: bool,
}

impl Sequential {
    pub fn enter(node: Path, data: Data, seat: &mut Seat, zk: &mut Zk) -> Self {
        let create = Call::from(Write::create(node, data, CreateMode::EPHEMERAL_SEQUENTIAL));
        let create = Call { parents: Some(CreateMode::CONTAINER), ..create.protect(zk.out.random) };
        zk.report(Fact::Named { prefix: create.path() });
        let sequential = Self { create, may_have_twin: false };
        sequential.create(seat, zk);
        sequential
    }

    pub fn on(&mut self, signal: Signal, seat: &mut Seat, zk: &mut Zk) -> Option<Progress> {
        match (signal, seat.line, seat.ahead.clone()) {
            (Signal::Reply(_, outcome), ..) => return self.on_reply(outcome, seat, zk),
            (Signal::Event(event), Line::Wait, Some((ahead, czxid))) => {
                let deleted = matches!(event, WatchedEvent::Node(EventType::NodeDeleted, _));
                zk.report(Fact::Woken { ahead, czxid, deleted });
                self.list(seat, zk);
            }
            (Signal::State(ConnectionState::Suspended), Line::Create, _) => self.may_have_twin = true,
            _ => {}
        }
        None
    }

    pub fn list(&self, seat: &mut Seat, zk: &mut Zk) {
        (seat.line, seat.ahead) = (Line::List, None);
        zk.list(&self.create.path().parent(), false);
    }

    fn create(&self, seat: &mut Seat, zk: &mut Zk) {
        (seat.line, seat.own) = (Line::Create, None);
        zk.call(self.create.clone());
    }

    fn on_reply(&mut self, outcome: Outcome, seat: &mut Seat, zk: &mut Zk) -> Option<Progress> {
        match (seat.line, outcome) {
            (Line::Create, Ok(Response::Created(node, stat))) => {
                zk.report(Fact::Queued { node: node.clone() });
                seat.own = Some((node, stat.czxid));
            }
            (Line::List, Ok(Response::Children(names, _))) => return self.on_list(&names, seat, zk),
            (Line::List, Err(Code::NoNode)) => return self.on_list(&[], seat, zk),
            (Line::Watch, Ok(Response::Data(_, stat))) if !seat.is_leaving => {
                seat.ahead.iter_mut().for_each(|ahead| ahead.1 = stat.czxid);
                return Some(Progress::Waiting);
            }
            (Line::Delete, Ok(_) | Err(Code::NoNode)) if !self.may_have_twin => return Some(Progress::Left),
            (Line::Watch | Line::Delete, Ok(_) | Err(Code::NoNode)) => {}
            (_, outcome) => return outcome.err().map(Progress::Failed),
        }
        self.list(seat, zk);
        None
    }

    fn on_list(&self, names: &[Rc<str>], seat: &mut Seat, zk: &mut Zk) -> Option<Progress> {
        let prefix = self.create.path();
        let (queue, node_named) = (in_sequence(names), |name| prefix.parent().child(name));
        let (own, token) = seat.own.clone()?;
        let is_unwanted = |name: &&&str| name.starts_with(prefix.name()) && (seat.is_leaving || **name != own.name());
        match (queue.iter().find(is_unwanted), queue.iter().position(|name| *name == own.name())) {
            (Some(unwanted), _) => seat.delete(&node_named(unwanted), zk),
            (None, None) if seat.is_leaving => return Some(Progress::Left),
            (None, None) => self.create(seat, zk),
            (None, Some(0)) => return Some(Progress::First(own, token)),
            (None, Some(place)) => {
                let ahead = node_named(queue[place - 1]);
                zk.report(Fact::Waiting { ahead: ahead.clone(), place });
                // Unlike exists, getData leaves no watch behind if the node has gone already.
                zk.get(&ahead, true);
                (seat.line, seat.ahead) = (Line::Watch, Some((ahead, Zxid::default())));
            }
        }
        None
    }
}
