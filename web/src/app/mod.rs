//! The element's full form. Every panel reads the timeline, and changes the world only by adding scenario lines.

mod breaches;
mod buttons;
mod console;
mod examples;
mod guide;
mod header;
mod inspector;

mod logs;
mod recipes;
mod records;
mod tree;

use std::rc::Rc;

use web_sys::HtmlSelectElement;
use yew::prelude::*;
use zooscope_core::Host;
use zooscope_core::view::View;

use crate::driver::{Driver, DriverProps};
use crate::theatre::{Frame, Theatre, use_view};

/// A panel is drawn again only when the world shown has changed, and not on every frame.
#[derive(Clone, Properties)]
pub struct PanelProps {
    driver: Driver,
    view: Rc<View>,
    selected: Option<Host>,
    on_select: Callback<Option<Host>>,
}

#[component]
pub fn App(DriverProps { driver }: &DriverProps) -> Html {
    let view = use_view(driver);
    let choice = use_state_eq(|| None);
    // Stepping back can undo a client.
    let selected = choice.filter(|host| match host {
        Host::Server(server) => server.index() < view.servers.len(),
        Host::Client(client) => client.index() < view.clients.len(),
    });
    let on_select = use_callback(choice.setter(), |host, choose| choose.set(host));
    let panel = PanelProps { driver: driver.clone(), view: view.clone(), selected, on_select: on_select.clone() };
    html! {
        <div class="app">
            <header::Header ..panel.clone() />
            <div class="side left">
                if view.broken_rules.is_empty() && view.violations.is_empty() {
                    <guide::Guide ..panel.clone() />
                } else {
                    <breaches::Breaches ..panel.clone() />
                }
                if selected.is_none() && recipes::running(&view).next().is_some() {
                    <recipes::Pseudocode ..panel.clone() />
                } else {
                    <inspector::Inspector ..panel.clone() />
                }
            </div>
            <div class="middle">
                <div class="panel main">
                    <buttons::Buttons ..panel.clone() />
                    <Theatre driver={driver.clone()} {view} frame={Frame} {selected} on_select={Some(on_select.reform(move |host| Some(host).filter(|&host| Some(host) != selected)))} />
                </div>
                <records::Records ..panel.clone() />
            </div>
            <div class="side right">
                <tree::Tree ..panel.clone() />
                <recipes::Recipes ..panel.clone() />
                <console::Console ..panel />
            </div>
        </div>
    }
}

impl PartialEq for PanelProps {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.view, &other.view) && self.selected == other.selected
    }
}

/// The index that a `<select>` was changed to.
fn chosen(event: &Event) -> usize {
    event.target_unchecked_into::<HtmlSelectElement>().selected_index().max(0) as usize
}

fn tab(name: impl ToString, active: bool, onclick: Callback<MouseEvent>) -> Html {
    html! { <button class="tab" role="tab" aria-selected={active.to_string()} {onclick}>{ name.to_string() }</button> }
}
