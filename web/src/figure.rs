//! The element's small form: the theatre, the panels that its scenario needs, and a way to the sandbox.

use std::rc::Rc;

use yew::prelude::*;
use zooscope_core::event::{Client, Event, Scene};
use zooscope_core::view::View;
use zooscope_draw::panels::Panel;
use zooscope_draw::text::Phrase;

use crate::bare::{self, Bare};
use crate::driver::Driver;
use crate::link;
use crate::panels::{PanelProps, logs, output, recipes, sequence, tab, tree};
use crate::player::{Goal, Player};
use crate::theatre::{Frame, Theatre, use_size, use_view};

/// With less room than this each, panels take turns under tabs.
const PANEL_WIDTH_MIN: f64 = 270.0;

/// At most two: the state that the story is about, and what its clients print.
fn needed(player: &Player) -> Vec<Panel> {
    let has = |first: usize, is_it: fn(&Event) -> bool| {
        player.timeline().steps(first..usize::MAX).any(|step| is_it(&step.note.event))
    };
    let is_recipe = |event: &Event| matches!(event, Event::Lock(_) | Event::Recipe(_));
    let is_output = |event: &Event| matches!(event, Event::Client(Client::Finished { .. } | Client::Notified { .. }));
    let is_fault = |event: &Event| {
        matches!(
            event,
            Event::Scene(Scene::ServerCrashed { .. } | Scene::Partitioned { .. } | Scene::Paused | Scene::Held { .. })
        )
    };
    // The opening step tells of the last thing before `mark start`.
    let (shown, has_commands) = (player.first_step() + 1, player.timeline().run().scenario().has_commands());
    let state = if has(0, is_recipe) {
        Panel::Recipes
    } else if has(shown, |event| matches!(event, Event::Recovery(_))) && has(0, is_fault) {
        Panel::Logs
    } else {
        Panel::Tree
    };
    // What a recipe prints is told in the recipe's own step.
    let prints = has(shown, is_output) || has(shown, is_recipe);
    [Some(state), prints.then_some(Panel::Output)].into_iter().flatten().filter(|_| has_commands).collect()
}

fn draw(panel: Panel, props: &PanelProps, width: f64) -> Html {
    let name = panel.title().text();
    match panel {
        Panel::Tree => html! { <tree::Tree ..props.clone() /> },
        Panel::Recipes => html! { <recipes::Recipes ..props.clone() /> },
        Panel::Logs => {
            html! { <section class="body" tabindex="0" aria-label={name}>{ logs::draw(props, width) }</section> }
        }
        Panel::Sequence => {
            html! { <section aria-label={name}><sequence::Diagram panel={props.clone()} {width} /></section> }
        }
        Panel::Output => {
            let lines = output::lines(props.driver.player().timeline(), None);
            html! { <section class="output body latest-last" tabindex="0" aria-label={name}><div>{ for lines }</div></section> }
        }
    }
}

#[derive(Properties, PartialEq)]
pub struct FigureProps {
    pub driver: Driver,
    /// `None` leaves them to the scenario.
    pub panels: Option<Rc<[Panel]>>,
    pub bare: Option<bare::Sizes>,
}

impl FigureProps {
    /// Also goes to the moment that the iframe page has taken from its link.
    pub fn of(driver: &Driver) -> Result<Self, String> {
        if let Some(moment) = driver.host().get_attribute("data-moment").as_deref().and_then(link::moment) {
            driver.change(|player| player.pursue(Goal::Opening(moment)));
        }
        let panels = driver.host().get_attribute("panels").map(|names| Panel::named(&names)).transpose()?;
        let bare = bare::sizes(driver.host());
        if bare.is_some() {
            // It has no captions to wait for.
            driver.change(Player::next_speed);
        }
        Ok(Self { driver: driver.clone(), panels: panels.map(Rc::from), bare })
    }
}

#[component]
pub fn Figure(FigureProps { driver, panels, bare }: &FigureProps) -> Html {
    let (driver, view) = (driver.clone(), use_view(driver));
    let is_opening = driver.player().is_opening();
    let panels = use_memo(is_opening, |_| {
        let needed = || if is_opening { Vec::new() } else { self::needed(&driver.player()) };
        panels.clone().unwrap_or_else(|| needed().into())
    });
    match *bare {
        Some(sizes) => html! { <Bare {driver} frame={Frame} {sizes} /> },
        None => html! { <Whole {driver} {view} panels={Rc::clone(&*panels)} /> },
    }
}

#[derive(Properties)]
struct WholeProps {
    driver: Driver,
    view: Rc<View>,
    panels: Rc<[Panel]>,
}

/// It is drawn in every frame.
impl PartialEq for WholeProps {
    fn eq(&self, _: &Self) -> bool {
        false
    }
}

#[component]
fn Whole(WholeProps { driver, view, panels }: &WholeProps) -> Html {
    let tree_of = use_state_eq(|| None);
    let on_tree_of = use_callback(tree_of.setter(), |server, choose| choose.set(server));
    let shared = PanelProps {
        driver: driver.clone(),
        view: view.clone(),
        side: None,
        on_side: Callback::noop(),
        tree_of: *tree_of,
        on_tree_of,
    };
    let strip = html! { if !panels.is_empty() { <Strip {shared} panels={panels.clone()} /> } };
    let player = driver.player();
    let packed = use_memo(Rc::as_ptr(player.timeline().run().scenario()), |_| {
        link::pack(&player.timeline().run().scenario().text())
    });
    let href = format!("{}#{}", driver.home(), link::fragment(&packed, player.timeline().moment()));
    html! {
        <div class="figure panel" lang={player.language().tag()}>
            <Theatre driver={driver.clone()} frame={Frame} panels={strip}>
                if !driver.home().is_empty() {
                    <a class="sandbox" {href} target="_blank" rel="noopener" aria-label={Phrase::OpenInSandbox.text()} title={Phrase::OpenInSandbox.text()}>
                        <span>{ Phrase::OpenInSandbox.text() }</span>{ "↗" }
                    </a>
                }
            </Theatre>
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct StripProps {
    shared: PanelProps,
    panels: Rc<[Panel]>,
}

#[component]
fn Strip(StripProps { shared, panels }: &StripProps) -> Html {
    let (node, open) = (use_node_ref(), use_state_eq(|| 0));
    let width = use_size(node.clone()).map_or(0.0, |size| size.0);
    let has_tabs = panels.len() > 1 && width < PANEL_WIDTH_MIN * panels.len() as f64;
    let shown = if has_tabs { &panels[*open..=*open] } else { &panels[..] };
    let tabs = panels.iter().enumerate().map(|(index, panel)| {
        let setter = open.setter();
        tab(panel.title(), index == *open, Callback::from(move |_| setter.set(index)))
    });
    html! {
        <div class="strip" ref={node}>
            if has_tabs { <div role="tablist">{ for tabs }</div> }
            <div class="shown">{ for shown.iter().map(|panel| draw(*panel, shared, width / shown.len() as f64)) }</div>
        </div>
    }
}

#[cfg(test)]
mod tests {
    use zooscope_core::scenario::Scenario;

    use super::*;

    #[test]
    fn a_figure_has_the_panels_that_its_story_is_about() {
        let needed = |text| super::needed(&Player::new(Scenario::parse(text).unwrap(), false));
        assert_eq!(needed("until leader\ncrash leader\nuntil leader"), []);
        assert_eq!(needed("client alice\nalice> create /x"), [Panel::Tree, Panel::Output]);
        assert_eq!(needed("client alice\nalice> lock /l"), [Panel::Recipes, Panel::Output]);
        let catching_up = "client alice s2\ncrash s1\nalice> create /x\nmark start\nstart s1\nuntil s1 is follower";
        assert_eq!(needed(catching_up), [Panel::Logs]);
    }
}
