//! A run played from `mark start` at the page's own pace, a frame at a time, so that a page can pause between frames.

use yew::prelude::*;
use zooscope_core::{Time, Timeline};

use crate::picture::painter::{Painter, words};
use crate::picture::{Look, Refusal, rewind, seek};
use crate::stage::Messages;
use crate::{markup, pace};

pub const FRAME_MILLIS: u32 = 100;
pub const MINUTES_MAX: u32 = 5;
/// The ending stands for this much longer, so that it is not taken for the start.
const ENDING_MILLIS: f64 = 2_000.0;

struct Playback {
    timeline: Timeline,
    look: Look,
    /// The tick at which it ends.
    end: u64,
    /// In microseconds, with the fraction that the timeline cannot hold.
    clock: f64,
    /// The step in the caption, and for how many more milliseconds it should stay.
    told: usize,
    unread: f64,
    /// The next step to get the caption.
    featured: Option<usize>,
    last_step: usize,
}

impl Playback {
    fn rewind(&mut self) {
        rewind(&mut self.timeline);
        self.clock = self.timeline.time().0 as f64;
        self.tell();
    }

    fn tell(&mut self) {
        self.told = self.timeline.position();
        let step = self.timeline.step(self.told).expect("the step shown has been explored");
        self.unread = pace::reading_time(step, &words(&self.timeline, self.told, &self.look));
        let detail = self.look.detail(&self.timeline);
        self.featured = (self.told + 1..=self.last_step).find(|&step| pace::features(&self.timeline, detail, step));
    }

    fn is_at_end(&self) -> bool {
        self.timeline.run().ticks() >= self.end && !self.timeline.is_within_tick()
    }

    /// Goes on by one frame. Returns whether there is one.
    fn advance(&mut self) -> bool {
        let mut budget = f64::from(FRAME_MILLIS);
        while !self.is_at_end() {
            let (rate, cost) = self.next_move();
            if cost > budget {
                self.clock += budget * rate;
                self.timeline.drift_to(Time(self.clock as u64));
                break;
            }
            (budget, self.unread) = (budget - cost, self.unread - cost);
            if self.timeline.is_within_tick() {
                self.timeline.seek_step(self.timeline.position() + 1);
            } else {
                self.timeline.advance();
            }
            self.clock = self.timeline.time().0 as f64;
            if self.featured == Some(self.timeline.position()) {
                self.tell();
                return true;
            }
        }
        self.unread = (self.unread - budget).max(if self.is_at_end() { f64::MIN } else { 0.0 });
        self.unread > -ENDING_MILLIS
    }

    /// The rate, and how many milliseconds away the next step or tick is. No caption comes before the last has been read.
    fn next_move(&self) -> (f64, f64) {
        let (timeline, unread) = (&self.timeline, self.unread.max(0.0));
        let gap = self.featured.and_then(|step| timeline.step(step)).map(|step| step.note.time.0 as f64 - self.clock);
        if gap.is_some_and(|gap| gap <= 0.0) {
            return (0.0, unread);
        }
        let rate = pace::natural_rate(timeline, self.look.detail(timeline));
        let rate = gap.filter(|_| unread > 0.0).map_or(rate, |gap| rate.min(gap / unread));
        let next = timeline.run().next_time().filter(|_| !timeline.is_within_tick());
        (rate, next.map_or(0.0, |next| (next.0 as f64 - self.clock).max(0.0)) / rate)
    }
}

/// A first playing, which finds how long the film is and how much room it needs.
pub struct Rehearsal {
    playback: Playback,
    painter: Painter,
    frames: u32,
    captions: Vec<String>,
}

impl Rehearsal {
    /// Of the run up to a mark, or else to its end.
    pub fn new(mut timeline: Timeline, until: Option<&str>, look: &Look) -> Result<Self, Refusal> {
        seek(&mut timeline, until)?;
        let (end, last_step) = (timeline.run().ticks(), timeline.position());
        let painter = Painter::fitted(&timeline, look).steady(&timeline);
        let look = look.clone();
        let mut playback =
            Playback { timeline, look, end, last_step, clock: 0.0, told: 0, unread: 0.0, featured: None };
        playback.rewind();
        if playback.timeline.run().ticks() > end {
            return Err(Refusal::EndsBeforeStart(until.unwrap_or_default().to_owned()));
        }
        Ok(Self { playback, painter, frames: 0, captions: Vec::new() })
    }

    /// Returns whether there is another frame.
    pub fn advance(&mut self) -> Result<bool, Refusal> {
        self.frames += 1;
        if self.frames > MINUTES_MAX * 60_000 / FRAME_MILLIS {
            return Err(Refusal::FilmTooLong);
        }
        let caption = words(&self.playback.timeline, self.playback.told, &self.playback.look);
        if self.captions.last() != Some(&caption) {
            self.painter.make_room_for(&caption);
            self.captions.push(caption);
        }
        Ok(self.playback.advance())
    }

    /// Plays whatever is left.
    pub fn finish(mut self) -> Result<Film, Refusal> {
        while self.playback.unread > -ENDING_MILLIS && self.advance()? {}
        let Self { mut playback, painter, frames, captions } = self;
        playback.rewind();
        Ok(Film { playback, painter, frames, shown: 0, captions })
    }
}

pub struct Film {
    playback: Playback,
    pub(super) painter: Painter,
    pub(super) captions: Vec<String>,
    frames: u32,
    shown: u32,
}

impl Film {
    /// How many frames have been taken, and how many there are.
    pub fn progress(&self) -> (u32, u32) {
        (self.shown, self.frames)
    }

    /// In whole pixels.
    pub fn size(&self) -> (u32, u32) {
        (self.painter.width() as u32, self.painter.height() as u32)
    }

    /// The next frame, as a file of its own.
    pub fn next_svg(&mut self) -> Option<String> {
        let frame = markup::write(&self.next_frame(Messages::Still)?);
        Some(self.painter.document(&frame))
    }

    pub(super) fn next_frame(&mut self, messages: Messages) -> Option<Html> {
        if self.shown == self.frames {
            return None;
        }
        if self.shown > 0 {
            self.playback.advance();
        }
        self.shown += 1;
        Some(self.frame(messages))
    }

    pub(super) fn frame(&mut self, messages: Messages) -> Html {
        self.painter.paint(&self.playback.timeline, self.playback.told, self.playback.clock, messages)
    }
}
