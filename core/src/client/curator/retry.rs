//! When to try again (`ExponentialBackoffRetry`).

use crate::api::Code;
use crate::base::{Duration, Random};

/// Each sleep is a random multiple of `base`, from a range that doubles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Backoff {
    pub base: Duration,
    pub max_retries: u32,
    pub max_sleep: Option<Duration>,
}

/// What a call does about a lost connection.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Retry {
    /// As the client's [`Backoff`] says. A bare handle has none.
    #[default]
    ByPolicy,
    /// It goes again as soon as there is a connection.
    Always,
    /// It waits for a connection, and is then sent once.
    Never,
}

impl Backoff {
    pub const RETRIES_MAX: u32 = 29;

    /// How long to sleep before retry number `retry`, from 0; `None` if there are to be no more.
    pub(super) fn sleep(&self, retry: u32, random: &mut Random) -> Option<Duration> {
        (retry < self.max_retries.min(Self::RETRIES_MAX)).then(|| {
            let sleep = Duration(self.base.0.saturating_mul(random.below(2 << retry).max(1).into()));
            sleep.min(self.max_sleep.unwrap_or(Duration::millis(i32::MAX as u64)))
        })
    }
}

/// The policy of nearly every tutorial: `new ExponentialBackoffRetry(1000, 3)`.
impl Default for Backoff {
    fn default() -> Self {
        Self { base: Duration::seconds(1), max_retries: 3, max_sleep: None }
    }
}

impl Code {
    /// These say nothing about the request itself, not even that it failed.
    pub fn is_retryable(self) -> bool {
        matches!(self, Self::ConnectionLoss | Self::SessionMoved | Self::SessionExpired)
    }
}
