//! Which events are steps, the units in which a run is captioned and stepped through.

use std::ops::Range;

use crate::api::{Op, Xid};
use crate::event::{Client, Event, Lock, Scene, Service};
use crate::monitor::Note;

/// An event that is worth a caption.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub note: Note,
    sent_until: u64,
    /// The write that it sent, if it is a client's. A recipe's request is no step of its own.
    pub(super) request: Option<Xid>,
}

impl Step {
    /// The serials of the messages that it sent.
    pub fn sent(&self) -> Range<u64> {
        self.note.serial..self.sent_until
    }
}

/// The steps among one advance's events. `packets_sent` is the count at the end of that advance.
pub fn steps_of(advance: &[Note], packets_sent: u64) -> impl Iterator<Item = Step> {
    let mut notes = advance.iter().filter(|note| is_step(note, advance)).peekable();
    std::iter::from_fn(move || {
        let note = notes.next()?.clone();
        let sent_until = notes.peek().map_or(packets_sent, |next| next.serial);
        let request = advance.iter().rev().find_map(|other| match &other.event {
            Event::Client(Client::Requested { xid, op, .. })
                if matches!(**op, Op::Write(_)) && (note.serial..sent_until).contains(&other.serial) =>
            {
                Some(*xid)
            }
            _ => None,
        });
        Some(Step { note, sent_until, request })
    })
}

/// An event is a step unless another of the same advance tells its story better.
fn is_step(note: &Note, advance: &[Note]) -> bool {
    let beside =
        |better: fn(&Event) -> bool| advance.iter().any(|other| other.actor == note.actor && better(&other.event));
    match note.event {
        Event::Scene(Scene::Marked(_))
        | Event::Service(Service::SessionRequested { .. })
        | Event::Client(Client::Printed { .. })
        | Event::Lock(Lock::Named { .. }) => false,
        Event::Client(Client::Typed { .. }) => advance.len() == 1,
        Event::Client(Client::Requested { .. } | Client::Notified { .. }) => !beside(|event| {
            matches!(event, Event::Curator(_) | Event::Lock(_) | Event::Recipe(_))
                && !matches!(event, Event::Lock(Lock::Named { .. }))
        }),
        Event::Client(Client::Finished { .. }) => !beside(|event| {
            matches!(event, Event::Lock(Lock::Acquired { .. } | Lock::GaveUp { .. }) | Event::Recipe(_))
        }),
        Event::Service(Service::Applied { .. }) => {
            !beside(|event| matches!(event, Event::Service(Service::Replied { .. })))
        }
        _ => true,
    }
}
