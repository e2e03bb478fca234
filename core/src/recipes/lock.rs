//! The sequential lock, as in Curator's `InterProcessMutex`:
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

use crate::api::{Code, CreateMode, EventType, Op, Outcome, Read, Response, WatchedEvent, Write};
use crate::client::{Callback, Caller, Client};
use crate::event::Lock as Event;
use crate::io::{Outbox, Timer};
use crate::time::Duration;
use crate::tree::Path;

const NAME: &str = "lock-";

/// One client's one attempt on a lock, from the request to the removal of its node.
#[derive(Clone, Debug, PartialEq)]
pub struct Lock {
    pub path: Path,
    pub caller: Caller,
    /// Unique to this attempt, so that it can recognise its node even if the reply that named it was lost.
    prefix: Rc<str>,
    step: Step,
    /// It no longer wants the lock, and is only removing its node.
    leaving: bool,
    out_of_time: bool,
    /// A create has gone unanswered, so a second node may turn up even after the first is found.
    may_have_twin: bool,
}

#[derive(Clone, Debug, PartialEq)]
enum Step {
    Creating,
    CreatingParent(Path),
    /// `in_doubt` if it is not known whether the create took effect.
    Listing {
        in_doubt: bool,
    },
    Watching(Path),
    Waiting(Path),
    Holding(Path),
    Deleting(Path),
    Over,
}

/// What the client believes.
#[derive(Clone, Debug, PartialEq)]
pub enum Standing<'a> {
    Asking,
    Behind(&'a Path),
    Holding,
    Leaving,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Acquired,
    TimedOut,
    Released,
    Failed(Code),
}

/// The digits that order the queue. The prefix before them is random, so names as a whole must not be sorted.
pub fn sequence_of(name: &str) -> Option<&str> {
    let digits = name.rsplit_once(NAME)?.1;
    (digits.len() == 10 && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some(digits)
}

impl Lock {
    pub fn acquire(
        path: Path,
        timeout: Option<Duration>,
        caller: Caller,
        client: &mut Client,
        out: &mut Outbox,
    ) -> Self {
        let [a, b, c, d, e, f, g, h] = [(); 8].map(|()| out.random.below(1 << 16));
        let prefix: Rc<str> = format!("_c_{a:04x}{b:04x}-{c:04x}-{d:04x}-{e:04x}-{f:04x}{g:04x}{h:04x}-{NAME}").into();
        out.emit(Event::Requested { path: path.clone(), prefix: prefix.clone() });
        if let Some(timeout) = timeout {
            out.set_timer(Timer::Lock(caller.0), timeout);
        }
        let mut lock = Self {
            path,
            caller,
            prefix,
            step: Step::Creating,
            leaving: false,
            out_of_time: false,
            may_have_twin: false,
        };
        lock.go(Step::Creating, client, out);
        lock
    }

    /// `None` once the attempt is over.
    pub fn standing(&self) -> Option<Standing<'_>> {
        Some(match &self.step {
            Step::Over => return None,
            _ if self.leaving => Standing::Leaving,
            Step::Watching(ahead) | Step::Waiting(ahead) => Standing::Behind(ahead),
            Step::Holding(_) => Standing::Holding,
            _ => Standing::Asking,
        })
    }

    /// Whether it has nothing more to do until something happens.
    pub fn is_settled(&self) -> bool {
        matches!(self.step, Step::Waiting(_) | Step::Holding(_))
    }

    /// Lets go of the lock, or of the place in the queue. Holding ends now, before the delete is even sent.
    pub fn release(&mut self, client: &mut Client, out: &mut Outbox) {
        self.leaving = true;
        out.cancel_timer(Timer::Lock(self.caller.0));
        match self.step.clone() {
            Step::Holding(node) => {
                out.emit(Event::Releasing { node: node.clone() });
                self.go(Step::Deleting(node), client, out);
            }
            Step::Waiting(_) => self.go(Step::Listing { in_doubt: false }, client, out),
            // A request is on its way, and its reply will lead to a list.
            _ => {}
        }
    }

    /// A request that is on its way gets its chance, so that a timeout of 0 means "only if it is free".
    pub fn on_timeout(&mut self, client: &mut Client, out: &mut Outbox) -> Option<Verdict> {
        self.out_of_time = true;
        matches!(self.step, Step::Waiting(_)).then(|| self.give_up(client, out))
    }

    pub fn on_callback(&mut self, callback: Callback, client: &mut Client, out: &mut Outbox) -> Option<Verdict> {
        match (callback, &self.step) {
            (Callback::Reply(outcome), _) => return self.on_reply(outcome, client, out),
            (Callback::Event(event), Step::Waiting(ahead)) => {
                out.emit(Event::Woken {
                    ahead: ahead.clone(),
                    deleted: matches!(event, WatchedEvent::Node(EventType::NodeDeleted, _)),
                });
                self.go(Step::Listing { in_doubt: false }, client, out);
            }
            (Callback::Event(_), _) => {}
        }
        None
    }

    fn on_reply(&mut self, outcome: Outcome, client: &mut Client, out: &mut Outbox) -> Option<Verdict> {
        let next = match (self.step.clone(), outcome.clone()) {
            (Step::Creating, Ok(Response::Created(node))) => {
                out.emit(Event::Queued { node });
                Step::Listing { in_doubt: false }
            }
            // Creating again could leave an orphan ahead of us, for which we would wait for ever.
            (Step::Creating, Err(Code::ConnectionLoss)) => {
                out.emit(Event::ReplyLost);
                self.may_have_twin = true;
                Step::Listing { in_doubt: true }
            }
            (Step::Creating | Step::CreatingParent(_), Err(Code::NoNode)) if self.leaving => {
                return self.end(Verdict::Released, out);
            }
            (Step::Creating, Err(Code::NoNode)) => {
                out.emit(Event::ParentMissing { path: self.path.clone() });
                Step::CreatingParent(self.path.clone())
            }
            (Step::CreatingParent(path), Err(Code::NoNode)) => {
                out.emit(Event::ParentMissing { path: path.parent() });
                Step::CreatingParent(path.parent())
            }
            (Step::CreatingParent(path), Ok(_) | Err(Code::NodeExists)) => {
                out.emit(Event::ParentMade { path });
                Step::Creating
            }
            (Step::Listing { in_doubt }, Ok(Response::Children(names, _))) => {
                return self.on_list(&names, in_doubt, client, out);
            }
            (Step::Listing { in_doubt }, Err(Code::NoNode)) => return self.on_list(&[], in_doubt, client, out),
            (Step::Watching(ahead), Ok(_)) if !self.leaving => Step::Waiting(ahead),
            (Step::Deleting(_), Ok(_) | Err(Code::NoNode)) if !self.may_have_twin => {
                return self.end(Verdict::Released, out);
            }
            (Step::Watching(_) | Step::Deleting(_), Ok(_) | Err(Code::NoNode)) => Step::Listing { in_doubt: false },
            (step, Err(Code::ConnectionLoss)) => step,
            (_, outcome) => return self.end(Verdict::Failed(outcome.err()?), out),
        };
        self.go(next, client, out);
        let stuck = matches!(self.step, Step::Waiting(_)) || outcome == Err(Code::ConnectionLoss);
        (stuck && self.out_of_time && !self.leaving).then(|| self.give_up(client, out))
    }

    fn on_list(&mut self, names: &[Rc<str>], in_doubt: bool, client: &mut Client, out: &mut Outbox) -> Option<Verdict> {
        let mut queue: Vec<&Rc<str>> = names.iter().filter(|name| sequence_of(name).is_some()).collect();
        queue.sort_by_key(|name| sequence_of(name));
        let mut mine = queue.iter().enumerate().filter(|(_, name)| name.starts_with(&*self.prefix));
        let node_at = |place: usize| self.path.child(queue[place]);

        let next = match (mine.next(), mine.next()) {
            (None, _) if self.leaving && !in_doubt => return self.end(Verdict::Released, out),
            // A create in doubt may yet commit. A second is ordered after it, so the list after that shows both.
            (None, _) => Step::Creating,
            (Some(_), Some((twin, _))) => Step::Deleting(node_at(twin)),
            (Some((place, _)), None) if self.leaving => Step::Deleting(node_at(place)),
            (Some((place, _)), None) => {
                if in_doubt {
                    out.emit(Event::OwnNodeFound { node: node_at(place) });
                }
                if place == 0 {
                    out.emit(Event::Acquired { path: self.path.clone(), node: node_at(0) });
                    out.cancel_timer(Timer::Lock(self.caller.0));
                    self.step = Step::Holding(node_at(0));
                    return Some(Verdict::Acquired);
                }
                out.emit(Event::Waiting { ahead: node_at(place - 1), place });
                Step::Watching(node_at(place - 1))
            }
        };
        self.go(next, client, out);
        None
    }

    /// Enters a step, and makes the request that belongs to it.
    fn go(&mut self, step: Step, client: &mut Client, out: &mut Outbox) {
        self.step = step;
        let create = |path, mode| Op::Write(Write::Create { path, data: None, mode });
        let op = match &self.step {
            Step::Creating => create(self.path.child(&self.prefix), CreateMode { ephemeral: true, sequential: true }),
            Step::CreatingParent(path) => create(path.clone(), CreateMode::default()),
            Step::Listing { .. } => Op::Read(Read::GetChildren { path: self.path.clone(), watch: false }),
            // Unlike exists, getData leaves no watch behind if the node has gone already.
            Step::Watching(ahead) => Op::Read(Read::GetData { path: ahead.clone(), watch: true }),
            Step::Deleting(node) => Op::Write(Write::Delete { path: node.clone(), version: None }),
            Step::Waiting(_) | Step::Holding(_) | Step::Over => return,
        };
        client.submit(op, self.caller, out);
    }

    fn give_up(&mut self, client: &mut Client, out: &mut Outbox) -> Verdict {
        out.emit(Event::GaveUp { path: self.path.clone() });
        self.release(client, out);
        Verdict::TimedOut
    }

    fn end(&mut self, verdict: Verdict, out: &mut Outbox) -> Option<Verdict> {
        self.step = Step::Over;
        out.cancel_timer(Timer::Lock(self.caller.0));
        Some(verdict)
    }
}
