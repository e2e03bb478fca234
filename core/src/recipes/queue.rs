//! A FIFO queue of sequential nodes, for any number of producers and consumers.
//!
//! ```text
//! producer:                           consumer:
//!     create -s PATH/item- VALUE          loop:
//!                                             items = ls -w PATH
//!                                             if there are none: wait for any event
//!                                             value = get the lowest
//!                                             if deleting it succeeds: return value
//! ```
//!
//! Consumers race for the same item, and the delete picks the winner. After a lost reply, though, NoNode would not
//! say whose delete it was, and a second create would add the item twice. So each of the two writes goes in a
//! transaction with an ephemeral receipt, beside the queue. A retry that finds its receipt knows that it has succeeded.

use crate::api::{Code, CreateMode, Outcome, Response, WatchedEvent, Write};
use crate::base::{Duration, Zxid};
use crate::client::curator::{Call, ConnectionState, Signal};
use crate::recipes::contender::oldest;
use crate::recipes::{Answer, Line, RecipeFact as Fact, Zk};
use crate::tree::{Data, Path};

#[derive(Clone, Debug, PartialEq)]
pub struct Producer {
    pub line: Line,
    value: Data,
    receipt: Receipt,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Consumer {
    pub line: Line,
    /// The item that it is trying for, and its czxid and value once read.
    item: Path,
    czxid: Zxid,
    value: Data,
    receipt: Receipt,
    is_out_of_time: bool,
}

#[derive(Clone, Debug, PartialEq)]
struct Receipt(Path);

impl Receipt {
    fn new(zk: &mut Zk) -> Self {
        Self(zk.path.parent().child(&format!("_c_{}-receipt", zk.uuid())))
    }

    fn send_with(&self, write: Write, zk: &mut Zk) {
        zk.call(Write::Multi([Write::create(self.0.clone(), None, CreateMode::EPHEMERAL), write].into()));
    }

    /// Whether the write has taken effect, in this try or an earlier one.
    fn read(outcome: Outcome, zk: &mut Zk) -> Result<(), Code> {
        let Response::Multi(outcomes) = outcome? else { return Ok(()) };
        if outcomes[0] == Err(Code::NodeExists) {
            zk.report(Fact::ReceiptFound);
            return Ok(());
        }
        outcomes.into_iter().try_for_each(|outcome| outcome.map(drop))
    }
}

impl Producer {
    pub fn enqueue(value: Data, zk: &mut Zk) -> Self {
        zk.report(Fact::Enqueuing { path: zk.path.clone(), value: value.clone() });
        let mut producer = Self { line: Line::Write, value, receipt: Receipt::new(zk) };
        producer.write(zk);
        producer
    }

    pub fn on(&mut self, signal: Signal, zk: &mut Zk) {
        match (self.line, signal) {
            (Line::Write, Signal::Reply(_, outcome)) => match Receipt::read(outcome, zk) {
                Ok(()) => {
                    self.line = Line::Delete;
                    zk.delete(&self.receipt.0);
                }
                Err(Code::NoNode) => {
                    self.line = Line::Create;
                    let create = Write::create(zk.path.clone(), None, CreateMode::PERSISTENT);
                    zk.call(Call { parents: Some(CreateMode::PERSISTENT), ..create.into() });
                }
                Err(code) => zk.fail(code),
            },
            (Line::Create, Signal::Reply(_, Ok(_) | Err(Code::NodeExists))) => self.write(zk),
            (Line::Create, Signal::Reply(_, Err(code))) => zk.fail(code),
            (Line::Delete, Signal::Reply(..) | Signal::State(ConnectionState::Lost)) => {
                zk.finish(Answer::Enqueued(self.value.clone()));
            }
            // The receipt has gone with the session, so the doubt is for good.
            (_, Signal::State(ConnectionState::Lost)) => zk.fail(Code::SessionExpired),
            _ => {}
        }
    }

    fn write(&mut self, zk: &mut Zk) {
        self.line = Line::Write;
        let item = Write::create(zk.path.child("item-"), self.value.clone(), CreateMode::PERSISTENT_SEQUENTIAL);
        self.receipt.send_with(item, zk);
    }
}

impl Consumer {
    pub fn dequeue(timeout: Option<Duration>, zk: &mut Zk) -> Self {
        zk.set_timer(timeout);
        zk.list(zk.path, true);
        Self {
            line: Line::List,
            item: zk.path.clone(),
            czxid: Zxid::default(),
            value: None,
            receipt: Receipt::new(zk),
            is_out_of_time: false,
        }
    }

    pub fn on(&mut self, signal: Signal, zk: &mut Zk) {
        match (self.line, signal) {
            (_, Signal::Reply(_, outcome)) => self.on_reply(outcome, zk),
            (_, Signal::Timeout) => self.is_out_of_time = true,
            (Line::Wait, Signal::Event(WatchedEvent::Node(..))) => self.list(zk),
            (Line::Write, Signal::State(ConnectionState::Lost)) => zk.fail(Code::SessionExpired),
            (Line::Delete, Signal::State(ConnectionState::Lost)) => zk.finish(Answer::Dequeued(self.value.clone())),
            (_, Signal::State(ConnectionState::Lost)) => self.list(zk),
            _ => {}
        }
        let is_stuck =
            self.line == Line::Wait || (!zk.is_connected() && !matches!(self.line, Line::Write | Line::Delete));
        if self.is_out_of_time && is_stuck && !zk.is_over {
            zk.finish(Answer::TimedOut);
        }
    }

    fn on_reply(&mut self, outcome: Outcome, zk: &mut Zk) {
        match (self.line, outcome) {
            (Line::List, Ok(Response::Children(names, _))) => match oldest(&names) {
                Some(lowest) => {
                    (self.line, self.item) = (Line::Read, zk.path.child(lowest));
                    zk.get(&self.item, false);
                }
                None => self.wait(zk),
            },
            (Line::List, Err(Code::NoNode)) => {
                self.line = Line::Watch;
                zk.watch_exists(zk.path);
            }
            (Line::Watch, Err(Code::NoNode)) => self.wait(zk),
            (Line::Watch, Ok(_)) | (Line::Read, Err(Code::NoNode)) => self.list(zk),
            (Line::Read, Ok(Response::Data(value, stat))) => {
                zk.report(Fact::Claiming { item: self.item.clone() });
                (self.line, self.czxid, self.value) = (Line::Write, stat.czxid, value);
                self.receipt.send_with(Write::Delete { path: self.item.clone(), version: None }, zk);
            }
            (Line::Write, outcome) => match Receipt::read(outcome, zk) {
                Ok(()) => {
                    zk.report(Fact::Dequeued { item: self.item.clone(), czxid: self.czxid, value: self.value.clone() });
                    self.line = Line::Delete;
                    zk.delete(&self.receipt.0);
                }
                Err(Code::NoNode) => {
                    zk.report(Fact::Outrun { item: self.item.clone() });
                    self.list(zk);
                }
                Err(code) => zk.fail(code),
            },
            (Line::Delete, _) => zk.finish(Answer::Dequeued(self.value.clone())),
            (_, outcome) => outcome.err().into_iter().for_each(|code| zk.fail(code)),
        }
    }

    fn list(&mut self, zk: &mut Zk) {
        self.line = Line::List;
        zk.list(zk.path, true);
    }

    fn wait(&mut self, zk: &mut Zk) {
        zk.report(Fact::QueueEmpty { path: zk.path.clone() });
        self.line = Line::Wait;
    }
}
