//! An application's own election, as in Curator's `LeaderLatch`. It has nothing to do with the servers' election.
//!
//! Whoever comes first is master. Unlike a lock's holder, a master stands down as soon as it is disconnected:
//! its session could expire, and another be elected, before it hears anything more.

use std::rc::Rc;

use crate::client::curator::{ConnectionState, Signal};
use crate::recipes::contender::{Contender, Progress, Style};
use crate::recipes::{Answer, Line, RecipeFact as Fact, Zk};

#[derive(Clone, Debug, PartialEq)]
pub struct Master {
    pub contender: Contender,
    /// What this client believes.
    pub is_master: bool,
    has_answered: bool,
    has_resigned: bool,
}

impl Master {
    pub fn stand(style: Style, zk: &mut Zk) -> Self {
        Self { contender: enter(style, zk), is_master: false, has_answered: false, has_resigned: false }
    }

    pub fn line(&self) -> Line {
        if self.contender.line() == Line::Hold && !self.is_master { Line::Read } else { self.contender.line() }
    }

    pub fn report(&self, zk: &mut Zk) {
        if self.has_answered {
            zk.answer(if self.is_master { Answer::Master } else { Answer::StandingBy });
        }
    }

    pub fn resign(&mut self, zk: &mut Zk) {
        if std::mem::take(&mut self.is_master) {
            zk.report(Fact::StoodDown { path: zk.path.clone(), resigned: true });
        }
        self.has_resigned = true;
        self.leave(zk);
    }

    pub fn on(&mut self, signal: Signal, zk: &mut Zk) {
        if let Signal::State(ConnectionState::Suspended | ConnectionState::Lost) = signal
            && std::mem::take(&mut self.is_master)
        {
            zk.report(Fact::StoodDown { path: zk.path.clone(), resigned: false });
            zk.answer(Answer::Deposed);
        }
        match signal {
            Signal::State(ConnectionState::Lost) if self.contender.seat.is_leaving => self.end(zk),
            Signal::State(ConnectionState::Lost) => {
                // Its old node may linger ahead of the new one. A contested node may be another's by now.
                if let (Style::Sequential, Some((old, _))) = (self.contender.style(), &self.contender.seat.own) {
                    zk.discard(old);
                }
                self.contender = enter(self.contender.style(), zk);
            }
            // If the session has survived, so has the node, and it keeps its place.
            Signal::State(ConnectionState::Reconnected) => self.contender.confirm(zk),
            signal => match self.contender.on(signal, zk) {
                Some(Progress::First(..)) => {
                    zk.report(Fact::Elected { path: zk.path.clone() });
                    (self.is_master, self.has_answered) = (true, true);
                    zk.answer(Answer::Master);
                }
                Some(Progress::Waiting) if !std::mem::replace(&mut self.has_answered, true) => {
                    zk.answer(Answer::StandingBy);
                }
                Some(Progress::Failed(code)) if self.contender.seat.is_leaving => zk.fail(code),
                Some(Progress::Failed(code)) => {
                    zk.refuse(code);
                    self.leave(zk);
                }
                Some(Progress::Left) => self.end(zk),
                Some(Progress::Waiting) | None => {}
            },
        }
    }

    fn leave(&mut self, zk: &mut Zk) {
        if self.contender.leave(zk) {
            self.end(zk);
        }
    }

    fn end(&self, zk: &mut Zk) {
        zk.finish(if self.has_resigned { Answer::Resigned } else { Answer::Nothing });
    }
}

fn enter(style: Style, zk: &mut Zk) -> Contender {
    zk.report(Fact::Standing { path: zk.path.clone(), style });
    let node = zk.path.child(if style == Style::SameName { "master" } else { "latch-" });
    Contender::enter(style, node, Some(Rc::from(zk.address.as_bytes())), zk)
}
