//! The panels of a picture. They say what the page's panels say, as lines of words and boxes.

use yew::prelude::*;
use zooscope_core::view::{TreeRow, View};
use zooscope_core::{Host, Timeline};

use crate::markup::{self, Node};
use crate::panels::{Panel, logs, output, recipes, tree};
use crate::picture::{Look, diagram_of};
use crate::stage::geometry::{Rect, point, px};
use crate::stage::lettering::Font;
use crate::stage::{group, path, rect, text};
use crate::text::{Phrase, label};
use crate::{Row, fill};

/// What each panel has room for in a picture of several moments. One moment may take up to twice as many.
pub const ROWS: usize = 8;
const ROW: f64 = 22.0;
const MARGIN: f64 = 14.0;
const WIDTH_MIN: f64 = 270.0;
const SERVER_WIDTH: f64 = 104.0;
const ENTRY_WIDTH: f64 = 92.0;
/// The diagram's rows are looked for in this many steps.
const STEPS_SEARCHED: usize = 200;

struct Cell {
    class: Classes,
    words: String,
    is_boxed: bool,
    /// `None` takes what its words need.
    width: Option<f64>,
}

type Line = Vec<Cell>;

impl Cell {
    fn plain(class: impl Into<Classes>, words: impl ToString) -> Self {
        Self { class: class.into(), words: words.to_string(), is_boxed: false, width: None }
    }

    fn padding(&self) -> f64 {
        if self.is_boxed { 5.0 } else { 0.0 }
    }

    fn width(&self) -> f64 {
        self.width.unwrap_or_else(|| Font::Mono.width(&self.words) + 2.0 * self.padding() + 6.0)
    }
}

/// Side by side if there is room, with the diagram under the rest. Returns their height too.
pub fn draw(timeline: &Timeline, told: usize, look: &Look, width: f64, rows: Option<usize>) -> (f64, Html) {
    let listed: Vec<Panel> = look.panels.iter().copied().filter(|&panel| panel != Panel::Sequence).collect();
    let (mut top, mut parts) = (0.0, Vec::new());
    let rule = |top: f64| path("rule", format!("M0 {}h{}", px(top), px(width)));
    for band in listed.chunks(((width / WIDTH_MIN) as usize).max(1)) {
        let (view, each) = (timeline.view(), width / band.len() as f64);
        // Every server's log must show.
        let most = rows.unwrap_or(2 * ROWS).max(if band.contains(&Panel::Logs) { view.servers.len() + 2 } else { 0 });
        let room = (each - 2.0 * MARGIN, most);
        let all: Vec<Vec<Line>> = band.iter().map(|&panel| lines(panel, timeline, told, &view, room)).collect();
        parts.push(rule(top));
        for (index, lines) in all.iter().enumerate() {
            let (transform, drawn) =
                (point(each * index as f64 + MARGIN, top + 6.0).translate(), lines.iter().zip(0..));
            parts.push(html! { <g class="listing" {transform}>{ for drawn.map(|(line, row)| draw_line(line, row, room.0)) }</g> });
        }
        let used = if rows.is_some() { most } else { all.iter().map(Vec::len).max().unwrap_or_default() };
        top += ROW * used as f64 + 14.0;
    }
    if look.panels.contains(&Panel::Sequence) {
        let most = rows.unwrap_or(2 * ROWS);
        let ((own_width, height), drawing) = diagram(timeline, look, most);
        let scale = (width / own_width).min(1.0);
        parts.push(rule(top));
        parts.push(
            html! { <g transform={format!("{} scale({scale:.3})", point(0.0, top + 6.0).translate())}>{ drawing }</g> },
        );
        top += rows.map_or(height, Row::top) + 14.0;
    }
    (top, parts.into_iter().collect())
}

fn diagram(timeline: &Timeline, look: &Look, most: usize) -> ((f64, f64), Html) {
    let end = timeline.position() + 1;
    let first =
        timeline.step_at("start").filter(|&start| start < end).unwrap_or(0).max(end.saturating_sub(STEPS_SEARCHED));
    let mut rows = Row::all(timeline, first..end);
    rows.drain(..rows.len().saturating_sub(most));
    let view = timeline.view();
    // Everyone, so that no lifeline moves.
    let hosts =
        view.clients.iter().map(|client| Host::from(client.id)).chain(view.servers.iter().map(|it| it.id.into()));
    diagram_of(hosts.map(|host| (host, timeline.names().of(host))).collect(), rows, timeline, look)
}

/// A heading, and as many lines as there is room for.
fn lines(panel: Panel, timeline: &Timeline, told: usize, view: &View, (width, rows): (f64, usize)) -> Vec<Line> {
    let mut heading = panel.title().to_string();
    let mut lines: Vec<Line> = match panel {
        Panel::Tree => {
            let server = tree::most_telling(view, timeline.step(told).expect("a step that is told has been explored"));
            heading = format!("{} {server}", Phrase::TreeTitle);
            let line = |row: &TreeRow| {
                let (class, words) = tree::row(row, &tree::people(row, timeline.names()));
                cells(&markup::nodes(&words), &class)
            };
            let down = || vec![vec![Cell::plain("quiet", fill!(Phrase::TreeDown, me = server))]];
            timeline.tree(server, rows).map_or_else(down, |rows| rows.iter().map(line).collect())
        }
        Panel::Logs => log_lines(timeline, view, width),
        Panel::Recipes => {
            let articles = view.recipes.iter().flat_map(|recipe| markup::nodes(&recipes::picture(recipe, view)));
            let blocks = articles.flat_map(|node| if let Node::Element(it) = node { it.children } else { Vec::new() });
            blocks.flat_map(|block| wrapped(cells(&[block], &Classes::new()), width)).collect()
        }
        Panel::Output => {
            let all = output::lines(timeline, None);
            let latest = &all[all.len().saturating_sub(rows - 1)..];
            latest.iter().map(|line| cells(&markup::nodes(line), &Classes::new())).collect()
        }
        Panel::Sequence => Vec::new(),
    };
    lines.insert(0, vec![Cell::plain("heading", heading)]);
    if lines.len() > rows {
        lines.splice(rows - 1.., [vec![Cell::plain("quiet", "…")]]);
    }
    lines
}

fn log_lines(timeline: &Timeline, view: &View, width: f64) -> Vec<Line> {
    let table = timeline.logs((((width - SERVER_WIDTH) / ENTRY_WIDTH) as usize).max(1));
    let first = |words: String| Cell { width: Some(SERVER_WIDTH), ..Cell::plain("", words) };
    let zxids =
        table.columns.iter().map(|column| Cell { width: Some(ENTRY_WIDTH), ..Cell::plain("quiet", column.txn.zxid) });
    let rows = view.servers.iter().rev().map(|server| {
        let entries = table.columns.iter().map(|column| {
            let (class, words) = logs::entry(column, server.id, timeline.names()).unwrap_or_default();
            Cell { is_boxed: !words.is_empty(), width: Some(ENTRY_WIDTH), class, words }
        });
        [first(format!("{} {}", server.id, label::role(server)))].into_iter().chain(entries).collect()
    });
    let heading = first(if table.truncated { "zxid …" } else { "zxid" }.to_owned());
    [[heading].into_iter().chain(zxids).collect()].into_iter().chain(rows).collect()
}

/// Each run of text in a panel's HTML, with the classes of all that is around it. An item of a list gets a box.
fn cells(nodes: &[Node], around: &Classes) -> Line {
    let cells = |node: &Node| match node {
        Node::Text(words) => vec![Cell::plain(around.clone(), words)],
        Node::Element(element) => {
            let own = element.attribute("class").map(str::to_owned);
            let class = classes!(around.clone(), own, (element.tag == "small").then_some("quiet"));
            match &*element.tag {
                _ if class.contains("data") && !class.contains("absent") => {
                    vec![Cell::plain(class, format!("= {}", node.text()))]
                }
                tag if tag == "span" && !class.contains("tag") || class.contains("failure") => {
                    vec![Cell::plain(class, node.text().trim_end())]
                }
                tag if tag == "li" || class.contains("tag") => {
                    let arrow = (class.contains("watching")).then(|| Cell::plain("watch", "←"));
                    arrow.into_iter().chain([Cell { is_boxed: true, ..Cell::plain(class, node.text()) }]).collect()
                }
                _ => cells(&element.children, &class),
            }
        }
    };
    nodes.iter().flat_map(cells).filter(|cell| !cell.words.is_empty()).collect()
}

fn wrapped(cells: Line, width: f64) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    for cell in cells {
        match lines.last_mut().filter(|line| line.iter().map(Cell::width).sum::<f64>() + cell.width() <= width) {
            Some(line) => line.push(cell),
            None => lines.push(vec![cell]),
        }
    }
    lines
}

fn draw_line(line: &Line, row: u32, width: f64) -> Html {
    let (mut left, middle) = (0.0, ROW * (f64::from(row) + 0.5));
    let cells = line.iter().map_while(|cell| {
        let (x, room) = (left, cell.width().min(width - left + 6.0) - 6.0);
        left += cell.width();
        let words =
            label::shorten(&cell.words, ((room - 2.0 * cell.padding()) / Font::Mono.width("m") + 0.01) as usize);
        let words =
            if Font::Mono.width(&cell.words) <= room - 2.0 * cell.padding() + 0.1 { cell.words.clone() } else { words };
        // Not every program keeps a text's leading spaces.
        let indent = Font::Mono.width(&words) - Font::Mono.width(words.trim_start());
        let frame = cell.is_boxed.then(|| rect("", Rect::new(point(x + room / 2.0, middle), room, ROW - 4.0), 5.0));
        let words = text("", x + cell.padding() + indent, middle + 4.0, words.trim_start());
        (room > 0.0).then(|| group(cell.class.clone(), frame.into_iter().chain([words]).collect()))
    });
    html! { <g>{ for cells }</g> }
}
