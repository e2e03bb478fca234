//! Each lock's queue as the servers have it. An arrow is a watch.

use yew::prelude::*;
use zooscope_core::Power;
use zooscope_core::view::{Belief, LockView, View};
use zooscope_draw::fill;
use zooscope_draw::text::{Phrase, label};

use crate::app::PanelProps;

#[component]
pub fn Locks(PanelProps { view, .. }: &PanelProps) -> Html {
    let none = view.locks.is_empty().then(|| titled(String::new(), Vec::new()));
    html! { <section class="panel locks">{ none }{ for view.locks.iter().map(|lock| queue(lock, view)) }</section> }
}

fn queue(lock: &LockView, view: &View) -> Html {
    let places = lock.queue.iter().enumerate().map(|(index, place)| {
        let client = place.client.and_then(|client| view.clients.get(client.index()));
        let name = label::shorten(client.map_or(label::node(&place.node), |client| &client.name), 16);
        let is_dead = client.is_some_and(|client| client.power == Power::Down);
        let is_watching = !is_dead
            && client.is_some_and(|client| {
                client.locks.iter().any(|own| own.path == lock.path && own.belief == Belief::Waiting)
            });
        let class =
            classes!((index == 0).then_some("first"), is_dead.then_some("dead"), is_watching.then_some("watching"));
        let name = if index == 0 { fill!(Phrase::LockFirst, me = name).to_string() } else { name };
        html! { <li {class} title={place.node.to_string()}><span>{ name }</span></li> }
    });
    titled(label::path(&lock.path), places.collect())
}

fn titled(path: String, places: Vec<Html>) -> Html {
    let body = if places.is_empty() {
        html! { <p class="quiet">{ Phrase::LockEmpty.text() }</p> }
    } else {
        html! { <ol>{ for places }</ol> }
    };
    html! { <><h2>{ Phrase::LockTitle.text() }<span class="code">{ path }</span></h2>{ body }</> }
}
