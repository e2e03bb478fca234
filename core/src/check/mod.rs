//! Checks ZooKeeper's guarantees as the run goes. It sees every input, effect and disk, and steers nothing.
//!
//! No check looks back over the whole history: each compares one event with a few remembered points in it.

mod access;
mod clients;
mod history;
mod links;
mod liveness;

mod model;
mod proof;
mod recipes;
mod replication;
#[cfg(test)]
mod tests;
mod violation;
mod watches;

pub use liveness::{AUDIT_EVERY, recovery_bound};
pub use violation::{Guarantee, Violation};

use crate::api::{ClientPacket, Op, ServerPacket};
use crate::check::clients::Ledger;
use crate::check::history::{History, Point};
use crate::check::links::Dialogue;
use crate::check::recipes::Claims;
use crate::check::replication::Standing;
use crate::check::violation::Findings;
use crate::client::Caller;
use crate::config::Config;
use crate::event::{Client, Event};
use crate::ids::{Epoch, Host, ServerId};
use crate::io::{Effect, Input, Message, Timer};
use crate::sim::Machine;
use crate::time::Time;

#[derive(Clone, Debug, PartialEq)]
pub struct Checker {
    config: Config,
    findings: Findings,
    history: History,
    /// The furthest that any server has delivered, that any reply has shown, and that any write was acknowledged.
    committed: Point,
    shown: Point,
    acknowledged: Point,
    /// Who got past discovery in each epoch, in order of epoch.
    claims: Vec<(Epoch, ServerId)>,
    servers: Vec<Standing>,
    /// By learner.
    dialogues: Vec<Dialogue>,
    clients: Vec<Ledger>,
    recipes: Claims,
    /// Kept only once something has broken, to find two that contradict each other.
    recent_reads: Vec<proof::Sighting>,
    /// What was committed when liveness was last looked at.
    audited: Point,
}

impl Checker {
    pub fn new(config: Config) -> Self {
        Self {
            config,
            findings: Findings::default(),
            history: History::new(&config.listing()),
            committed: Point::default(),
            shown: Point::default(),
            acknowledged: Point::default(),
            claims: Vec::new(),
            servers: config.servers().map(|_| Standing::default()).collect(),
            dialogues: config.servers().map(|_| Dialogue::default()).collect(),
            clients: Vec::new(),
            recipes: Claims::default(),
            recent_reads: Vec::new(),
            audited: Point::default(),
        }
    }

    pub fn violations(&self) -> &[Violation] {
        &self.findings.0
    }

    /// Called before the process reads the input.
    pub fn on_input(&mut self, machine: &Machine, input: &Input) {
        match (machine.host, input) {
            (Host::Client(client), Input::Received(socket, Message::ToClient(packet))) => {
                self.on_answer(client, *socket, packet)
            }
            (Host::Client(client), Input::Timeout(Timer::Cleanup)) => self.on_connection_lost(client),
            (Host::Server(server), Input::Received(socket, Message::ToServer(packet))) => match packet {
                ClientPacket::SetWatches { last_zxid_seen, watches } => {
                    self.on_watches_brought(server, *socket, *last_zxid_seen, watches);
                }
                ClientPacket::Request { xid, op } if matches!(**op, Op::Sync { .. }) => {
                    self.on_sync_arrived(*socket, *xid, machine.disk.storage.current_epoch);
                }
                _ => {}
            },
            (Host::Server(server), Input::Flushed(_)) => self.check_epochs(server, &machine.disk.storage),
            _ => {}
        }
    }

    /// Called after the turn that had this effect.
    pub fn on_effect(&mut self, machines: &[Machine], host: Host, effect: &Effect, now: Time) {
        match (host, effect) {
            (Host::Server(server), Effect::Send(socket, Message::Quorum(packet))) => {
                self.check_dialogue(server, *socket, packet);
                self.check_durability(&machines[server.index()], socket.peer, packet);
            }
            (Host::Server(server), Effect::Send(socket, Message::ToClient(ServerPacket::WatchesSet { zxid }))) => {
                self.on_watches_restored(server, *socket, *zxid);
            }
            (Host::Client(client), Effect::Send(_, Message::ToServer(ClientPacket::SetWatches { .. }))) => {
                self.clients[client.index()].vigil.batches_underway += 1;
            }
            (Host::Server(server), Effect::Emit(event)) => self.on_server_event(machines, server, event),
            (Host::Client(client), Effect::Send(_, Message::ToServer(ClientPacket::Request { xid, op }))) => {
                let shell = machines[self.servers.len() + client.index()].shell();
                let is_typed = shell.and_then(|shell| shell.client().caller_of(*xid)) == Some(Caller::DEFAULT);
                self.on_request(client, *xid, op, is_typed, now);
            }
            (
                Host::Client(client),
                Effect::Send(_, Message::ToServer(ClientPacket::Auth { scheme, credentials: Some(credentials) })),
            ) if &**scheme == "digest" => self.on_digest(client, credentials),
            (Host::Client(client), Effect::Emit(Event::Client(Client::Created { .. }))) => self.on_new_handle(client),
            (Host::Client(client), Effect::Emit(Event::Client(Client::WatchesRemoved { path }))) => {
                self.clients[client.index()].vigil.on_removal(path)
            }
            (Host::Client(client), Effect::Emit(event)) => self.on_recipe_event(client, event),
            _ => {}
        }
    }
}
