//! What Curator's layer adds to a handle's inputs, timers and facts.

use std::rc::Rc;

use crate::api::{Code, Op};
use crate::base::{self, Duration, Reports, Timers};
use crate::client::curator::ConnectionState;
use crate::client::{self, Caller};
use crate::tree::Path;

#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    Handle(client::Input),
    Timeout(Timer),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timer {
    /// A call waits for a connection, or sleeps before a retry.
    Backoff(u32),
    /// There has been no connection for a whole session timeout.
    Lost,
    /// A caller's own.
    Timeout(Caller),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Fact {
    /// A call makes this node first.
    ParentMissing { path: Path, is_for_cache: bool },
    /// A delete takes this node's descendants first.
    Emptying { path: Path },
    /// Of a protected create.
    ReplyLost,
    /// That create had taken effect.
    OwnNodeFound { node: Path },
    /// The try that failed may never have been sent, for want of a connection.
    Retrying { op: Rc<Op>, code: Code, retry: u32, sleep: Duration, protected: bool, was_sent: bool },
    /// The caller gets the error.
    RetriesSpent { op: Rc<Op>, retries: u32 },
    /// After the first connection.
    StateChanged(ConnectionState),
    /// No server could be reached for so long.
    SessionGivenUp { timeout: Duration },
}

pub trait Effects: client::Effects + Timers<Timer> + Reports<Fact> {}

pub type Outbox<'a> = base::Outbox<'a, dyn Effects>;
