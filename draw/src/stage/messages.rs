//! Messages in flight. Each is a dot, and gets a label if there is room for one that covers nothing.

use yew::prelude::*;
use zooscope_core::view::{MessageView, View};
use zooscope_core::{MessageKind, Step};

use crate::stage::geometry::{Point, Rect};
use crate::stage::layout::Layout;
use crate::stage::{circle, group, path, rect, text};
use crate::text::label;

/// With more in flight than this, only the caption's own messages are labelled.
const CROWD: usize = 9;
const LABEL_HEIGHT: f64 = 20.0;
const CHARACTER_WIDTH: f64 = 6.7;
/// A message starts this far along, or one that was only just sent would be hidden under its sender.
const HEAD_START: f64 = 0.28;
const ARRIVED: f64 = 0.9;
const STALLED: f64 = 0.42;

struct Flight<'a> {
    message: &'a MessageView,
    start: Point,
    end: Point,
    progress: f64,
    label: Option<(String, Rect)>,
}

pub fn draw(view: &View, step: &Step, layout: &Layout, mut taken: Vec<Rect>, time: f64) -> Html {
    let mut flights: Vec<Flight> = Vec::new();
    for message in &view.messages {
        let (start, end) = layout.line(message.from, message.to);
        let progress = HEAD_START + (ARRIVED - HEAD_START) * message.span.fraction(time);
        // On one link nothing overtakes, so a message stays behind the one before it.
        let ahead = flights.last().filter(|ahead| (ahead.message.from, ahead.message.to) == (message.from, message.to));
        let limit = ahead
            .map_or(if message.stalled { STALLED } else { 1.0 }, |ahead| ahead.progress - 9.0 / (end - start).length());
        flights.push(Flight { message, start, end, progress: progress.min(limit).max(0.02), label: None });
    }

    let is_ping = |flight: &Flight| flight.message.kind == Some(MessageKind::Ping);
    let is_told = |flight: &Flight| step.sent.contains(&flight.message.serial);
    let crowd = flights.iter().filter(|flight| !is_ping(flight)).count() > CROWD;
    // Once the caption's own have landed, a few others keep the crowd readable.
    let mut others = if !crowd {
        CROWD
    } else if flights.iter().any(is_told) {
        0
    } else {
        3
    };
    for told in [true, false] {
        for flight in flights.iter_mut().filter(|flight| !is_ping(flight) && is_told(flight) == told) {
            if told || others > 0 {
                flight.find_room_for_label(layout, &mut taken);
                others -= usize::from(!told && flight.label.is_some());
            }
        }
    }
    let (labelled, dots): (Vec<&Flight>, Vec<&Flight>) = flights.iter().partition(|flight| flight.label.is_some());
    html! {
        <>
            <g>{ dots.iter().chain(&labelled).map(|flight| flight.trail()).collect::<Html>() }</g>
            <g>{ labelled.iter().filter_map(|flight| flight.pill()).collect::<Html>() }</g>
        </>
    }
}

impl Flight<'_> {
    fn at(&self) -> Point {
        self.start.towards(self.end, self.progress)
    }

    /// Tries its own place first, then further and further along the link, then beside the link.
    fn find_room_for_label(&mut self, layout: &Layout, taken: &mut Vec<Rect>) {
        let words = label::message(self.message);
        let width = label::columns(&words) as f64 * CHARACTER_WIDTH + 16.0;
        let unit = (self.end - self.start).unit();
        let shape = Rect::new(self.at(), width, LABEL_HEIGHT);
        let (length, here) = ((self.end - self.start).length(), (self.at() - self.start).length());

        let shifts = (0..50).map(|step| f64::from((step + 1) / 2) * if step % 2 == 0 { -5.0 } else { 5.0 });
        // The arrowhead needs its place in front.
        let on_link = shifts
            .filter(|shift| (0.0..length - shape.reach(unit) - 10.0).contains(&(here + shift)))
            .map(|shift| unit * shift);
        let beside = (0..5).flat_map(|step| {
            let distance = shape.reach(unit.across()).min(width / 2.0) + 8.0 + f64::from(step) * 9.0;
            [0.0, -20.0, 20.0, -40.0, 40.0]
                .into_iter()
                .flat_map(move |along| [-distance, distance].map(|side| unit.across() * side + unit * along))
        });
        let mut places = on_link.chain(beside).map(|offset| Rect { centre: self.at() + offset, ..shape });
        let is_free = |place: &Rect| {
            layout.bounds.contains(*place) && !taken.iter().any(|other| other.overlaps(place.grown(2.0)))
        };
        if let Some(place) = places.find(is_free) {
            taken.push(place);
            self.label = Some((words, place));
        }
    }

    fn class(&self) -> Classes {
        use MessageKind as Kind;
        let tone = match self.message.kind {
            None => "closed",
            Some(_) if self.message.error.is_some() => "closed",
            Some(Kind::Vote) => "vote",
            Some(Kind::Ping) => "ping",
            Some(Kind::Ack | Kind::Commit | Kind::Inform | Kind::UpToDate) => "commit",
            Some(Kind::Proposal | Kind::LeaderInfo | Kind::NewLeader | Kind::Diff | Kind::Trunc | Kind::Snap) => {
                "proposal"
            }
            Some(Kind::FollowerInfo | Kind::ObserverInfo | Kind::AckEpoch) => "report",
            Some(Kind::Event | Kind::SetWatches) => "event",
            Some(Kind::Request | Kind::Reply | Kind::Connect | Kind::Sync | Kind::Revalidate) => "request",
        };
        classes!("message", tone)
    }

    /// The way that it has come and an arrowhead, or with no label just a dot.
    fn trail(&self) -> Html {
        let Some((_, place)) = &self.label else { return group(self.class(), vec![circle("dot", self.at(), 3.5)]) };
        let unit = (self.end - self.start).unit();
        let off = place.centre - self.start;
        let on_link = (off.x * unit.y - off.y * unit.x).abs() < 1.0;
        let base = if on_link { place.centre + unit * (place.reach(unit) + 2.0) } else { self.at() - unit * 4.0 };
        let (tip, wing) = (base + unit * 9.0, unit.across() * 5.0);
        let mut parts = vec![
            path("trail", format!("M{}L{}", self.start.pair(), if on_link { place.centre } else { base }.pair())),
            path("head", format!("M{}L{}L{}Z", tip.pair(), (base + wing).pair(), (base - wing).pair())),
        ];
        if !on_link {
            parts.push(path("tether", format!("M{}L{}", base.pair(), place.centre.pair())));
        }
        group(self.class(), parts)
    }

    fn pill(&self) -> Option<Html> {
        let (words, place) = self.label.as_ref()?;
        Some(group(
            self.class(),
            vec![rect("pill", *place, LABEL_HEIGHT / 2.0), text("label", place.centre.x, place.centre.y + 4.0, words)],
        ))
    }
}
