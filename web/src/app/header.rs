//! The top bar: the verdict of the checks, the chaos switch, and ways to start another run.

use wasm_bindgen::prelude::*;
use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;
use zooscope_core::event::Event as Happening;
use zooscope_core::scenario::{Limit, MAX_BYTES, Problem};
use zooscope_core::{Rule, Violation};
use zooscope_draw::fill;
use zooscope_draw::text::{Phrase, guarantee};

use crate::app::examples::{EXAMPLES, demonstration};
use crate::app::{PanelProps, chosen};
use crate::driver::Driver;
use crate::player::Player;

#[component]
pub fn Header(PanelProps { driver, view, .. }: &PanelProps) -> Html {
    let voters = view.voters();
    let broken = view.broken_rules.first().copied();
    let loader = driver.clone();
    let load = Callback::from(move |text: String| loader.change(|player| player.open(&text)));
    let prefix = broken.map(|rule| format!("break {}\n", rule.name())).unwrap_or_default();
    let restart = load.reform(move |voters: usize| format!("{prefix}servers {voters}"));
    let on_rule = load.reform(move |event| match chosen(&event).checked_sub(1) {
        Some(index) => demonstration(Rule::ALL[index]).to_owned(),
        None => format!("servers {voters}"),
    });

    let on_example = load.reform(|event: Event| {
        let example = chosen(&event).saturating_sub(1);
        // So that the same one can be picked again.
        event.target_unchecked_into::<HtmlSelectElement>().set_selected_index(0);
        EXAMPLES[example].1.to_owned()
    });
    let verdict = match view.violations.iter().max_by_key(|violation| violation.visible) {
        None => {
            html! { <span class="verdict" title={fill!(Phrase::GuaranteesAbout).to_string()}>{ "✓ " }{ Phrase::AllHold.text() }</span> }
        }
        Some(violation) => {
            let breach = violation.clone();
            html! {
                <button class="verdict broken" title={Phrase::GoToBreach.text()} onclick={driver.on::<MouseEvent>(move |player| go_to(&breach, player))}>
                    { "✕ " }{ fill!(Phrase::BrokenBadge, name = guarantee::name(violation.guarantee)).to_string() }
                </button>
            }
        }
    };
    let counts = (1..=15).map(|count| html! { <option selected={count == voters}>{ count }</option> });
    let rules =
        Rule::ALL.iter().map(|&rule| html! { <option selected={Some(rule) == broken}>{ rule.name() }</option> });
    html! {
        <header>
            <h1>{ "Zooscope" }</h1>
            <p>{ Phrase::Tagline.text() }</p>
            <div role="status">{ verdict }</div>
            <button class="switch" role="switch" aria-checked={driver.player().is_chaotic().to_string()} title={Phrase::ChaosAbout.text()}
                onclick={driver.on::<MouseEvent>(Player::toggle_chaos)}>{ Phrase::Chaos.text() }</button>
            <select class="menu" aria-label={Phrase::Examples.text()} onchange={on_example}>
                <option selected=true>{ Phrase::Examples.text() }</option>
                { for EXAMPLES.map(|(title, _)| html! { <option>{ title.text() }</option> }) }
            </select>
            <label>
                { Phrase::BreakRule.text() }
                <select key={broken.map_or("", Rule::name)} onchange={on_rule}>
                    <option selected={broken.is_none()}>{ Phrase::NoRule.text() }</option>
                    { for rules }
                </select>
            </label>
            <label>
                { Phrase::Servers.text() }
                <select key={voters} onchange={restart.reform(|event| chosen(&event) + 1)}>{ for counts }</select>
            </label>
            <label class="file">{ Phrase::Open.text() }<input type="file" accept=".zk,.txt" onchange={open_file(driver)} /></label>
            <button onclick={driver.on::<MouseEvent>(Player::start_over)}>{ Phrase::StartOver.text() }</button>
        </header>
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

fn open_file(driver: &Driver) -> Callback<Event> {
    let driver = driver.clone();
    Callback::from(move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let Some(file) = input.files().and_then(|files| files.get(0)) else { return };
        // So that the same file can be opened again after an edit.
        input.set_value("");
        let driver = driver.clone();
        if file.size() > MAX_BYTES as f64 {
            return driver.change(|player| player.refuse(Problem::Limit(Limit::Size)));
        }
        yew::platform::spawn_local(async move {
            let bytes = file.array_buffer().await.map(|buffer: JsValue| js_sys::Uint8Array::new(&buffer).to_vec());
            driver.change(|player| match bytes.map(String::from_utf8) {
                Ok(Ok(text)) => player.open(&text),
                Ok(Err(_)) => player.refuse(Phrase::NotUtf8),
                Err(_) => player.refuse(Phrase::Unreadable),
            });
        });
    })
}
