//! What the simulator reports of itself.

use std::rc::Rc;

use crate::base::{Duration, Epoch, Host, ServerSet, Zxid};
use crate::server::Rule;
use crate::sim::{MessageKind, TimerKind};

/// What the scenario did to the world.
#[derive(Clone, Debug, PartialEq)]
pub enum Scene {
    Booted {
        voters: ServerSet,
        quorum: u8,
        broken: Option<Rule>,
    },
    Started {
        epoch: Epoch,
        last_zxid: Zxid,
    },
    ServerCrashed {
        was_leader: bool,
        unflushed: usize,
    },
    ClientCrashed {
        session_timeout: Option<Duration>,
    },
    Paused,
    Resumed,
    Partitioned {
        groups: Vec<Vec<Host>>,
    },
    Healed,
    /// With no `to`, these three concern the server's disk.
    Held {
        to: Option<Host>,
    },
    Released {
        to: Option<Host>,
    },
    Delayed {
        to: Option<Host>,
        by: Duration,
    },
    Reset {
        other: Host,
    },
    Fired {
        timer: TimerKind,
    },
    /// With no `kind`, it was only TCP opening or closing a connection.
    Delivered {
        from: Host,
        kind: Option<MessageKind>,
    },
    Flushed,
    Fencing(bool),
    Said(Rc<str>),
    Marked(Rc<str>),
}
