//! Who is in the ensemble, what a quorum is, and how long to wait (`QuorumPeerConfig`, `QuorumMaj`).

use crate::base::{Duration, ServerId, ServerSet};
use crate::zab::Broken;

/// Every server has the same.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Config {
    pub voters: u8,
    pub observers: u8,
    pub tick_time: Duration,
    /// Ticks allowed for each stage of joining a leader.
    pub init_limit: u32,
    /// Ticks of silence allowed between a leader and a learner that has joined.
    pub sync_limit: u32,
    pub snap_count: u32,
    /// How many applied transactions a server keeps in memory, to send as a DIFF.
    pub commit_log_count: u32,
    pub broken: Broken,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            voters: 3,
            observers: 0,
            tick_time: Duration::seconds(2),
            init_limit: 10,
            sync_limit: 5,
            snap_count: 100_000,
            commit_log_count: 500,
            broken: Broken::default(),
        }
    }
}

impl Config {
    pub fn size(&self) -> u8 {
        self.voters + self.observers
    }

    pub fn servers(&self) -> impl Iterator<Item = ServerId> + use<> {
        (1..=self.size()).map(ServerId)
    }

    pub fn voters(&self) -> impl Iterator<Item = ServerId> + use<> {
        (1..=self.voters).map(ServerId)
    }

    pub fn is_voter(&self, server: ServerId) -> bool {
        server.0 <= self.voters
    }

    pub fn quorum(&self) -> u8 {
        // Safety: more than half of the configured voters, up or not. So any two quorums share a server.
        let majority = self.voters / 2 + 1;
        if self.broken.takes_less_than_a_majority { (majority - 1).max(1) } else { majority }
    }

    pub fn is_quorum(&self, servers: ServerSet) -> bool {
        self.voters().filter(|&voter| servers.contains(voter)).count() >= usize::from(self.quorum())
    }

    pub fn init_timeout(&self) -> Duration {
        self.tick_time * self.init_limit.into()
    }

    pub fn sync_timeout(&self) -> Duration {
        self.tick_time * self.sync_limit.into()
    }
}
