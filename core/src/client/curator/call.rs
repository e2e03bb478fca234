//! One of Curator's calls, and the requests that it takes (`CreateBuilderImpl`, `DeleteBuilderImpl`, `ZKPaths`).
//!
//! None of these conveniences is atomic. Each is a series of ordinary requests, with others' in between.

use std::rc::Rc;

use crate::api::{Code, CreateMode, Op, Outcome, Read, Response, Write};
use crate::base::{Random, SessionId};
use crate::client::curator::io::Outbox;
use crate::client::curator::{Fact, Retry};
use crate::tree::Path;

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub op: Rc<Op>,
    pub retry: Retry,
    /// No thread waits for it, and it is never sent without a connection.
    pub background: bool,
    /// A create makes its missing parents, in this mode.
    pub parents: Option<CreateMode>,
    /// This path is made first, of containers, if it is missing.
    pub ensured: Option<Path>,
    /// It is a cache that wants `ensured`, and not a namespace.
    pub is_for_cache: bool,
    /// The name of the node to create is unique, so that a retry can look for it first.
    pub protected: bool,
    /// A delete takes the node's descendants too.
    pub children: bool,
    /// A delete that runs out of retries carries on unseen.
    pub guaranteed: bool,
}

/// How far a call has got.
#[derive(Clone, Debug, PartialEq)]
pub enum Stage {
    Main,
    /// Going up from `target` to the deepest node that exists, and then down again.
    Probing {
        at: Path,
        target: Path,
        mode: CreateMode,
    },
    Making {
        at: Path,
        target: Path,
        mode: CreateMode,
    },
    /// Did the create whose reply was lost take effect?
    Finding,
    Confirming(Path),
    /// It did, but nobody wants that node any more.
    Discarding(Path),
    /// Depth first. Each node has a flag that says whether its children have been listed.
    Emptying(Vec<(Path, bool)>),
}

pub enum Next {
    Stage(Stage),
    Done(Outcome),
}

impl Stage {
    /// Whether it is part of a protected create's search for its own node.
    pub(super) fn is_search(&self) -> bool {
        matches!(self, Self::Finding | Self::Confirming(_) | Self::Discarding(_))
    }
}

impl From<Op> for Call {
    fn from(op: Op) -> Self {
        let (op, retry) = (Rc::new(op), Retry::default());
        Self {
            op,
            retry,
            background: false,
            parents: None,
            ensured: None,
            is_for_cache: false,
            protected: false,
            children: false,
            guaranteed: false,
        }
    }
}

impl From<Write> for Call {
    fn from(write: Write) -> Self {
        Op::Write(write).into()
    }
}

impl From<Read> for Call {
    fn from(read: Read) -> Self {
        Op::Read(read).into()
    }
}

pub fn uuid(random: &mut Random) -> String {
    let [a, b, c, d, e, f, g, h] = [(); 8].map(|()| random.below(1 << 16));
    format!("{a:04x}{b:04x}-{c:04x}-{d:04x}-{e:04x}-{f:04x}{g:04x}{h:04x}")
}

impl Call {
    /// Puts `_c_<uuid>-` before the name of the node to create.
    pub fn protect(mut self, random: &mut Random) -> Self {
        if let Op::Write(Write::Create { path, .. }) = Rc::make_mut(&mut self.op) {
            *path = path.parent().child(&format!("_c_{}-{}", uuid(random), path.name()));
            self.protected = true;
        }
        self
    }

    pub fn path(&self) -> Path {
        self.op.path().cloned().unwrap_or_else(Path::root)
    }

    /// A retry starts here too.
    pub(super) fn first_stage(&self, is_retry: bool) -> Stage {
        match &self.ensured {
            Some(path) => Stage::Probing { at: path.clone(), target: path.clone(), mode: CreateMode::CONTAINER },
            None if is_retry && self.protected => Stage::Finding,
            None => Stage::Main,
        }
    }

    pub(super) fn request(&self, stage: &Stage) -> Rc<Op> {
        let list = |path| Op::Read(Read::GetChildren { path, watch: false });
        let delete = |path: &Path| Op::Write(Write::Delete { path: path.clone(), version: None });
        Rc::new(match stage {
            Stage::Main => return self.op.clone(),
            Stage::Probing { at, .. } | Stage::Confirming(at) => {
                Op::Read(Read::Exists { path: at.clone(), watch: false })
            }
            Stage::Making { at, mode, .. } => Op::Write(Write::create(at.clone(), Some(Rc::from([])), *mode)),
            Stage::Finding => list(self.path().parent()),
            Stage::Discarding(node) => delete(node),
            Stage::Emptying(stack) => match &stack[stack.len() - 1] {
                (path, false) => list(path.clone()),
                (path, true) => delete(path),
            },
        })
    }

    fn make(&self, at: Path, target: Path, mode: CreateMode, out: &mut Outbox) -> Stage {
        if self.is_for_cache {
            out.report(Fact::ParentMissing { path: at.clone(), is_for_cache: true });
        }
        Stage::Making { at, target, mode }
    }

    /// Takes the reply to a stage's request. A call that `is_abandoned` only cleans up.
    pub(super) fn on_reply(
        &mut self,
        stage: Stage,
        outcome: Outcome,
        session: Option<SessionId>,
        is_abandoned: bool,
        out: &mut Outbox,
    ) -> Next {
        let create_again = if is_abandoned { Next::Done(Ok(Response::Done)) } else { Next::Stage(Stage::Main) };
        Next::Stage(match (stage, outcome) {
            (Stage::Main, Err(Code::NoNode)) if self.parents.is_some() => {
                let parent = self.path().parent();
                out.report(Fact::ParentMissing { path: parent.clone(), is_for_cache: false });
                Stage::Probing { at: parent.clone(), target: parent, mode: self.parents.unwrap_or_default() }
            }
            (Stage::Main, Err(Code::NotEmpty)) if self.children => {
                out.report(Fact::Emptying { path: self.path() });
                Stage::Emptying(vec![(self.path(), false)])
            }
            (Stage::Probing { at, target, mode }, Err(Code::NoNode)) if at.parent().is_root() => {
                self.make(at, target, mode, out)
            }
            (Stage::Probing { at, target, mode } | Stage::Making { at, target, mode }, Err(Code::NoNode)) => {
                Stage::Probing { at: at.parent(), target, mode }
            }
            (
                Stage::Probing { at, target, mode } | Stage::Making { at, target, mode },
                Ok(_) | Err(Code::NodeExists),
            ) => match at.step_towards(&target) {
                Some(at) => self.make(at, target, mode, out),
                None => {
                    self.ensured = None;
                    Stage::Main
                }
            },
            (Stage::Finding, Ok(Response::Children(names, _))) => {
                let path = self.path();
                let Some(name) = names.iter().find(|name| name.starts_with(path.name())) else { return create_again };
                Stage::Confirming(path.parent().child(name))
            }
            (Stage::Confirming(node), Ok(Response::Stat(stat))) => {
                // An ephemeral node of an earlier session could vanish at any moment.
                if is_abandoned || stat.ephemeral_owner.is_some_and(|owner| Some(owner) != session) {
                    return Next::Stage(Stage::Discarding(node));
                }
                out.report(Fact::OwnNodeFound { node: node.clone() });
                return Next::Done(Ok(Response::Created(node, stat)));
            }
            (Stage::Finding | Stage::Confirming(_) | Stage::Discarding(_), Ok(_) | Err(Code::NoNode)) => {
                return create_again;
            }
            (Stage::Emptying(stack), outcome) => return empty(stack, outcome),
            (_, outcome) => return Next::Done(outcome),
        })
    }
}

fn empty(mut stack: Vec<(Path, bool)>, outcome: Outcome) -> Next {
    let Some((path, _)) = stack.pop() else { return Next::Done(outcome) };
    match outcome {
        Ok(Response::Children(names, _)) => {
            stack.push((path.clone(), true));
            stack.extend(names.iter().rev().map(|name| (path.child(name), false)));
        }
        // Someone has added a child meanwhile.
        Err(Code::NotEmpty) => stack.push((path, false)),
        Ok(_) | Err(Code::NoNode) => {}
        Err(code) => return Next::Done(Err(code)),
    }
    if stack.is_empty() { Next::Done(Ok(Response::Done)) } else { Next::Stage(Stage::Emptying(stack)) }
}
