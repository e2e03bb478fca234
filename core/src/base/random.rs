//! Chance, in separate streams, so that a what-if in one place does not reshuffle every other.

use rand_xoshiro::Xoshiro128PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::base::{Duration, Host};

/// Whose draws these are.
pub enum Stream {
    Process(Host),
    Disk(Host),
    Link(Host, Host),
    Chaos,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Random(Xoshiro128PlusPlus);

impl Random {
    pub fn new(seed: u64, stream: Stream) -> Self {
        let number = |host| match host {
            Host::Server(server) => u64::from(server.0),
            Host::Client(client) => u64::from(client.0) + 100,
        };
        let stream = match stream {
            Stream::Process(host) => number(host),
            Stream::Chaos => 3 << 16,
            Stream::Disk(host) => 1 << 16 | number(host),
            Stream::Link(from, to) => 2 << 16 | number(from) << 8 | number(to),
        };
        // Scrambled first, so that neighbouring seeds share no stream.
        let seed = Xoshiro128PlusPlus::seed_from_u64(seed).next_u64();
        Self(Xoshiro128PlusPlus::seed_from_u64(seed ^ stream))
    }

    /// A number from 0 up to, but not including, `bound`; 0 if `bound` is 0.
    pub fn below(&mut self, bound: u32) -> u32 {
        ((u64::from(self.0.next_u32()) * u64::from(bound)) >> 32) as u32
    }

    pub fn between(&mut self, shortest: Duration, longest: Duration) -> Duration {
        shortest + Duration(self.below((longest.0 - shortest.0) as u32).into())
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u32 + 1) as usize);
        }
    }
}
