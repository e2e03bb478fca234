//! What zkCli prints, letter for letter.

use crate::api::{Code, Op, Outcome, Read, Response, WatchedEvent, Write};
use crate::time::Time;
use crate::tree::{Path, Stat};

pub fn of_call(op: &Op, with_stat: bool, response: &Response) -> Vec<String> {
    let (first, stat) = match (op, response) {
        (Op::Read(Read::Exists { .. }), Response::Stat(stat)) => return of_stat(stat),
        (Op::Write(Write::Multi(writes)), Response::Multi(outcomes)) => return of_multi(writes, outcomes),
        (Op::Sync { .. }, _) => (Some("Sync is OK".to_owned()), None),
        (_, Response::Created(path)) => (Some(format!("Created {path}")), None),
        (_, Response::Stat(stat)) => (None, Some(stat)),
        (_, Response::Data(data, stat)) => {
            (Some(data.as_deref().map_or("null".into(), String::from_utf8_lossy).into_owned()), Some(stat))
        }
        (_, Response::Children(names, stat)) => (Some(list(sorted(names))), Some(stat)),
        (_, Response::Count(count)) => (Some(count.to_string()), None),
        (_, Response::Paths(paths)) => (Some(list(paths.iter().map(Path::as_str).collect())), None),
        (_, Response::Done | Response::Multi(_)) => (None, None),
    };
    first.into_iter().chain(stat.filter(|_| with_stat).into_iter().flat_map(of_stat)).collect()
}

pub fn of_error(code: Code, path: Option<&Path>) -> String {
    let (before, between) = match code {
        Code::NoNode => ("Node does not exist", ": "),
        Code::NodeExists => ("Node already exists", ": "),
        Code::NotEmpty => ("Node not empty", ": "),
        Code::NoChildrenForEphemerals => ("Ephemerals cannot have children", ": "),
        Code::BadVersion => ("version No is not valid", " : "),
        Code::BadArguments => ("Arguments are not valid", " : "),
        Code::ConnectionLoss => ("KeeperErrorCode = ConnectionLoss", " for "),
        Code::SessionExpired => ("KeeperErrorCode = Session expired", " for "),
        Code::SessionMoved => ("KeeperErrorCode = Session moved", " for "),
        Code::RuntimeInconsistency => ("KeeperErrorCode = RuntimeInconsistency", " for "),
    };
    path.map_or(before.to_owned(), |path| format!("{before}{between}{path}"))
}

/// `sync` is the one command that zkCli runs in the background, so it has only a number to report.
pub fn of_failed_call(op: &Op, code: Code) -> String {
    match op {
        Op::Sync { .. } => format!("Sync has failed. rc={}", code as i32),
        Op::Read(Read::GetEphemerals { .. }) => of_error(code, None),
        _ => of_error(code, op.path()),
    }
}

pub fn of_event(event: &WatchedEvent) -> String {
    match event {
        WatchedEvent::None(state) => format!("WatchedEvent state:{state:?} type:None path:null"),
        WatchedEvent::Node(kind, path) => format!("WatchedEvent state:SyncConnected type:{kind:?} path:{path}"),
    }
}

pub fn sorted(names: &[impl AsRef<str>]) -> Vec<&str> {
    let mut names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
    names.sort_unstable();
    names
}

pub fn list(items: Vec<&str>) -> String {
    format!("[{}]", items.join(", "))
}

fn of_multi(writes: &[Write], outcomes: &[Outcome]) -> Vec<String> {
    let verdict = if outcomes.iter().all(Result::is_ok) { "Committed" } else { "Aborted" };
    let lines = writes.iter().zip(outcomes).map(|(write, outcome)| {
        let verb = match write {
            Write::Create { .. } => "create",
            Write::SetData { .. } => "set",
            Write::Delete { .. } => "delete",
            _ => "check",
        };
        match outcome {
            Ok(Response::Created(path)) => format!("{verb} OK {path}"),
            Ok(_) => format!("{verb} OK"),
            Err(code) => format!("{verb} {}", format!("{code:?}").to_ascii_uppercase()),
        }
    });
    [verdict.to_owned()].into_iter().chain(lines).collect()
}

fn of_stat(stat: &Stat) -> Vec<String> {
    vec![
        format!("cZxid = {:#x}", stat.czxid.bits()),
        format!("ctime = {}", date(stat.ctime)),
        format!("mZxid = {:#x}", stat.mzxid.bits()),
        format!("mtime = {}", date(stat.mtime)),
        format!("pZxid = {:#x}", stat.pzxid.bits()),
        format!("cversion = {}", stat.cversion),
        format!("dataVersion = {}", stat.version),
        format!("aclVersion = {}", stat.aversion),
        format!("ephemeralOwner = {:#x}", stat.ephemeral_owner.map_or(0, |session| session.0)),
        format!("dataLength = {}", stat.data_length),
        format!("numChildren = {}", stat.num_children),
    ]
}

/// The simulated clock starts at the Unix epoch, and a run lasts a day at most.
fn date(time: Time) -> String {
    let seconds = time.0 / 1_000_000;
    let day = if seconds < 86_400 { "Thu Jan 01" } else { "Fri Jan 02" };
    format!("{day} {:02}:{:02}:{:02} UTC 1970", seconds / 3_600 % 24, seconds / 60 % 60, seconds % 60)
}
