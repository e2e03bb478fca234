//! The turning points of a run, named in a word or two.

use zooscope_core::Note;
use zooscope_core::event::{Broadcast, Client, Event, Lock, Recipe, Recovery, Scene, Service};
use zooscope_core::view::Names;

use crate::fill;
use crate::text::{Phrase, label};

/// The class that marks it, and its name.
pub fn of(note: &Note, names: &Names) -> Option<(&'static str, String)> {
    let (class, phrase) = kind(&note.event)?;
    let me = match &note.event {
        Event::Service(Service::SessionExpired { session, .. }) => names.of_session(*session),
        _ => note.actor.map(|actor| names.of(actor)).unwrap_or_default(),
    };
    let zxid = if let Event::Broadcast(Broadcast::Committed { txn, .. }) = &note.event {
        txn.zxid
    } else {
        Default::default()
    };
    Some((class, fill!(phrase, me = label::shorten(&me, 8), zxid = zxid).to_string()))
}

pub fn kind(event: &Event) -> Option<(&'static str, Phrase)> {
    Some(match event {
        Event::Recovery(Recovery::Established { .. }) => ("elected", Phrase::MarkElected),
        Event::Scene(Scene::ServerCrashed { .. } | Scene::ClientCrashed { .. }) => ("fault", Phrase::MarkCrash),
        Event::Scene(Scene::Paused) => ("fault", Phrase::MarkPaused),
        Event::Scene(Scene::Partitioned { .. }) => ("fault", Phrase::MarkPartition),
        Event::Scene(Scene::Healed) => ("mended", Phrase::MarkHealed),
        Event::Violation(_) => ("fault", Phrase::MarkBroken),
        Event::Service(Service::SessionExpired { .. }) => ("fault", Phrase::MarkExpired),
        Event::Broadcast(Broadcast::Committed { .. }) => ("committed", Phrase::MarkCommitted),
        Event::Client(Client::Notified { .. }) => ("fired", Phrase::MarkWatch),
        Event::Lock(Lock::Acquired { .. }) => ("handed", Phrase::MarkLock),
        Event::Recipe(Recipe::Elected { .. }) => ("handed", Phrase::MarkMaster),
        _ => return None,
    })
}
