//! Every server's log, aligned by zxid, so that a gap or a stray proposal stands out.

use yew::prelude::*;
use zooscope_core::Power;
use zooscope_core::view::{Column, Names, ServerView};
use zooscope_draw::panels::logs;
use zooscope_draw::text::{Phrase, label};
use zooscope_draw::{Pick, fill};

use crate::panels::{PanelProps, Side, pickable};

/// In pixels, as in the style sheet.
const HEADING_WIDTH: f64 = 130.0;
const COLUMN_WIDTH: f64 = 78.0;

pub fn draw(props: &PanelProps, width: f64) -> Html {
    let (player, view) = (props.driver.player(), &props.view);
    let timeline = player.timeline();
    let pick = |column: &Column| props.open::<MouseEvent>(Side::Inspector(Pick::Write(column.txn.zxid)));
    let is_picked = |column: &Column| props.pick() == Some(&Pick::Write(column.txn.zxid));
    let heading = |column: &Column| {
        let (zxid, title) = (column.txn.zxid, fill!(Phrase::WriteTrace, zxid = column.txn.zxid).to_string());
        pickable(classes!("link"), title, is_picked(column), pick(column), html! { { zxid.to_string() } })
    };
    let logs = timeline.logs((((width - HEADING_WIDTH) / COLUMN_WIDTH) as usize).max(1));
    if logs.columns.is_empty() {
        return html! { <p class="quiet empty">{ Phrase::LogsEmpty.text() }</p> };
    }
    let rows = view.servers.iter().rev().map(|server| {
        html! {
            <tr class={classes!((server.power == Power::Down).then_some("down"))}>
                <th scope="row">{ server.id.to_string() }<small>{ label::role(server).text() }</small></th>
                { for logs.columns.iter().map(|column| cell(column, server, timeline.names(), pick(column))) }
            </tr>
        }
    });
    html! {
        <table class={classes!("logs", (view.servers.len() > 5).then_some("dense"))}>
            <thead>
                <tr>
                    <th>{ if logs.truncated { "zxid      …" } else { "zxid" } }</th>
                    { for logs.columns.iter().map(|column| html! {
                        <th scope="col">
                            { heading(column) }
                        </th>
                    }) }
                </tr>
            </thead>
            <tbody>{ for rows }</tbody>
        </table>
    }
}

fn cell(column: &Column, server: &ServerView, names: &Names, onclick: Callback<MouseEvent>) -> Html {
    let txn = &column.txn;
    let Some((class, words)) = logs::entry(column, server.id, names) else { return html! { <td /> } };
    let title = format!("{:#x}: {}", txn.zxid.bits(), label::txn(txn, names).trim_end_matches(','));
    html! { <td><div {class} {title} {onclick}>{ words }</div></td> }
}
