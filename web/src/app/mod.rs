//! The element's full form. Every panel reads the timeline, and changes the world only by adding scenario lines.

mod address;
mod breaches;
mod buttons;
mod console;
mod embed;
mod examples;
mod goto;
mod guide;
mod header;
mod inspector;
mod partition;
mod presenter;
mod pseudocode;

mod records;
mod setup;
mod share;

use web_sys::{HtmlElement, HtmlSelectElement};
use yew::prelude::*;

use zooscope_core::Host;
use zooscope_draw::Pick;
use zooscope_draw::text::Phrase;

pub use address::arrive;

use crate::driver::DriverProps;
use crate::panels::{PanelProps, Side, chosen, recipes, tab, tree};
use crate::theatre::{Frame, Theatre, use_view};

#[component]
pub fn App(DriverProps { driver }: &DriverProps) -> Html {
    let view = use_view(driver);
    address::use_address(driver);
    let presenter = presenter::use_presenter(driver);
    let choice = use_state_eq(|| None);
    // Stepping back can undo a client.
    let exists = |host: &Host| match host {
        Host::Server(server) => server.index() < view.servers.len(),
        Host::Client(client) => client.index() < view.clients.len(),
    };
    let side = Option::clone(&choice).filter(|side| match side {
        Side::Inspector(Pick::Host(host)) => exists(host),
        Side::Inspector(Pick::Link(a, b)) => exists(a) && exists(b),
        _ => true,
    });
    let on_side = use_callback(choice.setter(), |side, choose| choose.set(side));
    let tree_of = use_state_eq(|| None);
    let on_tree_of = use_callback(tree_of.setter(), |server, choose| choose.set(Some(server)));
    use_effect_with(side.clone(), {
        let (view, on_tree_of) = (view.clone(), on_tree_of.clone());
        move |side| match side {
            Some(Side::Inspector(Pick::Host(Host::Server(server)))) => on_tree_of.emit(*server),
            Some(Side::Inspector(Pick::Host(Host::Client(client)))) => {
                on_tree_of.emit(view.clients[client.index()].server)
            }
            _ => {}
        }
    });
    let panel = PanelProps { driver: driver.clone(), view: view.clone(), side, on_side, tree_of: *tree_of, on_tree_of };
    let left = match &panel.side {
        Some(Side::Inspector(_)) => html! { <inspector::Inspector ..panel.clone() /> },
        Some(Side::Partition) => html! { <partition::Partition ..panel.clone() /> },
        Some(Side::Setup) => html! { <setup::Setup ..panel.clone() /> },
        Some(Side::Share) => html! { <share::Share ..panel.clone() /> },
        Some(Side::Embed) => html! { <embed::Embed ..panel.clone() /> },
        None => html! {
            <>
                if view.broken_rules.is_empty() && view.violations.is_empty() {
                    <guide::Guide ..panel.clone() />
                } else {
                    <breaches::Breaches ..panel.clone() />
                }
                if recipes::running(&view).next().is_some() {
                    <pseudocode::Pseudocode ..panel.clone() />
                } else {
                    <guide::Glossary ..panel.clone() />
                }
            </>
        },
    };
    let selected = panel.pick().cloned();
    let on_select = panel.on_side.reform({
        let selected = selected.clone();
        move |pick| Some(pick).filter(|pick| Some(pick) != selected.as_ref()).map(Side::Inspector)
    });
    let language = driver.player().language();
    html! {
        <div class={classes!("app", presenter.is_on.then_some("presenting"), panel.side.is_some().then_some("inspecting"), (view.servers.len() > 9).then_some("crowded"))}
            lang={language.tag()} ref={presenter.root.clone()} tabindex="-1" onkeydown={presenter.on_key(driver, panel.on_side.reform(|()| None))}>
            <header::Header panel={panel.clone()} on_present={presenter.toggle.clone()} is_presenting={presenter.is_on} />
            <main class="middle">
                <div class="panel main">
                    <buttons::Buttons ..panel.clone() />
                    <Theatre driver={driver.clone()} {view} frame={Frame} {selected} on_select={(!presenter.is_on).then_some(on_select)} height={presenter.stage_height()}>
                        <goto::GoTo ..panel.clone() />
                    </Theatre>
                </div>
                if !presenter.is_on {
                    <records::Records ..panel.clone() />
                }
            </main>
            if !presenter.is_on {
                <div class="side left">{ left }</div>
                <div class="side right">
                    <tree::Tree ..panel.clone() />
                    <recipes::Recipes ..panel.clone() />
                    <console::Console ..panel />
                </div>
            }
        </div>
    }
}

impl PanelProps {
    /// A button that adds a line to the scenario.
    fn action(&self, name: impl ToString, line: String) -> Html {
        let title = line.clone();
        html! { <button {title} onclick={self.driver.on::<MouseEvent>(move |player| player.press(&line))}>{ name.to_string() }</button> }
    }
}

#[derive(Properties, PartialEq)]
struct SheetProps {
    title: String,
    #[prop_or_default]
    subtitle: String,
    on_side: Callback<Option<Side>>,
    children: Html,
}

/// The frame of whatever opens beside the stage. It takes the focus, which also scrolls a phone to it.
#[component]
fn Sheet(props: &SheetProps) -> Html {
    let heading = use_node_ref();
    use_effect_with((heading.clone(), props.title.clone()), |(heading, _)| {
        drop(heading.cast::<HtmlElement>().map(|heading| heading.focus()))
    });
    html! {
        <section class="panel sheet" aria-label={props.title.clone()} tabindex="0">
            <h2 ref={heading} tabindex="-1">{ &props.title }<small>{ &props.subtitle }</small></h2>
            <button class="close" aria-label={Phrase::Close.text()} onclick={props.on_side.reform(|_| None)}>{ "×" }</button>
            { props.children.clone() }
        </section>
    }
}

/// For a `<select>` that is a menu under its own first option: the index among the others. It then shows its title again.
fn chosen_from_menu(event: &Event) -> Option<usize> {
    let index = chosen(event).checked_sub(1);
    event.target_unchecked_into::<HtmlSelectElement>().set_selected_index(0);
    index
}
