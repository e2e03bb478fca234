//! A server: its role, where it stands, and the timer that matters now.

use std::f64::consts::TAU;

use yew::prelude::*;
use zooscope_core::view::{ServerView, Span, View};
use zooscope_core::{Duration, Phase, Power, Rule, ServerState, TimerKind};

use crate::fill;
use crate::stage::geometry::{Point, point, px};
use crate::stage::layout::Layout;
use crate::stage::{circle, group, path, text};
use crate::text::{Phrase, label};

/// A timer that pings keep restarting is not worth a look until it has run longer than it ever does when all is well.
const WORRYING: f64 = 0.16;

/// Returns its accessible name too.
pub fn draw(server: &ServerView, view: &View, layout: &Layout, time: f64) -> (String, Html) {
    let (radius, role) = (layout.radius, label::role(server));
    let established = server.phase == Some(Phase::Broadcast);
    let crowned = established && server.state == Some(ServerState::Leading);
    let class = match server.state {
        None => "down",
        Some(ServerState::Looking) => "looking",
        Some(ServerState::Following) => "follower",
        Some(ServerState::Leading) => "leader",
        Some(ServerState::Observing) => "observer",
    };
    // The note nearest to the server is always there; the timer's comes and goes beyond it.
    let above = layout.has_notes_above(layout.at(server.id.into()));
    let (near, far) = if above { (-radius - 14.0, -radius - 27.0) } else { (radius + 21.0, radius + 34.0) };
    let scale = radius / 36.0;
    let lower = if crowned { 4.0 * scale } else { 0.0 };

    let mut parts = vec![
        circle("halo", Point::default(), radius + 8.0),
        circle("body", Point::default(), radius),
        text("name", 0.0, 1.0 + lower, server.id),
        text("role", 0.0, 16.0 * scale + lower, role),
        text("note", 0.0, near, standing(server, view, layout.crowded)),
    ];
    if crowned {
        let corners = [(-10, -16), (-11, -28), (-5, -22), (0, -30), (5, -22), (11, -28), (10, -16)];
        let corners = corners.map(|(x, y)| (point(x.into(), y.into()) * scale).pair());
        parts.push(path("crown", format!("M{}Z", corners.join("L"))));
    }
    if let Some((class, span, words)) = timer(server, time) {
        let words = text("note", 0.0, far, label::shorten(&words, if layout.crowded { 15 } else { 22 }));
        parts.push(group(classes!("timer", class), vec![path("arc", arc(radius + 5.0, span.fraction(time))), words]));
    }
    let class = classes!(
        "server",
        class,
        (!established).then_some("unsettled"),
        (server.power == Power::Paused).then_some("paused"),
        (radius < 36.0).then_some("small"),
    );
    (format!("{} {role}", server.id), group(class, parts))
}

fn standing(server: &ServerView, view: &View, crowded: bool) -> String {
    let phrase = match (server.phase, server.ballot) {
        (None, _) => Phrase::DiskKept,
        (_, Some(ballot)) => {
            let phrase = if crowded { Phrase::BacksShort } else { Phrase::Backs };
            return fill!(phrase, leader = ballot.backs, count = ballot.backers.count(), voters = view.voters())
                .to_string();
        }
        (Some(Phase::Election), None) => Phrase::NoLeader,
        (Some(Phase::Discovery), _) => Phrase::Discovering,
        (Some(Phase::Synchronization), _) => Phrase::Syncing,
        _ if server.state != Some(ServerState::Leading) => Phrase::AppliedUpTo,
        // It does not know yet. With no majority needed, though, it can go on committing.
        _ if view.leader != Some(server.id) && !crowded && !view.broken_rules.contains(&Rule::Majority) => {
            Phrase::Deposed
        }
        _ if crowded => Phrase::LeadingShort,
        _ => Phrase::Leading,
    };
    fill!(phrase, epoch = server.current_epoch, zxid = server.applied.unwrap_or_default()).to_string()
}

fn timer(server: &ServerView, time: f64) -> Option<(&'static str, Span, String)> {
    if let Some(span) = server.flush {
        return Some(("flush", span, if server.disk_held { Phrase::DiskStuck } else { Phrase::Flushing }.to_string()));
    }
    let shown = server.timers.iter().filter_map(|timer| {
        let span = timer.span;
        let (passed, left) = (time - span.began.0 as f64, span.due.0 as f64 - time);
        let (class, phrase, micros) = match timer.kind {
            TimerKind::Finalize => ("election", Phrase::FinalizeWait, left),
            _ if span.fraction(time) < WORRYING => return None,
            TimerKind::Resend => ("election", Phrase::ResendIn, left),
            TimerKind::SyncLimit | TimerKind::Learner => ("alarm", Phrase::Silence, passed),
            TimerKind::InitLimit => ("alarm", Phrase::GivesUpIn, left),
            _ => return None,
        };
        Some((class, span, fill!(phrase, time = label::duration(Duration(micros as u64))).to_string()))
    });
    shown.min_by_key(|(_, span, _)| span.due)
}

/// Clockwise from the top.
fn arc(radius: f64, fraction: f64) -> String {
    let angle = TAU * fraction.clamp(0.01, 0.995);
    let (end, r) = (point(angle.sin(), -angle.cos()) * radius, px(radius));
    format!("M0 -{r}A{r} {r} 0 {} 1 {}", u8::from(fraction > 0.5), end.pair())
}
