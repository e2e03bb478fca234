//! The pictures of the recipes that are running.

use yew::prelude::*;
use zooscope_draw::fill;
use zooscope_draw::panels::recipes::picture;
#[cfg(feature = "app")]
pub use zooscope_draw::panels::recipes::running;
use zooscope_draw::text::Phrase;

use crate::panels::PanelProps;

#[component]
pub fn Recipes(PanelProps { driver, view, .. }: &PanelProps) -> Html {
    let is_invited = driver.player().is_sandbox() && driver.player().timeline().run().is_finished();
    let advice = if is_invited { Phrase::RecipesEmpty } else { Phrase::RecipesNotYet };
    html! {
        <section class="panel recipes" tabindex="0" aria-label={Phrase::RecipesTitle.text()}>
            if view.recipes.is_empty() {
                <h2>{ Phrase::RecipesTitle.text() }</h2>
                <p class="quiet">{ fill!(advice).html() }</p>
            }
            { for view.recipes.iter().map(|recipe| picture(recipe, view)) }
        </section>
    }
}
