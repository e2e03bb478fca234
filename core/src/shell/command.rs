//! What can be typed at a client's prompt.

use std::rc::Rc;

use crate::api::Op;
use crate::time::Duration;
use crate::tree::Path;

#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    /// As typed, without the prompt, a comment or `&`.
    pub text: Rc<str>,
    /// A line that zkCli prints first, about an old form of the command.
    pub notice: Option<String>,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// One request. `stat` is the `-s` flag.
    Call {
        op: Op,
        stat: bool,
    },
    ListTree {
        path: Path,
        watch: bool,
    },
    DeleteAll {
        path: Path,
        batch: usize,
    },
    Lock {
        path: Path,
        timeout: Option<Duration>,
    },
    Unlock {
        path: Path,
    },
    /// zkCli turns the command down by itself, with this line.
    Reject(String),
}
