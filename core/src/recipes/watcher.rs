//! A watch that sets itself again:
//!
//! ```text
//! loop:
//!     stat -w PATH; ls -w PATH
//!     wait for an event, and report it
//! ```
//!
//! It is still no change feed. Whatever happens between an event and the next read makes no event of its own.

use crate::api::{Code, EventType, Response, WatchedEvent};
use crate::client::curator::{ConnectionState, Signal};
use crate::recipes::{Answer, Line, RecipeFact as Fact, Said, Zk};

#[derive(Clone, Debug, PartialEq)]
pub struct Watcher {
    unanswered: u32,
}

impl Watcher {
    pub fn start(zk: &mut Zk) -> Self {
        zk.watch_exists(zk.path);
        Self { unanswered: 1 }
    }

    pub fn line(&self) -> Line {
        if self.unanswered > 0 { Line::Watch } else { Line::Wait }
    }

    pub fn on(&mut self, signal: Signal, zk: &mut Zk) {
        match signal {
            Signal::Reply(_, Ok(Response::Stat(_))) => zk.list(zk.path, true),
            Signal::Reply(_, Err(code)) if code != Code::NoNode => zk.fail(code),
            Signal::Reply(..) => {
                self.unanswered -= 1;
                zk.answer(Answer::Nothing);
            }
            Signal::Event(WatchedEvent::Node(kind, path)) => {
                zk.report(Fact::Rearming { path: path.clone(), kind });
                zk.said.push(Said::Watched(WatchedEvent::Node(kind, path)));
                self.unanswered += 1;
                if kind == EventType::NodeChildrenChanged { zk.list(zk.path, true) } else { zk.watch_exists(zk.path) }
            }
            Signal::State(ConnectionState::Lost) => *self = Self::start(zk),
            _ => {}
        }
    }
}
