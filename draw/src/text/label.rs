//! Short names for things on the stage and in the panels.

use zooscope_core::view::{Belief, ClientView, MessageView, Names, ServerView};
use zooscope_core::{Duration, KeeperState, MessageKind, Op, Path, Power, ServerSet, ServerState, Txn, TxnBody};

use crate::fill;
use crate::text::Phrase;

/// Cuts `text` to `width` columns, of which a Chinese character takes two.
pub fn shorten(text: &str, width: usize) -> String {
    if columns(text) <= width {
        return text.to_owned();
    }
    let mut used = 1;
    let fits = |c: &char| {
        used += columns(c.encode_utf8(&mut [0; 4]));
        used <= width
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

pub fn columns(text: &str) -> usize {
    text.chars().map(|c| if c >= '\u{2e80}' { 2 } else { 1 }).sum()
}

/// A node's name without the unique prefix that the lock recipe gives it.
pub fn node(path: &Path) -> &str {
    let unprefixed = path.name().strip_prefix("_c_").and_then(|rest| rest.get(36..)?.strip_prefix('-'));
    unprefixed.unwrap_or(path.name())
}

pub fn path(path: &Path) -> String {
    shorten(path.parent().child(node(path)).as_str(), 40)
}

/// `200 ms`, `1.6 s`, `30 s`.
pub fn duration(duration: Duration) -> String {
    match duration.0 / 1_000 {
        0 if duration.0 > 0 => format!("{} µs", duration.0),
        millis @ 1..1_000 => format!("{millis} ms"),
        millis if millis % 1_000 < 100 || millis >= 10_000 => format!("{} s", millis / 1_000),
        millis => format!("{}.{} s", millis / 1_000, millis % 1_000 / 100),
    }
}

pub fn servers(set: ServerSet) -> String {
    let names: Vec<String> = set.iter().map(|server| server.to_string()).collect();
    match names.split_last() {
        Some((last, list @ [_, ..])) => fill!(Phrase::And, list = list.join(", "), last = last).to_string(),
        _ => names.concat(),
    }
}

pub fn op(op: &Op) -> String {
    op.path().map_or_else(|| op.name().to_owned(), |target| format!("{} {}", op.name(), path(target)))
}

/// What a transaction does, as part of a sentence.
pub fn txn(txn: &Txn, names: &Names) -> String {
    let (phrase, target) = match &txn.body {
        TxnBody::CreateSession { .. } => (Phrase::TxnCreateSession, None),
        TxnBody::CloseSession => (Phrase::TxnCloseSession, None),
        TxnBody::Create { path, .. } => (Phrase::TxnCreate, Some(path)),
        TxnBody::Delete { path } => (Phrase::TxnDelete, Some(path)),
        TxnBody::SetData { path, .. } => (Phrase::TxnSetData, Some(path)),
        TxnBody::Error(code) | TxnBody::MultiError { code, .. } => return format!("{code:?}"),
        TxnBody::Check | TxnBody::Multi(_) => (Phrase::TxnMulti, None),
    };
    fill!(phrase, client = names.of_session(txn.session), path = target.map(path).unwrap_or_default()).to_string()
}

/// The same in a few characters, for a cell of the log.
pub fn txn_brief(txn: &Txn, names: &Names) -> String {
    // Ten digits of sequence number would leave no room for the name.
    let name = |path| match node(path).split_at_checked(node(path).len().wrapping_sub(10)) {
        Some((stem, digits)) if digits.bytes().all(|digit| digit.is_ascii_digit()) => {
            format!("{stem}{}", digits.parse::<u64>().unwrap_or_default())
        }
        _ => format!("/{}", node(path)),
    };
    match &txn.body {
        TxnBody::CreateSession { .. } => format!("+{}", names.of_session(txn.session)),
        TxnBody::CloseSession => format!("−{}", names.of_session(txn.session)),
        TxnBody::Create { path, .. } => format!("+{}", name(path)),
        TxnBody::Delete { path } => format!("−{}", name(path)),
        TxnBody::SetData { path, data } => format!("{}={}", name(path), self::data(data.as_deref(), 12)),
        TxnBody::Error(code) | TxnBody::MultiError { code, .. } => format!("{code:?}"),
        TxnBody::Check | TxnBody::Multi(_) => "multi".to_owned(),
    }
}

pub fn data(data: Option<&[u8]>, width: usize) -> String {
    let bytes = data.unwrap_or_default();
    shorten(&String::from_utf8_lossy(&bytes[..bytes.len().min(width * 4 + 4)]), width)
}

pub fn role(server: &ServerView) -> Phrase {
    match server.state {
        None => Phrase::Down,
        Some(_) if server.power == Power::Paused => Phrase::Frozen,
        Some(ServerState::Looking) => Phrase::Looking,
        Some(ServerState::Following) => Phrase::Follower,
        Some(ServerState::Leading) => Phrase::Leader,
        Some(ServerState::Observing) => Phrase::Observer,
    }
}

pub fn message(message: &MessageView) -> String {
    let Some(kind) = message.kind else { return Phrase::Closed.to_string() };
    let name = kind.name();
    match (kind, message) {
        (MessageKind::Vote, MessageView { vote: Some(vote), sender_state, .. }) => {
            let phrase = match sender_state {
                Some(ServerState::Leading) => Phrase::ILead,
                Some(ServerState::Following) => Phrase::IFollow,
                _ => Phrase::VoteFor,
            };
            fill!(phrase, leader = vote.leader, zxid = vote.zxid).to_string()
        }
        (MessageKind::Vote, _) => Phrase::WhoLeads.to_string(),
        (_, MessageView { op: Some(op), .. }) => (*op).to_owned(),
        (_, MessageView { event: Some(event), .. }) => format!("{event:?}"),
        (_, MessageView { error: Some(code), .. }) => format!("{code:?}"),
        (_, MessageView { zxid: Some(zxid), .. }) => format!("{name} {zxid}"),
        (_, MessageView { epoch: Some(epoch), .. }) => format!("{name} {epoch}"),
        (MessageKind::Reply, _) => Phrase::Reply.to_string(),
        (MessageKind::Connect, _) => Phrase::Connect.to_string(),
        _ => name.to_owned(),
    }
}

/// What the client believes, and the class that colours it.
pub fn belief(client: &ClientView) -> (String, &'static str) {
    let lock = client.locks.iter().find(|lock| lock.belief == Belief::Holding).or(client.locks.first());
    let (phrase, class) = match (client.state, lock.map(|lock| lock.belief)) {
        _ if client.power == Power::Down => (Phrase::Crashed, "gone"),
        (KeeperState::Expired, _) => (Phrase::Expired, "gone"),
        (KeeperState::Closed, _) => (Phrase::Closed, "gone"),
        (_, Some(Belief::Holding)) => (Phrase::HoldingLock, "holder"),
        _ if client.power == Power::Paused => (Phrase::Frozen, "adrift"),
        (KeeperState::SyncConnected, _) if !client.connected => (Phrase::LinkBroken, "adrift"),
        _ if !client.connected && client.session.is_some() => (Phrase::Reconnecting, "adrift"),
        _ if !client.connected => (Phrase::Connecting, "adrift"),
        (_, Some(Belief::Leaving)) => (Phrase::ReleasingLock, "leaving"),
        (_, Some(Belief::Waiting)) => (Phrase::WaitingFor, "watcher"),
        (_, Some(Belief::Asking)) => (Phrase::AskingForLock, "busy"),
        _ if client.awaiting.is_some() => (Phrase::Awaiting, "busy"),
        _ if !client.watching.is_empty() => (Phrase::Watching, "watcher"),
        _ => (Phrase::Idle, "idle"),
    };
    let text = fill!(
        phrase,
        other = lock.and_then(|lock| lock.behind.as_deref()).unwrap_or_default(),
        op = client.awaiting.unwrap_or_default(),
        path = client.watching.first().map(path).unwrap_or_default(),
    );
    (text.to_string(), class)
}
