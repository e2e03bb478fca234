//! The stage: servers in a ring, clients around it, and messages between them.

mod cards;
mod client;
pub(crate) mod geometry;
mod layout;
mod links;
mod messages;
mod server;
mod wall;

use std::rc::Rc;

use yew::prelude::*;
use zooscope_core::view::View;
use zooscope_core::{Host, Path, ServerId, Step, Zxid};

use crate::stage::cards::Card;
use crate::stage::geometry::px;
use crate::stage::layout::Layout;
use crate::text::{Language, Phrase};

pub(crate) use messages::tone;

/// What can be picked for a closer look.
#[derive(Clone, Debug, PartialEq)]
pub enum Pick {
    Host(Host),
    Link(Host, Host),
    /// By its serial.
    Message(u64),
    Node(Path),
    Write(Zxid),
}

#[derive(Properties)]
pub struct StageProps {
    pub view: Rc<View>,
    /// The step that the caption tells of.
    pub step: Step,
    /// In microseconds. It may lie between the view's time and the next event.
    pub time: f64,
    /// The room there is, in pixels.
    pub size: (f64, f64),
    #[prop_or_default]
    pub language: Language,
    #[prop_or_default]
    pub selected: Option<Pick>,
    /// Those that a lesson is talking about.
    #[prop_or_default]
    pub pointed: Rc<[Host]>,
    /// With this, servers, clients, links and messages are buttons.
    #[prop_or_default]
    pub on_select: Option<Callback<Pick>>,
}

/// Something moves in nearly every frame, so comparing whole views first would only add to the work.
impl PartialEq for StageProps {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

#[component]
pub fn Stage(props: &StageProps) -> Html {
    let StageProps { view, step, time, size, .. } = props;
    props.language.speak();
    let voters = view.voters();
    let homes: Vec<ServerId> = view.clients.iter().map(|client| client.home).collect();
    let layout = use_memo((*size, voters, view.servers.len(), homes), |(size, voters, servers, homes)| {
        Layout::new(*size, *voters, *servers, homes)
    });

    let wall = use_memo((view.links.clone(), links::connections(view), layout.places()), |(links, connections, _)| {
        wall::pieces(links, connections, view.servers.len(), &layout)
    });
    let card = Card::of(view, step);
    let client_lines = view.clients.iter().map(|client| layout.line(client.id.into(), client.home.into()));
    let lines: Vec<_> = client_lines.chain(wall.iter().flatten().copied()).collect();
    let card_place = use_memo((card.as_ref().map(Card::claim), lines, layout.bounds, voters), |(claim, lines, ..)| {
        claim.map(|(width, height, server)| layout.place_card(width, height, server, lines))
    });
    let mut obstacles = layout.obstacles();
    obstacles.extend(*card_place);

    let servers = view
        .servers
        .iter()
        .map(|server| actor(props, &layout, server.id.into(), server::draw(server, view, &layout, *time)));
    let clients =
        view.clients.iter().map(|client| actor(props, &layout, client.id.into(), client::draw(client, *time)));
    html! {
        <svg class="stage" viewBox={format!("0 0 {} {}", px(layout.bounds.width), px(layout.bounds.height))}
            role="group" aria-label={Phrase::StageTitle.text()}>
            <g>{ wall.as_deref().map(wall::draw) }</g>
            <g>{ links::draw(props, &layout, wall.is_some()) }</g>
            <g>{ messages::draw(props, &layout, obstacles) }</g>
            <g>{ card.zip(*card_place).map(|(card, place)| card.draw(place, &layout)) }</g>
            <g>{ servers.chain(clients).collect::<Html>() }</g>
        </svg>
    }
}

/// Puts a server or a client in its place, marked if the caption is about it.
fn actor(props: &StageProps, layout: &Layout, host: Host, (name, body): (String, Html)) -> Html {
    let class = classes!(
        "actor",
        (props.step.note.actor == Some(host)).then_some("subject"),
        props.pointed.contains(&host).then_some("pointed")
    );
    pickable(props, Pick::Host(host), class, name, Some(layout.at(host).translate()), body)
}

fn pickable(
    props: &StageProps,
    pick: Pick,
    mut class: Classes,
    name: String,
    transform: Option<String>,
    body: Html,
) -> Html {
    class.extend((props.selected.as_ref() == Some(&pick)).then_some("selected"));
    let Some(select) = props.on_select.as_ref().map(|select| select.reform(move |()| pick.clone())) else {
        return html! { <g {class} {transform} role="img" aria-label={name}>{ body }</g> };
    };
    let onclick = select.reform(drop::<MouseEvent>);
    let onkeydown = move |key: KeyboardEvent| {
        if matches!(key.key().as_str(), "Enter" | " ") {
            key.prevent_default();
            key.stop_propagation();
            select.emit(());
        }
    };
    html! { <g {class} {transform} role="button" tabindex="0" {onclick} {onkeydown}><title>{ name }</title>{ body }</g> }
}

/// Text centred on `x`, with its baseline at `y`.
pub(crate) fn text(class: &'static str, x: f64, y: f64, content: impl ToString) -> Html {
    html! { <text {class} x={px(x)} y={px(y)}>{ content.to_string() }</text> }
}

pub(crate) fn path(class: impl Into<Classes>, d: String) -> Html {
    html! { <path class={class.into()} {d} /> }
}

pub(crate) fn circle(class: &'static str, at: geometry::Point, radius: f64) -> Html {
    html! { <circle {class} cx={px(at.x)} cy={px(at.y)} r={px(radius)} /> }
}

pub(crate) fn rect(class: &'static str, area: geometry::Rect, corner: f64) -> Html {
    let (x, y) = (area.centre.x - area.width / 2.0, area.centre.y - area.height / 2.0);
    html! { <rect {class} x={px(x)} y={px(y)} width={px(area.width)} height={px(area.height)} rx={px(corner)} /> }
}

pub(crate) fn group(class: Classes, children: Vec<Html>) -> Html {
    html! { <g {class}>{ children.into_iter().collect::<Html>() }</g> }
}
