//! All that a recipe can do: call ZooKeeper, keep one timer, and tell its application.

use std::rc::Rc;

use crate::api::{Code, Read, Response, WatchedEvent, Write};
use crate::base::{self, Duration, Reports, SessionId, Zxid};
use crate::client::Caller;
use crate::client::curator::{self, Call, Curator, Retry, Timer};
use crate::recipes::{CacheEvent, LockFact, RecipeFact};
use crate::tree::{Data, Path};

pub trait Effects: curator::Effects + Reports<LockFact> + Reports<RecipeFact> {}

pub type Outbox<'a> = base::Outbox<'a, dyn Effects>;

pub struct Zk<'a, 'b> {
    /// What the recipe is about: the lock, the queue, the cached node.
    pub path: &'a Path,
    pub address: &'a str,
    pub curator: &'a mut Curator,
    pub caller: Caller,
    pub out: &'a mut Outbox<'b>,
    pub said: Vec<Said>,
    pub is_over: bool,
}

pub enum Said {
    /// For the commands that wait for one. With none waiting, it is news.
    Answer(Result<Answer, Code>),
    Cached(CacheEvent),
    Watched(WatchedEvent),
}

/// How a command ended, or what a recipe has to report later.
#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Nothing,
    Reply(Response),
    /// With the fencing token.
    Locked(Zxid),
    Unlocked,
    NotLocked,

    TimedOut,
    Cancelled,
    Stored(Zxid),
    Fenced {
        token: Zxid,
        highest: Zxid,
    },
    Master,
    StandingBy,
    Deposed,
    Resigned,
    Enqueued(Data),
    Dequeued(Data),
    Id(u64),
    Registered,
    Deregistered,
    Instances(Vec<Rc<str>>),
    Picked(Option<Rc<str>>),
    Published,
    /// `None` if there is no such node.
    Value(Option<Data>),
    Contents(Vec<(Path, Data)>),
    Stopped,
    /// This client is not running the recipe that the command is about.
    NotStarted,
}

impl Zk<'_, '_> {
    /// A recipe keeps trying for as long as its session may be alive. If that is lost, its calls are dropped.
    pub fn call(&mut self, call: impl Into<Call>) {
        self.curator.call(Call { retry: Retry::Always, ..call.into() }, self.caller, self.out);
    }

    /// For a write that would do harm if it took effect twice.
    pub fn call_once(&mut self, call: impl Into<Call>) {
        self.curator.call(Call { retry: Retry::Never, ..call.into() }, self.caller, self.out);
    }

    pub fn list(&mut self, path: &Path, watch: bool) {
        self.call(Read::GetChildren { path: path.clone(), watch });
    }

    pub fn get(&mut self, path: &Path, watch: bool) {
        self.call(Read::GetData { path: path.clone(), watch });
    }

    /// The one read that can watch a node that is not there.
    pub fn watch_exists(&mut self, path: &Path) {
        self.call(Read::Exists { path: path.clone(), watch: true });
    }

    pub fn delete(&mut self, path: &Path) {
        self.call(Write::Delete { path: path.clone(), version: None });
    }

    /// Nobody hears how it went.
    pub fn discard(&mut self, path: &Path) {
        let call = Call { retry: Retry::Always, ..Write::Delete { path: path.clone(), version: None }.into() };
        self.curator.call(call, Caller::NOBODY, self.out);
    }

    pub fn session(&self) -> Option<SessionId> {
        self.curator.handle.session
    }

    pub fn is_connected(&self) -> bool {
        self.curator.handle.is_connected()
    }

    pub fn uuid(&mut self) -> String {
        curator::uuid(self.out.random)
    }

    pub fn set_timer(&mut self, after: Option<Duration>) {
        match after {
            Some(after) => self.out.set_timer(Timer::Timeout(self.caller), after),
            None => self.out.cancel_timer(Timer::Timeout(self.caller)),
        }
    }

    pub fn report<F>(&mut self, fact: F)
    where
        dyn Effects: Reports<F>,
    {
        self.out.report(fact);
    }

    pub fn answer(&mut self, answer: Answer) {
        self.said.push(Said::Answer(Ok(answer)));
    }

    pub fn refuse(&mut self, code: Code) {
        self.said.push(Said::Answer(Err(code)));
    }

    pub fn finish(&mut self, answer: Answer) {
        self.answer(answer);
        self.is_over = true;
    }

    pub fn fail(&mut self, code: Code) {
        self.refuse(code);
        self.is_over = true;
    }
}
