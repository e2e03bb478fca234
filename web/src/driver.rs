//! Joins a [`Player`] to the browser: frames come in, and redraws and DOM events go out.

use std::cell::{Cell, Ref, RefCell};
use std::rc::{Rc, Weak};

use gloo_timers::callback::Timeout;
use wasm_bindgen::prelude::*;
use web_sys::{CustomEvent, CustomEventInit, Element, EventTarget, MediaQueryList};
use yew::prelude::*;
use zooscope_core::Time;
use zooscope_core::view::View;

use crate::player::Player;
use crate::{attribute, browser};

const IDLE_FRAME_MILLIS: u32 = 100;
const LOOP_PAUSE_MILLIS: u32 = 1_500;
/// A longer gap between frames is a hidden tab, and not time that anyone watched.
const FRAME_MILLIS_MAX: f64 = 250.0;

#[derive(Clone)]
pub struct Driver(Rc<Shared>);

#[cfg(feature = "app")]
#[derive(Properties, PartialEq)]
pub struct DriverProps {
    pub driver: Driver,
}

struct Shared {
    player: RefCell<Player>,
    host: Element,
    /// The address of our own page, wherever the element is.
    home: String,
    looping: bool,
    /// That of the player's latest revision to be drawn.
    view: RefCell<Option<(u64, Rc<View>)>>,
    stillness: Option<MediaQueryList>,
    visible: Cell<bool>,
    redraw: RefCell<Callback<()>>,
    on_frame: Closure<dyn Fn(f64)>,
    timeout: RefCell<Option<Timeout>>,
    /// Apart from the other, so that scrolling away does not end a loop.
    next_loop: RefCell<Option<Timeout>>,
    /// Work goes on out of sight too, since a script may be waiting for it.
    next_slice: RefCell<Option<Timeout>>,
    last_frame: Cell<Option<f64>>,
    /// Keeps `on_frame` alive until the browser has called it.
    awaiting_frame: RefCell<Option<Driver>>,
}

/// What listeners hear of when it changes.
struct Standing {
    /// Another branch has another step of the same number, at another time.
    step: (usize, Time),
    is_over: bool,
    is_opening: bool,
}

impl Driver {
    pub fn new(player: Player, host: Element, home: String) -> Self {
        Self(Rc::new_cyclic(|weak: &Weak<Shared>| {
            let weak = weak.clone();
            Shared {
                player: RefCell::new(player),
                looping: host.has_attribute("loop"),
                view: RefCell::default(),
                host,
                home,
                stillness: browser::window().match_media("(prefers-reduced-motion: reduce)").ok().flatten(),
                visible: Cell::new(true),
                redraw: RefCell::default(),
                on_frame: Closure::new(move |now| {
                    weak.upgrade().into_iter().for_each(|shared| Self(shared).frame(now))
                }),
                timeout: RefCell::default(),
                next_loop: RefCell::default(),
                next_slice: RefCell::default(),
                last_frame: Cell::new(None),
                awaiting_frame: RefCell::default(),
            }
        }))
    }

    pub fn player(&self) -> Ref<'_, Player> {
        let player = self.0.player.borrow();
        player.make_current();
        player
    }

    /// The moment shown. A view that was handed down as a property may be of the one before.
    pub fn view(&self) -> Rc<View> {
        let (player, mut kept) = (self.player(), self.0.view.borrow_mut());
        kept.take_if(|(revision, _)| *revision != player.revision());
        kept.get_or_insert_with(|| (player.revision(), Rc::new(player.timeline().view()))).1.clone()
    }

    pub fn home(&self) -> &str {
        &self.0.home
    }

    pub fn host(&self) -> &Element {
        &self.0.host
    }

    /// The one way to change the player. Listeners run after the change, so they may make another.
    pub fn change<T>(&self, change: impl FnOnce(&mut Player) -> T) -> T {
        self.0.next_loop.take();
        self.apply(change)
    }

    fn apply<T>(&self, change: impl FnOnce(&mut Player) -> T) -> T {
        let before = self.standing();
        self.0.player.borrow_mut().set_still(self.0.stillness.as_ref().is_some_and(MediaQueryList::matches));
        let result = change(&mut self.0.player.borrow_mut());
        self.announce(before);
        result
    }

    fn standing(&self) -> Standing {
        let player = self.player();
        let (index, step) = player.told();
        let is_over = player.is_at_end() && !player.is_playing();
        Standing { step: (index, step.note.time), is_over, is_opening: player.is_opening() }
    }

    fn announce(&self, before: Standing) {
        let after = self.standing();
        self.schedule();
        self.0.redraw.borrow().clone().emit(());
        if before.is_opening {
            if !after.is_opening {
                self.tell_loader("opened", None);
            }
            return;
        }
        if after.step != before.step {
            let step = self.player().told().0 as i32 - self.player().origin() as i32;
            dispatch(self.host(), "step", &step.into());
        }
        if after.is_over && !before.is_over && !self.is_lesson() {
            let error = self.player().timeline().run().error().map(crate::to_js);
            error.inspect(|error| dispatch(self.host(), "error", error));
            self.report_end();
        }
    }

    /// A lesson's stage comes to an end at every step, so the lesson itself reports its end.
    fn is_lesson(&self) -> bool {
        self.host().has_attribute("lesson")
            || self.host().get_attribute("src").is_some_and(|src| attribute::is_lesson(&src))
    }

    pub fn report_end(&self) {
        dispatch(self.host(), "end", &JsValue::NULL);
    }

    /// A handler that makes a change.
    pub fn on<E: 'static>(&self, change: impl Fn(&mut Player) + 'static) -> Callback<E> {
        let driver = self.clone();
        Callback::from(move |_| driver.change(&change))
    }

    pub fn set_visible(&self, visible: bool) {
        self.0.visible.set(visible);
        self.schedule();
    }

    fn schedule(&self) {
        self.0.timeout.take();
        let has_work = self.player().has_work();
        self.0.next_slice.replace(has_work.then(|| self.after(0, |driver| driver.apply(Player::work))));
        if !self.0.visible.get() || !self.player().needs_frames() {
            self.0.last_frame.set(None);
        } else if self.player().is_idle() {
            self.0.timeout.replace(Some(self.after(IDLE_FRAME_MILLIS, Self::request_frame)));
        } else {
            self.request_frame();
        }
    }

    fn after(&self, millis: u32, then: fn(&Self)) -> Timeout {
        let weak = Rc::downgrade(&self.0);
        Timeout::new(millis, move || weak.upgrade().into_iter().for_each(|shared| then(&Self(shared))))
    }

    fn request_frame(&self) {
        if self.0.awaiting_frame.replace(Some(self.clone())).is_none() {
            browser::window().request_animation_frame(self.0.on_frame.as_ref().unchecked_ref()).unwrap_throw();
        }
    }

    fn frame(&self, now: f64) {
        self.0.awaiting_frame.take();
        let was_playing = self.player().is_playing();
        if !self.0.visible.get() || !self.player().needs_frames() {
            return;
        }
        let elapsed = self.0.last_frame.replace(Some(now)).map_or(0.0, |last| (now - last).min(FRAME_MILLIS_MAX));
        self.apply(|player| player.elapse(elapsed));
        if self.0.looping && was_playing && !self.player().is_playing() && self.player().is_at_end() {
            self.0.next_loop.replace(Some(self.after(LOOP_PAUSE_MILLIS, |driver| driver.change(Player::play))));
        }
    }

    /// Tells the loader, and not the page, that something has opened, or why it cannot.
    pub fn tell_loader(&self, event: &str, failure: Option<&str>) {
        self.0.host.shadow_root().inspect(|root| dispatch(root, event, &failure.into()));
    }
}

fn dispatch(target: &EventTarget, name: &str, detail: &JsValue) {
    let init = CustomEventInit::new();
    init.set_detail(detail);
    let event = CustomEvent::new_with_event_init_dict(name, &init).unwrap_throw();
    target.dispatch_event(&event).unwrap_throw();
}

impl PartialEq for Driver {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

/// Redraws the calling component after every change. Only the root calls this.
#[hook]
pub fn use_redraws(driver: &Driver) {
    let update = use_force_update();
    use_effect_with(driver.clone(), move |driver| {
        // A script may have made a change since the first drawing.
        update.force_update();
        driver.0.redraw.replace(Callback::from(move |()| update.force_update()));
        let driver = driver.clone();
        move || drop(driver.0.redraw.take())
    });
}
