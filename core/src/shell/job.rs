//! A zkCli command under way. Most are one request; `ls -R` and `deleteall` walk the tree with many (`ZKUtil`).

use crate::api::{Code, Op, Outcome, Read, Response, Write};
use crate::shell::output;
use crate::tree::Path;

#[derive(Clone, Debug, PartialEq)]
pub enum Job {
    Call {
        op: Op,
        stat: bool,
    },
    /// Checks that the top of `ls -R` is there.
    ListTop {
        path: Path,
        watch: bool,
    },
    /// Depth first. `unvisited` is a stack.
    ListBelow {
        at: Path,
        unvisited: Vec<Path>,
        watch: bool,
    },
    /// Breadth first, up to `found[at]`.
    Collect {
        found: Vec<Path>,
        at: usize,
        batch: usize,
    },
    /// Deepest first, a batch to each multi.
    Delete {
        left: Vec<Path>,
        batch: usize,
    },
}

impl Job {
    /// The request that the job makes next.
    pub fn op(&self) -> Op {
        match self {
            Self::Call { op, .. } => op.clone(),
            Self::ListTop { path, watch } => Op::Read(Read::GetData { path: path.clone(), watch: *watch }),
            Self::ListBelow { at, watch, .. } => Op::Read(Read::GetChildren { path: at.clone(), watch: *watch }),
            Self::Collect { found, at, .. } => Op::Read(Read::GetChildren { path: found[*at].clone(), watch: false }),
            Self::Delete { left, batch } => {
                let deletes =
                    left.iter().rev().take(*batch).map(|path| Write::Delete { path: path.clone(), version: None });
                Op::Write(Write::Multi(deletes.collect()))
            }
        }
    }

    /// Takes the reply to [`Job::op`], and prints to `lines`. Returns what is left to do.
    pub fn on_reply(self, outcome: Outcome, lines: &mut Vec<String>) -> Result<Option<Self>, Code> {
        Ok(match (self, outcome) {
            (Self::Call { op, stat }, Ok(response)) => {
                lines.extend(output::of_call(&op, stat, &response));
                None
            }
            (Self::ListTop { path, watch }, Ok(_)) => {
                lines.push(path.to_string());
                Some(Self::ListBelow { at: path, unvisited: Vec::new(), watch })
            }
            // A node may vanish during the walk.
            (Self::ListBelow { at, mut unvisited, watch }, outcome @ (Ok(_) | Err(Code::NoNode))) => {
                if let Ok(Response::Children(names, _)) = outcome {
                    let children: Vec<Path> = output::sorted(&names).into_iter().map(|name| at.child(name)).collect();
                    lines.extend(children.iter().map(Path::to_string));
                    unvisited.extend(children.into_iter().rev());
                }
                unvisited.pop().map(|at| Self::ListBelow { at, unvisited, watch })
            }
            (Self::Collect { mut found, at, batch }, Ok(Response::Children(names, _))) => {
                let parent = found[at].clone();
                found.extend(names.iter().map(|name| parent.child(name)));
                let more = at + 1 < found.len();
                Some(if more {
                    Self::Collect { found, at: at + 1, batch }
                } else {
                    Self::Delete { left: found, batch }
                })
            }
            (Self::Delete { mut left, batch }, Ok(Response::Multi(outcomes))) if outcomes.iter().all(Result::is_ok) => {
                left.truncate(left.len() - outcomes.len());
                (!left.is_empty()).then_some(Self::Delete { left, batch })
            }
            (Self::Delete { .. }, _) => {
                lines.push("Failed to delete some node(s) in the subtree!".to_owned());
                None
            }
            (job, Err(code)) => {
                lines.push(output::of_failed_call(&job.op(), code));
                return Err(code);
            }
            (_, Ok(_)) => None,
        })
    }
}
