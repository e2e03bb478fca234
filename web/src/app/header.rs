//! The top bar: the runs, the verdict of the checks, and what concerns the whole page.

use yew::prelude::*;
use zooscope_core::event::Event as Happening;
use zooscope_core::{Rule, Violation};
use zooscope_draw::fill;
use zooscope_draw::text::{Language, Phrase, guarantee, label};

use crate::app::examples::{EXAMPLES, demonstration};
use crate::app::route::Route;
use crate::app::{PanelProps, Side, address, chosen_from_menu, live, open_menu};
use crate::browser;
use crate::driver::Driver;
use crate::player::{Branch, Player};

#[derive(Properties, PartialEq)]
pub struct HeaderProps {
    pub panel: PanelProps,
    pub is_presenting: bool,
    pub on_present: Callback<()>,
}

#[component]
pub fn Header(HeaderProps { panel, is_presenting, on_present }: &HeaderProps) -> Html {
    let driver = &panel.driver;
    let player = driver.player();
    let is_menu_open = use_state_eq(|| false);
    let close = panel.on_side.clone();
    let present = on_present.reform(move |_: MouseEvent| close.emit(None));
    if *is_presenting {
        return html! {
            <header>
                { runs(driver, &player).unwrap_or_else(|| html! { <p class="tagline">{ Phrase::PresentKeys.text() }</p> }) }
                <div role="status">{ verdict(panel) }</div>
                <button onclick={present}>{ Phrase::PresentEnd.text() }</button>
            </header>
        };
    }
    let pause_and_open = |side| {
        let (driver, open) = (driver.clone(), panel.open(side));
        move |_| {
            driver.change(Player::pause);
            open.emit(());
        }
    };
    let on_menu = {
        let is_open = is_menu_open.clone();
        move |_| is_open.set(!*is_open)
    };
    let share = Side::Share(if let Some(Side::Share(count)) = panel.side { count + 1 } else { 0 });
    html! {
        <header class={classes!(is_menu_open.then_some("open"))}>
            if address::owns_page(driver) {
                <h1><a href={Route::Front.href()}>{ "Zooscope" }</a></h1>
                <nav><a href={Route::Course.href()}>{ Phrase::Course.text() }</a></nav>
            } else {
                <h1>{ "Zooscope" }</h1>
            }
            { live::badge(driver).or_else(|| runs(driver, &player)).unwrap_or_else(|| html! { <p class="tagline">{ Phrase::Tagline.text() }</p> }) }
            <div role="status">{ verdict(panel) }</div>
            <button class="menu-toggle" aria-label={Phrase::Menu.text()} aria-expanded={is_menu_open.to_string()} onclick={on_menu}>{ "☰" }</button>
            <div class="tools">
                if player.live().is_none() {
                    <button class="switch" role="switch" aria-checked={player.is_chaotic().to_string()} title={Phrase::ChaosAbout.text()}
                        onclick={driver.on::<MouseEvent>(Player::toggle_chaos)}>{ Phrase::Chaos.text() }</button>
                    { examples(driver) }
                    <button onclick={panel.open::<MouseEvent>(Side::Setup)}>{ Phrase::Setup.text() }</button>
                }
                <button onclick={pause_and_open(share)}>{ Phrase::Share.text() }</button>
                <button onclick={pause_and_open(Side::Embed)}>{ Phrase::Embed.text() }</button>
                <button onclick={present}>{ Phrase::Present.text() }</button>
                if address::owns_page(driver) {
                    <nav aria-label={Phrase::Manual.text()}>{ manual_link(driver, "index", Phrase::Manual) }</nav>
                }
                <Preferences driver={driver.clone()} language={player.language()} />
            </div>
        </header>
    }
}

pub fn manual_link(driver: &Driver, page: &str, name: Phrase) -> Html {
    html! { <a href={format!("{}manual/{page}.html", driver.home())}>{ name.text() }</a> }
}

#[derive(Properties, PartialEq)]
pub struct PreferencesProps {
    pub driver: Driver,
    pub language: Language,
}

#[component]
pub fn Preferences(PreferencesProps { driver, language }: &PreferencesProps) -> Html {
    let redraw = use_force_update();
    let other = if *language == Language::English { Language::Chinese } else { Language::English };
    let is_dark = is_dark(driver);
    let on_theme = {
        let driver = driver.clone();
        move |_| {
            prefer(&driver, "theme", if is_dark { "light" } else { "dark" });
            redraw.force_update();
        }
    };
    let on_language = {
        let driver = driver.clone();
        move |_| prefer(&driver, "lang", other.tag())
    };
    html! {
        <>
            <button lang={other.tag()} onclick={on_language}>{ Phrase::OtherLanguage.text() }</button>
            <button class="icon" aria-label={Phrase::ThemeDark.text()} title={Phrase::ThemeDark.text()} aria-pressed={is_dark.to_string()} onclick={on_theme}>
                <svg viewBox="0 0 16 16" aria-hidden="true"><path fill-rule="evenodd" d="M8 0a8 8 0 1 0 0 16A8 8 0 0 0 8 0zm0 1.6v12.8a6.4 6.4 0 0 1 0-12.8z" /></svg>
            </button>
        </>
    }
}

pub fn is_dark(driver: &Driver) -> bool {
    driver
        .host()
        .get_attribute("theme")
        .map_or_else(|| browser::matches("(prefers-color-scheme: dark)"), |theme| theme == "dark")
}

/// The loader reads these two attributes, and on our own page it starts from what was remembered.
fn prefer(driver: &Driver, attribute: &'static str, value: &'static str) {
    if address::owns_page(driver) {
        browser::remember(attribute, value);
    }
    _ = driver.host().set_attribute(attribute, value);
}

/// `None` while there is only one.
fn runs(driver: &Driver, player: &Player) -> Option<Html> {
    let (branches, current) = player.branches();
    let run = |(index, Branch { number, title, draft, .. }): (usize, &Branch)| {
        let name = fill!(Phrase::RunNumber, count = number).to_string();
        html! {
            <li key={*number}>
                <button aria-current={(index == current).then_some("true")} onclick={driver.on::<MouseEvent>(move |player| player.switch_to(index))}>
                    { &name }<small>{ label::shorten(title, 18) }</small>
                    if draft.is_some() { <span role="img" aria-label={Phrase::RunEdited.text()} title={Phrase::RunEdited.text()}>{ " ✎" }</span> }
                </button>
                if index != current {
                    <button class="forget" aria-label={fill!(Phrase::RunForget, name = name).to_string()}
                        onclick={driver.on::<MouseEvent>(move |player| player.forget(index))}>{ "×" }</button>
                }
            </li>
        }
    };
    let undo = player.forgotten().map(|branch| {
        let words = fill!(Phrase::RunUnforget, count = branch.number).to_string();
        html! { <li key="undo"><button class="forget undo" onclick={driver.on::<MouseEvent>(Player::unforget)}>{ words }</button></li> }
    });
    let items: Vec<Html> = branches.iter().enumerate().map(run).chain(undo).collect();
    (items.len() > 1).then(|| html! { <ol class="runs" aria-label={Phrase::Runs.text()}>{ for items }</ol> })
}

fn verdict(PanelProps { driver, view, .. }: &PanelProps) -> Html {
    let Some(violation) = view.violations.iter().max_by_key(|violation| violation.visible) else {
        return html! { <span class="verdict" title={fill!(Phrase::GuaranteesAbout).to_string()}>{ "✓ " }{ Phrase::AllHold.text() }</span> };
    };
    let breach = violation.clone();
    html! {
        <button class="verdict broken" title={Phrase::GoToBreach.text()} onclick={driver.on::<MouseEvent>(move |player| go_to(&breach, player))}>
            { "✕ " }{ fill!(Phrase::BrokenBadge, name = guarantee::name(violation.guarantee)).to_string() }
        </button>
    }
}

fn examples(driver: &Driver) -> Html {
    let driver = driver.clone();
    let onchange = move |event: Event| {
        let rules = Rule::ALL.iter().map(|&rule| (rule.name(), demonstration(rule)));
        let mut all = EXAMPLES.iter().map(|(title, _, text)| (title.text(), *text)).chain(rules);
        if let Some((title, text)) = chosen_from_menu(&event).and_then(|index| all.nth(index)) {
            driver.change(|player| player.open_or_refuse(text, title));
        }
    };
    html! {
        <select class="menu" aria-label={Phrase::Examples.text()} {onchange} onkeydown={open_menu}>
            <option selected=true>{ Phrase::Examples.text() }</option>
            <optgroup label={Phrase::ExamplesRecipes.text()}>{ for EXAMPLES.map(|(title, ..)| html! { <option>{ title.text() }</option> }) }</optgroup>
            <optgroup label={Phrase::BreakRule.text()}>{ for Rule::ALL.iter().map(|rule| html! { <option>{ rule.name() }</option> }) }</optgroup>
        </select>
    }
}

fn go_to(violation: &Violation, player: &mut Player) {
    player.pause();
    let shown = 0..player.timeline().position() + 1;
    let last = player
        .timeline()
        .steps(shown)
        .rposition(|step| matches!(&step.note.event, Happening::Violation(told) if **told == *violation));
    if let Some(step) = last {
        player.seek_step(step);
    }
}
