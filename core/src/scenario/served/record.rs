//! The lines of a served run. They stop where a scenario's limits are, and the run goes on.

use crate::base::Time;
use crate::scenario::limits;

pub struct Record {
    untaken: String,
    bytes: usize,
    /// Where the lines so far end, and the time of the last thing worth a caption.
    end: Time,
    active: Time,
    is_full: bool,
}

pub struct Recorded {
    pub lines: String,
    /// There will be no more.
    pub is_full: bool,
}

impl Record {
    pub fn new(opening: String, end: Time) -> Self {
        Self { bytes: opening.len(), untaken: opening, end, active: end, is_full: false }
    }

    pub fn add(&mut self, now: Time, line: impl FnOnce() -> String) {
        if !self.is_full {
            self.wait_until(now);
            self.push(&line());
        }
    }

    pub fn note_activity(&mut self, time: Time) {
        self.active = time;
    }

    pub fn take(&mut self) -> Recorded {
        self.wait_until(self.active);
        Recorded { lines: std::mem::take(&mut self.untaken), is_full: self.is_full }
    }

    fn wait_until(&mut self, time: Time) {
        self.is_full |= time.0 >= limits::TIME.0;
        if time > self.end {
            self.push(&format!("wait {}", time - self.end));
            self.end = time;
        }
    }

    fn push(&mut self, line: &str) {
        self.is_full |= self.bytes + line.len() >= limits::BYTES;
        if !self.is_full {
            self.bytes += line.len() + 1;
            self.untaken.extend([line, "\n"]);
        }
    }
}
