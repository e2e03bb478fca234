//! The parts of [`Contents`] that come from history: the focus, and what has just gone.

use crate::api::{Op, Write};
use crate::base::{ClientId, Host, ServerId};
use crate::event::{Broadcast, Client, Event, Lock, Service};
use crate::monitor::Note;
use crate::recipes::RecipeKind;
use crate::timeline::Timeline;
use crate::tree::{Path, TxnBody};
use crate::view::{Contents, Departed, Exchange, View, Watch};

const PATHS: usize = 3;
/// How many entries of history are searched. What is older is no longer news.
const RECALL: usize = 600;

impl Timeline {
    /// `view` is this moment's. A `pinned` path comes before the scenario's `focus`.
    pub fn contents(&self, view: &View, pinned: Option<&Path>) -> Contents {
        let world = &self.shown.world;
        let paths = pinned.or(self.shown.focus()).map_or_else(|| self.latest_paths(view), |path| vec![path.clone()]);
        let mut contents = Contents::of(world, &self.names, view, paths);
        for (id, machine) in world.client_machines() {
            let own = machine.shell().map(|shell| shell.client().hosts.all()[0]);
            let first = own.or_else(|| machine.stand_in()?.first_server).unwrap_or(ServerId(1));
            let console = self.console().rev().take(RECALL).filter(|note| note.actor == Some(id.into()));
            contents.clients.push(Exchange::of(first, console));
        }
        contents.used_watches = self.used_watches(view, &contents);
        let queues =
            view.recipes.iter().filter(|recipe| matches!(recipe.kind, RecipeKind::Lock(_) | RecipeKind::Master(_)));
        contents.departed = queues.filter_map(|queue| self.departed(&queue.path)).collect();
        contents
    }

    /// A recipe's many nodes count as its one path.
    fn latest_paths(&self, view: &View) -> Vec<Path> {
        let mut paths: Vec<Path> = Vec::new();
        for touched in self.touched.up_to(self.shown.advances).rev().take(RECALL) {
            let mut recipes = view.recipes.iter().filter(|recipe| !matches!(recipe.kind, RecipeKind::Cache(_)));
            let path = recipes.find(|recipe| touched.is_within(&recipe.path)).map_or(touched, |recipe| &recipe.path);
            if paths.len() < PATHS && !paths.contains(path) {
                paths.push(path.clone());
            }
        }
        paths
    }

    /// Each stays until its event has arrived and its server has applied something else.
    fn used_watches(&self, view: &View, contents: &Contents) -> Vec<Watch> {
        let mut used: Vec<Watch> = Vec::new();
        for step in self.recent_steps() {
            let (Event::Service(Service::WatchFired { session, path, watch, .. }), Some(Host::Server(server))) =
                (&step.event, step.actor)
            else {
                continue;
            };
            let Some(client) = self.names.client_of(*session) else { continue };
            let (watch, holder) =
                (Watch { server, client, path: path.clone(), kind: *watch }, &contents.servers[server.index()]);
            let is_news =
                step.time >= holder.applied_at || view.messages.iter().any(|message| message.serial == step.serial);
            if is_news && !watch.kind.is_persistent() && !holder.watches.contains(&watch) && !used.contains(&watch) {
                used.push(watch);
            }
        }
        used
    }

    fn departed(&self, queue: &Path) -> Option<Departed> {
        let tree = self.shown.world.newest_tree()?;
        // The ends that were committed, newest first: a node deleted, or a session closed.
        let mut ends: Vec<(Option<&Path>, Option<ClientId>)> = Vec::new();
        let mut latest: Option<(usize, Departed)> = None;
        for step in self.recent_steps() {
            match (&step.event, step.actor) {
                (Event::Broadcast(Broadcast::Committed { txn, .. }), _) => match &txn.body {
                    TxnBody::Delete { path } => ends.push((Some(path), None)),
                    TxnBody::CloseSession => ends.push((None, self.names.client_of(txn.session))),
                    _ => {}
                },
                (Event::Lock(Lock::Queued { node } | Lock::Acquired { node, .. }), Some(Host::Client(owner)))
                    if node.parent() == *queue && tree.node(node).is_err() =>
                {
                    let end =
                        ends.iter().rposition(|&(deleted, closed)| deleted == Some(node) || closed == Some(owner));
                    if let Some(end) = end.filter(|&end| latest.as_ref().is_none_or(|latest| end < latest.0)) {
                        latest =
                            Some((end, Departed { node: node.clone(), owner, with_session: ends[end].0.is_none() }));
                    }
                }
                _ => {}
            }
        }
        latest.map(|latest| latest.1)
    }

    /// Newest first, and all of the advance shown, since the world is past them all.
    fn recent_steps(&self) -> impl Iterator<Item = &Note> {
        self.steps.up_to(self.shown.advances).rev().take(RECALL).map(|step| &step.note)
    }
}

/// The paths that an event brings into focus. A sequential node has no name yet, so its parent stands for it.
pub(super) fn touched_by(event: &Event) -> Vec<Path> {
    fn by_op(op: &Op) -> Vec<Path> {
        match op {
            Op::Write(Write::Create { path, mode, .. }) if mode.sequential => vec![path.parent()],
            Op::Write(Write::Multi(writes)) => {
                writes.iter().take(PATHS).flat_map(|write| by_op(&Op::Write(write.clone()))).collect()
            }
            op => op.path().cloned().into_iter().collect(),
        }
    }
    match event {
        Event::Client(Client::Requested { op, .. }) => by_op(op),
        Event::Service(Service::Swept { path, .. } | Service::WatchFired { path, .. }) => vec![path.clone()],
        _ => Vec::new(),
    }
}
