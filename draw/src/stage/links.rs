//! The lasting connections, and the faults on the network.

use yew::prelude::*;

use zooscope_core::scenario::Detail;
use zooscope_core::{Host, ServerId, TimerKind};

use crate::fill;
use crate::stage::geometry::{Rect, point};
use crate::stage::lettering::Font;
use crate::stage::{Frame, Pick, marks, path, pickable, text};
use crate::text::{Phrase, label};

/// A ping is over in two milliseconds, so its link glows for this many microseconds in its place.
const AFTERGLOW: f64 = 250_000.0;

/// Each learner with its leader, and each client with its server.
pub fn connections(frame: &Frame) -> Vec<(Host, Host)> {
    let view = frame.view;
    let learners = view.servers.iter().filter_map(|server| Some((server.id.into(), server.follows?.into())));
    let clients = view.clients.iter().filter(|client| client.connected);
    learners
        .chain(clients.map(|client| (client.id.into(), client.server.into())))
        .filter(|&(from, to)| frame.shows(from, to))
        .collect()
}

/// Behind a wall, the links that it cuts need no mark of their own. Labels add themselves to what is `taken`.
pub fn draw(frame: &Frame, has_wall: bool, taken: &mut Vec<Rect>) -> Html {
    let Frame { props, view, layout, time, .. } = *frame;
    let line = |class: Classes, from: Host, to: Host| {
        let way = layout.way(from, to);
        let d = way.outline(way.length());
        if props.on_select.is_none() {
            return path(class, d);
        }
        let name = |host| label::host(host, view);
        let (pick, title) = (
            Pick::Link(from.min(to), from.max(to)),
            fill!(Phrase::LinkTitle, me = name(from.min(to)), other = name(from.max(to))),
        );
        pickable(
            props,
            pick,
            classes!("wire"),
            title.to_string(),
            None,
            html! { <>{ path("reach", d.clone()) }{ path(class, d) }</> },
        )
    };
    let mut parts = Vec::new();
    let just_heard = |server: ServerId| {
        let mut timers = view.servers[server.index()].timers.iter();
        timers.any(|timer| timer.kind == TimerKind::SyncLimit && time - (timer.span.began.0 as f64) < AFTERGLOW)
    };
    for (from, to) in connections(frame) {
        let class = match from {
            Host::Client(client) => classes!("link", "dotted", marks::client_hue(client)),
            Host::Server(server) if just_heard(server) => classes!("link", "lively"),
            Host::Server(_) => classes!("link"),
        };
        parts.push(line(class, from, to));
    }

    let is_closed = frame.inside.detail == Detail::Client;
    let is_up =
        |host: Host| is_closed || host.server().is_none_or(|server| view.servers[server.index()].state.is_some());
    for link in view.links.iter().filter(|link| frame.shows(link.from, link.to) && is_up(link.from) && is_up(link.to)) {
        // A cut between a client and a server that it does not use would only be clutter.
        let in_use = |client, server| match (client, server) {
            (Host::Client(client), Host::Server(server)) => view.clients[client.index()].server == server,
            (client, _) => client.server().is_some(),
        };
        if !in_use(link.from.max(link.to), link.from.min(link.to)) || (link.cut && (has_wall || link.from > link.to)) {
            continue;
        }
        parts.push(line(classes!("link", "faulty"), link.from, link.to));
        let way = layout.way(link.from, link.to);
        if link.cut {
            let corner = way.at(way.length() / 2.0).0 - point(5.0, 5.0);
            parts.push(path("cross", format!("M{}l10 10m0 -10l-10 10", corner.pair())));
            continue;
        }
        let words = if link.held { Phrase::Held.to_string() } else { format!("+{}", label::duration(link.delay)) };
        let shape = Rect::new(point(0.0, 0.0), Font::Sans.width(&words), 14.0);
        let places = [0.7, 0.55, 0.85, 0.4].into_iter().flat_map(|fraction| {
            let (at, unit) = way.at(way.length() * fraction);
            let aside = unit.across() * shape.grown(5.0).reach(unit.across());
            [at + aside, at - aside].map(|centre| Rect { centre, ..shape })
        });
        let is_hidden =
            |&place: &Rect| !layout.bounds.contains(place) || taken.iter().any(|other| other.overlaps(place));
        let place = places.min_by_key(is_hidden).unwrap_or(shape);
        taken.push(place);
        parts.push(text("note alarm", place.centre.x, place.centre.y + 4.0, words));
    }
    parts.into_iter().collect()
}
