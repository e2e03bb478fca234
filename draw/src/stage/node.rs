//! One node as a server would answer for it, with a mark for each watch on it.

use yew::prelude::*;
use zooscope_core::view::{NodeContents, Watch};
use zooscope_core::{Path, ServerId, WatchKind};

use crate::fill;
use crate::stage::geometry::{Point, Rect, point};
use crate::stage::layout::ROW;
use crate::stage::lettering::Font;
use crate::stage::{Frame, group, marks, rect, strip, text};
use crate::text::{Phrase, label, payload};

const EYE_PITCH: f64 = 18.0;
/// A value is marked as new for this many microseconds, or until the log moves on.
const FRESH: f64 = 50_000.0;
const EYES_MAX: usize = 3;

/// The row of the path with this index, from `server`'s tree. It has the watches that the `holders` have.
pub fn draw(
    frame: &Frame,
    server: ServerId,
    holders: &[ServerId],
    index: usize,
    left: Point,
    room: f64,
) -> Option<Html> {
    let (contents, path) = (frame.server(server)?, frame.contents.paths.get(index)?);
    let node = contents.nodes.get(index)?;
    let is_here = |watch: &&Watch| {
        let is_over = watch.kind == WatchKind::Recursive && path.is_within(&watch.path);
        let is_under = watch.path.is_within(path) && !frame.contents.paths.contains(&watch.path);
        holders.contains(&watch.server) && (watch.path == *path || is_under || is_over)
    };
    let set =
        frame.contents.servers.iter().flat_map(|holder| &holder.watches).filter(is_here).map(|watch| (watch, false));
    let watches: Vec<_> =
        set.chain(frame.contents.used_watches.iter().filter(is_here).map(|watch| (watch, true))).collect();
    let shown = if watches.len() > EYES_MAX { 1 } else { watches.len() };
    let slot = |index: usize| point(left.x + room - 8.0 - EYE_PITCH * index as f64, left.y);
    let eyes =
        watches.iter().take(shown).enumerate().map(|(at, (watch, used))| marks::eye(slot(at), watch.client, *used));
    let count =
        (shown < watches.len()).then(|| text("mono", slot(1).x - 6.0, left.y + 4.0, format!("{}×", watches.len())));

    let applied = frame.view.servers[server.index()].applied;
    let is_recent =
        frame.time - (contents.applied_at.0 as f64) < FRESH && contents.log.last().map(|last| last.0.zxid) == applied;
    let is_fresh = is_recent
        && node.node.as_ref().is_some_and(|node| Some(node.mzxid.max(node.pzxid)) == applied)
        && contents.is_serving;
    let class = if node.is_stale { Some("stale") } else { is_fresh.then_some("fresh") };
    // A new value comes down from the log.
    let y = left.y + 4.0 - if is_fresh { ROW * (1.0 - frame.settled(contents.applied_at)) } else { 0.0 };
    // Curator leaves an address in the nodes that it makes, and a line of children says more than that does.
    let is_line = frame.view.recipes.iter().any(|recipe| recipe.path == *path && strip::has_key(recipe.kind));
    let words_room = room - 2.0 - EYE_PITCH * watches.len().min(EYES_MAX) as f64;
    let mut parts = vec![
        rect("", Rect::new(left + point(room / 2.0 - 1.0, 0.0), room + 4.0, 19.0), 4.0),
        Font::Mono.write("mono start", left.x, y, words_room, words(path, node, is_line, words_room)),
    ];
    parts.extend(eyes.chain(count));
    Some(group(classes!("value", class, (!contents.is_serving).then_some("unserved")), parts))
}

/// The path gives way before the value does.
fn words(path: &Path, contents: &NodeContents, is_line: bool, room: f64) -> String {
    let Some(node) = &contents.node else { return fill!(Phrase::NoSuchNode, path = payload::path(path)).to_string() };
    let value = payload::value(node.data.as_deref().filter(|_| !is_line));
    let child = |child: &Path| match label::numbered(child) {
        Some(numbered) => numbered.rsplit(|c: char| !c.is_ascii_digit()).next().unwrap_or_default().to_owned(),
        None => label::node(child),
    };
    let rest = match &contents.children[..] {
        [] if value.is_empty() => String::new(),
        // A number alone would read as a count.
        [only] if value.is_empty() && label::numbered(only).is_some() => format!(" #{}", child(only)),
        children @ [_, ..] if value.is_empty() => {
            format!(" {}", children.iter().map(child).collect::<Vec<_>>().join(" "))
        }
        _ if Font::Mono.width(&payload::node(path, node.data.as_deref())) > room => format!("={value}"),
        _ => format!(" = {value}"),
    };
    Font::Mono.fit(&payload::path(path), (room - Font::Mono.width(&rest)).max(30.0)) + &rest
}
