//! All that ZAB is told, and all that it can ask for.

use std::rc::Rc;

use crate::base::{self, Reports, Sends, ServerId, Socket, Writes};
use crate::zab::{DiskWrite, Fact, Notification, QuorumPacket, StateMachine, election};

#[derive(Clone, Debug, PartialEq)]
pub enum Input<S: StateMachine> {
    /// Another server has dialled us.
    Accepted(Socket),
    /// Our own dial was answered.
    Connected(Socket),
    /// The other end closed the connection, crashed, or refused it.
    Closed(Socket),
    Notification(ServerId, Notification),
    Packet(Socket, QuorumPacket<S>),
    Timeout(Timer),
    /// This write is now durable.
    Flushed(DiskWrite<S>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timer {
    /// Nothing heard during an election: send the vote again.
    Resend,
    /// The finalize wait of an election.
    Finalize,
    /// An election connection is taking too long to open.
    Dial(ServerId),
    /// The pause before a learner dials its leader, or an observer looks for one.
    Retry,
    /// A stage of joining or becoming a leader may last this long.
    InitLimit,
    /// A learner's patience with a silent leader.
    SyncLimit,
    /// A leader's patience with one silent learner.
    Learner(ServerId),
    Ping,
}

pub trait Effects<S: StateMachine>:
    election::Effects + Sends<QuorumPacket<S>> + Writes<DiskWrite<S>> + Reports<Fact<S::Txn>>
{
}

pub type Outbox<'a, S> = base::Outbox<'a, dyn Effects<S>>;

/// What ZAB tells the server above it.
#[derive(Clone, Debug, PartialEq)]
pub enum Upcall<S: StateMachine> {
    /// This server holds an established leader's history, and may serve clients.
    StartServing,
    StopServing,
    /// Apply this with [`Peer::apply`](super::Peer::apply) before the next input.
    Committed(Rc<S::Txn>),
    /// The leader has pinged. Any relay to it will do as an answer.
    Pinged,
    Relay(Socket, S::Relay),
}
