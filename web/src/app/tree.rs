//! The znode tree of one server, with that server's watches.

use yew::prelude::*;
use zooscope_core::view::{Names, TreeRow, View};
use zooscope_core::{Host, Power, ServerId};
use zooscope_draw::fill;
use zooscope_draw::text::{Phrase, label};

use crate::app::{PanelProps, chosen};

const ROWS: usize = 200;

#[component]
pub fn Tree(props: &PanelProps) -> Html {
    let PanelProps { driver, view, selected, on_select } = props;
    let server = match *selected {
        Some(Host::Server(server)) => server,
        Some(Host::Client(client)) => view.clients[client.index()].server,
        None => most_telling(view),
    };
    let player = driver.player();
    let body = match player.timeline().tree(server, ROWS) {
        Some(rows) => html! {
            <ul>
                { for rows.iter().map(|row| draw(row, player.timeline().names())) }
                { (rows.len() >= ROWS).then(|| html! { <li class="quiet">{ fill!(Phrase::TreeMore, count = ROWS).to_string() }</li> }) }
            </ul>
        },
        None => html! { <ul><li class="quiet">{ fill!(Phrase::TreeDown, me = server).to_string() }</li></ul> },
    };
    let options = view
        .servers
        .iter()
        .map(|option| html! { <option selected={option.id == server}>{ option.id.to_string() }</option> });
    let onchange = on_select.reform(|event| Some(ServerId(chosen(&event) as u8 + 1).into()));
    html! {
        <section class="panel tree">
            <label class="heading">
                <h2>{ Phrase::TreeTitle.text() }</h2>
                <span><select key={server.0} {onchange}>{ for options }</select></span>
            </label>
            { body }
            <p class="key">{ fill!(Phrase::TreeKey, me = server).to_string() }</p>
        </section>
    }
}

/// A watch is only on its client's own server, and it is the second client that the Watch button uses.
fn most_telling(view: &View) -> ServerId {
    let is_up = |server: &ServerId| view.servers[server.index()].power != Power::Down;
    let everyone = view.servers.iter().rev().map(|server| server.id);
    let mut candidates = view.clients.iter().skip(1).map(|client| client.home).chain(view.leader).chain(everyone);
    candidates.find(is_up).unwrap_or(ServerId(1))
}

fn draw(row: &TreeRow, names: &Names) -> Html {
    let (name, detail) = match &row.node {
        Some(_) if row.depth == 0 => ("/".to_owned(), String::new()),
        Some(node) => (label::shorten(label::node(&row.path), 24), label::data(node.data.as_deref(), 18)),
        None => (label::path(&row.path), Phrase::Absent.to_string()),
    };
    let is_ephemeral = row.node.as_ref().is_some_and(|node| node.ephemeral_owner.is_some());
    let class = classes!(
        is_ephemeral.then_some("ephemeral"),
        row.node.is_none().then_some("absent"),
        row.fresh.then_some("fresh")
    );
    let tag = |class: &'static str, prefix: &str, client| html! { <span {class}>{ format!("{prefix}{}", label::shorten(&names.of(client), 12)) }</span> };
    html! {
        <li {class} title={row.path.to_string()}>
            <span class="name">{ str::repeat("  ", row.depth.min(8)) }{ name }</span>
            { (!detail.is_empty()).then(|| html! { <span class="data">{ detail }</span> }) }
            { row.owner.map(|owner| tag("tag owner", "", owner)) }
            { for row.watchers.iter().map(|&watcher| tag("tag watch", "◉ ", watcher)) }
        </li>
    }
}
