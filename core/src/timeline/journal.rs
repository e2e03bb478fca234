//! A list of things, each with the advance at which it happened.
//!
//! It grows a page at a time. One long array would be copied as it grew, and wasm never gives that memory back.

use std::ops::Range;

const PAGE: usize = 512;

#[derive(Debug)]
pub struct Journal<T> {
    pages: Vec<Vec<(u64, T)>>,
    len: usize,
}

impl<T> Journal<T> {
    pub fn new() -> Self {
        Self { pages: Vec::new(), len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn push(&mut self, advance: u64, item: T) {
        if self.len.is_multiple_of(PAGE) {
            self.pages.push(Vec::new());
        }
        self.pages[self.len / PAGE].push((advance, item));
        self.len += 1;
    }

    pub fn get(&self, index: usize) -> Option<&(u64, T)> {
        self.pages.get(index / PAGE)?.get(index % PAGE)
    }

    pub fn items(&self, range: Range<usize>) -> impl DoubleEndedIterator<Item = &T> + ExactSizeIterator {
        (range.start..range.end.min(self.len)).map(|index| &self.pages[index / PAGE][index % PAGE].1)
    }

    /// How many happened at or before `advance`.
    pub fn count_to(&self, advance: u64) -> usize {
        let Some(page) = self.pages.partition_point(|page| page[0].0 <= advance).checked_sub(1) else { return 0 };
        page * PAGE + self.pages[page].partition_point(|entry| entry.0 <= advance)
    }

    pub fn up_to(&self, advance: u64) -> impl DoubleEndedIterator<Item = &T> {
        self.items(0..self.count_to(advance))
    }

    /// Forgets what happened after `advance`, and makes what happened after `delayed` one advance later.
    pub fn rewind(&mut self, advance: u64, delayed: Option<u64>) {
        self.len = self.count_to(advance);
        self.pages.truncate(self.len.div_ceil(PAGE));
        if let Some(partial) = self.pages.get_mut(self.len / PAGE) {
            partial.truncate(self.len % PAGE);
        }
        for index in self.count_to(delayed.unwrap_or(advance))..self.len {
            self.pages[index / PAGE][index % PAGE].0 += 1;
        }
    }
}
