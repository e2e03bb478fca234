//! Takes the tour's place once a rule is off or a guarantee has broken.

use yew::prelude::*;
use zooscope_core::Violation;
use zooscope_draw::fill;
use zooscope_draw::text::{Phrase, guarantee};

use crate::app::PanelProps;

#[component]
pub fn Breaches(PanelProps { driver, view, .. }: &PanelProps) -> Html {
    let player = driver.player();
    let rules = view
        .broken_rules
        .iter()
        .map(|&rule| fill!(Phrase::RuleOff, rule = rule.name(), effect = guarantee::effect(rule)).html());
    // A guarantee is listed once, with its plainest proof.
    let is_best = |violation: &&Violation| {
        violation.visible
            || !view.violations.iter().any(|other| other.visible && other.guarantee == violation.guarantee)
    };
    let breaches = view.violations.iter().rev().filter(is_best).map(|violation| {
        html! { <li class={classes!(violation.visible.then_some("visible"))}>{ guarantee::breach(violation, player.timeline().names()).html() }</li> }
    });
    html! {
        <section class="panel breaches" tabindex="0">
            <h2>{ Phrase::GuaranteesTitle.text() }</h2>
            { for rules.map(|rule| html! { <p>{ rule }</p> }) }
            { view.violations.is_empty().then(|| html! { <p class="quiet">{ Phrase::NoneBrokenYet.text() }</p> }) }
            <ul>{ for breaches }</ul>
        </section>
    }
}
