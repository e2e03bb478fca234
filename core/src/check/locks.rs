//! Lock safety: never two holders whose sessions are both alive. A holder whose session has ended may believe what it likes.

use crate::check::{Checker, Guarantee, Violation};
use crate::event::Lock;
use crate::ids::ClientId;
use crate::tree::Path;

#[derive(Clone, Debug, PartialEq)]
pub struct Holder {
    client: ClientId,
    lock: Path,
}

impl Checker {
    pub(super) fn on_lock_event(&mut self, client: ClientId, event: &Lock) {
        match event {
            Lock::Acquired { path, .. } => {
                let (committed, clients) = (self.history.at(self.committed), &self.clients);
                let is_alive = |client: ClientId| {
                    clients[client.index()].session.is_some_and(|session| committed.model.sessions.contains(&session))
                };
                self.holders.retain(|holder| is_alive(holder.client));
                if let Some(rival) = self.holders.iter().find(|holder| holder.lock == *path && is_alive(client)) {
                    let violation =
                        Violation::new(Guarantee::LockSafety, client, Some(rival.client), committed.lineage.last);
                    self.findings.add(Violation { path: Some(path.clone()), ..violation });
                }
                self.holders.push(Holder { client, lock: path.clone() });
            }
            // Holding ends when the delete is sent.
            Lock::Releasing { node } => {
                self.holders.retain(|holder| (holder.client, &holder.lock) != (client, &node.parent()))
            }
            _ => {}
        }
    }
}
