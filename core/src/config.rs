//! What `zoo.cfg` would say. Every server has the same.

use crate::ids::{ServerId, ServerSet};
use crate::jute;
use crate::names::Rule;
use crate::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Config {
    pub voters: u8,
    pub observers: u8,
    pub tick_time: Duration,
    /// Ticks allowed for each stage of joining a leader.
    pub init_limit: u32,
    /// Ticks of silence allowed between a leader and a learner that has joined.
    pub sync_limit: u32,
    /// The bounds on a session's timeout; 2 and 20 ticks if not set.
    pub min_session_timeout: Option<Duration>,
    pub max_session_timeout: Option<Duration>,
    pub leader_serves: bool,
    pub snap_count: u32,
    /// How many applied transactions a server keeps in memory, to send as a DIFF.
    pub commit_log_count: u32,
    /// `jute.maxbuffer`: the longest packet that a server or a client will read from the other.
    pub(crate) max_buffer: usize,
    /// One bit for each [`Rule`] that is switched off.
    broken_rules: u8,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            voters: 3,
            observers: 0,
            tick_time: Duration::seconds(2),
            init_limit: 10,
            sync_limit: 5,
            min_session_timeout: None,
            max_session_timeout: None,
            leader_serves: true,
            snap_count: 100_000,
            commit_log_count: 500,
            max_buffer: jute::MAX_BUFFER,
            broken_rules: 0,
        }
    }
}

impl Config {
    pub fn servers(&self) -> impl Iterator<Item = ServerId> + use<> {
        (1..=self.voters + self.observers).map(ServerId)
    }

    pub fn voters(&self) -> impl Iterator<Item = ServerId> + use<> {
        (1..=self.voters).map(ServerId)
    }

    pub fn break_rule(&mut self, rule: Rule) {
        self.broken_rules |= 1 << rule as u8;
    }

    pub fn breaks(&self, rule: Rule) -> bool {
        self.broken_rules & 1 << rule as u8 != 0
    }

    pub fn broken_rules(self) -> impl Iterator<Item = Rule> {
        Rule::ALL.iter().copied().filter(move |&rule| self.breaks(rule))
    }

    pub fn is_voter(&self, server: ServerId) -> bool {
        server.0 <= self.voters
    }

    /// More than half of the configured voters, up or not. Any two such groups share a server.
    pub fn quorum(&self) -> u8 {
        if self.breaks(Rule::Majority) { (self.voters / 2).max(1) } else { self.voters / 2 + 1 }
    }

    pub fn is_quorum(&self, servers: ServerSet) -> bool {
        self.voters().filter(|&voter| servers.contains(voter)).count() >= usize::from(self.quorum())
    }

    /// The ensemble as `/zookeeper/config` lists it.
    pub fn listing(&self) -> String {
        let line = |id: ServerId| {
            let role = if self.is_voter(id) { "participant" } else { "observer" };
            format!("server.{0}=192.0.2.{0}:2888:3888:{role}\n", id.0)
        };
        self.servers().map(line).collect::<String>() + "version=0"
    }

    pub fn init_timeout(&self) -> Duration {
        self.tick_time * self.init_limit.into()
    }

    pub fn sync_timeout(&self) -> Duration {
        self.tick_time * self.sync_limit.into()
    }

    /// The session timeout that a server grants.
    pub fn negotiate(&self, requested: Duration) -> Duration {
        let min = self.min_session_timeout.unwrap_or(self.tick_time * 2);
        requested.max(min).min(self.max_session_timeout.unwrap_or(self.tick_time * 20))
    }
}
