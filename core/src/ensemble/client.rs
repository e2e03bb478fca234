//! A client's calls (`CuratorFramework`), its caches and its locks.

use crate::api::{Code, CreateMode, EventType, Outcome, Read, Response, WatchedEvent, Write};
use crate::base::{ClientId, Duration, Zxid, sort};
use crate::ensemble::request::owned;
use crate::ensemble::{Ensemble, Error, Listener, Request, Result, Transaction, listener};
use crate::recipes::{Answer, CacheEvent, Scope};
use crate::scenario::Built;
use crate::shell::News;
use crate::tree::{Data, Path, Stat};

/// A clone is another handle on the same client. The other recipes are reached through [`Ensemble::run`].
#[derive(Clone)]
pub struct Client {
    pub(super) ensemble: Ensemble,
    pub(super) id: ClientId,
}

/// A copy of part of the tree that keeps itself up to date.
///
/// ```
/// use zooscope_core::Scope;
/// use zooscope_core::ensemble::Ensemble;
///
/// let ensemble = Ensemble::new(3)?;
/// let (alice, bob) = (ensemble.client("alice").start()?, ensemble.client("bob").start()?);
/// let cache = bob.cache("/config", Scope::Tree, |event| println!("{} {}", event.kind.name(), event.path))?;
///
/// alice.create("/config/db").data("10.0.0.7").creating_parents().run()?;
/// assert_eq!(cache.get("/config/db")?, Some(b"10.0.0.7".to_vec()));
/// # Ok::<(), zooscope_core::ensemble::Error>(())
/// ```
pub struct Cache {
    client: Client,
    path: Path,
}

/// One holding of the sequential lock. It lasts until it is released or its session ends, and only
/// [`ClientBuilder::on_state`](super::ClientBuilder::on_state) tells of the second.
///
/// ```
/// use zooscope_core::Duration;
/// use zooscope_core::ensemble::Ensemble;
///
/// let ensemble = Ensemble::new(3)?;
/// let (alice, bob) = (ensemble.client("alice").start()?, ensemble.client("bob").start()?);
/// let first = alice.lock("/locks/stock")?;
/// assert!(bob.try_lock("/locks/stock", Duration::seconds(5))?.is_none());
///
/// ensemble.run("crash alice")?;
/// let second = bob.lock("/locks/stock")?; // Once alice's session has expired.
/// assert!(second.token() > first.token());
/// second.release()?;
/// # Ok::<(), zooscope_core::ensemble::Error>(())
/// ```
#[must_use]
pub struct Lock {
    client: Client,
    path: Path,
    token: Zxid,
}

/// Takes from a reply what that kind of request is always answered with.
macro_rules! reply {
    ($response:pat => $value:expr) => {
        |outcome: Outcome| match outcome.map_err(Error::Keeper)? {
            $response => Ok($value),
            _ => Err(Error::Keeper(Code::RuntimeInconsistency)),
        }
    };
}

impl Client {
    pub fn create(&self, path: &str) -> Request<Path> {
        let create = Write::create(unchecked(path), None, CreateMode::PERSISTENT);
        Request::new(self, create, reply!(Response::Created(path, _) => path))
    }

    pub fn get(&self, path: &str) -> Request<(Vec<u8>, Stat)> {
        let read = Read::GetData { path: unchecked(path), watch: false };
        Request::new(self, read, reply!(Response::Data(data, stat) => (bytes(&data), stat)))
    }

    pub fn exists(&self, path: &str) -> Request<Option<Stat>> {
        Request::new(self, Read::Exists { path: unchecked(path), watch: false }, |outcome| match outcome {
            Err(Code::NoNode) => Ok(None),
            outcome => reply!(Response::Stat(stat) => Some(stat))(outcome),
        })
    }

    /// Sorted by name.
    pub fn children(&self, path: &str) -> Request<Vec<String>> {
        let read = Read::GetChildren { path: unchecked(path), watch: false };
        Request::new(
            self,
            read,
            reply!(Response::Children(names, _) => sort::names(&names).into_iter().map(str::to_owned).collect()),
        )
    }

    pub fn set(&self, path: &str, data: impl AsRef<[u8]>) -> Request<Stat> {
        let write = Write::SetData { path: unchecked(path), data: owned(data), version: None };
        Request::new(self, write, reply!(Response::Stat(stat) => stat))
    }

    pub fn delete(&self, path: &str) -> Request<()> {
        Request::new(self, Write::Delete { path: unchecked(path), version: None }, reply!(Response::Done => ()))
    }

    pub fn transaction(&self) -> Transaction {
        Transaction::new(self)
    }

    /// Adds the identity of `user:password` to this and every later connection.
    pub fn add_digest(&self, credentials: &str) -> Result<()> {
        self.ask(Built::AddDigest(credentials.into()), None).map(drop)
    }

    /// A watch on a node and its list of children that sets itself again after each event.
    pub fn watch(&self, path: &str, mut listen: impl FnMut(EventType) + 'static) -> Result<()> {
        let listener = listener(move |news| {
            if let News::Watched(WatchedEvent::Node(kind, _)) = news {
                listen(*kind);
            }
        });
        self.ask(Built::Watch(Path::parse(path)?), Some(listener)).map(drop)
    }

    /// Returns once the cache is loaded. A client has one cache at most for each path and scope.
    pub fn cache(&self, path: &str, scope: Scope, mut listen: impl FnMut(&CacheEvent) + 'static) -> Result<Cache> {
        let listener = listener(move |news| {
            if let News::Cache(event) = news {
                listen(event);
            }
        });
        let path = Path::parse(path)?;
        self.ask(Built::Cache(path.clone(), scope), Some(listener))?;
        Ok(Cache { client: self.clone(), path })
    }

    pub fn lock(&self, path: &str) -> Result<Lock> {
        self.acquire(path, None)?.ok_or(Error::Keeper(Code::SessionExpired))
    }

    /// With a timeout of zero, it takes the lock only if nobody has it.
    pub fn try_lock(&self, path: &str, timeout: Duration) -> Result<Option<Lock>> {
        self.acquire(path, Some(timeout))
    }

    /// Ends the session, and with it the client's ephemeral nodes and locks.
    pub fn close(self) -> Result<()> {
        self.ask(Built::Call(Write::CloseSession.into(), false), None).map(drop)
    }

    fn acquire(&self, path: &str, timeout: Option<Duration>) -> Result<Option<Lock>> {
        let path = Path::parse(path)?;
        let answer = self.ask(Built::Lock(path.clone(), timeout), None)?;
        Ok(if let Answer::Locked(token) = answer { Some(Lock { client: self.clone(), path, token }) } else { None })
    }

    pub(super) fn ask(&self, command: Built, listener: Option<Listener>) -> Result<Answer> {
        self.ensemble.command(self.id, command, listener)
    }
}

impl Cache {
    /// Each cached node's data, in order of path. No server is asked.
    pub fn nodes(&self) -> Result<Vec<(Path, Vec<u8>)>> {
        let Answer::Contents(nodes) = self.client.ask(Built::Cached(self.path.clone()), None)? else {
            return Ok(Vec::new());
        };
        Ok(nodes.into_iter().map(|(path, data)| (path, bytes(&data))).collect())
    }

    pub fn get(&self, path: &str) -> Result<Option<Vec<u8>>> {
        Ok(self.nodes()?.into_iter().find(|node| node.0.as_str() == path).map(|(_, data)| data))
    }

    pub fn close(self) -> Result<()> {
        self.client.ask(Built::Unwatch(self.path.clone()), None).map(drop)
    }
}

impl Lock {
    /// The czxid of its node. Every later holder's is higher, so a store can refuse a holder that is out of date.
    pub fn token(&self) -> Zxid {
        self.token
    }

    pub fn release(self) -> Result<()> {
        self.client.ask(Built::Unlock(self.path.clone()), None).map(drop)
    }
}

/// [`Request`] checks it before it goes anywhere.
fn unchecked(path: &str) -> Path {
    Path::trusted(path.into())
}

fn bytes(data: &Data) -> Vec<u8> {
    data.as_deref().unwrap_or_default().to_vec()
}
