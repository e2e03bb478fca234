//! The messages of a stretch of the run, and the path of one write through it. Both come by replay.

use std::ops::Range;

use crate::base::{ClientId, Host, Zxid};
use crate::event::{Broadcast, Client, Event, Service};
use crate::scenario::Output;
use crate::sim::MessageKind;
use crate::timeline::{Step, Timeline};
use crate::view::MessageView;

/// A message that is still on its way this many advances after its stretch is left at that.
const ADVANCES_AWAITED: u64 = 2_000;
/// How far from its proposal the rest of a write is looked for.
const STEPS_SEARCHED: usize = 3_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Arrow {
    pub message: MessageView,
    /// The step that sent it.
    pub step: usize,
    pub fate: Fate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// By the time of this step.
    Arrived(usize),
    /// Its connection closed first.
    Lost,
    Unknown,
}

/// Everything that one write led to, from its client's request to the watches that it fired.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WritePath {
    pub zxid: Zxid,
    pub steps: Vec<usize>,
}

impl Step {
    /// The write that it is about, once that has a zxid.
    pub fn write(&self) -> Option<Zxid> {
        match &self.note.event {
            Event::Broadcast(Broadcast::Proposed { txn, .. } | Broadcast::Committed { txn, .. }) => Some(txn.zxid),
            Event::Broadcast(
                Broadcast::AckedEarly { zxid, .. }
                | Broadcast::Logged { zxid, .. }
                | Broadcast::AckCounted { zxid, .. },
            )
            | Event::Service(Service::Applied { zxid, .. } | Service::Replied { zxid, .. }) => Some(*zxid),
            Event::Service(Service::WatchFired { zxid, .. }) => *zxid,
            _ => None,
        }
    }
}

impl Timeline {
    /// What these steps sent, in the order sent. Pings are left out.
    pub fn arrows(&self, steps: Range<usize>) -> Vec<Arrow> {
        let advances = steps.clone().map_while(|index| self.steps.get(index)).map(|step| step.0);
        let (Some(first), Some(last)) = (advances.clone().next(), advances.last()) else { return Vec::new() };
        let (mut run, mut out) = (self.replayed(first.saturating_sub(1)), Output::default());
        let mut arrows: Vec<Arrow> = Vec::new();
        let mut sent_before = if first == 0 { 0 } else { run.world.packets_sent };
        loop {
            let world = &run.world;
            for link in world.links.iter().filter(|_| world.packets_sent > sent_before && run.advances <= last) {
                let new = link.packets.iter().rev().take_while(|packet| packet.serial >= sent_before);
                for message in new.filter_map(|packet| MessageView::of(link, packet)) {
                    let sender = self.steps(steps.clone()).rposition(|step| step.sent().start <= message.serial);
                    if let Some(sender) = sender.filter(|_| message.kind.is_some_and(|kind| kind != MessageKind::Ping))
                    {
                        let place = arrows.partition_point(|earlier| earlier.message.serial < message.serial);
                        arrows.insert(place, Arrow { message, step: steps.start + sender, fate: Fate::Unknown });
                    }
                }
            }
            sent_before = world.packets_sent;
            let mut is_awaiting = false;
            for Arrow { message, fate, .. } in arrows.iter_mut().filter(|arrow| arrow.fate == Fate::Unknown) {
                let link = world.links.iter().find(|link| (link.from, link.to) == (message.from, message.to));
                if world.seen.last_arrived == Some(message.serial) {
                    *fate = Fate::Arrived(
                        self.steps.count_to(run.advances.saturating_sub(1)).min(self.steps.count_to(run.advances) - 1),
                    );
                } else if link.and_then(|link| link.packets.front()).is_none_or(|front| front.serial > message.serial) {
                    *fate = Fate::Lost;
                } else {
                    is_awaiting = true;
                }
            }
            let next_step = self.steps.get(self.steps.count_to(run.advances)).map_or(u64::MAX, |step| step.0);
            if run.advances >= self.head.advances
                || (run.advances >= last && (!is_awaiting || run.advances > last + ADVANCES_AWAITED))
            {
                return arrows;
            } else if run.advances < last && !is_awaiting && next_step > run.advances + 2 * ADVANCES_AWAITED {
                // Hours of pings need not be replayed.
                run = self.replayed(next_step - 1);
                sent_before = run.world.packets_sent;
            }
            run.advance(&mut out);
            out.notes.clear();
        }
    }

    /// `None` if no step that has been explored proposed it.
    pub fn write_path(&self, zxid: Zxid) -> Option<WritePath> {
        let all = || self.steps(0..usize::MAX).enumerate();
        let (proposed, txn) = all().rev().find_map(|(index, step)| match &step.note.event {
            Event::Broadcast(Broadcast::Proposed { txn, .. }) if txn.zxid == zxid => Some((index, txn)),
            _ => None,
        })?;
        let client = self.names.client_of(txn.session).map(Host::Client);
        let mut steps = Vec::new();
        for (index, step) in all().take(proposed).rev().take(STEPS_SEARCHED) {
            match step.note.event {
                Event::Service(Service::Forwarded { session, cxid, .. })
                    if (session, cxid) == (txn.session, txn.cxid) =>
                {
                    steps.push(index)
                }
                Event::Service(Service::SessionExpired { session, .. }) if session == txn.session && txn.cxid == 0 => {
                    steps.push(index)
                }
                _ if step.note.actor == client && step.request == Some(txn.cxid) => {
                    steps.push(index);
                    break;
                }
                _ => {}
            }
        }
        steps.reverse();
        // A client's next step after a reply or an event is the hearing of it.
        let mut awaited: Vec<ClientId> = Vec::new();
        for (index, step) in all().skip(proposed).take(STEPS_SEARCHED) {
            let hearer = awaited.iter().position(|&client| Some(client.into()) == step.note.actor);
            if step.write() == Some(zxid) {
                if let Event::Service(Service::Replied { session, .. } | Service::WatchFired { session, .. }) =
                    step.note.event
                {
                    awaited.extend(self.names.client_of(session));
                }
                steps.push(index);
            } else if let Some(place) = hearer.filter(|_| {
                !matches!(
                    step.note.event,
                    Event::Scene(_) | Event::Client(Client::Typed { .. } | Client::Requested { .. })
                )
            }) {
                awaited.remove(place);
                steps.push(index);
            }
        }
        Some(WritePath { zxid, steps })
    }
}
