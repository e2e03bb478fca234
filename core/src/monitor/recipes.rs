//! Each recipe's results so far, across all its clients.

use std::rc::Rc;

use rpds::{RedBlackTreeMap, Vector};

use crate::base::{ClientId, Zxid};
use crate::recipes::{LockFact, RecipeFact, RecipeKind};
use crate::shell::output::text;
use crate::sim::Fact;
use crate::tree::{Data, Path};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct RecipeRecords(pub RedBlackTreeMap<Path, Record>);

#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    /// The recipe that last used the path.
    pub kind: RecipeKind,
    holdings: Vector<Holding>,
    pub writes: Vector<Stored>,
    /// The ids, items or instances that clients have been given.
    pub handed: Vector<(ClientId, Rc<str>)>,
}

/// One holding of a lock, and how many waiters its end woke.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Holding {
    token: Zxid,
    woken: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stored {
    pub client: ClientId,
    pub value: Data,
    pub token: Zxid,
    pub accepted: bool,
}

/// A waiter is woken long before this many others have held the lock.
const HOLDINGS_SEARCHED: usize = 64;

impl RecipeRecords {
    pub fn get(&self, path: &Path) -> Option<&Record> {
        self.0.get(path)
    }

    pub(super) fn on_fact(&mut self, client: ClientId, fact: &Fact) {
        match fact {
            Fact::Lock(LockFact::Requested { path, style }) => drop(self.open(path, RecipeKind::Lock(*style))),
            &Fact::Lock(LockFact::Acquired { ref path, token, style, .. }) => {
                self.open(path, RecipeKind::Lock(style)).holdings.push_back_mut(Holding { token, woken: None });
            }
            &Fact::Lock(LockFact::Stored { ref path, ref value, token, accepted, .. }) => {
                if let Some(record) = self.0.get_mut(path) {
                    record.writes.push_back_mut(Stored { client, value: value.clone(), token, accepted });
                }
            }
            Fact::Lock(LockFact::Releasing { path, token }) => self.count_woken(path, *token, 0),
            Fact::Lock(
                LockFact::Woken { ahead, czxid, deleted: true }
                | LockFact::Presumed { ahead, czxid, deleted: true }
                | LockFact::Stampeded { ahead, czxid, .. },
            ) => self.count_woken(&ahead.parent(), *czxid, 1),
            Fact::Recipe(RecipeFact::Standing { path, style }) => drop(self.open(path, RecipeKind::Master(*style))),
            Fact::Recipe(RecipeFact::Enqueuing { path, .. }) => drop(self.open(path, RecipeKind::Producer)),
            Fact::Recipe(RecipeFact::Registering { node }) => drop(self.open(&node.parent(), RecipeKind::Registration)),
            Fact::Recipe(RecipeFact::Dequeued { item, value, .. }) => {
                self.open(&item.parent(), RecipeKind::Consumer).hand(client, &text(value));
            }
            Fact::Recipe(RecipeFact::IdIssued { path, id }) => {
                self.open(path, RecipeKind::IdMaker).hand(client, &id.to_string())
            }
            Fact::Recipe(RecipeFact::Picked { path, instance: Some(instance), .. }) => {
                self.open(path, RecipeKind::Discovery).hand(client, instance);
            }
            _ => {}
        }
    }

    fn open(&mut self, path: &Path, kind: RecipeKind) -> &mut Record {
        if !self.0.contains_key(path) {
            let (holdings, writes, handed) = (Vector::new(), Vector::new(), Vector::new());
            self.0.insert_mut(path.clone(), Record { kind, holdings, writes, handed });
        }
        let record = self.0.get_mut(path).expect("it was inserted above");
        record.kind = kind;
        record
    }

    fn count_woken(&mut self, lock: &Path, token: Zxid, count: u32) {
        let Some(Record { holdings, .. }) = self.0.get_mut(lock) else { return };
        if let Some(index) =
            (0..holdings.len()).rev().take(HOLDINGS_SEARCHED).find(|&index| holdings[index].token == token)
        {
            *holdings[index].woken.get_or_insert(0) += count;
        }
    }
}

impl Record {
    /// For each release so far, oldest first.
    pub fn wakeups(&self) -> impl DoubleEndedIterator<Item = u32> {
        self.holdings.iter().filter_map(|holding| holding.woken)
    }

    fn hand(&mut self, client: ClientId, what: &str) {
        self.handed.push_back_mut((client, what.into()));
    }
}
