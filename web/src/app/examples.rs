//! The scenarios that the header offers.

use yew::prelude::*;
use zooscope_core::Rule;
use zooscope_core::scenario::Scenario;
use zooscope_draw::text::Phrase;

/// Each has its title, the point that it makes, and its text, which opens with that point as a comment.
pub const EXAMPLES: [(Phrase, Phrase, &str); 12] = [
    (Phrase::TitleLock, Phrase::PointLock, include_str!("../../scenarios/examples/lock.zk")),
    (Phrase::TitleSameNameLock, Phrase::PointSameNameLock, include_str!("../../scenarios/examples/same-name-lock.zk")),
    (Phrase::TitleNaiveLock, Phrase::PointNaiveLock, include_str!("../../scenarios/examples/naive-lock.zk")),
    (Phrase::TitleFencing, Phrase::PointFencing, include_str!("../../scenarios/examples/fencing.zk")),
    (Phrase::TitleElection, Phrase::PointElection, include_str!("../../scenarios/examples/election.zk")),
    (Phrase::TitleQueue, Phrase::PointQueue, include_str!("../../scenarios/examples/queue.zk")),
    (Phrase::TitleIds, Phrase::PointIds, include_str!("../../scenarios/examples/ids.zk")),
    (Phrase::TitleRegistry, Phrase::PointRegistry, include_str!("../../scenarios/examples/registry.zk")),
    (Phrase::TitleConfig, Phrase::PointConfig, include_str!("../../scenarios/examples/config.zk")),
    (Phrase::TitleCache, Phrase::PointCache, include_str!("../../scenarios/examples/cache.zk")),
    (Phrase::TitleAcls, Phrase::PointAcls, include_str!("../../scenarios/examples/acls.zk")),
    (Phrase::TitleCurator, Phrase::PointCurator, include_str!("../../scenarios/examples/curator.zk")),
];

/// What to look for, if the scenario began as an example. Its opening comment tells, also in a link or after an edit.
pub fn point(scenario: &Scenario) -> Option<Html> {
    let written = scenario.text();
    let (title, point, _) = EXAMPLES.iter().find(|(_, _, text)| text.lines().next() == written.lines().next())?;
    Some(html! { <section class="panel point"><h2>{ title.text() }</h2><p>{ point.text() }</p></section> })
}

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
