//! Configuration, published in one node.
//!
//! ```text
//! publisher:                      subscriber:
//!     set PATH VALUE                  loop:
//!     if it is missing:                   value = get -w PATH
//!         create PATH VALUE               wait for any event
//! ```
//!
//! A watch fires once and carries no data, so a subscriber can miss values. It never misses the last.

use crate::api::{Code, CreateMode, Response, WatchedEvent, Write};
use crate::client::curator::{Call, ConnectionState, Signal};
use crate::recipes::{Answer, Line, RecipeFact as Fact, Zk};
use crate::tree::{Data, Stat};

#[derive(Clone, Debug, PartialEq)]
pub struct Publisher {
    pub line: Line,
    value: Data,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Subscriber {
    pub line: Line,
    /// `None` if the node is absent, or has not been read yet.
    pub known: Option<(Data, Stat)>,
    pub has_read: bool,
}

impl Publisher {
    pub fn publish(value: Data, zk: &mut Zk) -> Self {
        zk.call(Write::SetData { path: zk.path.clone(), data: value.clone(), version: None });
        Self { line: Line::Write, value }
    }

    pub fn on(&mut self, signal: Signal, zk: &mut Zk) {
        match signal {
            Signal::Reply(_, Ok(_)) => zk.finish(Answer::Published),
            Signal::Reply(_, Err(Code::NoNode)) => {
                self.line = Line::Create;
                let create = Write::create(zk.path.clone(), self.value.clone(), CreateMode::PERSISTENT);
                zk.call(Call { parents: Some(CreateMode::PERSISTENT), ..create.into() });
            }
            Signal::Reply(_, Err(Code::NodeExists)) | Signal::State(ConnectionState::Lost) => {
                *self = Self::publish(self.value.clone(), zk);
            }
            Signal::Reply(_, Err(code)) => zk.fail(code),
            _ => {}
        }
    }
}

impl Subscriber {
    pub fn start(zk: &mut Zk) -> Self {
        let mut subscriber = Self { line: Line::Read, known: None, has_read: false };
        subscriber.read(zk);
        subscriber
    }

    pub fn report(&self, zk: &mut Zk) {
        if self.has_read {
            zk.answer(Answer::Value(self.known.clone().map(|(data, _)| data)));
        }
    }

    pub fn on(&mut self, signal: Signal, zk: &mut Zk) {
        match signal {
            Signal::Reply(_, Ok(Response::Data(data, stat))) => self.learn(Some((data, stat)), zk),
            Signal::Reply(_, Err(Code::NoNode)) if self.line == Line::Read => {
                self.line = Line::Watch;
                zk.watch_exists(zk.path);
            }
            Signal::Reply(_, Err(Code::NoNode)) => self.learn(None, zk),
            Signal::Reply(_, Err(code)) => zk.fail(code),
            Signal::Reply(_, Ok(_)) | Signal::State(ConnectionState::Lost) => self.read(zk),
            Signal::Event(WatchedEvent::Node(..)) if self.line == Line::Wait => self.read(zk),
            _ => {}
        }
    }

    fn read(&mut self, zk: &mut Zk) {
        self.line = Line::Read;
        zk.get(zk.path, true);
    }

    fn learn(&mut self, now: Option<(Data, Stat)>, zk: &mut Zk) {
        self.line = Line::Wait;
        let [old, new] = [&self.known, &now].map(|known| known.as_ref().map(|(_, stat)| *stat));
        if !std::mem::replace(&mut self.has_read, true) || old.map(|old| old.mzxid) != new.map(|new| new.mzxid) {
            let same_node = old.zip(new).filter(|(old, new)| old.czxid == new.czxid);
            let skipped = same_node.map_or(0, |(old, new)| new.version - old.version - 1);
            self.known = now;
            let value = self.known.clone().map(|(data, _)| data);
            zk.report(Fact::Subscribed { path: zk.path.clone(), value, skipped });
            self.report(zk);
        }
    }
}
