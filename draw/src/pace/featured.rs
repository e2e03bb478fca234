//! Which steps get the caption during playback. Stepping by hand shows them all.
//!
//! Four followers each log a proposal, and one caption about that is enough; the rest can be seen on the stage.

use std::mem::discriminant;

use zooscope_core::event::{Client, Election, Event, Lock, Recovery, Scene, Service};
use zooscope_core::{Duration, Remark, Step, SyncReason};

/// How far back a step of the same kind still makes this one an echo.
const MEMORY: Duration = Duration::seconds(2);
const MEMORY_STEPS: usize = 400;

/// Whether the first of `steps`, which go back in time, is featured.
pub fn is_featured<'a>(mut steps: impl Iterator<Item = &'a Step>) -> bool {
    let Some(Step { note, .. }) = steps.next() else { return false };
    let event = &note.event;
    let elected =
        matches!(event, Event::Election(Election::Decided { leader, .. }) if note.actor == Some((*leader).into()));
    if is_arrival(event) {
        return matches!(note.remark(), None | Some(Remark::LateProposal(_) | Remark::TooLarge { .. }));
    }
    if elected || opens_story(event) || is_outcome(event) {
        return true;
    }
    if is_detail(event) {
        return false;
    }
    for earlier in steps.take(MEMORY_STEPS).map(|step| &step.note) {
        if note.time - earlier.time > MEMORY || (opens_story(&earlier.event) && !is_arrival(&earlier.event)) {
            break;
        }
        // The story is then about a session or a lock, and the writes that it takes are background.
        if is_replication(event)
            && matches!(
                earlier.event,
                Event::Curator(_) | Event::Lock(_) | Event::Recipe(_) | Event::Client(Client::Created { .. })
            )
        {
            return false;
        }
        if is_same_kind(event, &earlier.event) {
            return false;
        }
    }
    true
}

/// What the stage shows well enough, or a neighbouring caption sums up.
fn is_detail(event: &Event) -> bool {
    matches!(
        event,
        Event::Election(Election::VoteKept { .. } | Election::Decided { .. } | Election::RoundJoined { .. })
            | Event::Recovery(
                Recovery::Reported { .. }
                    | Recovery::EpochAccepted { .. }
                    | Recovery::SyncChosen { reason: SyncReason::Level, .. }
                    | Recovery::Synced { stored: true, .. }
                    | Recovery::UpToDate { .. }
            )
            | Event::Service(
                Service::Applied { observer: false, .. }
                    | Service::Revalidated { valid: true, .. }
                    | Service::WatchesRestored { .. }
            )
            | Event::Client(Client::Resuming { .. })
            | Event::Lock(Lock::Woken { deleted: false, .. })
    )
}

fn is_arrival(event: &Event) -> bool {
    matches!(event, Event::Scene(Scene::Delivered { .. }))
}

fn opens_story(event: &Event) -> bool {
    matches!(
        event,
        Event::Scene(_)
            | Event::Client(Client::Requested { .. })
            | Event::Lock(Lock::Releasing { .. })
            | Event::Service(Service::SessionExpired { .. })
    )
}

fn is_outcome(event: &Event) -> bool {
    matches!(
        event,
        Event::Recovery(Recovery::Established { .. } | Recovery::Truncated { .. })
            | Event::Service(Service::WatchFired { .. })
            | Event::Client(Client::Notified { .. } | Client::Finished { .. } | Client::Expired { .. })
            | Event::Lock(
                Lock::Acquired { .. }
                    | Lock::Waiting { .. }
                    | Lock::Woken { deleted: true, .. }
                    | Lock::GaveUp { .. }
                    | Lock::Herded { .. }
                    | Lock::Stampeded { .. }
                    | Lock::Presumed { .. }
                    | Lock::Stored { .. }
                    | Lock::Requested { .. }
                    | Lock::Queued { .. }
            )
            | Event::Curator(_)
            | Event::Recipe(_)
            | Event::Violation(_)
    )
}

fn is_replication(event: &Event) -> bool {
    matches!(
        event,
        Event::Broadcast(_)
            | Event::Service(Service::Applied { .. } | Service::Replied { .. } | Service::ReadServed { .. })
    )
}

fn is_same_kind(a: &Event, b: &Event) -> bool {
    match (a, b) {
        (
            Event::Recovery(Recovery::SyncChosen { reason: a, .. }),
            Event::Recovery(Recovery::SyncChosen { reason: b, .. }),
        ) => discriminant(a) == discriminant(b),
        (Event::Recovery(Recovery::RoleLeft(a)), Event::Recovery(Recovery::RoleLeft(b))) => {
            discriminant(a) == discriminant(b)
        }
        (Event::Election(a), Event::Election(b)) => discriminant(a) == discriminant(b),
        (Event::Recovery(a), Event::Recovery(b)) => discriminant(a) == discriminant(b),
        (Event::Broadcast(a), Event::Broadcast(b)) => discriminant(a) == discriminant(b),
        (Event::Service(a), Event::Service(b)) => discriminant(a) == discriminant(b),
        (Event::Client(a), Event::Client(b)) => discriminant(a) == discriminant(b),
        (Event::Lock(a), Event::Lock(b)) => discriminant(a) == discriminant(b),
        _ => false,
    }
}
