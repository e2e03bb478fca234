//! A local copy of part of the tree: Curator's `NodeCache`, `PathChildrenCache` and `TreeCache`.
//!
//! ```text
//! read each node, with a watch
//! report whatever differs from the copy
//! on an event: read that node again
//! on reconnecting: read them all again
//! ```
//!
//! So the copy always catches up with the present, and may skip any number of states on the way.

use std::rc::Rc;

use rpds::{RedBlackTreeMap, RedBlackTreeSet};

use crate::api::{Code, EventType, Op, Outcome, Read, Response, WatchedEvent};
use crate::base::{named, sort};
use crate::client::curator::{Call, ConnectionState, Signal};
use crate::recipes::{Answer, Line, RecipeFact as Fact, Said, Zk};
use crate::tree::{Data, Path, Stat};

named! {
    Scope {
        Node = "node",
        Children = "children",
        Tree = "tree",
    }
}

named! {
    /// What a cache of children says of those that it finds at the start.
    StartMode {
        Normal = "normal",
        PostInitializedEvent = "post",
        BuildInitialCache = "build",
    }
}

named! {
    CacheEventType {
        NodeChanged = "NODE_CHANGED",
        ChildAdded = "CHILD_ADDED",
        ChildUpdated = "CHILD_UPDATED",
        ChildRemoved = "CHILD_REMOVED",
        NodeAdded = "NODE_ADDED",
        NodeUpdated = "NODE_UPDATED",
        NodeRemoved = "NODE_REMOVED",
        Initialized = "INITIALIZED",
        ConnectionSuspended = "CONNECTION_SUSPENDED",
        ConnectionLost = "CONNECTION_LOST",
        ConnectionReconnected = "CONNECTION_RECONNECTED",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct CacheEvent {
    pub kind: CacheEventType,
    pub path: Path,
    /// `None` unless the event is about a node that exists.
    pub data: Option<Data>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cache {
    pub scope: Scope,
    start: StartMode,
    pub nodes: RedBlackTreeMap<Path, (Data, Stat)>,
    /// Those of the last list that are in the copy. A long list then costs one look-up for each new name only.
    known: Rc<Vec<Rc<str>>>,
    /// Those of a tree whose data and children have been asked for together. Only they may enter the copy.
    entering: RedBlackTreeSet<Rc<str>>,
    unanswered: u32,
    is_initialized: bool,
}

#[derive(Clone, Copy)]
enum Change {
    Added,
    Updated,
    Removed,
}

impl Cache {
    pub fn start(scope: Scope, start: StartMode, zk: &mut Zk) -> Self {
        let (nodes, known, entering) = (RedBlackTreeMap::new(), Rc::default(), RedBlackTreeSet::new());
        let mut cache = Self { scope, start, nodes, known, entering, unanswered: 0, is_initialized: false };
        cache.read_top(zk);
        cache
    }

    pub fn line(&self) -> Line {
        if self.unanswered > 0 { Line::Read } else { Line::Wait }
    }

    pub fn on(&mut self, signal: Signal, zk: &mut Zk) {
        match signal {
            Signal::Reply(op, outcome) => self.on_reply(&op, outcome, zk),
            Signal::Event(WatchedEvent::Node(kind, path)) => self.on_event(kind, &path, zk),
            Signal::State(state) => self.on_state(state, zk),
            _ => {}
        }
    }

    fn on_event(&mut self, kind: EventType, path: &Path, zk: &mut Zk) {
        match kind {
            _ if self.scope == Scope::Node => self.read_top(zk),
            EventType::NodeDeleted => self.on_gone(path, zk),
            EventType::NodeChildrenChanged | EventType::ChildWatchRemoved => self.read(list(path), zk),
            EventType::NodeCreated => self.read_node(path, zk),
            _ => self.read(get(path), zk),
        }
    }

    fn on_state(&mut self, state: ConnectionState, zk: &mut Zk) {
        let kind = match state {
            ConnectionState::Connected => return,
            ConnectionState::Suspended => CacheEventType::ConnectionSuspended,
            ConnectionState::Reconnected => CacheEventType::ConnectionReconnected,
            ConnectionState::Lost => CacheEventType::ConnectionLost,
        };
        if self.scope != Scope::Node {
            zk.said.push(Said::Cached(CacheEvent { kind, path: zk.path.clone(), data: None }));
        }
        if state == ConnectionState::Lost {
            self.unanswered = 0;
            self.is_initialized &= self.scope != Scope::Tree;
        } else if state == ConnectionState::Reconnected {
            self.read_top(zk);
            let below: Vec<Path> = self.nodes.keys().filter(|path| *path != zk.path).cloned().collect();
            below.iter().for_each(|path| self.read_node(path, zk));
        }
    }

    fn on_reply(&mut self, op: &Op, outcome: Outcome, zk: &mut Zk) {
        let path = op.path().unwrap_or(zk.path);
        let is_entering = matches!(op, Op::Read(Read::GetData { .. })) && self.entering.remove_mut(path.as_str());
        let is_dead = self.scope == Scope::Tree && !is_entering && path != zk.path && !self.nodes.contains_key(path);
        match (op, outcome) {
            // A late answer does not bring a node back. If it has been made again, its parent's list will.
            (_, Ok(Response::Data(..))) if is_dead => {}
            (_, Ok(Response::Stat(_))) => self.read_node(path, zk),
            (_, Ok(Response::Data(data, stat))) => self.on_data(path, data, stat, zk),
            (_, Ok(Response::Children(names, _))) => self.on_children(path, names, zk),
            (Op::Read(Read::Exists { .. }), Err(Code::NoNode)) => self.remove(path, zk),
            (_, Err(Code::NoNode)) => self.on_gone(path, zk),
            (_, Err(code)) if zk.path.is_within(path) => return zk.fail(code),
            // A node below that it may not read stays out of the copy.
            _ => {}
        }
        self.unanswered -= 1;
        if self.unanswered == 0 && !std::mem::replace(&mut self.is_initialized, true) {
            if self.scope == Scope::Tree || self.start == StartMode::PostInitializedEvent {
                self.tell(CacheEvent { kind: CacheEventType::Initialized, path: zk.path.clone(), data: None }, zk);
            }
            zk.answer(Answer::Nothing);
        }
    }

    fn on_data(&mut self, path: &Path, data: Data, stat: Stat, zk: &mut Zk) {
        let old = self.nodes.get(path).map(|&(_, old)| old);
        self.nodes.insert_mut(path.clone(), (data.clone(), stat));
        let change = match old {
            None => Change::Added,
            Some(old) if old.mzxid != stat.mzxid || (self.scope == Scope::Node && old != stat) => Change::Updated,
            Some(_) => return,
        };
        self.report(change, path, Some(data), zk);
    }

    fn on_children(&mut self, parent: &Path, mut names: Vec<Rc<str>>, zk: &mut Zk) {
        let (mut known, mut new) = (self.known.iter().peekable(), Vec::new());
        names.retain(|name| {
            let is_known = known.next_if(|known| Rc::ptr_eq(known, name)).is_some()
                || self.nodes.contains_key(&parent.child(name));
            new.extend((!is_known).then(|| name.clone()));
            is_known
        });
        self.known = Rc::new(names);
        // A tree cache goes by name, and a cache of children takes them as they come.
        let new = if self.scope == Scope::Tree { sort::names(&new) } else { new.iter().map(|name| &**name).collect() };
        new.into_iter().for_each(|name| self.read_node(&parent.child(name), zk));
    }

    /// No parent is watched for the top node, so it needs a watch of its own for its return.
    fn on_gone(&mut self, path: &Path, zk: &mut Zk) {
        self.remove(path, zk);
        match self.scope {
            _ if path != zk.path => {}
            Scope::Children => self.read_top(zk),
            Scope::Node | Scope::Tree => self.read(exists(path), zk),
        }
    }

    /// Descendants go first.
    fn remove(&mut self, top: &Path, zk: &mut Zk) {
        let gone: Vec<Path> = if self.scope == Scope::Children && top != zk.path {
            self.nodes.get(top).map(|_| top.clone()).into_iter().collect()
        } else {
            self.nodes.keys().rev().filter(|path| path.is_within(top)).cloned().collect()
        };
        for path in gone {
            if let Some(place) = self.known.iter().position(|name| **name == *path.name()) {
                Rc::make_mut(&mut self.known).remove(place);
            }
            self.nodes.remove_mut(&path);
            self.report(Change::Removed, &path, None, zk);
        }
    }

    fn read_top(&mut self, zk: &mut Zk) {
        match self.scope {
            Scope::Node => self.read(
                Call {
                    is_for_cache: true,
                    ensured: Some(zk.path.parent()).filter(|parent| !parent.is_root()),
                    ..exists(zk.path)
                },
                zk,
            ),
            Scope::Children => {
                self.read(Call { is_for_cache: true, ensured: Some(zk.path.clone()), ..list(zk.path) }, zk)
            }
            Scope::Tree => self.read_node(zk.path, zk),
        }
    }

    fn read_node(&mut self, path: &Path, zk: &mut Zk) {
        self.read(get(path), zk);
        if self.scope == Scope::Tree {
            self.entering.insert_mut(path.as_str().into());
            self.read(list(path), zk);
        }
    }

    fn read(&mut self, call: Call, zk: &mut Zk) {
        self.unanswered += 1;
        zk.call(call);
    }

    fn report(&self, change: Change, path: &Path, data: Option<Data>, zk: &mut Zk) {
        use CacheEventType as Kind;
        let kinds = match self.scope {
            Scope::Node => [Kind::NodeChanged; 3],
            Scope::Children => [Kind::ChildAdded, Kind::ChildUpdated, Kind::ChildRemoved],
            Scope::Tree => [Kind::NodeAdded, Kind::NodeUpdated, Kind::NodeRemoved],
        };
        if self.is_initialized || self.start != StartMode::BuildInitialCache {
            self.tell(CacheEvent { kind: kinds[change as usize], path: path.clone(), data }, zk);
        }
    }

    fn tell(&self, event: CacheEvent, zk: &mut Zk) {
        zk.report(Fact::Cached { kind: event.kind, path: event.path.clone() });
        zk.said.push(Said::Cached(event));
    }
}

fn exists(path: &Path) -> Call {
    Read::Exists { path: path.clone(), watch: true }.into()
}

fn get(path: &Path) -> Call {
    Read::GetData { path: path.clone(), watch: true }.into()
}

fn list(path: &Path) -> Call {
    Read::GetChildren { path: path.clone(), watch: true }.into()
}
