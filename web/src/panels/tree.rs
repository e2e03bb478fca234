//! The znode tree of one server, with that server's watches and its differences from the leader's.

use std::rc::Rc;

use yew::prelude::*;
use zooscope_core::view::{Difference, Names, TreeRow};
use zooscope_core::{Acl, Host, Lifetime, Power, ServerId};
use zooscope_draw::text::{Language, Phrase, label};
use zooscope_draw::{Pick, fill};

use crate::panels::{PanelProps, Side, chosen, pickable};

const ROWS: usize = 200;

#[component]
pub fn Tree(props: &PanelProps) -> Html {
    let PanelProps { driver, view, on_side, .. } = props;
    let (server, player) = (server_shown(props), driver.player());
    let body = match player.timeline().tree(server, ROWS) {
        Some(rows) => {
            let rows = rows.into_iter().map(|row| {
                let is_picked = matches!(props.pick(), Some(Pick::Node(path)) if *path == row.path);
                let people = people(&row, player.timeline().names());
                html! { <Node key={row.path.as_str()} row={Rc::new(row.clone())} {people} {is_picked} language={player.language()} on_side={on_side.clone()} /> }
            });
            let rows: Vec<Html> = rows.collect();
            let more = (rows.len() >= ROWS)
                .then(|| html! { <li key="" class="quiet">{ fill!(Phrase::TreeMore, count = ROWS).to_string() }</li> });
            html! { <ul>{ for rows.into_iter().chain(more) }</ul> }
        }
        None => html! { <ul><li class="quiet">{ fill!(Phrase::TreeDown, me = server).to_string() }</li></ul> },
    };
    let options = view
        .servers
        .iter()
        .map(|option| html! { <option selected={option.id == server}>{ option.id.to_string() }</option> });
    let onchange = props.on_tree_of.reform(|event| Some(ServerId(chosen(&event) as u8 + 1)));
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

pub fn server_shown(props: &PanelProps) -> ServerId {
    let view = &props.view;
    let is_up = |server: &ServerId| view.servers[server.index()].power != Power::Down;
    let everyone = view.servers.iter().rev().map(|server| server.id);
    let of_step = props.driver.player().told().1.note.actor.and_then(|actor| match actor {
        Host::Server(server) => Some(server),
        Host::Client(client) => view.clients.get(client.index()).map(|client| client.home),
    });
    let mut most_telling = of_step.into_iter().chain(view.leader).chain(everyone);
    props
        .tree_of
        .filter(|server| server.index() < view.servers.len())
        .or_else(|| most_telling.find(is_up))
        .unwrap_or(ServerId(1))
}

/// A row is drawn again only when it has changed.
#[derive(Properties, PartialEq)]
struct NodeProps {
    row: Rc<TreeRow>,
    people: Vec<(&'static str, String)>,
    is_picked: bool,
    language: Language,
    on_side: Callback<Option<Side>>,
}

#[component]
fn Node(NodeProps { row, people, is_picked, on_side, .. }: &NodeProps) -> Html {
    let name = if row.depth == 0 { label::path(&row.path) } else { label::shorten(&label::node(&row.path), 24) };
    let detail = match (&row.node, row.difference) {
        (Some(node), _) => label::data(node.data.as_deref(), 18),
        (None, None) => Phrase::Absent.to_string(),
        (None, Some(_)) => String::new(),
    };
    let difference = row.difference.map(|difference| match difference {
        Difference::Missing => Phrase::TreeMissing,
        Difference::Extra => Phrase::TreeExtra,
        Difference::Changed => Phrase::TreeChanged,
    });
    let class = classes!(
        row.node.as_ref().is_some_and(|node| node.ephemeral_owner.is_some()).then_some("ephemeral"),
        row.node.is_none().then_some("absent"),
        row.fresh.then_some("fresh")
    );
    let side = (!is_picked).then(|| Side::Inspector(Pick::Node(row.path.clone())));
    let words = html! {
        <>
            <span class="name">{ str::repeat("  ", row.depth.min(8)) }{ name }</span>
            { (!detail.is_empty()).then(|| html! { <span class="data">{ detail }</span> }) }
            { for people.iter().map(|(class, name)| html! { <span class={*class}>{ name }</span> }) }
            { for marks(row).map(|words| html! { <span class="tag kind">{ words }</span> }) }
            { difference.map(|words| html! { <span class="tag differs">{ words.text() }</span> }) }
            { (row.hidden > 0).then(|| html! { <small>{ fill!(Phrase::TreeHidden, count = row.hidden).to_string() }</small> }) }
        </>
    };
    let onclick = on_side.reform(move |_| side.clone());
    html! { <li {class}>{ pickable(Classes::new(), row.path.to_string(), *is_picked, onclick, words) }</li> }
}

/// What sets a node apart from a plain one.
fn marks(row: &TreeRow) -> impl Iterator<Item = String> {
    let lifetime = row.node.as_ref().and_then(|node| match node.lifetime {
        Lifetime::Container => Some(Phrase::NodeContainer.to_string()),
        Lifetime::Ttl(ttl) => Some(fill!(Phrase::NodeTtl, time = label::duration(ttl)).to_string()),
        Lifetime::Persistent | Lifetime::Ephemeral => None,
    });
    lifetime.into_iter().chain(row.node.as_ref().filter(|node| node.acl != Acl::default()).map(|_| "ACL".to_owned()))
}

fn people(row: &TreeRow, names: &Names) -> Vec<(&'static str, String)> {
    let name = |client| label::shorten(&names.of(client), 12);
    let watchers = row.watchers.iter().map(|&watcher| ("tag watch", format!("◉ {}", name(watcher))));
    row.owner.map(|owner| ("tag owner", name(owner))).into_iter().chain(watchers).collect()
}
