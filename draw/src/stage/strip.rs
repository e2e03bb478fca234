//! A recipe along the foot of the stage: its nodes in order, who owns each, who watches whom, and who has the key.

use yew::prelude::*;
use zooscope_core::event::{Event, Lock};
use zooscope_core::view::{ClientView, Entry, Part, RecipeView};
use zooscope_core::{ClientId, Line, Path, Power, RecipeKind, Style};

use crate::fill;
use crate::stage::geometry::{Rect, point};
use crate::stage::lettering::Font;
use crate::stage::{Frame, group, marks, path, rect};
use crate::text::{Phrase, label, payload, recipe};

const GAP: f64 = 8.0;
const CELL_MIN: f64 = 70.0;

#[derive(Default)]
struct Cell {
    class: &'static str,
    title: String,
    words: String,
    owner: Option<ClientId>,
    node: Option<Path>,
    has_key: bool,
}

type Runner<'a> = (&'a ClientView, &'a Part);

/// Whether clients line up for something that one at a time may have.
pub fn has_key(kind: RecipeKind) -> bool {
    matches!(kind, RecipeKind::Lock(_) | RecipeKind::Master(_))
}

pub fn draw(recipe: &RecipeView, frame: &Frame, place: Rect) -> Html {
    let live = frame.view.clients.iter().filter(|client| client.power != Power::Down);
    let runners = live.flat_map(|client| client.recipes.iter().map(move |part| (client, part)));
    let runners: Vec<Runner> =
        runners.filter(|(_, part)| part.path == recipe.path && part.kind.goes_with(recipe.kind)).collect();
    let (left, top, room) =
        (place.centre.x - place.width / 2.0 + GAP, place.centre.y - place.height / 2.0, place.width - 2.0 * GAP);
    let mut cells = if has_key(recipe.kind) { queue(recipe, &runners, frame) } else { copies(recipe, &runners, frame) };
    let (fitting, unlisted) =
        (((room + GAP) / (CELL_MIN + GAP)) as usize, recipe.count.saturating_sub(recipe.children.len()));
    if cells.len() > fitting {
        cells.retain(|cell| cell.class != "gone" || cell.has_key);
    }
    if cells.len() + unlisted > fitting {
        let more = cells.drain((fitting.max(2) - 1).min(cells.len())..).count() + unlisted;
        cells.push(Cell {
            class: "more",
            words: fill!(Phrase::NodesMore, count = more).to_string(),
            ..Cell::default()
        });
    } else if cells.is_empty() {
        cells.push(Cell { class: "more", words: Phrase::NoNodes.to_string(), ..Cell::default() });
    }
    let pitch = ((room + GAP) / cells.len() as f64).min(150.0);
    let area =
        |index: usize| Rect::new(point(left + pitch * (index as f64 + 0.5) - GAP / 2.0, top + 40.0), pitch - GAP, 36.0);

    let heading = Font::Mono.fit(&payload::path(&recipe.path), room / 3.0);
    let mut parts = vec![
        rect("backing", place, 10.0),
        Font::Mono.write("mono title start", left, top + 15.0, room, &heading),
        Font::Sans.write(
            "quiet end",
            left + room,
            top + 15.0,
            room - Font::Mono.width(&heading) - GAP,
            outcome(recipe, &runners, frame),
        ),
    ];
    for (index, cell) in cells.iter().enumerate() {
        let (area, x) = (area(index), area(index).centre.x - area(index).width / 2.0 + 6.0);
        let title_room = area.width - if cell.has_key { 24.0 } else { 10.0 };
        let body = vec![
            rect("", area, 7.0),
            Font::Mono.write("mono start", x, top + 37.0, title_room, &cell.title),
            Font::Sans.write("owner start", x, top + 52.0, area.width - 10.0, &cell.words),
        ];
        parts.push(group(
            classes!("place", cell.class, cell.owner.map(marks::client_hue), cell.has_key.then_some("first")),
            body,
        ));
    }
    parts.extend(watches(&cells, frame, &area));
    for (index, cell) in cells.iter().enumerate().filter(|(_, cell)| cell.has_key) {
        let corner = |index: usize| area(index).centre + point(area(index).width / 2.0 - 7.0, -8.0);
        let note = &frame.props.step.note;
        let is_new =
            matches!(note.event, Event::Lock(Lock::Acquired { .. })) && note.actor == cell.owner.map(Into::into);
        let arrived = if is_new { frame.settled(note.time) } else { 1.0 };
        parts.push(marks::key(corner(index.saturating_sub(1)).towards(corner(index), arrived)));
    }
    group(classes!("recipe"), parts)
}

/// It is the client that says whether it has the key, and it may be wrong.
fn queue(recipe: &RecipeView, runners: &[Runner], frame: &Frame) -> Vec<Cell> {
    let name = |client: ClientId| label::host(client.into(), frame.view);
    let is_at =
        |(client, part): &Runner, node: &Entry| Some(client.id) == node.owner && part.node.as_ref() == Some(&node.path);
    let deluded =
        runners.iter().filter(|runner| runner.1.is_first && !recipe.children.iter().any(|node| is_at(runner, node)));
    let gone = |title: String, phrase: Phrase, owner: ClientId, has_key: bool| {
        let words = fill!(phrase, client = name(owner), text = name(owner)).to_string();
        Cell { class: "gone", title, words, owner: Some(owner), node: None, has_key }
    };
    let mut cells: Vec<Cell> = deluded
        .map(|(client, part)| {
            gone(part.node.as_ref().map(payload::name).unwrap_or_default(), Phrase::StripNodeGone, client.id, true)
        })
        .collect();
    let departed =
        frame.contents.departed.iter().find(|departed| departed.node.parent() == recipe.path && cells.is_empty());
    cells.extend(recipe.children.iter().map(|node| Cell {
        class: "",
        title: payload::name(&node.path),
        words: node.owner.map(name).unwrap_or_default(),
        owner: node.owner,
        node: Some(node.path.clone()),
        has_key: runners.iter().any(|runner| runner.1.is_first && is_at(runner, node)),
    }));
    if let Some(departed) = departed {
        let is_ahead = |node: &&Entry| sequence(&node.path) < sequence(&departed.node);
        let phrase =
            if departed.with_session && !frame.layout.is_narrow() { Phrase::StripWentWith } else { Phrase::Said };
        cells.insert(
            recipe.children.iter().filter(is_ahead).count(),
            gone(payload::name(&departed.node), phrase, departed.owner, false),
        );
    }
    // Those who race for one name wait with no node of their own.
    let herd = runners.iter().filter(|(_, part)| {
        part.line == Line::Wait
            && matches!(part.kind, RecipeKind::Lock(Style::SameName) | RecipeKind::Master(Style::SameName))
    });
    cells.extend(herd.map(|(client, _)| Cell {
        class: "waiter",
        title: Phrase::PartWaits.to_string(),
        words: client.name.clone(),
        owner: Some(client.id),
        ..Cell::default()
    }));
    let kept = recipe.stored.iter().rfind(|write| write.accepted);
    cells.extend(kept.map(|write| Cell {
        class: "store",
        title: write.value.clone(),
        words: Phrase::StripStore.to_string(),
        ..Cell::default()
    }));
    cells
}

/// The digits at the end of a node's name. They are all of one length.
fn sequence(node: &Path) -> &str {
    let name = node.name();
    &name[name.trim_end_matches(|c: char| c.is_ascii_digit()).len()..]
}

/// What each reader has, and then what the servers have.
fn copies(recipe: &RecipeView, runners: &[Runner], frame: &Frame) -> Vec<Cell> {
    let readers = runners
        .iter()
        .filter(|(_, part)| matches!(part.kind, RecipeKind::Discovery | RecipeKind::Subscriber | RecipeKind::Cache(_)));
    let copy = |(client, part): &Runner| {
        let entries: Vec<String> =
            part.copy.iter().map(|entry| entry.data.clone().unwrap_or_else(|| payload::name(&entry.path))).collect();
        let is_stale = part.copy.iter().any(|entry| entry.is_stale);
        let words = if is_stale { format!("{} · {}", client.name, Phrase::CopyStale) } else { client.name.clone() };
        let title = if entries.is_empty() { Phrase::CopyEmpty.to_string() } else { entries.join(" ") };
        Cell {
            class: if is_stale { "waiter stale" } else { "waiter" },
            title,
            words,
            owner: Some(client.id),
            ..Cell::default()
        }
    };
    let node = |node: &Entry| {
        let words = node.owner.map(|owner| label::host(owner.into(), frame.view)).or_else(|| node.data.clone());
        Cell {
            title: payload::name(&node.path),
            words: words.unwrap_or_default(),
            owner: node.owner,
            ..Cell::default()
        }
    };
    let published =
        recipe.data.iter().filter(|_| matches!(recipe.kind, RecipeKind::Publisher | RecipeKind::Subscriber));
    let published =
        published.map(|data| Cell { title: data.clone(), words: "ZooKeeper".to_owned(), ..Cell::default() });
    published.chain(readers.map(copy)).chain(recipe.children.iter().map(node)).collect()
}

/// An arc from each waiter to the node that a server is watching for it.
fn watches(cells: &[Cell], frame: &Frame, area: &dyn Fn(usize) -> Rect) -> Vec<Html> {
    let mut arcs = Vec::new();
    for watch in frame.contents.servers.iter().flat_map(|server| &server.watches) {
        let from = cells.iter().rposition(|cell| cell.owner == Some(watch.client));
        let to = cells.iter().position(|cell| cell.node.as_ref() == Some(&watch.path));
        let Some((from, to)) = from.zip(to).filter(|(from, to)| from != to) else { continue };
        let foot = |index: usize, x: f64| area(index).centre + point(x, 18.0);
        let (start, end) =
            (foot(from, -10.0), foot(to, 38.0 - 17.0 * from.abs_diff(to).min(4) as f64) + point(0.0, 5.0));
        let curve = path(
            "",
            format!("M{}Q{} {}", start.pair(), (start.towards(end, 0.5) + point(0.0, 24.0)).pair(), end.pair()),
        );
        arcs.extend([
            group(classes!("watching", marks::client_hue(watch.client)), vec![curve]),
            marks::eye(end, watch.client, false),
        ]);
    }
    arcs
}

/// The latest thing to have come of it, or else its rule.
fn outcome(recipe: &RecipeView, runners: &[Runner], frame: &Frame) -> String {
    let name = |client: ClientId| label::host(client.into(), frame.view);
    if let Some(write) = recipe.stored.last() {
        let store = if frame.view.fencing { Phrase::StoreFenced } else { Phrase::StoreOpen };
        let verdict = if write.accepted { "✓" } else { Phrase::StoreRefusedMark.text() };
        return format!("{store}: {} · {} {verdict}", write.value, name(write.client));
    }
    if !recipe.handed.is_empty() {
        let latest = recipe.handed.iter().skip(recipe.handed.len().saturating_sub(2));
        return latest.map(|(client, what)| format!("{what} → {}", name(*client))).collect::<Vec<_>>().join(" · ");
    }
    let rule = match recipe.kind {
        RecipeKind::Master(_) if !runners.iter().any(|runner| runner.1.is_first) => Phrase::StripNoMaster,
        RecipeKind::Lock(Style::SameName) | RecipeKind::Master(Style::SameName) => recipe::title(recipe.kind),
        RecipeKind::Lock(_) => Phrase::StripLowestHolds,
        RecipeKind::Master(_) => Phrase::StripLowestLeads,
        kind => recipe::title(kind),
    };
    match recipe.wakeups.last().filter(|&&count| count > 0) {
        Some(count) => format!("{rule} · {}", fill!(Phrase::StripWoke, count = count)),
        None => rule.to_string(),
    }
}
