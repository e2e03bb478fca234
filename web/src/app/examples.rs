//! The scenarios that the header offers.

use zooscope_core::Rule;
use zooscope_draw::text::Phrase;

pub const EXAMPLES: [(Phrase, &str); 12] = [
    (Phrase::TitleLock, include_str!("../../scenarios/examples/lock.zk")),
    (Phrase::TitleSameNameLock, include_str!("../../scenarios/examples/same-name-lock.zk")),
    (Phrase::TitleNaiveLock, include_str!("../../scenarios/examples/naive-lock.zk")),
    (Phrase::TitleFencing, include_str!("../../scenarios/examples/fencing.zk")),
    (Phrase::TitleElection, include_str!("../../scenarios/examples/election.zk")),
    (Phrase::TitleQueue, include_str!("../../scenarios/examples/queue.zk")),
    (Phrase::TitleIds, include_str!("../../scenarios/examples/ids.zk")),
    (Phrase::TitleRegistry, include_str!("../../scenarios/examples/registry.zk")),
    (Phrase::TitleConfig, include_str!("../../scenarios/examples/config.zk")),
    (Phrase::TitleCache, include_str!("../../scenarios/examples/cache.zk")),
    (Phrase::TitleAcls, include_str!("../../scenarios/examples/acls.zk")),
    (Phrase::TitleCurator, include_str!("../../scenarios/examples/curator.zk")),
];

/// A short run in which a client comes to harm for want of this rule.
pub fn demonstration(rule: Rule) -> &'static str {
    match rule {
        Rule::Majority => include_str!("../../scenarios/majority.zk"),
        Rule::VoteByHistory => include_str!("../../scenarios/vote-by-history.zk"),
        Rule::FlushBeforeAck => include_str!("../../scenarios/flush-before-ack.zk"),
        Rule::HistoryBeforeEpoch => include_str!("../../scenarios/history-before-epoch.zk"),
        Rule::LogBeforeNewLeaderAck => include_str!("../../scenarios/log-before-newleader-ack.zk"),
        Rule::Truncate => include_str!("../../scenarios/truncate.zk"),
        Rule::LastZxidSeen => include_str!("../../scenarios/last-zxid-seen.zk"),
    }
}
