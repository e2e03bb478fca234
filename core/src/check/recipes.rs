//! What each recipe promises: one holder and one master among live sessions, no item taken twice, unique ids,
//! and copies that catch up. A client whose session has ended may believe what it likes.

use std::rc::Rc;

use rpds::RedBlackTreeSet;

use crate::api::WatchKind;
use crate::base::{ClientId, SessionId};
use crate::check::model::Model;
use crate::check::{Checker, Guarantee, Violation};
use crate::recipes::{LockFact, Recipe, RecipeFact, Scope, Style};
use crate::shell::{Shell, Thread};
use crate::sim::Fact;
use crate::tree::{Path, Perms, TxnBody};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Claims {
    holders: Vec<Holder>,
    /// Each item taken and each id issued.
    handed_out: RedBlackTreeSet<Rc<str>>,
    /// The top-level nodes under which an ACL has ever been set. An ACL can keep events from a copy.
    restricted: Rc<Vec<Path>>,
}

/// Of a lock, or of a master's office.
#[derive(Clone, Debug, PartialEq)]
struct Holder {
    guarantee: Guarantee,
    client: ClientId,
    session: Option<SessionId>,
    path: Path,
    is_naive: bool,
}

impl Checker {
    pub(super) fn on_recipe_fact(&mut self, client: ClientId, fact: &Fact) {
        let mut release = |guarantee, path: &Path| {
            self.recipes
                .holders
                .retain(|holder| (holder.guarantee, holder.client, &holder.path) != (guarantee, client, path));
        };
        match fact {
            // Holding ends when the delete is sent.
            Fact::Lock(LockFact::Releasing { path, .. }) => release(Guarantee::LockSafety, path),
            Fact::Recipe(RecipeFact::StoodDown { path, .. }) => release(Guarantee::OneMaster, path),
            Fact::Lock(LockFact::Acquired { path, style, .. }) => {
                self.on_first(Guarantee::LockSafety, client, path, *style == Style::Naive)
            }
            Fact::Recipe(RecipeFact::Elected { path }) => self.on_first(Guarantee::OneMaster, client, path, false),
            Fact::Recipe(RecipeFact::Dequeued { item, czxid, .. }) => {
                self.on_handed_out(Guarantee::TakenOnce, client, item, &czxid.to_string());
            }
            Fact::Recipe(RecipeFact::IdIssued { path, id }) => {
                self.on_handed_out(Guarantee::UniqueIds, client, path, &id.to_string())
            }
            _ => {}
        }
    }

    pub(super) fn note_restrictions(&mut self, body: &TxnBody) {
        if let TxnBody::Create { path, acl, .. } | TxnBody::SetAcl { path, acl } = body
            && !matches!(&*acl.0, [only] if only.id.is_anyone() && only.perms == Perms::ALL)
            && !self.recipes.restricted.iter().any(|top| path.is_within(top))
        {
            Rc::make_mut(&mut self.recipes.restricted).push(Path::root().step_towards(path).unwrap_or_else(Path::root));
        }
    }

    /// Called once nothing has been committed for a while, for a client whose server is up to date.
    pub(super) fn check_copies(&mut self, client: ClientId, shell: &Shell) {
        // It takes the place of any other watch on its path, and with that their events.
        let has_recursive_watch = shell.client().watches.iter().any(|watch| watch.0 == WatchKind::Recursive);
        let committed = self.history.at(self.committed);
        for thread in shell.threads.iter().filter(|_| !has_recursive_watch) {
            let is_restricted =
                self.recipes.restricted.iter().any(|top| top.is_within(&thread.path) || thread.path.is_within(top));
            if !is_restricted && !is_current(thread, &committed.model) {
                let violation =
                    Violation::new(Guarantee::Convergence, client, None::<ClientId>, committed.lineage.last);
                self.findings.add(Violation { path: Some(thread.path.clone()), ..violation });
            }
        }
    }

    fn on_first(&mut self, guarantee: Guarantee, client: ClientId, path: &Path, is_naive: bool) {
        let (committed, holders) = (self.history.at(self.committed), &mut self.recipes.holders);
        let is_alive =
            |holder: &Holder| holder.session.is_some_and(|session| committed.model.sessions.contains(&session));
        let new =
            Holder { guarantee, client, session: self.clients[client.into()].session, path: path.clone(), is_naive };
        holders.retain(is_alive);
        if let Some(rival) =
            holders.iter().find(|old| (old.guarantee, &old.path) == (guarantee, path) && is_alive(&new))
        {
            let violation = Violation::new(guarantee, client, Some(rival.client), committed.lineage.last);
            self.findings.add(Violation { path: Some(path.clone()), excused: is_naive || rival.is_naive, ..violation });
        }
        holders.push(new);
    }

    fn on_handed_out(&mut self, guarantee: Guarantee, client: ClientId, path: &Path, which: &str) {
        let key: Rc<str> = [path.as_str(), "/", which].concat().into();
        if self.recipes.handed_out.contains(&key) {
            let violation = Violation::new(guarantee, client, None::<ClientId>, self.history.zxid(self.committed));
            self.findings.add(Violation { path: Some(path.clone()), ..violation });
        }
        self.recipes.handed_out.insert_mut(key);
    }
}

fn is_current(Thread { path, recipe, .. }: &Thread, model: &Model) -> bool {
    let data_at = |path: &Path| model.node(path.as_str()).map(|node| &node.data);
    match recipe {
        Recipe::Subscriber(subscriber) => subscriber.known.as_ref().map(|(data, _)| data) == data_at(path),
        Recipe::Discovery(discovery) => {
            discovery.instances.iter().flatten().map(|name| &**name).eq(model.children(path))
        }
        Recipe::Cache(cache) => {
            let top = usize::from(data_at(path).is_some());
            let size = match cache.scope {
                Scope::Node => top,
                Scope::Children => model.children(path).count(),
                Scope::Tree => top + model.below(path.as_str()).count(),
            };
            cache.nodes.size() == size && cache.nodes.iter().all(|(path, (data, _))| data_at(path) == Some(data))
        }
        _ => true,
    }
}
