//! What lies outside ZooKeeper: the store that a lock protects, and an onlooker's tally of each recipe's results.

use std::rc::Rc;

use rpds::{RedBlackTreeMap, Vector};

use crate::event::{Event, Lock, Recipe};
use crate::ids::{ClientId, Zxid};
use crate::recipes::RecipeKind;
use crate::shell::output::text;
use crate::tree::{Data, Path};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outside {
    /// Whether the store refuses a token older than one that it has seen.
    pub fencing: bool,
    pub records: RedBlackTreeMap<Path, Record>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    /// The recipe that last used the path.
    pub kind: RecipeKind,
    tenures: Vector<Tenure>,
    pub writes: Vector<StoreWrite>,
    highest_token: Zxid,
    /// The ids, items or instances that clients have been given.
    pub handed: Vector<(ClientId, Rc<str>)>,
}

/// One holding of a lock, and how many waiters its end woke.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Tenure {
    token: Zxid,
    woken: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct StoreWrite {
    pub client: ClientId,
    pub value: Data,
    pub token: Zxid,
    pub accepted: bool,
}

/// A waiter is woken long before this many others have held the lock.
const TENURES_SEARCHED: usize = 64;

impl Outside {
    pub fn record(&self, path: &Path) -> Option<&Record> {
        self.records.get(path)
    }

    /// Returns the highest token seen before, and whether the write was accepted.
    pub fn store(&mut self, lock: &Path, client: ClientId, token: Zxid, value: Data) -> (Zxid, bool) {
        let Some(record) = self.records.get_mut(lock) else { return (token, true) };
        let highest = record.highest_token;
        let accepted = !self.fencing || token >= highest;
        record.highest_token = highest.max(token);
        record.writes.push_back_mut(StoreWrite { client, value, token, accepted });
        (highest, accepted)
    }

    pub fn witness(&mut self, client: ClientId, event: &Event) {
        match event {
            Event::Lock(Lock::Requested { path, style }) => drop(self.open(path, RecipeKind::Lock(*style))),
            &Event::Lock(Lock::Acquired { ref path, token, style, .. }) => {
                self.open(path, RecipeKind::Lock(style)).tenures.push_back_mut(Tenure { token, woken: None });
            }
            Event::Lock(Lock::Releasing { path, token }) => self.count_woken(path, *token, 0),
            Event::Lock(
                Lock::Woken { ahead, czxid, deleted: true }
                | Lock::Presumed { ahead, czxid, deleted: true }
                | Lock::Stampeded { ahead, czxid, .. },
            ) => self.count_woken(&ahead.parent(), *czxid, 1),
            Event::Recipe(Recipe::Standing { path, style }) => drop(self.open(path, RecipeKind::Master(*style))),
            Event::Recipe(Recipe::Enqueuing { path, .. }) => drop(self.open(path, RecipeKind::Producer)),
            Event::Recipe(Recipe::Registering { node }) => drop(self.open(&node.parent(), RecipeKind::Registration)),
            Event::Recipe(Recipe::Dequeued { item, value, .. }) => {
                self.open(&item.parent(), RecipeKind::Consumer).hand(client, &text(value));
            }
            Event::Recipe(Recipe::IdIssued { path, id }) => {
                self.open(path, RecipeKind::IdMaker).hand(client, &id.to_string())
            }
            Event::Recipe(Recipe::Picked { path, instance: Some(instance), .. }) => {
                self.open(path, RecipeKind::Discovery).hand(client, instance);
            }
            _ => {}
        }
    }

    fn open(&mut self, path: &Path, kind: RecipeKind) -> &mut Record {
        if !self.records.contains_key(path) {
            let (tenures, writes, handed) = (Vector::new(), Vector::new(), Vector::new());
            self.records
                .insert_mut(path.clone(), Record { kind, tenures, writes, highest_token: Zxid::default(), handed });
        }
        let record = self.records.get_mut(path).expect("it was inserted above");
        record.kind = kind;
        record
    }

    fn count_woken(&mut self, lock: &Path, token: Zxid, count: u32) {
        let Some(Record { tenures, .. }) = self.records.get_mut(lock) else { return };
        if let Some(index) =
            (0..tenures.len()).rev().take(TENURES_SEARCHED).find(|&index| tenures[index].token == token)
        {
            *tenures[index].woken.get_or_insert(0) += count;
        }
    }
}

impl Record {
    /// For each release so far, oldest first.
    pub fn wakeups(&self) -> impl DoubleEndedIterator<Item = u32> {
        self.tenures.iter().filter_map(|tenure| tenure.woken)
    }

    fn hand(&mut self, client: ClientId, what: &str) {
        self.handed.push_back_mut((client, what.into()));
    }
}
