//! A lock: whoever comes first holds it. This adds re-entry, timeouts and cancelling to a [`Contender`].

use crate::base::{Duration, Zxid};
use crate::client::curator::{ConnectionState, Signal};
use crate::recipes::contender::{Contender, Progress, Style};
use crate::recipes::{Answer, Line, LockFact as Fact, Zk};

#[derive(Clone, Debug, PartialEq)]
pub struct Lock {
    pub contender: Contender,
    /// The fencing token, while this client believes that it holds the lock.
    pub token: Option<Zxid>,
    /// A client that locks again needs as many unlocks.
    pub count: u32,
    is_out_of_time: bool,
    /// For the `unlock` that waits for its node to be gone.
    last_answer: Answer,
}

impl Lock {
    pub fn acquire(style: Style, timeout: Option<Duration>, zk: &mut Zk) -> Self {
        zk.set_timer(timeout);
        Self { contender: enter(style, zk), token: None, count: 1, is_out_of_time: false, last_answer: Answer::Nothing }
    }

    /// A client is one thread. If it is still waiting, the new timeout is for that whole wait.
    pub fn acquire_again(&mut self, timeout: Option<Duration>, zk: &mut Zk) {
        self.count += 1;
        match self.token {
            Some(token) => zk.answer(Answer::Locked(token)),
            None if timeout.is_some() => zk.set_timer(timeout),
            None => {}
        }
    }

    /// Lets go of the lock, or of the place in the queue. Holding ends now, before the delete is even sent.
    pub fn release(&mut self, zk: &mut Zk) {
        self.count -= 1;
        if self.token.is_some() && self.count > 0 {
            return zk.answer(Answer::Unlocked);
        }
        self.last_answer = if self.token.is_some() { Answer::Unlocked } else { Answer::Cancelled };
        if let Some(token) = self.token.take() {
            zk.report(Fact::Releasing { path: zk.path.clone(), token });
        }
        self.leave(zk);
    }

    pub fn on(&mut self, signal: Signal, zk: &mut Zk) {
        match signal {
            Signal::State(ConnectionState::Lost) => return self.on_session_lost(zk),
            Signal::Timeout => self.is_out_of_time = true,
            signal => match self.contender.on(signal, zk) {
                Some(Progress::First(node, token)) => {
                    zk.report(Fact::Acquired { path: zk.path.clone(), node, token, style: self.contender.style() });
                    zk.set_timer(None);
                    self.token = Some(token);
                    zk.answer(Answer::Locked(token));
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
        // A request that is on its way gets its chance, so that a timeout of 0 means "only if it is free".
        let is_stuck = self.contender.line() == Line::Wait || !zk.is_connected();
        if self.is_out_of_time && is_stuck && self.token.is_none() && !self.contender.seat.is_leaving {
            self.give_up(zk);
        }
    }

    fn give_up(&mut self, zk: &mut Zk) {
        // The tutorials return false here, and forget the node.
        let forgets_node = self.contender.style() == Style::Naive;
        zk.report(Fact::GaveUp { path: zk.path.clone(), forgets_node });
        zk.answer(Answer::TimedOut);
        if forgets_node { self.end(zk) } else { self.leave(zk) }
    }

    /// As with Curator's mutex, a holder goes on believing. It is for the application to heed the state.
    fn on_session_lost(&mut self, zk: &mut Zk) {
        if self.token.is_some() {
            self.contender.on(Signal::State(ConnectionState::Lost), zk);
        } else if self.contender.seat.is_leaving {
            self.end(zk);
        } else {
            self.contender = enter(self.contender.style(), zk);
        }
    }

    fn leave(&mut self, zk: &mut Zk) {
        zk.set_timer(None);
        if self.contender.leave(zk) {
            self.end(zk);
        }
    }

    fn end(&self, zk: &mut Zk) {
        zk.finish(self.last_answer.clone());
    }
}

fn enter(style: Style, zk: &mut Zk) -> Contender {
    zk.report(Fact::Requested { path: zk.path.clone(), style });
    Contender::enter(style, zk.path.child(if style == Style::SameName { "lock" } else { "lock-" }), None, zk)
}
