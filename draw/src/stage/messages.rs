//! Messages in flight. Each is a dot, and gets a label if there is room for one that covers nothing.

use std::ops::Range;

use yew::prelude::*;
use zooscope_core::view::MessageView;
use zooscope_core::{Host, MessageKind};

use crate::stage::geometry::{Point, Rect, point};
use crate::stage::layout::Layout;
use crate::stage::pill::{self, Pill};
use crate::stage::way::Way;
use crate::stage::{Frame, Pick, StageProps, group, marks, path, pickable, wall};

/// With more in flight than this, only the caption's own messages are labelled.
const CROWD: usize = 9;
/// A message starts this far along, or one that was only just sent would be hidden under its sender.
const HEAD_START: f64 = 0.33;
const ARRIVED: f64 = 0.9;
const STALLED: f64 = 0.4;

pub struct Flight<'a> {
    message: &'a MessageView,
    way: Way,
    /// How far it has come.
    along: f64,
    words: Pill,
    look: Look,
    /// A vote that the caption is not about, and must not be taken for one that it is.
    aside: bool,
}

enum Look {
    Dot,
    /// It deserves a label, and there is no room for one.
    Arrow,
    /// With how far along its arrowhead begins.
    OnLink(Rect, f64),
    Beside(Rect),
}

pub fn place<'a>(frame: &Frame<'a>, mut taken: Vec<Rect>, wall: &[(Point, Point)]) -> Vec<Flight<'a>> {
    let Frame { props, view, layout, time, .. } = *frame;
    let step = &props.step;
    let mut flights: Vec<Flight> = Vec::new();
    for message in view.messages.iter().filter(|message| frame.shows(message.from, message.to)) {
        let way = layout.way(message.from, message.to);
        let along = way.length() * (HEAD_START + (ARRIVED - HEAD_START) * message.span.fraction(time));
        // On one link nothing overtakes, so a message stays behind the one before it.
        let ahead = flights.last().filter(|ahead| (ahead.message.from, ahead.message.to) == (message.from, message.to));
        let limit = match ahead {
            Some(ahead) => ahead.along - 9.0,
            None if message.stalled => {
                wall::crossing(wall, &way).map_or(f64::MAX, |wall| wall - 14.0).min(way.length() * STALLED)
            }
            None => f64::MAX,
        };
        let aside = message.vote.is_some() && !step.sent().contains(&message.serial) && step.note.actor.is_some();
        flights.push(Flight {
            message,
            way,
            along: along.min(limit).max(2.0),
            words: Pill::of(message, frame),
            look: Look::Dot,
            aside,
        });
    }

    let is_told = |flight: &Flight| step.sent().contains(&flight.message.serial);
    // What has piled up behind a partition is old news.
    let is_cut_off = |message: &MessageView| {
        message.stalled && view.links.iter().any(|link| link.cut && (link.from, link.to) == (message.from, message.to))
    };
    let is_background = |flight: &Flight| {
        flight.message.kind == Some(MessageKind::Ping) || (is_cut_off(flight.message) && !is_told(flight))
    };
    let crowd = flights.iter().filter(|flight| !is_background(flight)).count() > CROWD;
    // Once the caption's own have landed, a few others keep the crowd readable.
    let others = if !crowd {
        CROWD
    } else if flights.iter().any(is_told) {
        0
    } else {
        3
    };
    // A label that lay on a wall could be taken to have passed it.
    taken.extend(wall.iter().flat_map(|&(start, end)| {
        let count = ((end - start).length() / 16.0).ceil().max(1.0) as u32;
        (0..=count).map(move |step| Rect::new(start.towards(end, f64::from(step) / f64::from(count)), 4.0, 4.0))
    }));
    let fixtures = taken.len();
    for told in [true, false] {
        let wanted =
            (0..flights.len()).filter(|&index| !is_background(&flights[index]) && is_told(&flights[index]) == told);
        for index in Vec::from_iter(wanted.take(if told { usize::MAX } else { others })) {
            let room = room_in_line(&flights, index);
            flights[index].label_on_link(room, layout, &mut taken);
        }
        for index in 0..flights.len() {
            let flight = &flights[index];
            // One of a broadcast can go without a label if its twins have theirs.
            let is_twin = |other: &Flight| {
                other.message.from == flight.message.from && other.words == flight.words && other.label().is_some()
            };
            if matches!(flight.look, Look::Arrow) && (told || !crowd) && !flights.iter().any(is_twin) {
                flights[index].label_beside_link(layout, &mut taken, told);
            }
        }
    }
    // A dot passes behind the servers' notes unseen.
    let is_covered =
        |flight: &Flight| taken[..fixtures].iter().any(|fixture| fixture.overlaps(Rect::new(flight.at(), 0.0, 0.0)));
    flights.retain(|flight| !matches!(flight.look, Look::Dot) || !is_covered(flight));
    flights
}

pub fn draw(flights: &[Flight], props: &StageProps) -> Html {
    html! {
        <>
            <g>{ dots(flights) }</g>
            <g>{ flights.iter().filter_map(Flight::trail).collect::<Html>() }</g>
            <g>{ flights.iter().filter_map(|flight| flight.pill(props)).collect::<Html>() }</g>
        </>
    }
}

/// The attribute by which an animation knows a message from frame to frame.
pub const SERIAL: &str = "data-serial";

/// Each part has its place in one attribute, and is otherwise the same in every frame. Pings are left out.
pub fn movable(flights: &[Flight], _: &StageProps) -> Html {
    let (mut trails, mut heads, mut pills) = (Vec::new(), Vec::new(), Vec::new());
    for flight in flights.iter().filter(|flight| flight.message.kind != Some(MessageKind::Ping)) {
        let (class, serial) = (flight.class(), flight.message.serial.to_string());
        let moved = |at: Point, parts: Html| {
            html! { <g class={class.clone()} data-serial={serial.clone()} transform={at.translate()}>{ parts }</g> }
        };
        let Some(nose) = flight.nose() else {
            heads.push(moved(flight.at(), path("dot", "M0 0h0".to_owned())));
            continue;
        };
        let (trail, dashes) = (path("trail", flight.way.outline(flight.way.length())), point(nose, 9_999.0).pair());
        trails.push(
            html! { <g class={class.clone()} data-serial={serial.clone()} stroke-dasharray={dashes}>{ trail }</g> },
        );
        let (base, unit) = flight.way.at(nose);
        heads.push(moved(base, flight.head(Point::default(), unit, base).into_iter().collect()));
        let pill = |place: Rect| moved(place.centre, flight.words.draw(Rect { centre: Point::default(), ..place }));
        pills.extend(flight.label().map(pill));
    }
    [trails, heads, pills].into_iter().map(|parts| group(Classes::new(), parts)).collect()
}

/// One path for each colour, since a large election has a hundred of them.
fn dots(flights: &[Flight]) -> Html {
    let mut paths: Vec<(Classes, String)> = Vec::new();
    for flight in flights.iter().filter(|flight| matches!(flight.look, Look::Dot)) {
        let (class, dot) = (flight.class(), ["M", &flight.at().pair(), "h0"].concat());
        match paths.iter_mut().find(|path| path.0 == class) {
            Some(path) => path.1.push_str(&dot),
            None => paths.push((class, dot)),
        }
    }
    paths.into_iter().map(|(class, dots)| group(class, vec![path("dot", dots)])).collect()
}

/// The stretch of its link on which a message's label keeps its place in line.
fn room_in_line(flights: &[Flight], index: usize) -> Range<f64> {
    let flight = &flights[index];
    let nose = |other: &Flight| match other.look {
        Look::OnLink(_, nose) if (other.message.from, other.message.to) == (flight.message.from, flight.message.to) => {
            Some(nose)
        }
        _ => None,
    };
    // A stalled message must not seem to have got past what stalls it.
    let end = if flight.message.stalled { flight.along + 1.0 } else { flight.way.length() };
    flights[index + 1..].iter().filter_map(nose).fold(0.0, f64::max)
        ..flights[..index].iter().filter_map(nose).fold(end, f64::min)
}

fn is_free(place: Rect, layout: &Layout, taken: &[Rect]) -> bool {
    layout.bounds.contains(place) && !taken.iter().any(|other| other.overlaps(place.grown(2.0)))
}

impl Flight<'_> {
    fn at(&self) -> Point {
        self.way.at(self.along).0
    }

    fn unit(&self) -> Point {
        self.way.at(self.along).1
    }

    /// Its label, moved by `offset` from where the message is.
    fn label_at(&self, offset: Point) -> Rect {
        Rect::new(self.at() + offset, self.words.width(), pill::HEIGHT)
    }

    /// Tries its own place first, then further and further along the link.
    fn label_on_link(&mut self, room: Range<f64>, layout: &Layout, taken: &mut Vec<Rect>) {
        let shape = self.label_at(Point::default());
        let shifts = (0..60).map(|step| f64::from((step + 1) / 2) * if step % 2 == 0 { -5.0 } else { 5.0 });
        let mut places = shifts.map(|shift| self.along + shift).filter(|along| room.contains(along)).map(|along| {
            let (centre, unit) = self.way.at(along);
            let nose = along + shape.grown(4.0).reach(unit);
            (Rect { centre, ..shape }, nose, Rect::new(self.way.at(nose + 4.0).0, 6.0, 6.0))
        });
        let place = places.find(|&(label, nose, head)| {
            nose + 9.0 < self.way.length() && is_free(label, layout, taken) && is_free(head, layout, taken)
        });
        taken.extend(place.into_iter().flat_map(|(label, _, head)| [label, head]));
        self.look = place.map_or(Look::Arrow, |(label, nose, _)| Look::OnLink(label, nose));
    }

    /// The label that the caption is about takes any gap nearby rather than none.
    fn label_beside_link(&mut self, layout: &Layout, taken: &mut Vec<Rect>, is_told: bool) {
        let (unit, across) = (self.unit(), self.unit().across());
        let nearest = self.label_at(Point::default()).grown(7.0).reach(across);
        let offsets = (0..11).map(|step| nearest + f64::from(step) * 9.0).flat_map(|distance| {
            let alongs = [0.0, -20.0, 20.0, -40.0, 40.0, -70.0, 70.0]
                .into_iter()
                .filter(|&along| along <= 0.0 || !self.message.stalled);
            alongs.flat_map(move |along| [-distance, distance].map(|side| across * side + unit * along))
        });
        let shape = self.label_at(Point::default());
        let place = |offset: Point| {
            Some(Rect { centre: shape.centre + offset, ..shape }).filter(|&place| is_free(place, layout, taken))
        };
        let grid = (-8..=8).flat_map(|x| (-24..=24).map(move |y| point(f64::from(x) * 20.0, f64::from(y) * 5.0)));
        let nearest_gap = || {
            let behind_wall =
                grid.filter(|&offset| !self.message.stalled || (offset - unit).length() >= offset.length());
            behind_wall.filter_map(place).min_by_key(|gap| (gap.centre - shape.centre).length() as u32)
        };
        if let Some(place) = offsets.into_iter().find_map(place).or_else(|| is_told.then(nearest_gap)?) {
            taken.push(place);
            self.look = Look::Beside(place);
        }
    }

    fn class(&self) -> Classes {
        let hue = match (self.message.vote, self.message.to) {
            (Some(vote), _) => Some(marks::server_hue(vote.leader)),
            (_, Host::Client(client)) if self.message.event.is_some() => Some(marks::client_hue(client)),
            _ => None,
        };
        classes!(
            "message",
            tone(self.message),
            hue,
            self.aside.then_some("aside"),
            self.message.stalled.then_some("stalled")
        )
    }

    /// How far along its arrowhead begins, if it has one.
    fn nose(&self) -> Option<f64> {
        match self.look {
            Look::Dot => None,
            Look::OnLink(_, nose) => Some(nose),
            Look::Arrow | Look::Beside(_) => Some(self.along - 4.0),
        }
    }

    /// The way that it has come and an arrowhead.
    fn trail(&self) -> Option<Html> {
        let nose = self.nose()?;
        let (base, unit) = self.way.at(nose);
        let mut parts = self.head(base, unit, Point::default());
        parts.insert(0, path("trail", self.way.outline(nose)));
        Some(group(self.class(), parts))
    }

    /// With a line to a label that is beside the link. `base` is measured from `origin`.
    fn head(&self, base: Point, unit: Point, origin: Point) -> Vec<Html> {
        let (tip, wing) = (base + unit * 9.0, unit.across() * 4.5);
        let mut parts =
            vec![path("head", format!("M{}L{}L{}Z", tip.pair(), (base + wing).pair(), (base - wing).pair()))];
        if let Look::Beside(place) = self.look {
            parts.push(path("tether", format!("M{}L{}", base.pair(), (place.centre - origin).pair())));
        }
        parts
    }

    fn label(&self) -> Option<Rect> {
        match self.look {
            Look::OnLink(place, _) | Look::Beside(place) => Some(place),
            Look::Dot | Look::Arrow => None,
        }
    }

    fn pill(&self, props: &StageProps) -> Option<Html> {
        let place = self.label()?;
        Some(pickable(
            props,
            Pick::Message(self.message.serial),
            self.class(),
            self.words.title(),
            None,
            self.words.draw(place),
        ))
    }
}

/// The class that colours a message.
pub fn tone(message: &MessageView) -> &'static str {
    use MessageKind as Kind;
    match message.kind {
        None => "closed",
        Some(_) if message.error.is_some() => "closed",
        Some(Kind::Vote) => "vote",
        Some(Kind::Ping) => "ping",
        Some(Kind::Ack | Kind::Commit | Kind::Inform | Kind::UpToDate) => "commit",
        Some(Kind::Proposal | Kind::LeaderInfo | Kind::NewLeader | Kind::Diff | Kind::Trunc | Kind::Snap) => "proposal",
        Some(Kind::FollowerInfo | Kind::ObserverInfo | Kind::AckEpoch) => "report",
        Some(Kind::Event | Kind::SetWatches) => "event",
        Some(Kind::Request | Kind::Reply | Kind::Connect | Kind::Auth | Kind::Sync | Kind::Revalidate) => "request",
    }
}
