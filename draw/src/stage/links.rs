//! The lasting connections, and the faults on the network.

use yew::prelude::*;

use zooscope_core::{Host, ServerId, TimerKind};

use crate::fill;
use crate::stage::geometry::point;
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

/// Behind a wall, the links that it cuts need no mark of their own.
pub fn draw(frame: &Frame, has_wall: bool) -> Html {
    let Frame { props, view, layout, time, .. } = *frame;
    let line = |class: Classes, from: Host, to: Host| {
        let (start, end) = layout.line(from, to);
        let d = format!("M{}L{}", start.pair(), end.pair());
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

    let is_up = |host: Host| host.server().is_none_or(|server| view.servers[server.index()].state.is_some());
    for link in view.links.iter().filter(|link| frame.shows(link.from, link.to) && is_up(link.from) && is_up(link.to)) {
        let (start, end) = layout.line(link.from, link.to);
        // A cut between a client and a server that it does not use would only be clutter.
        let in_use = |client, server| match (client, server) {
            (Host::Client(client), Host::Server(server)) => view.clients[client.index()].server == server,
            (client, _) => client.server().is_some(),
        };
        if !in_use(link.from.max(link.to), link.from.min(link.to)) || (link.cut && (has_wall || link.from > link.to)) {
            continue;
        }
        parts.push(line(classes!("link", "faulty"), link.from, link.to));
        if link.cut {
            parts.push(path(
                "cross",
                format!("M{}l10 10m0 -10l-10 10", (start.towards(end, 0.5) - point(5.0, 5.0)).pair()),
            ));
        } else {
            let at = start.towards(end, 0.62) + (end - start).unit().across() * 16.0;
            let words = if link.held { Phrase::Held.to_string() } else { format!("+{}", label::duration(link.delay)) };
            parts.push(text("note alarm", at.x, at.y + 4.0, words));
        }
    }
    parts.into_iter().collect()
}
