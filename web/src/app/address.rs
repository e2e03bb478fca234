//! The address bar, when the app is the whole page. Its fragment is always a link to the moment shown.
//! The history entry's state has the other runs, and so has the tab's storage, so a reload on any page loses nothing.
//! Inside another's page all three are left alone.

use std::cell::RefCell;
use std::rc::Rc;

use gloo_timers::callback::Timeout;
use js_sys::JSON;
use serde::{Deserialize, Serialize};
use yew::prelude::*;

use crate::app::live;
use crate::app::route::Route;
use crate::browser::{self, Listener, window};
use crate::driver::Driver;
use crate::link;
use crate::player::{Player, Saved};

/// Browsers refuse an address that changes too often.
const MILLIS_PLAYING: u32 = 1_000;
const MILLIS_PAUSED: u32 = 120;

pub fn owns_page(driver: &Driver) -> bool {
    driver.host().has_attribute("data-page")
}

#[derive(Serialize, Deserialize)]
struct Kept {
    /// The address at the time, which may lag behind the run.
    fragment: String,
    saved: Saved,
}

/// What this tab has kept under a name, if the page is ours.
pub fn kept(driver: &Driver, name: &str) -> Option<String> {
    owns_page(driver).then(|| browser::kept(name))?
}

pub fn keep(driver: &Driver, name: &str, value: &str) {
    if owns_page(driver) {
        browser::keep(name, value);
    }
}

/// When the page loads: brings back this tab's runs, and then opens a link that has come from elsewhere.
pub fn load(driver: &Driver) {
    if live::token(driver).is_some() {
        return driver.change(Player::pause);
    }
    let json = kept(driver, "runs").and_then(|json| JSON::parse(&json).ok());
    if let Some(kept) = json.and_then(|json| serde_wasm_bindgen::from_value::<Kept>(json).ok()) {
        driver.change(|player| player.restore(kept.saved));
        if kept.fragment == fragment() || state().is_some() {
            return;
        }
    }
    arrive(driver);
}

/// Goes to the moment that the address names, if it names one.
pub fn arrive(driver: &Driver) {
    let fragment = fragment();
    if owns_page(driver) && link::is_link(&fragment) {
        driver.change(|player| match state() {
            Some(saved) => player.restore(saved),
            None => player.open_link(&fragment),
        });
    }
}

pub fn fragment() -> String {
    window().location().hash().unwrap_or_default().trim_start_matches('#').to_owned()
}

/// The history entry's runs, if we wrote its address.
fn state() -> Option<Saved> {
    let state = window().history().and_then(|history| history.state()).ok()?;
    serde_wasm_bindgen::from_value::<Saved>(state).ok().filter(|saved| saved.link() == Some(&fragment()))
}

#[hook]
pub fn use_address(driver: &Driver) {
    let pending: Rc<RefCell<Option<(u32, Timeout)>>> = use_mut_ref(|| None);
    let (revision, is_playing) = (driver.player().revision(), driver.player().is_playing());
    use_effect_with(driver.clone(), |driver| {
        let (driver, leaving) = (driver.clone(), driver.clone());
        let listener = Listener::new(&window(), "pagehide", move || keep_runs(&leaving));
        move || {
            drop(listener);
            keep_runs(&driver);
        }
    });
    let driver = driver.clone();
    use_effect_with((revision, is_playing), move |_| {
        let millis = if is_playing { MILLIS_PLAYING } else { MILLIS_PAUSED };
        if owns_page(&driver) && pending.borrow().as_ref().is_none_or(|(sooner, _)| millis < *sooner) {
            let (slot, hash) = (Rc::downgrade(&pending), window().location().hash());
            let write = move || {
                slot.upgrade().map(|slot| slot.take());
                // A link may just have been followed, of which `hashchange` has yet to tell.
                if hash == window().location().hash() && Route::parse(&fragment()) == Route::Sandbox {
                    write(&driver);
                }
            };
            pending.replace(Some((millis, Timeout::new(millis, write))));
        }
    });
}

fn write(driver: &Driver) {
    let Some(saved) = driver.player().saved() else { return };
    if let (Ok(history), Ok(state)) = (window().history(), serde_wasm_bindgen::to_value(&saved)) {
        // If the browser refuses, the next change tries again.
        _ = history.replace_state_with_url(&state, "", saved.link().map(|link| format!("#{link}")).as_deref());
    }
    keep_runs(driver);
}

fn keep_runs(driver: &Driver) {
    let saved = driver.player().saved().filter(|_| driver.player().is_sandbox());
    let kept = saved.and_then(|saved| serde_wasm_bindgen::to_value(&Kept { fragment: fragment(), saved }).ok());
    if let Some(json) = kept.and_then(|kept| JSON::stringify(&kept).ok()) {
        keep(driver, "runs", &String::from(json));
    }
}
