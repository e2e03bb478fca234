//! What happens if the simulator itself panics. Nothing in this module can run afterwards, so the loader is told.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::{Array, Function};
use wasm_bindgen::prelude::*;
use zooscope_core::scenario::Scenario;
use zooscope_draw::text::Phrase;

thread_local! {
    /// The scenario that ran last, or the text of one that was about to.
    static AT_STAKE: RefCell<(Option<Rc<Scenario>>, String)> = RefCell::default();
    static LISTENER: RefCell<Option<Function>> = RefCell::default();
}

/// The listener is given the cause, the scenario, and the words of the notice and of its two buttons.
#[wasm_bindgen(js_name = onPanic)]
pub fn on_panic(listener: Function) {
    LISTENER.set(Some(listener));
    yew::set_custom_panic_hook(Box::new(|panic| {
        let scenario = AT_STAKE
            .with_borrow(|(scenario, text)| scenario.as_ref().map_or_else(|| text.clone(), |scenario| scenario.text()));
        let words = [Phrase::Panicked, Phrase::PanicSave, Phrase::PanicRestart].map(Phrase::text);
        let arguments: Array =
            [&*panic.to_string(), &scenario].into_iter().chain(words).map(JsValue::from_str).collect();
        LISTENER.with_borrow(|listener| listener.as_ref().map(|listener| listener.apply(&JsValue::NULL, &arguments)));
    }));
}

pub fn running(scenario: &Rc<Scenario>) {
    AT_STAKE.set((Some(scenario.clone()), String::new()));
}

pub fn about_to_run(text: String) {
    AT_STAKE.set((None, text));
}
