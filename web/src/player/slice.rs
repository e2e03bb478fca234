//! A share of the main thread. Work is cut by the clock, since one advance may cost a thousand times another.

pub struct Slice {
    end: f64,
    calls: u32,
    is_over: bool,
}

impl Slice {
    /// Leaves time to draw within the 50 ms that a browser calls a long task.
    pub const BETWEEN_FRAMES: f64 = 15.0;
    pub const WITHIN_FRAME: f64 = 6.0;

    pub fn of(millis: f64) -> Self {
        Self { end: now(0) + millis, calls: 0, is_over: false }
    }

    /// Asked before each advance. Reading the clock costs as much as an advance, so it is not read every time.
    pub fn has_time(&mut self) -> bool {
        self.calls += 1;
        self.is_over |= self.calls.is_multiple_of(8) && now(self.calls) > self.end;
        !self.is_over
    }
}

#[cfg(target_arch = "wasm32")]
fn now(_calls: u32) -> f64 {
    js_sys::Date::now()
}

/// Tests count calls, so that none depends on the machine's speed.
#[cfg(not(target_arch = "wasm32"))]
fn now(calls: u32) -> f64 {
    f64::from(calls) / 500.0
}
