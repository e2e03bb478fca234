//! What Curator's layer and the recipes print. zkCli has no words for these.

use std::rc::Rc;

use crate::api::{Code, EventType, KeeperState, Op, Outcome, Read, Response, WatchedEvent, Write};
use crate::base::sort;
use crate::client::curator::{ConnectionState, Namespace};
use crate::recipes::{Answer, CacheEvent};
use crate::shell::output::{self, list, text};
use crate::tree::Path;

/// With no reply to make a `CuratorEvent` from, Curator makes one from its being disconnected.
pub(super) const NEVER_SENT: &str = "CuratorEvent type:WATCHED resultCode:-4 path:null";

/// What a client hears without having waited for it.
#[derive(Clone, Debug, PartialEq)]
pub enum News {
    Watched(WatchedEvent),
    State(ConnectionState),
    Cache(CacheEvent),
    Recipe(Path, Result<Answer, Code>),
    Background(Rc<Op>, Outcome),
}

impl News {
    pub(super) fn without(mut self, namespace: &Namespace) -> Self {
        match &mut self {
            Self::Watched(WatchedEvent::Node(_, path))
            | Self::Cache(CacheEvent { path, .. })
            | Self::Recipe(path, Ok(_)) => {
                *path = namespace.unfix(path);
            }
            Self::Background(op, outcome) => {
                Namespace::map_paths(Rc::make_mut(op), &|path| namespace.unfix(path));
                outcome.iter_mut().for_each(|response| namespace.unfix_response(response));
            }
            _ => {}
        }
        self
    }

    /// `state` is the handle's own.
    pub(super) fn line(&self, state: KeeperState) -> Option<String> {
        Some(match self {
            Self::Watched(WatchedEvent::None(state)) => format!("WatchedEvent state:{state:?} type:None path:null"),
            Self::Watched(WatchedEvent::Node(kind, path)) => {
                use EventType::{ChildWatchRemoved, DataWatchRemoved, PersistentWatchRemoved};
                let is_local = matches!(kind, DataWatchRemoved | ChildWatchRemoved | PersistentWatchRemoved);
                format!(
                    "WatchedEvent state:{:?} type:{kind:?} path:{path}",
                    if is_local { state } else { KeeperState::SyncConnected }
                )
            }
            Self::State(state) => format!("ConnectionState {}", format!("{state:?}").to_ascii_uppercase()),
            Self::Cache(CacheEvent { kind, path, data: Some(data) }) => {
                format!("{} {path} = {}", kind.name(), text(data))
            }
            Self::Cache(CacheEvent { kind, path, data: None }) => format!("{} {path}", kind.name()),
            Self::Recipe(path, Ok(answer)) => of_answer(answer, path).pop()?,
            Self::Recipe(path, Err(code)) => output::of_error(*code, Some(path)),
            Self::Background(op, outcome) => of_background(op, outcome),
        })
    }
}

pub fn of_answer(answer: &Answer, path: &Path) -> Vec<String> {
    vec![match answer {
        Answer::Nothing | Answer::Reply(_) => return Vec::new(),
        Answer::Locked(_) => format!("Locked {path}"),
        Answer::Unlocked => format!("Unlocked {path}"),
        Answer::NotLocked => format!("Not locked {path}"),

        Answer::TimedOut => format!("Timed out {path}"),
        Answer::Cancelled => format!("Cancelled {path}"),
        Answer::Stored(token) => format!("Stored with token {token}"),
        Answer::Fenced { token, highest } => format!("Refused: token {token} is older than {highest}"),
        Answer::Master => format!("Master of {path}"),
        Answer::StandingBy => format!("Standing by for {path}"),
        Answer::Deposed => format!("No longer master of {path}"),
        Answer::Resigned => format!("Resigned {path}"),
        Answer::Enqueued(value) => format!("Enqueued {}", text(value)),
        Answer::Dequeued(value) => format!("Dequeued {}", text(value)),
        Answer::Id(id) => format!("Id {id}"),
        Answer::Registered => format!("Registered {path}"),
        Answer::Deregistered => format!("Deregistered {path}"),
        Answer::Instances(names) => format!("Instances of {path}: {}", list(sort::names(names))),
        Answer::Picked(Some(instance)) => format!("Picked {instance}"),
        Answer::Picked(None) => format!("No instances of {path}"),
        Answer::Published => format!("Published {path}"),
        Answer::Value(Some(value)) => format!("{path} = {}", text(value)),
        Answer::Value(None) => format!("{path} is not set"),
        Answer::Contents(nodes) if nodes.is_empty() => format!("Nothing cached for {path}"),
        Answer::Contents(nodes) => {
            return nodes.iter().map(|(path, data)| format!("{path} = {}", text(data))).collect();
        }
        Answer::Stopped => format!("Stopped {path}"),
        Answer::NotStarted => format!("Not started {path}"),
    }]
}

/// The fields of the `CuratorEvent` that a background call's callback is given.
fn of_background(op: &Op, outcome: &Outcome) -> String {
    let kind = match op {
        Op::Write(Write::Create { .. }) => "CREATE",
        Op::Write(Write::Delete { .. }) => "DELETE",
        Op::Write(Write::SetData { .. }) => "SET_DATA",
        Op::Write(Write::SetAcl { .. }) => "SET_ACL",
        Op::Write(_) => "TRANSACTION",
        Op::Read(Read::GetData { .. }) => "GET_DATA",
        Op::Read(Read::GetChildren { .. }) => "CHILDREN",
        Op::Read(Read::GetAcl { .. }) => "GET_ACL",
        Op::Read(_) => "EXISTS",
        Op::Sync { .. } => "SYNC",
    };
    let (code, detail) = match outcome {
        Ok(Response::Created(name, _)) => (None, format!(" name:{name}")),
        Ok(Response::Data(data, _)) => (None, format!(" data:{}", text(data))),
        Ok(Response::Children(names, _)) => (None, format!(" children:{}", list(sort::names(names)))),
        Ok(Response::Multi(outcomes)) => (outcomes.iter().find_map(|outcome| outcome.as_ref().err()), String::new()),
        outcome => (outcome.as_ref().err(), String::new()),
    };
    let (code, path) = (code.map_or(0, |&code| code as i32), op.path().map_or("null", Path::as_str));
    format!("CuratorEvent type:{kind} resultCode:{code} path:{path}{detail}")
}
