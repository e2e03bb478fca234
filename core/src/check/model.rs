//! ZooKeeper as one plain sequential program: no replicas, no log, no network.
//!
//! It runs the clients' own requests, and shares no logic with the server, so that a mistake there cannot hide here.

use std::rc::Rc;

use rpds::RedBlackTreeMap;

use crate::api::{Code, EventType, Outcome, Read, Response, Version, Write};
use crate::ids::{SessionId, Zxid};
use crate::time::Time;
use crate::tree::{Data, Path, Stat};

#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    nodes: RedBlackTreeMap<Rc<str>, Node>,
    pub sessions: Rc<Vec<SessionId>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub data: Data,
    pub stat: Stat,
    next_sequence: i32,
}

/// Who makes a write, and its place in the order.
#[derive(Clone, Copy)]
pub struct Stamp {
    pub session: SessionId,
    pub zxid: Zxid,
    pub time: Time,
}

pub type Events = Vec<(EventType, Rc<str>)>;

impl Model {
    pub fn new() -> Self {
        let mut model = Self { nodes: RedBlackTreeMap::new(), sessions: Rc::default() };
        for (path, children) in [("/", 1), ("/zookeeper", 2), ("/zookeeper/config", 0), ("/zookeeper/quota", 0)] {
            let mut node = Node::new(Some(Rc::from([])), Zxid::default(), Time(0), None);
            (node.stat.num_children, node.stat.cversion) = (children, -children);
            model.nodes.insert_mut(path.into(), node);
        }
        model
    }

    pub fn node(&self, path: &str) -> Option<&Node> {
        self.nodes.get(path)
    }

    pub fn size(&self) -> usize {
        self.nodes.size()
    }

    /// Lists come sorted.
    pub fn read(&self, read: &Read, session: SessionId) -> Outcome {
        let node = |path: &Path| self.node(path.as_str()).ok_or(Code::NoNode);
        Ok(match read {
            Read::Exists { path, .. } => Response::Stat(node(path)?.stat),
            Read::GetData { path, .. } => Response::Data(node(path)?.data.clone(), node(path)?.stat),
            Read::GetChildren { path, .. } => {
                let names = self.below(path.as_str()).filter(|rest| !rest.contains('/'));
                Response::Children(names.map(Rc::from).collect(), node(path)?.stat)
            }
            Read::GetAllChildrenNumber { path } => {
                node(path).map(|_| Response::Count(self.below(path.as_str()).count()))?
            }
            Read::GetEphemerals { prefix } => {
                let owned = self.owned_by(session).filter(|path| path.starts_with(prefix.as_str()));
                Response::Paths(owned.filter_map(|path| Path::parse(path).ok()).collect())
            }
        })
    }

    pub fn write(&mut self, write: &Write, stamp: Stamp, events: &mut Events) -> Outcome {
        match write {
            Write::CreateSession { .. } => Rc::make_mut(&mut self.sessions).push(stamp.session),
            Write::CloseSession => {
                Rc::make_mut(&mut self.sessions).retain(|&session| session != stamp.session);
                let owned: Vec<Rc<str>> = self.owned_by(stamp.session).cloned().collect();
                owned.iter().for_each(|path| self.remove(path, stamp, events));
            }
            _ if !self.sessions.contains(&stamp.session) => return Err(Code::SessionExpired),
            Write::Create { path, data, mode } => {
                let parent = self.node(parent_of(path.as_str())).ok_or(Code::NoNode)?;
                let name =
                    if mode.sequential { format!("{path}{:010}", parent.next_sequence) } else { path.to_string() };
                if self.node(&name).is_some() {
                    return Err(Code::NodeExists);
                } else if parent.stat.ephemeral_owner.is_some() {
                    return Err(Code::NoChildrenForEphemerals);
                }
                let (created, name) = (Path::parse(&name).map_err(|_| Code::BadArguments)?, Rc::<str>::from(name));
                let node = Node::new(data.clone(), stamp.zxid, stamp.time, mode.ephemeral.then_some(stamp.session));
                self.nodes.insert_mut(name.clone(), node);
                events.push((EventType::NodeCreated, name.clone()));
                self.count_child(&name, 1, stamp, events);
                return Ok(Response::Created(created));
            }
            Write::Delete { path, version } => {
                // Only the built-in nodes were never created.
                if self.node(path.as_str()).is_some_and(|node| node.stat.czxid == Zxid::default()) {
                    return Err(Code::BadArguments);
                } else if self.versioned(path, *version)?.stat.num_children > 0 {
                    return Err(Code::NotEmpty);
                }
                self.remove(&path.as_str().into(), stamp, events);
            }
            Write::SetData { path, data, version } => {
                let node = self.versioned(path, *version)?;
                node.data = data.clone();
                let (version, data_length) = (node.stat.version + 1, data.as_deref().unwrap_or_default().len());
                node.stat = Stat { mzxid: stamp.zxid, mtime: stamp.time, version, data_length, ..node.stat };
                events.push((EventType::NodeDataChanged, path.as_str().into()));
                return Ok(Response::Stat(node.stat));
            }
            Write::Check { path, version } => drop(self.versioned(path, *version)?),
            Write::Multi(writes) => return Ok(Response::Multi(self.all_or_nothing(writes, stamp, events))),
        }
        Ok(Response::Done)
    }

    fn all_or_nothing(&mut self, writes: &[Write], stamp: Stamp, events: &mut Events) -> Vec<Outcome> {
        let mut draft = self.clone();
        let outcomes: Vec<Outcome> = writes.iter().map(|write| draft.write(write, stamp, events)).collect();
        let Some(failed) = outcomes.iter().position(Result::is_err) else {
            *self = draft;
            return outcomes;
        };
        events.clear();
        let undone = |(index, outcome)| match index {
            _ if index < failed => Ok(Response::Done),
            _ if index > failed => Err(Code::RuntimeInconsistency),
            _ => outcome,
        };
        outcomes.into_iter().enumerate().map(undone).collect()
    }

    fn versioned(&mut self, path: &Path, version: Version) -> Result<&mut Node, Code> {
        let node = self.nodes.get_mut(path.as_str()).ok_or(Code::NoNode)?;
        if version.unwrap_or(node.stat.version) == node.stat.version { Ok(node) } else { Err(Code::BadVersion) }
    }

    fn remove(&mut self, path: &Rc<str>, stamp: Stamp, events: &mut Events) {
        self.nodes.remove_mut(&**path);
        events.push((EventType::NodeDeleted, path.clone()));
        self.count_child(path, -1, stamp, events);
    }

    fn count_child(&mut self, child: &str, change: i32, stamp: Stamp, events: &mut Events) {
        let Some(Node { stat, next_sequence, .. }) = self.nodes.get_mut(parent_of(child)) else { return };
        *stat =
            Stat { pzxid: stamp.zxid, cversion: stat.cversion + 1, num_children: stat.num_children + change, ..*stat };
        *next_sequence += change.max(0);
        events.push((EventType::NodeChildrenChanged, parent_of(child).into()));
    }

    /// The descendants, relative to `path`.
    fn below(&self, path: &str) -> impl Iterator<Item = &str> {
        let prefix: Rc<str> = format!("{}/", path.trim_end_matches('/')).into();
        let following = self.nodes.range(prefix.clone()..);
        following.map_while(move |(other, _)| other.strip_prefix(&*prefix)).filter(|rest| !rest.is_empty())
    }

    fn owned_by(&self, session: SessionId) -> impl Iterator<Item = &Rc<str>> {
        self.nodes.iter().filter(move |(_, node)| node.stat.ephemeral_owner == Some(session)).map(|(path, _)| path)
    }
}

impl Node {
    fn new(data: Data, zxid: Zxid, time: Time, ephemeral_owner: Option<SessionId>) -> Self {
        let stat = Stat {
            czxid: zxid,
            mzxid: zxid,
            pzxid: zxid,
            ctime: time,
            mtime: time,
            version: 0,
            cversion: 0,
            aversion: 0,
            ephemeral_owner,
            data_length: data.as_deref().unwrap_or_default().len(),
            num_children: 0,
        };
        Self { data, stat, next_sequence: 0 }
    }
}

fn parent_of(path: &str) -> &str {
    &path[..path.rfind('/').unwrap_or(0).max(1)]
}
