//! The tail of a server's log, as a row of chips.

use yew::prelude::*;
use zooscope_core::view::{Held, ServerContents};
use zooscope_core::{ServerId, Txn, Zxid};

use crate::stage::geometry::{Point, Rect, point};
use crate::stage::lettering::Font;
use crate::stage::{Frame, path, placed, rect, text};
use crate::text::{Phrase, payload};

const GAP: f64 = 3.0;

struct Chip {
    zxid: Zxid,
    class: &'static str,
    words: String,
    width: f64,
}

/// `left` is where the row begins.
pub fn draw(frame: &Frame, server: ServerId, left: Point, room: f64) -> Html {
    let Some(contents) = frame.server(server) else { return Html::default() };
    // Every row starts at the same entry where it can, so that a shorter log looks shorter.
    let first = *frame.first_entry.get_or_init(|| {
        let longest = frame.contents.servers.iter().max_by_key(|other| other.log.last().map(|entry| entry.0.zxid));
        tail(frame, longest?, room).first().map(|chip| chip.zxid)
    });
    let mut chips = tail(frame, contents, room);
    let passed = chips.iter().take_while(|chip| Some(chip.zxid) < first && chip.class != "discarded").count();
    chips.drain(..passed.min(chips.len().saturating_sub(1)));

    let oldest = contents.log.first().map(|entry| entry.0.zxid);
    let has_older = chips.first().is_some_and(|chip| oldest.is_some_and(|oldest| oldest < chip.zxid));
    let older = has_older.then(|| text("mono quiet", left.x - 5.5, left.y + 4.0, "…"));

    let (newest, mut x) = (contents.log.last().map(|entry| entry.0.zxid), left.x);
    let draw = |chip: Chip| {
        let mut at = point(x + chip.width / 2.0, left.y);
        x += chip.width + GAP;
        if let Some((time, sender)) = contents.appended.filter(|_| Some(chip.zxid) == newest) {
            let door = frame.layout.way(server.into(), sender).at(0.0).0 - frame.layout.at(server.into());
            at = door.towards(at, frame.settled(time));
        }
        let mut parts =
            vec![rect("", Rect::new(Point::default(), chip.width, 18.0), 4.0), text("mono", 0.0, 4.0, chip.words)];
        let half = point(chip.width / 2.0, 0.0);
        parts.extend(
            (chip.class == "discarded").then(|| path("", format!("M{}L{}", (half * -1.0).pair(), half.pair()))),
        );
        placed(classes!("entry", chip.class), at, parts)
    };
    older.into_iter().chain(chips.into_iter().map(draw)).collect()
}

/// As many of the last as fit.
fn tail(frame: &Frame, contents: &ServerContents, room: f64) -> Vec<Chip> {
    let chip = |zxid: Zxid, class, words: String| Chip {
        zxid,
        class,
        width: (Font::Mono.width(&words) + 6.0).max(26.0),
        words,
    };
    let entry = |txn: &Txn, class| {
        let words = if frame.is_plain() {
            Font::Mono.fit(&payload::entry(txn, &frame.contents.names), 45.0)
        } else {
            txn.zxid.to_string()
        };
        chip(txn.zxid, class, words)
    };
    let class = |held: Held| match held {
        Held::Unflushed => "received",
        Held::Logged => "logged",
        Held::AppliedUnflushed => "committed received",
        Held::Applied | Held::InSnapshot => "committed",
    };
    let discarded = contents.discarded.iter().rev().take(2).map(|txn| entry(txn, "discarded"));
    let logged = contents.log.iter().rev().map(|(txn, held)| entry(txn, class(*held)));
    let snapshot = (contents.log.is_empty() && contents.snapshot != Zxid::default())
        .then(|| chip(contents.snapshot, "committed", Phrase::ChipSnapshot.to_string()));
    let mut left = room + GAP;
    let fits = |chip: &Chip| {
        left -= chip.width + GAP;
        left >= 0.0
    };
    let mut chips: Vec<Chip> = discarded.chain(logged).chain(snapshot).take_while(fits).collect();
    chips.reverse();
    chips
}
