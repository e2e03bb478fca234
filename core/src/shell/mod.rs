//! The program that each simulated client runs: zkCli, with the recipes as extra commands.
//!
//! Like zkCli it runs one command at a time, and reads none before it has a session. A recipe
//! runs beside it, as if on a thread of its own, so that the prompt is free while a lock is awaited.

mod command;
mod job;
pub mod output;

use std::collections::VecDeque;
use std::rc::Rc;

pub use command::{Action, Command};

use crate::api::{Code, Op, Write};
use crate::client::{Callback, Caller, Client};
use crate::event::Client as Event;
use crate::io::{Input, Outbox, Timer};
use crate::recipes::{Lock, Standing, Verdict};
use crate::shell::job::Job;
use crate::time::Duration;
use crate::tree::Path;

#[derive(Clone, Debug, PartialEq)]
pub struct Shell {
    pub client: Client,
    typed: VecDeque<Order>,
    running: Option<(Order, Job)>,
    /// What the running command has printed so far.
    lines: Vec<String>,
    claims: Vec<Claim>,
}

/// One typing of a command. Ids start at 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Order {
    pub id: u32,
    pub command: Rc<Command>,
}

/// A lock, and the commands that wait for it.
#[derive(Clone, Debug, PartialEq)]
struct Claim {
    lock: Lock,
    /// A client that locks again needs as many unlocks.
    count: u32,
    awaited_by: Vec<Order>,
}

impl Shell {
    pub fn new(client: Client) -> Self {
        Self { client, typed: VecDeque::new(), running: None, lines: Vec::new(), claims: Vec::new() }
    }

    pub fn locks(&self) -> impl Iterator<Item = &Lock> {
        self.claims.iter().map(|claim| &claim.lock)
    }

    pub fn believes_it_holds(&self, path: &Path) -> bool {
        self.locks().any(|lock| lock.path == *path && lock.standing() == Some(Standing::Holding))
    }

    pub fn believes_it_holds_any(&self) -> bool {
        self.locks().any(|lock| lock.standing() == Some(Standing::Holding))
    }

    /// The commands that have not ended, oldest first.
    pub fn unfinished(&self) -> impl Iterator<Item = &Command> {
        let awaiting_locks = self.claims.iter().flat_map(|claim| &claim.awaited_by);
        awaiting_locks
            .chain(self.running.iter().map(|(order, _)| order))
            .chain(&self.typed)
            .map(|order| &*order.command)
    }

    pub fn type_in(&mut self, order: Order, out: &mut Outbox) {
        out.emit(Event::Typed { command: order.command.text.clone() });
        self.typed.push_back(order);
        self.work(out);
    }

    pub fn step(&mut self, input: Input, out: &mut Outbox) {
        match input {
            Input::Timeout(Timer::Lock(id)) => self.drive_lock(Caller(id), None, out),
            input => self.client.step(input, out),
        }
        self.work(out);
    }

    fn work(&mut self, out: &mut Outbox) {
        loop {
            if let Some((caller, callback)) = self.client.next_callback() {
                self.on_callback(caller, callback, out);
            } else if self.running.is_none()
                && self.client.session.is_some()
                && let Some(order) = self.typed.pop_front()
            {
                self.begin(order, out);
            } else {
                return;
            }
        }
    }

    fn begin(&mut self, order: Order, out: &mut Outbox) {
        // `multi` is no command of zkCli's. It calls the API directly, and gets the API's error.
        if !self.client.is_alive()
            && !matches!(order.command.action, Action::Call { op: Op::Write(Write::Multi(_)), .. })
        {
            return finish(&order, vec!["Not connected".to_owned()], None, out);
        }
        let job = match order.command.action.clone() {
            Action::Call { op, stat } => Job::Call { op, stat },
            Action::ListTree { path, watch } => Job::ListTop { path, watch },
            Action::DeleteAll { path, batch } => Job::Collect { found: vec![path], at: 0, batch },
            Action::Lock { path, timeout } => return self.lock(order, path, timeout, out),
            Action::Unlock { path } => return self.unlock(order, &path, out),
            Action::Reject(line) => {
                return finish(&order, order.command.notice.iter().cloned().chain([line]).collect(), None, out);
            }
        };
        self.lines.extend(order.command.notice.clone());
        self.run(order, job, out);
    }

    fn run(&mut self, order: Order, job: Job, out: &mut Outbox) {
        self.client.submit(job.op(), Caller::DEFAULT, out);
        self.running = Some((order, job));
    }

    fn on_callback(&mut self, caller: Caller, callback: Callback, out: &mut Outbox) {
        match callback {
            _ if caller != Caller::DEFAULT => self.drive_lock(caller, Some(callback), out),
            Callback::Event(event) => {
                out.emit(Event::Printed { line: output::of_event(&event).into() });
                // A lock went with the session, possibly long ago. This is the first that its holder hears of it.
                if !self.client.is_alive() {
                    self.claims.retain(|claim| claim.lock.standing() != Some(Standing::Holding));
                }
            }
            Callback::Reply(outcome) => {
                let Some((order, job)) = self.running.take() else { return };
                match job.on_reply(outcome, &mut self.lines) {
                    Ok(Some(job)) => self.run(order, job, out),
                    ended => finish(&order, std::mem::take(&mut self.lines), ended.err(), out),
                }
            }
        }
    }

    fn lock(&mut self, order: Order, path: Path, timeout: Option<Duration>, out: &mut Outbox) {
        let Some(claim) = wanted(&mut self.claims, &path) else {
            let lock = Lock::acquire(path, timeout, Caller(order.id), &mut self.client, out);
            return self.claims.push(Claim { lock, count: 1, awaited_by: vec![order] });
        };
        claim.count += 1;
        claim.awaited_by.push(order);
        if claim.lock.standing() == Some(Standing::Holding) {
            claim.answer("Locked", out);
        }
    }

    fn unlock(&mut self, order: Order, path: &Path, out: &mut Outbox) {
        let Some(claim) = wanted(&mut self.claims, path) else {
            return finish(&order, vec![format!("Not locked {path}")], None, out);
        };
        claim.count -= 1;
        if claim.count > 0 && claim.lock.standing() == Some(Standing::Holding) {
            return finish(&order, vec![format!("Unlocked {path}")], None, out);
        }
        claim.answer("Cancelled", out);
        claim.awaited_by.push(order);
        claim.lock.release(&mut self.client, out);
    }

    /// With no callback, it is the lock's timeout that has come.
    fn drive_lock(&mut self, caller: Caller, callback: Option<Callback>, out: &mut Outbox) {
        let Some(claim) = self.claims.iter_mut().find(|claim| claim.lock.caller == caller) else { return };
        let verdict = match callback {
            Some(callback) => claim.lock.on_callback(callback, &mut self.client, out),
            None => claim.lock.on_timeout(&mut self.client, out),
        };
        match verdict {
            Some(Verdict::Acquired) => claim.answer("Locked", out),
            Some(Verdict::TimedOut) => claim.answer("Timed out", out),
            Some(Verdict::Released) => claim.answer("Unlocked", out),
            Some(Verdict::Failed(code)) => {
                claim.finish_all(&output::of_error(code, Some(&claim.lock.path)), Some(code), out)
            }
            None => {}
        }
        self.claims.retain(|claim| claim.lock.standing().is_some());
    }
}

impl Claim {
    fn answer(&mut self, word: &str, out: &mut Outbox) {
        self.finish_all(&format!("{word} {}", self.lock.path), None, out);
    }

    fn finish_all(&mut self, line: &str, error: Option<Code>, out: &mut Outbox) {
        self.awaited_by.drain(..).for_each(|order| finish(&order, vec![line.to_owned()], error, out));
    }
}

/// The claim on `path` that has not been given up.
fn wanted<'a>(claims: &'a mut [Claim], path: &Path) -> Option<&'a mut Claim> {
    claims.iter_mut().find(|claim| claim.lock.path == *path && claim.lock.standing() != Some(Standing::Leaving))
}

fn finish(order: &Order, lines: Vec<String>, error: Option<Code>, out: &mut Outbox) {
    let is_write = matches!(order.command.action, Action::Call { op: Op::Write(_), .. });
    out.emit(Event::Finished {
        id: order.id,
        command: order.command.text.clone(),
        lines: lines.into(),
        error,
        is_write,
    });
}
