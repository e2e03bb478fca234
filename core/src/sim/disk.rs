//! A server's disk. Writes become durable in order, a flush at a time, and a crash loses those still queued.

use std::collections::VecDeque;

use crate::base::{Duration, Random, Time};
use crate::server::{DiskWrite, Storage};

const FLUSH_MIN: Duration = Duration::millis(2);
const FLUSH_MAX: Duration = Duration::millis(5);
const BATCH_MAX: usize = 1000;

#[derive(Clone, Debug, PartialEq)]
pub struct Disk {
    pub storage: Storage,
    pub queue: VecDeque<DiskWrite>,
    pub flush: Option<Flush>,
    pub held: bool,
    pub delay: Duration,
    pub booked: Option<Time>,
    /// `None` if a flush takes no time.
    random: Option<Random>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flush {
    pub began: Time,
    pub due: Time,
    /// How many of the queued writes it covers.
    writes: usize,
}

impl Disk {
    pub fn new(storage: Storage, random: Option<Random>) -> Self {
        let queue = VecDeque::new();
        Self { storage, queue, flush: None, held: false, delay: Duration::ZERO, booked: None, random }
    }

    /// Starts the next flush if the disk is idle, and says when the current one ends.
    pub fn due(&mut self, now: Time) -> Option<Time> {
        if self.flush.is_none() && !self.queue.is_empty() {
            // Log entries that piled up share one flush.
            let appends = self.queue.iter().take(BATCH_MAX).take_while(|write| matches!(write, DiskWrite::Append(_)));
            let writes = appends.count().max(1);
            let flush = self.random.as_mut().map_or(Duration::ZERO, |random| random.between(FLUSH_MIN, FLUSH_MAX));
            self.flush = Some(Flush { began: now, due: now + self.delay + flush, writes });
        }
        self.flush.filter(|_| !self.held).map(|flush| flush.due)
    }

    /// Makes the current flush durable, and returns its writes.
    pub fn finish(&mut self) -> Vec<DiskWrite> {
        let writes: Vec<DiskWrite> = self.queue.drain(..self.flush.take().map_or(0, |flush| flush.writes)).collect();
        writes.iter().for_each(|write| self.storage.perform(write));
        writes
    }

    /// Returns how many log entries were lost.
    pub fn lose_unflushed(&mut self) -> usize {
        self.flush = None;
        self.queue.drain(..).filter(|write| matches!(write, DiskWrite::Append(_))).count()
    }
}
