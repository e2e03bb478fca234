//! A server's card: its role, its log, and under that its tree or its ballot box.

use yew::prelude::*;
use zooscope_core::view::{ServerContents, ServerView};
use zooscope_core::{Phase, Power, ServerId, ServerState, TxnBody};

use crate::fill;
use crate::stage::geometry::{Point, Rect, point, px};
use crate::stage::layout::{HEADER, ROW};
use crate::stage::lettering::Font;
use crate::stage::{Frame, group, log, marks, node, path, rect, standing, text};
use crate::text::{Phrase, label, payload};

const PAD: f64 = 7.0;
/// The width of a row's label.
const LABEL: f64 = 36.0;
const SEAT_PITCH: f64 = 21.5;

/// Returns its accessible name too.
pub fn draw(server: &ServerView, frame: &Frame) -> (String, Html) {
    let (body, role) = (Rect { centre: Point::default(), ..frame.layout.body(server.id.into()) }, label::role(server));
    let (left, top) = (PAD - body.width / 2.0, -body.height / 2.0);
    let established = server.phase == Some(Phase::Broadcast);
    let crowned = established && server.state == Some(ServerState::Leading);
    let backs = server.ballot.map(|ballot| ballot.backs);
    let name_width = Font::Bold.width(&server.id.to_string()) * 1.2;
    let mut parts = shell(body);
    parts.push(text("name start", left, top + 17.0, server.id));
    parts.extend(crowned.then(|| marks::crown(point(left + name_width + 13.0, top + 13.0))));

    let backing = |phrase: Phrase| {
        backs.filter(|_| server.power == Power::Up).map(|leader| fill!(phrase, leader = leader).to_string())
    };
    if frame.layout.is_open(server.id.into()) {
        let words = backing(Phrase::VotesFor).unwrap_or_else(|| role.to_string());
        parts.push(Font::Bold.write("role end", -left, top + 16.5, body.width - name_width - 2.0 * PAD - 4.0, words));
        parts.extend(rows(server, frame, point(left, top + HEADER + ROW / 2.0 + 2.0), body.width - 2.0 * PAD - LABEL));
        parts.push(standing::draw(server, frame, body));
    } else {
        let words = backing(Phrase::BacksShort).unwrap_or_else(|| role.to_string());
        parts.push(Font::Sans.write("role", 0.0, top + HEADER + 14.0, body.width - 6.0, words));
    }
    let state = match server.state {
        None => "down",
        Some(ServerState::Looking) => "looking",
        Some(ServerState::Following) => "follower",
        Some(ServerState::Leading) => "leader",
        Some(ServerState::Observing) => "observer",
    };
    let paused = (server.power == Power::Paused).then_some("paused");
    let class = classes!("server", state, backs.map(marks::server_hue), (!established).then_some("unsettled"), paused);
    (format!("{} {role}", server.id), group(class, parts))
}

/// The whole ensemble as a client sees it, with the newest tree that it has.
pub fn ensemble(frame: &Frame) -> Html {
    let view = frame.view;
    let ids: Vec<ServerId> = view.servers.iter().map(|server| server.id).collect();
    let is_serving = |server: &ServerView| frame.server(server.id).is_some_and(|contents| contents.is_serving);
    let Some(newest) = view.servers.iter().max_by_key(|server| (is_serving(server), server.applied)) else {
        return Html::default();
    };
    let body = frame.layout.body(newest.id.into());
    let (left, top) = (PAD + 3.0 - body.width / 2.0, -body.height / 2.0);
    let state = if view.leader.is_some() { Phrase::Serving } else { Phrase::NotServing };
    let mut parts = shell(Rect { centre: Point::default(), ..body });
    parts.extend([text("name start", left, top + 17.0, "ZooKeeper"), text("role end", -left, top + 16.5, state)]);
    let row = |index: usize| point(left, top + HEADER + (index as f64 + 0.8) * (ROW + 4.0));
    let paths = 0..frame.contents.paths.len();
    parts.extend(paths.filter_map(|index| node::draw(frame, newest.id, &ids, index, row(index), -2.0 * left)));
    let class = classes!("server", "ensemble", "follower", view.leader.is_none().then_some("unsettled"));
    html! { <g {class} transform={body.centre.translate()}>{ for parts }</g> }
}

fn shell(body: Rect) -> Vec<Html> {
    let (corner, inner) = (point(-body.width / 2.0, HEADER - body.height / 2.0), px(body.width - 18.0));
    let side = px(HEADER - 9.0);
    let header = format!("M{}v-{side}a9 9 0 0 1 9 -9h{inner}a9 9 0 0 1 9 9v{side}Z", corner.pair());
    vec![
        rect("halo", body.grown(2.5), 11.5),
        rect("backing", body, 9.0),
        path("header", header),
        rect("body", body, 9.0),
    ]
}

fn rows(server: &ServerView, frame: &Frame, first: Point, room: f64) -> Vec<Html> {
    let Some(contents) = frame.server(server.id) else { return Vec::new() };
    let start = |row: usize| first + point(LABEL, ROW * row as f64);
    let heading = |row: usize, phrase: Phrase| text("quiet start", first.x, start(row).y + 4.0, phrase);
    let mut parts = vec![heading(0, if frame.is_plain() { Phrase::RowHas } else { Phrase::RowLog })];
    if server.state.is_none() {
        if let Some(kept) = kept(contents, frame) {
            parts.extend([
                heading(1, Phrase::RowDisk),
                Font::Mono.write("mono quiet start", start(1).x, start(1).y + 4.0, room, kept),
            ]);
        }
    } else if server.ballot.is_some() {
        parts.push(heading(1, Phrase::RowVotes));
        parts.extend(ballot_box(&contents.ballots, start(1), room));
    } else {
        parts.push(heading(1, Phrase::RowTree));
        let nodes = (0..frame.layout.rows)
            .filter_map(|index| node::draw(frame, server.id, &[server.id], index, start(index + 1), room));
        parts.extend(nodes);
        parts.extend(frame.contents.paths.is_empty().then(|| text("mono start", start(1).x, start(1).y + 4.0, "/")));
    }
    parts.push(log::draw(frame, server.id, start(0), room));
    parts
}

/// The last write to the path in focus that a crashed server has on disk.
fn kept(contents: &ServerContents, frame: &Frame) -> Option<String> {
    let focus = frame.contents.paths.first()?;
    let mut writes = contents.log.iter().rev().map(|entry| &entry.0);
    let last = writes.find(|txn| match &txn.body {
        TxnBody::Create { path, .. } | TxnBody::SetData { path, .. } | TxnBody::Delete { path } => {
            path.is_within(focus)
        }
        TxnBody::Multi(_) => true,
        _ => false,
    });
    Some(payload::txn(last?, &frame.contents.names))
}

/// A seat for each voter, or where they would not fit, a count for each of the leading candidates.
fn ballot_box(ballots: &[Option<ServerId>], left: Point, room: f64) -> Vec<Html> {
    let seat = |x: f64, backs: Option<ServerId>| {
        marks::seat(left + point(x + 10.0, 0.0), backs.map_or("", marks::server_hue), backs)
    };
    if ballots.len() as f64 * SEAT_PITCH <= room {
        return ballots.iter().enumerate().map(|(index, &backs)| seat(index as f64 * SEAT_PITCH, backs)).collect();
    }
    let count = |candidate: ServerId| ballots.iter().filter(|&&backs| backs == Some(candidate)).count();
    let best = |but: Option<ServerId>| {
        ballots.iter().flatten().copied().filter(|&other| Some(other) != but).max_by_key(|&other| count(other))
    };
    let leading = [best(None), best(best(None))].into_iter().flatten().zip([0.0, room / 2.0]);
    let counted = |(candidate, x)| {
        [
            seat(x, Some(candidate)),
            text("mono start", left.x + x + 23.0, left.y + 4.0, format!("×{}", count(candidate))),
        ]
    };
    leading.flat_map(counted).collect()
}
