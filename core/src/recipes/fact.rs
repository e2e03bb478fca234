//! What recipes report.

use std::rc::Rc;

use crate::api::EventType;
use crate::base::{SessionId, Zxid};
use crate::recipes::{CacheEventType, Style};
use crate::tree::{Data, Path};

/// A lock, or any other race to come first. A `czxid` tells one life of the node `ahead` from another.
#[derive(Clone, Debug, PartialEq)]
pub enum LockFact {
    Requested {
        path: Path,
        style: Style,
    },
    /// The path of the node that this client will create starts so.
    Named {
        prefix: Path,
    },
    Queued {
        node: Path,
    },
    Waiting {
        ahead: Path,
        place: usize,
    },
    Woken {
        ahead: Path,
        czxid: Zxid,
        deleted: bool,
    },
    /// The three stages of losing a contested node, and trying again.
    Taken {
        node: Path,
    },
    Herded {
        node: Path,
        owner: Option<SessionId>,
    },
    Stampeded {
        ahead: Path,
        czxid: Zxid,
        deleted: bool,
    },
    /// The naive lock takes an event for its turn.
    Presumed {
        ahead: Path,
        czxid: Zxid,
        deleted: bool,
    },
    Acquired {
        path: Path,
        node: Path,
        token: Zxid,
        style: Style,
    },
    Releasing {
        path: Path,
        token: Zxid,
    },
    GaveUp {
        path: Path,
        forgets_node: bool,
    },
    /// A holder has written to the outside store, which had seen tokens up to `highest`.
    Stored {
        path: Path,
        value: Data,
        token: Zxid,
        highest: Zxid,
        accepted: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum RecipeFact {
    Standing {
        path: Path,
        style: Style,
    },
    Elected {
        path: Path,
    },
    StoodDown {
        path: Path,
        resigned: bool,
    },
    Enqueuing {
        path: Path,
        value: Data,
    },
    QueueEmpty {
        path: Path,
    },
    Claiming {
        item: Path,
    },
    Outrun {
        item: Path,
    },
    ReceiptFound,
    Dequeued {
        item: Path,
        czxid: Zxid,
        value: Data,
    },
    IdIssued {
        path: Path,
        id: u64,
    },
    Registering {
        node: Path,
    },
    Registered {
        node: Path,
    },
    Discovered {
        path: Path,
        count: usize,
    },
    Picked {
        path: Path,
        instance: Option<Rc<str>>,
        among: usize,
    },
    /// `skipped` counts the values that this subscriber never saw.
    Subscribed {
        path: Path,
        value: Option<Data>,
        skipped: i32,
    },
    Rearming {
        path: Path,
        kind: EventType,
    },
    Cached {
        kind: CacheEventType,
        path: Path,
    },
}
