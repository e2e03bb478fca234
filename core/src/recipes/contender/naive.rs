//! The lock that many tutorials print. It is wrong, on purpose:
//!
//! ```text
//! me = create -e -s PATH/lock-        # and again, if the reply is lost
//! queue = ls PATH
//! if me is first: return
//! watch the one ahead; wait for any event
//! return                              # without looking again
//! ```
//!
//! Compare it with the sequential way, line by line. Each difference is a way to fail.

use crate::api::{Code, CreateMode, EventType, Outcome, Response, WatchedEvent, Write};
use crate::base::Zxid;
use crate::client::curator::{Call, Signal};
use crate::recipes::contender::{Progress, Seat, in_sequence};
use crate::recipes::{Line, LockFact as Fact, Zk};
use crate::tree::Path;

#[derive(Clone, Debug, PartialEq)]
pub struct Naive {
    parent: Path,
}

impl Naive {
    pub fn enter(node: Path, zk: &mut Zk) -> Self {
        let parent = node.parent();
        // Nothing in the name says whose node it is, so a retry cannot tell that the first try made one.
        let create = Write::create(node, None, CreateMode::EPHEMERAL_SEQUENTIAL);
        zk.call(Call { parents: Some(CreateMode::CONTAINER), ..create.into() });
        Self { parent }
    }

    pub fn on(&self, signal: Signal, seat: &mut Seat, zk: &mut Zk) -> Option<Progress> {
        match (signal, seat.line, seat.ahead.clone()) {
            (Signal::Reply(_, outcome), ..) => self.on_reply(outcome, seat, zk),
            // The one ahead may only have given up, and the event may only say that the connection blinked.
            (Signal::Event(event), Line::Wait, Some((ahead, czxid))) => {
                let deleted = matches!(event, WatchedEvent::Node(EventType::NodeDeleted, _));
                zk.report(Fact::Presumed { ahead, czxid, deleted });
                first(seat)
            }
            _ => None,
        }
    }

    fn on_reply(&self, outcome: Outcome, seat: &mut Seat, zk: &mut Zk) -> Option<Progress> {
        if let Ok(Response::Created(node, stat)) = &outcome {
            zk.report(Fact::Queued { node: node.clone() });
            seat.own = Some((node.clone(), stat.czxid));
        }
        match (seat.line, outcome, seat.own.clone()) {
            (Line::Delete, Ok(_) | Err(Code::NoNode), _) => return Some(Progress::Left),
            (Line::Delete, Err(code), _) => return Some(Progress::Failed(code)),
            (_, _, Some((own, _))) if seat.is_leaving => seat.delete(&own, zk),
            (Line::Create, Ok(_), _) => {
                seat.line = Line::List;
                zk.list(&self.parent, false);
            }
            (Line::List, Ok(Response::Children(names, _)), Some((own, _))) => {
                let queue = in_sequence(&names);
                let Some(place @ 1..) = queue.iter().position(|name| *name == own.name()) else { return first(seat) };
                let ahead = self.parent.child(queue[place - 1]);
                zk.report(Fact::Waiting { ahead: ahead.clone(), place });
                zk.watch_exists(&ahead);
                (seat.line, seat.ahead) = (Line::Watch, Some((ahead, Zxid::default())));
            }
            (Line::Watch, Ok(Response::Stat(stat)), _) => {
                seat.ahead.iter_mut().for_each(|ahead| ahead.1 = stat.czxid);
                return Some(Progress::Waiting);
            }
            (Line::Watch, Err(Code::NoNode), _) => return first(seat),
            (_, outcome, _) => return outcome.err().map(Progress::Failed),
        }
        None
    }
}

fn first(seat: &mut Seat) -> Option<Progress> {
    seat.ahead = None;
    seat.own.clone().map(|(node, token)| Progress::First(node, token))
}
