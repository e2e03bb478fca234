//! A client: what it believes, above the leader's clock for its session.

use yew::prelude::*;
use zooscope_core::view::ClientView;
use zooscope_core::{Duration, KeeperState, Power};

use crate::fill;
use crate::stage::geometry::{Point, Rect, point};
use crate::stage::layout::{CLIENT_HEIGHT, CLIENT_WIDTH};
use crate::stage::{group, rect, text};
use crate::text::{Phrase, label};

const BAR_WIDTH: f64 = CLIENT_WIDTH - 24.0;

/// Returns its accessible name too.
pub fn draw(client: &ClientView, time: f64) -> (String, Html) {
    let (belief, class) = label::belief(client);
    let left = match client.lease {
        _ if client.session_ended || client.session.is_none() => 0.0,
        Some(lease) => 1.0 - lease.fraction(time),
        // No clock runs without a leader, and the next one starts it afresh.
        None => 1.0,
    };
    // A holder that is paused goes on believing, so its belief cannot say so.
    let name = if client.power == Power::Paused && class != "adrift" {
        format!("{} · {}", label::shorten(&client.name, 6), Phrase::Frozen)
    } else {
        label::shorten(&client.name, 13)
    };
    let body = Rect::new(Point::default(), CLIENT_WIDTH, CLIENT_HEIGHT);
    let bar = |class, share: f64| {
        rect(class, Rect::new(point((share - 1.0) * BAR_WIDTH / 2.0, 18.0), share * BAR_WIDTH, 4.0), 2.0)
    };
    let mut parts = vec![
        rect("halo", body.grown(4.0), 12.0),
        rect("body", body, 9.0),
        text("name", 0.0, -9.0, name),
        text("belief", 0.0, 7.0, label::shorten(&belief, 19)),
        bar("track", 1.0),
        bar(if left < 0.3 { "lease low" } else { "lease" }, left),
    ];

    let silent = client.power != Power::Up || client.state == KeeperState::Disconnected || left < 0.5;
    let truth = match client.lease {
        _ if client.state == KeeperState::Closed => None,
        _ if client.session_ended => Some(("note alarm", Phrase::SessionEnded.to_string())),
        Some(lease) if silent => {
            let seconds = ((lease.due.0 as f64 - time) / 1e6).ceil() as u64;
            Some(("note", fill!(Phrase::SessionLeft, time = label::duration(Duration::seconds(seconds))).to_string()))
        }
        _ => None,
    };
    parts.extend(truth.map(|(class, words)| text(class, 0.0, CLIENT_HEIGHT / 2.0 + 18.0, words)));
    (
        format!("{} {belief}", client.name),
        group(classes!("client", class, (client.power == Power::Paused).then_some("paused")), parts),
    )
}
