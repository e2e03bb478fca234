//! One operation or transaction, to be run now or in the background.

use std::rc::Rc;

use crate::api::{CreateMode, Op, Outcome, Response, Version, Write};
use crate::client::curator::Call;
use crate::ensemble::{Client, Error, Result, listener};
use crate::recipes::Answer;
use crate::scenario::Built;
use crate::shell::News;
use crate::tree::{Acl, Data, Path, PathError, Stat};

/// An operation whose result is a `T`. Nothing is sent before [`Request::run`] or [`Request::in_background`].
#[must_use]
pub struct Request<T> {
    client: Client,
    /// The path is checked when the request is run, since a sequential node's may end in a slash.
    call: Call,
    result: fn(Outcome) -> Result<T>,
}

/// All of its operations take effect, under one zxid, or none does.
///
/// ```
/// use zooscope_core::Code;
/// use zooscope_core::ensemble::{Ensemble, Error};
///
/// let alice = Ensemble::new(3)?.client("alice").start()?;
/// alice.transaction().create("/from", "10").create("/to", "0").commit()?;
///
/// let transfer = || alice.transaction().check("/from", 0).set("/from", "7").set("/to", "3").commit();
/// assert_eq!(transfer(), Ok(()));
/// assert_eq!(transfer(), Err(Error::Keeper(Code::BadVersion)));
/// # Ok::<(), Error>(())
/// ```
#[must_use]
pub struct Transaction {
    client: Client,
    writes: Vec<std::result::Result<Write, PathError>>,
}

impl<T: 'static> Request<T> {
    pub(super) fn new(client: &Client, call: impl Into<Call>, result: fn(Outcome) -> Result<T>) -> Self {
        Self { client: client.clone(), call: call.into(), result }
    }

    pub fn run(self) -> Result<T> {
        let result = self.result;
        match self.send(None) {
            Ok(Answer::Reply(response)) => result(Ok(response)),
            Ok(_) => result(Ok(Response::Done)),
            Err(Error::Keeper(code)) => result(Err(code)),
            Err(other) => Err(other),
        }
    }

    /// The callback is given the result, or the error with its code, once there is one.
    ///
    /// ```
    /// use zooscope_core::Code;
    /// use zooscope_core::ensemble::{Ensemble, Error};
    ///
    /// let alice = Ensemble::new(3)?.client("alice").start()?;
    /// let (results, heard) = std::sync::mpsc::channel();
    /// alice.delete("/absent").in_background(move |result| results.send(result).unwrap())?;
    /// assert_eq!(heard.try_recv(), Ok(Err(Error::Keeper(Code::NoNode))));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn in_background(self, callback: impl FnOnce(Result<T>) + 'static) -> Result<()> {
        let (result, mut callback) = (self.result, Some(callback));
        let listener = listener(move |news| {
            if let (News::Background(_, outcome), Some(callback)) = (news, callback.take()) {
                callback(result(outcome.clone()));
            }
        });
        self.send(Some(listener)).map(drop)
    }

    fn send(self, listener: Option<super::Listener>) -> Result<Answer> {
        match &*self.call.op {
            Op::Write(Write::Create { path, mode, .. }) if mode.sequential => Path::parse_prefix(path.as_str())?,
            op => Path::parse(op.path().map_or("/", Path::as_str))?,
        };
        self.client.ask(Built::Call(self.call, listener.is_some()), listener)
    }

    fn with_version(mut self, expected: i32) -> Self {
        if let Op::Write(Write::SetData { version, .. } | Write::Delete { version, .. }) =
            Rc::make_mut(&mut self.call.op)
        {
            *version = exactly(expected);
        }
        self
    }
}

/// A create.
impl Request<Path> {
    /// Without this, the node holds the client's address, as with Curator.
    pub fn data(self, bytes: impl AsRef<[u8]>) -> Self {
        self.change(|data, _, _| *data = owned(bytes))
    }

    pub fn mode(self, new: CreateMode) -> Self {
        self.change(|_, _, mode| *mode = new)
    }

    pub fn acl(self, new: Acl) -> Self {
        self.change(|_, acl, _| *acl = new)
    }

    pub fn creating_parents(mut self) -> Self {
        self.call.parents = Some(CreateMode::PERSISTENT);
        self
    }

    pub fn creating_parent_containers(mut self) -> Self {
        self.call.parents = Some(CreateMode::CONTAINER);
        self
    }

    /// Gives the name a unique prefix, so that a retry finds the node of a try whose reply was lost.
    pub fn protected(mut self) -> Self {
        self.call.protected = true;
        self
    }

    fn change(mut self, change: impl FnOnce(&mut Data, &mut Acl, &mut CreateMode)) -> Self {
        if let Op::Write(Write::Create { data, acl, mode, .. }) = Rc::make_mut(&mut self.call.op) {
            change(data, acl, mode);
        }
        self
    }
}

/// A set.
impl Request<Stat> {
    pub fn version(self, expected: i32) -> Self {
        self.with_version(expected)
    }
}

/// A delete.
impl Request<()> {
    pub fn version(self, expected: i32) -> Self {
        self.with_version(expected)
    }

    pub fn deleting_children(mut self) -> Self {
        self.call.children = true;
        self
    }

    /// If the retries run out, the caller gets the error and the delete carries on unseen.
    pub fn guaranteed(mut self) -> Self {
        self.call.guaranteed = true;
        self
    }
}

impl Transaction {
    pub(super) fn new(client: &Client) -> Self {
        Self { client: client.clone(), writes: Vec::new() }
    }

    pub fn create(self, path: &str, data: impl AsRef<[u8]>) -> Self {
        self.with(path, |path| Write::create(path, owned(data), CreateMode::PERSISTENT))
    }

    pub fn set(self, path: &str, data: impl AsRef<[u8]>) -> Self {
        self.with(path, |path| Write::SetData { path, data: owned(data), version: None })
    }

    pub fn delete(self, path: &str) -> Self {
        self.with(path, |path| Write::Delete { path, version: None })
    }

    /// The transaction fails unless the node has this dataVersion.
    pub fn check(self, path: &str, version: i32) -> Self {
        self.with(path, |path| Write::Check { path, version: exactly(version) })
    }

    /// The error is that of the operation that was refused.
    pub fn commit(self) -> Result<()> {
        let writes = self.writes.into_iter().collect::<std::result::Result<_, _>>()?;
        let first_error = |outcome| match outcome {
            Ok(Response::Multi(outcomes)) => {
                outcomes.into_iter().try_for_each(|each| each.map(drop)).map_err(Error::Keeper)
            }
            outcome => outcome.map(drop).map_err(Error::Keeper),
        };
        Request::new(&self.client, Write::Multi(writes), first_error).run()
    }

    fn with(mut self, path: &str, write: impl FnOnce(Path) -> Write) -> Self {
        self.writes.push(Path::parse(path).map(write));
        self
    }
}

pub fn owned(bytes: impl AsRef<[u8]>) -> Data {
    Some(bytes.as_ref().into())
}

fn exactly(version: i32) -> Version {
    (version != -1).then_some(version)
}
