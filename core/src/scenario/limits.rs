//! How big a scenario may be. Past these it is refused.

use crate::base::Duration;

pub const SERVERS: u8 = 15;
pub const CLIENTS: usize = 64;
pub const BYTES: usize = 1 << 20;
/// With the answers.
pub const FILE_BYTES: usize = 64 << 20;
pub const REPEATS: u64 = 100_000;
pub const TIME: Duration = Duration::seconds(24 * 60 * 60);
/// How long a statement waits for something that may never happen.
pub const PATIENCE: Duration = Duration::seconds(10 * 60);

// What a run may cost, as `work` counts it. Each is several seconds' worth.
pub const EVENTS: u64 = 40_000_000;
pub const NAMES: u64 = 25_000_000;
pub const OUTPUT: u64 = 1 << 30;
pub const HISTORY: u64 = 512 << 20;
