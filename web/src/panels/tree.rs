//! The znode tree of one server, with that server's watches and its differences from the leader's.

use std::rc::Rc;

use yew::prelude::*;
use zooscope_core::ServerId;
use zooscope_core::view::TreeRow;
use zooscope_draw::panels::tree;
use zooscope_draw::text::{Language, Phrase};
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
                let people = tree::people(&row, player.timeline().names());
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
    let chosen = props.tree_of.filter(|server| server.index() < view.servers.len());
    chosen.unwrap_or_else(|| tree::most_telling(view, props.driver.player().told().1))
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
    let (class, words) = tree::row(row, people);
    let side = (!is_picked).then(|| Side::Inspector(Pick::Node(row.path.clone())));
    let onclick = on_side.reform(move |_| side.clone());
    html! { <li {class}>{ pickable(Classes::new(), row.path.to_string(), *is_picked, onclick, words) }</li> }
}
