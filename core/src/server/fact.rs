//! What a server reports of its clients.

use std::rc::Rc;

use crate::api::{Code, EventType, Op, WatchKind, Xid};
use crate::base::{ClientId, Duration, ServerId, SessionId, Zxid};
use crate::tree::{Lifetime, Path};

/// A server's dealings with clients.
#[derive(Clone, Debug, PartialEq)]
pub enum Fact {
    /// With `last-zxid-seen` broken.
    AdmittedAhead {
        client: ClientId,
        seen: Zxid,
        applied: Zxid,
    },
    Refused {
        client: ClientId,
        cause: Refusal,
    },
    SessionRequested {
        client: ClientId,
        session: SessionId,
    },
    Revalidated {
        session: SessionId,
        owner: ServerId,
        valid: bool,
    },
    SessionExpired {
        session: SessionId,
        timeout: Duration,
    },
    SessionMoved {
        session: SessionId,
    },
    Forwarded {
        session: SessionId,
        cxid: Xid,
        op: Rc<Op>,
        leader: ServerId,
    },
    /// A learner has applied a commit.
    Applied {
        zxid: Zxid,
        observer: bool,
    },
    Replied {
        session: SessionId,
        zxid: Zxid,
    },
    ReadServed {
        session: SessionId,
        op: Rc<Op>,
        as_of: Zxid,
        watch: Option<WatchKind>,
        error: Option<Code>,
    },
    Authenticated {
        session: SessionId,
        scheme: Rc<str>,
        accepted: bool,
    },
    Swept {
        path: Path,
        lifetime: Lifetime,
    },
    WatchFired {
        session: SessionId,
        kind: EventType,
        path: Path,
        watch: WatchKind,
        /// The transaction that fired it; `None` if it fired on reconnecting, for a change that was missed.
        zxid: Option<Zxid>,
    },
    WatchesRestored {
        session: SessionId,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    NotServing,
    LeaderServesNo,
    Behind { seen: Zxid, applied: Zxid },
}
