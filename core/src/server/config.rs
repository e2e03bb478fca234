//! What `zoo.cfg` would say. Every server has the same.

use crate::api::MAX_BUFFER;
use crate::base::{Duration, ServerId, named};
use crate::server::Storage;
use crate::tree::DataTree;
use crate::zab;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Config {
    pub zab: zab::Config,
    /// The bounds on a session's timeout; 2 and 20 ticks if not set.
    pub min_session_timeout: Option<Duration>,
    pub max_session_timeout: Option<Duration>,
    pub leader_serves: bool,
    /// `jute.maxbuffer`: the longest packet that a server or a client will read from the other.
    pub max_buffer: usize,
    /// No setting of ZooKeeper's: whether hops and flushes take time.
    pub has_latency: bool,
    /// With [`Rule::LastZxidSeen`] broken.
    pub admits_clients_ahead: bool,
}

named! {
    /// A safety rule that a scenario can switch off, to see what it is for.
    Rule {
        Majority = "majority",
        VoteByHistory = "vote-by-history",
        FlushBeforeAck = "flush-before-ack",
        HistoryBeforeEpoch = "history-before-epoch",
        LogBeforeNewLeaderAck = "log-before-newleader-ack",
        Truncate = "truncate",
        LastZxidSeen = "last-zxid-seen",
    }
}

impl Default for Config {
    fn default() -> Self {
        Self {
            zab: zab::Config::default(),
            min_session_timeout: None,
            max_session_timeout: None,
            leader_serves: true,
            max_buffer: MAX_BUFFER,
            has_latency: true,
            admits_clients_ahead: false,
        }
    }
}

impl Config {
    pub fn break_rule(&mut self, rule: Rule) {
        *self.switch(rule) = true;
    }

    pub fn broken_rules(mut self) -> impl Iterator<Item = Rule> {
        Rule::ALL.iter().copied().filter(move |&rule| *self.switch(rule))
    }

    /// The ensemble as `/zookeeper/config` lists it.
    pub fn listing(&self) -> String {
        let line = |id: ServerId| {
            let role = if self.zab.is_voter(id) { "participant" } else { "observer" };
            format!("server.{0}=192.0.2.{0}:2888:3888:{role}\n", id.0)
        };
        self.zab.servers().map(line).collect::<String>() + "version=0"
    }

    /// The disk of a server that has never run.
    pub fn new_storage(&self) -> Storage {
        Storage::new(DataTree::new(&self.listing()))
    }

    /// The session timeout that a server grants.
    pub fn negotiate(&self, requested: Duration) -> Duration {
        let min = self.min_session_timeout.unwrap_or(self.zab.tick_time * 2);
        requested.max(min).min(self.max_session_timeout.unwrap_or(self.zab.tick_time * 20))
    }

    fn switch(&mut self, rule: Rule) -> &mut bool {
        let broken = &mut self.zab.broken;
        match rule {
            Rule::Majority => &mut broken.takes_less_than_a_majority,
            Rule::VoteByHistory => &mut broken.ignores_history,
            Rule::FlushBeforeAck => &mut broken.acks_before_flush,
            Rule::HistoryBeforeEpoch => &mut broken.stores_epoch_before_history,
            Rule::LogBeforeNewLeaderAck => &mut broken.acks_new_leader_before_logging,
            Rule::Truncate => &mut broken.keeps_strays,
            Rule::LastZxidSeen => &mut self.admits_clients_ahead,
        }
    }
}
