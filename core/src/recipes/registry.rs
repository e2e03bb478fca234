//! A service registry. Each instance has an ephemeral node, so the list of children is the list of live members.
//!
//! ```text
//! instance:                               client:
//!     create -e PATH/ADDRESS                  loop:
//!     if an old self still has it:                instances = ls -w PATH
//!         wait until it is gone; again            wait for any event
//! ```
//!
//! An instance that restarts finds its old node still there. To take that for success would be a mistake:
//! the node goes when the old session expires, and the instance would vanish with it.

use std::rc::Rc;

use crate::api::{Code, Response, WatchedEvent};
use crate::base::sort;
use crate::client::curator::{ConnectionState, Signal};
use crate::recipes::contender::{Contender, Progress, Style};
use crate::recipes::zk::Outbox;
use crate::recipes::{Answer, Line, RecipeFact as Fact, Zk};
use crate::tree::Path;

/// Its path is the instance's own node.
#[derive(Clone, Debug, PartialEq)]
pub struct Registration {
    pub contender: Contender,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Discovery {
    pub line: Line,
    /// Sorted; `None` before the first list. While disconnected, the last list is better than none.
    pub instances: Option<Vec<Rc<str>>>,
    turns: usize,
}

impl Registration {
    pub fn register(zk: &mut Zk) -> Self {
        zk.report(Fact::Registering { node: zk.path.clone() });
        Self { contender: Contender::enter(Style::SameName, zk.path.clone(), None, zk) }
    }

    pub fn report(&self, zk: &mut Zk) {
        if self.contender.line() == Line::Hold {
            zk.answer(Answer::Registered);
        }
    }

    pub fn deregister(&mut self, zk: &mut Zk) {
        if self.contender.leave(zk) {
            zk.finish(Answer::Deregistered);
        }
    }

    pub fn on(&mut self, signal: Signal, zk: &mut Zk) {
        match signal {
            Signal::State(ConnectionState::Lost) if self.contender.seat.is_leaving => zk.finish(Answer::Deregistered),
            Signal::State(ConnectionState::Lost) => *self = Self::register(zk),
            signal => match self.contender.on(signal, zk) {
                Some(Progress::First(node, _)) => {
                    zk.report(Fact::Registered { node });
                    zk.answer(Answer::Registered);
                }
                Some(Progress::Failed(code)) => zk.fail(code),
                Some(Progress::Left) => zk.finish(Answer::Deregistered),
                Some(Progress::Waiting) | None => {}
            },
        }
    }
}

impl Discovery {
    pub fn start(zk: &mut Zk) -> Self {
        let mut discovery = Self { line: Line::List, instances: None, turns: 0 };
        discovery.list(zk);
        discovery
    }

    /// Round robin, from the list in memory. ZooKeeper is not asked.
    pub fn pick(&mut self, path: &Path, out: &mut Outbox) -> Answer {
        let instances = self.instances.as_deref().unwrap_or_default();
        let instance = self.turns.checked_rem(instances.len()).map(|turn| instances[turn].clone());
        self.turns += usize::from(instance.is_some());
        out.report(Fact::Picked { path: path.clone(), instance: instance.clone(), among: instances.len() });
        Answer::Picked(instance)
    }

    pub fn report(&self, zk: &mut Zk) {
        self.instances.iter().for_each(|instances| zk.answer(Answer::Instances(instances.clone())));
    }

    pub fn on(&mut self, signal: Signal, zk: &mut Zk) {
        match signal {
            Signal::Reply(_, Ok(Response::Children(names, _))) => {
                self.learn(sort::by_key(&names, |name| (0, name)), zk)
            }
            Signal::Reply(_, Err(Code::NoNode)) if self.line == Line::List => {
                self.line = Line::Watch;
                zk.watch_exists(zk.path);
            }
            Signal::Reply(_, Err(Code::NoNode)) => self.learn(Vec::new(), zk),
            Signal::Reply(_, Err(code)) => zk.fail(code),
            Signal::Reply(_, Ok(_)) | Signal::State(ConnectionState::Lost) => self.list(zk),
            Signal::Event(WatchedEvent::Node(..)) if self.line == Line::Wait => self.list(zk),
            _ => {}
        }
    }

    fn list(&mut self, zk: &mut Zk) {
        self.line = Line::List;
        zk.list(zk.path, true);
    }

    fn learn(&mut self, instances: Vec<Rc<str>>, zk: &mut Zk) {
        self.line = Line::Wait;
        if self.instances.as_ref() != Some(&instances) {
            zk.report(Fact::Discovered { path: zk.path.clone(), count: instances.len() });
            self.instances = Some(instances);
            self.report(zk);
        }
    }
}
