//! The address bar, when the app is the whole page. Its fragment is always a link to the moment shown, and
//! the history entry's state has the other runs, so a reload loses nothing. Inside another's page it is left alone.

use std::cell::RefCell;
use std::rc::Rc;

use gloo_timers::callback::Timeout;
use yew::prelude::*;

use crate::browser::window;
use crate::driver::Driver;
use crate::link;
use crate::player::Saved;

/// Browsers refuse an address that changes too often.
const MILLIS_PLAYING: u32 = 1_000;
const MILLIS_PAUSED: u32 = 120;

pub fn owns_page(driver: &Driver) -> bool {
    driver.host().has_attribute("data-page")
}

/// Goes to the moment that the address names, if it names one.
pub fn arrive(driver: &Driver) {
    let hash = window().location().hash().unwrap_or_default();
    let fragment = hash.trim_start_matches('#');
    if !owns_page(driver) || !link::is_link(fragment) {
        return;
    }
    let state = window().history().and_then(|history| history.state()).ok();
    let saved = state.and_then(|state| serde_wasm_bindgen::from_value::<Saved>(state).ok());
    driver.change(|player| match saved.filter(|saved| saved.link() == Some(fragment)) {
        Some(saved) => player.restore(saved),
        None => player.open_link(fragment),
    });
}

#[hook]
pub fn use_address(driver: &Driver) {
    let pending: Rc<RefCell<Option<(u32, Timeout)>>> = use_mut_ref(|| None);
    let (revision, is_playing) = (driver.player().revision(), driver.player().is_playing());
    let driver = driver.clone();
    use_effect_with((revision, is_playing), move |_| {
        let millis = if is_playing { MILLIS_PLAYING } else { MILLIS_PAUSED };
        if owns_page(&driver) && pending.borrow().as_ref().is_none_or(|(sooner, _)| millis < *sooner) {
            let (slot, hash) = (Rc::downgrade(&pending), window().location().hash());
            let write = move || {
                slot.upgrade().map(|slot| slot.take());
                // A link may just have been followed, of which `hashchange` has yet to tell.
                if hash == window().location().hash() {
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
}
