//! The simulator: the clock, the network and the disks. It is the only part that sees every process.
//!
//! A [`World`] is a plain value. Cloning one saves a moment, and stepping two equal worlds keeps them equal.

mod agenda;
mod deed;
mod disk;
mod faults;
mod link;
mod machine;
mod network;
mod outside;
mod remarks;

use std::rc::Rc;

pub use deed::Deed;
pub use link::{Link, Packet, Payload};
pub use machine::{Machine, Power, Program};
pub use outside::{Outside, Record};

use crate::api::{Response, ServerPacket};
use crate::check::{AUDIT_EVERY, Checker};
use crate::client::Client;
use crate::client::curator::{Curator, Settings};
use crate::config::Config;
use crate::event::{Broadcast, Client as ClientEvent, Election, Event, Lock, Recovery, Scene};
use crate::ids::{ClientId, Host, ServerId, ServerSet, SessionId};
use crate::io::{Effect, Input, Message, Outbox};
use crate::names::MessageKind;
use crate::remark::Remark;
use crate::server::Server;
use crate::shell::{Command, Order, Shell};
use crate::sim::agenda::{Agenda, Source};
use crate::sim::machine::{Running, Stimulus};
use crate::time::{Duration, Time};
use crate::tree::{DataTree, TxnBody};
use crate::zab::{DiskWrite, Storage};

/// Past this many ended sessions, those that no client still holds are forgotten.
const SESSIONS_REMEMBERED: usize = 1024;

#[derive(Clone, Debug, PartialEq)]
pub struct World {
    pub(crate) now: Time,
    pub(crate) config: Config,
    seed: u64,
    /// The servers, then the clients.
    pub(crate) machines: Vec<Machine>,
    pub(crate) links: Vec<Link>,
    agenda: Agenda,
    pub(crate) latest: Latest,
    /// The serial of the last message to reach a connection that was open.
    pub(crate) last_arrived: Option<u64>,
    pub(crate) checker: Checker,
    pub(crate) outside: Outside,
    violations_told: usize,
    /// When the scenario last began or ended a fault.
    pub(crate) disturbed: Time,
    /// Messages that a process has read, pings included.
    pub(crate) messages_delivered: u64,
    /// In all the lists of children that servers have sent.
    pub(crate) names_listed: u64,
    /// Those whose closeSession has been committed, newest last.
    sessions_ended: Vec<SessionId>,
    sockets_made: u32,
    pub(crate) packets_sent: u64,
    pub(crate) orders_given: u32,
    /// Empty between steps; kept for its capacity.
    effects: Vec<Effect>,
}

/// An event, with who emitted it and when.
#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    pub time: Time,
    /// `None` for what befalls the whole ensemble.
    pub actor: Option<Host>,
    pub event: Event,
    remark: Option<Rc<Remark>>,
    /// The messages that the event led to have serials from here on.
    pub(crate) serial: u64,
}

impl Note {
    pub fn remark(&self) -> Option<&Remark> {
        self.remark.as_deref()
    }
}

/// What the last process to run did.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Latest {
    pub time: Time,
    pub host: Option<Host>,
    pub received: Option<MessageKind>,
    pub logged: bool,
    pub deeds: Vec<Deed>,
    sent: u32,
}

impl Latest {
    pub fn sent(&self, kind: MessageKind) -> bool {
        self.sent & 1 << kind as u32 != 0
    }
}

impl World {
    /// How many commands and calls wait in the clients' queues.
    pub(crate) fn backlog(&self) -> usize {
        self.clients().map(|(_, _, shell)| shell.backlog()).sum()
    }

    pub(crate) fn boot(config: Config, seed: u64, offline: ServerSet, notes: &mut Vec<Note>) -> Self {
        let mut world = Self {
            now: Time(0),
            config,
            seed,
            machines: config.servers().map(|server| Machine::new(server.into(), Storage::new(&config), seed)).collect(),
            links: Vec::new(),
            agenda: Agenda::default(),
            latest: Latest::default(),
            last_arrived: None,
            checker: Checker::new(config),
            outside: Outside::default(),
            violations_told: 0,
            disturbed: Time(0),
            messages_delivered: 0,
            names_listed: 0,
            sessions_ended: Vec::new(),
            sockets_made: 0,
            packets_sent: 0,
            orders_given: 0,
            effects: Vec::new(),
        };
        world.agenda.rebook(Source::Audit, &mut None, Some(Time(0) + AUDIT_EVERY));
        let up: ServerSet = config.servers().filter(|&server| !offline.contains(server)).collect();
        let voters = up.iter().filter(|&server| config.is_voter(server)).collect();
        world.note(
            None,
            Scene::Booted { voters, quorum: config.quorum(), broken: config.broken_rules().next() },
            notes,
        );
        let mut first = Vec::new();
        up.iter().for_each(|server| world.launch(server, &mut first));
        // `Booted` says this once for all of them.
        notes.extend(first.into_iter().filter(|note| !matches!(note.event, Event::Election(Election::Began { .. }))));
        world
    }

    /// A client is not there before its statement has run.
    pub(crate) fn has(&self, host: Host) -> bool {
        self.index(host) < self.machines.len()
    }

    pub(crate) fn machine(&self, host: impl Into<Host>) -> &Machine {
        &self.machines[self.index(host.into())]
    }

    pub(crate) fn clients(&self) -> impl Iterator<Item = (ClientId, &Machine, &Shell)> {
        let machines = self.machines.iter().filter_map(|machine| Some((machine, machine.shell()?)));
        machines.enumerate().map(|(index, (machine, shell))| (ClientId(index as u8), machine, shell))
    }

    /// The established leader with the highest epoch. A deposed one may not know it yet.
    pub(crate) fn leader(&self) -> Option<&Server> {
        let leaders = self.machines.iter().filter_map(Machine::server).filter(|server| server.is_established_leader());
        leaders.max_by_key(|server| server.peer.me.current_epoch)
    }

    pub(crate) fn leader_id(&self) -> Option<ServerId> {
        self.leader().map(|leader| leader.peer.me.id)
    }

    /// The tree of the running server that has served the latest transaction.
    pub(crate) fn newest_tree(&self) -> Option<&DataTree> {
        let running = self.machines.iter().filter_map(|machine| Some((machine.delivered, machine.server()?)));
        running.max_by_key(|&(delivered, _)| delivered).map(|(_, server)| &server.peer.me.database.tree)
    }

    /// Whether the ensemble has ended the client's session, whatever the client believes.
    pub(crate) fn has_lost_session(&self, client: &Client) -> bool {
        client.session.is_some_and(|session| self.sessions_ended.contains(&session))
    }

    /// No two events share a microsecond, so a time names a moment exactly.
    pub(crate) fn next_time(&self) -> Option<Time> {
        self.agenda.next().map(|(due, _)| due.max(self.now + Duration(1)))
    }

    /// Moves the clock to the next event, and runs it.
    pub(crate) fn step(&mut self, notes: &mut Vec<Note>) {
        let Some((due, source)) = self.agenda.next() else { return };
        self.now = due.max(self.now + Duration(1));
        match source {
            Source::Link(link) => self.arrive(link.into(), notes),
            Source::Audit => {
                self.checker.check_liveness(&self.machines, &self.links, self.disturbed, self.now);
                self.tell_violations(notes);
                self.agenda.rebook(source, &mut Some(due), Some(due + AUDIT_EVERY));
            }
            Source::Disk(machine) => self.finish_flush(machine.into(), notes),
            Source::Process(machine) => {
                let index = usize::from(machine);
                match self.machines[index].next_stimulus() {
                    Some(stimulus) => self.run(index, stimulus, notes),
                    None => self.rebook(index),
                }
            }
        }
    }

    /// With no `servers`, it tries all of them in a random order.
    pub(crate) fn add_client(
        &mut self,
        mut servers: Vec<ServerId>,
        timeout: Duration,
        settings: Option<Settings>,
        notes: &mut Vec<Note>,
    ) {
        let id = ClientId(self.clients().count() as u8);
        let mut machine = Machine::new(id.into(), Storage::new(&self.config), self.seed);
        if servers.is_empty() {
            servers.extend(self.config.servers());
            machine.random.shuffle(&mut servers);
        }
        machine.power = Power::Up;
        self.machines.push(machine);
        let max_buffer = self.config.max_buffer;
        self.execute(self.machines.len() - 1, notes, |program, _, out| {
            let curator = Curator::new(Client::new(servers, timeout, max_buffer, out), settings);
            *program = Some(Program::Shell(Box::new(Shell::new(curator, &id.address()))));
        });
    }

    /// Returns the id that the command's `Finished` event will have.
    pub(crate) fn type_in(&mut self, client: ClientId, command: Rc<Command>, notes: &mut Vec<Note>) -> u32 {
        self.orders_given += 1;
        self.offer(self.index(client.into()), Stimulus::Order(Order { id: self.orders_given, command }), notes);
        self.orders_given
    }

    pub(crate) fn note(&self, actor: Option<Host>, event: impl Into<Event>, notes: &mut Vec<Note>) {
        notes.push(Note { time: self.now, actor, event: event.into(), remark: None, serial: self.packets_sent });
    }

    fn index(&self, host: Host) -> usize {
        match host {
            Host::Server(server) => server.index(),
            Host::Client(client) => usize::from(self.config.voters + self.config.observers) + client.index(),
        }
    }

    fn launch(&mut self, server: ServerId, notes: &mut Vec<Note>) {
        let config = self.config;
        self.machines[server.index()].power = Power::Up;
        self.execute(server.index(), notes, |program, storage, out| {
            *program = Some(Program::Server(Box::new(Server::start(server, config, storage, out))));
        });
    }

    fn finish_flush(&mut self, index: usize, notes: &mut Vec<Note>) {
        if let Some(discarded) = self.about_to_discard(index) {
            self.machines[index].discarded = discarded;
        }
        let writes = self.machines[index].disk.finish();
        self.machines[index].inbox.extend(writes.into_iter().map(|write| Stimulus::Input(Input::Flushed(write))));
        self.read_inbox(index, notes);
    }

    /// Runs the process on a stimulus now, unless it is paused or has earlier ones to read.
    fn offer(&mut self, index: usize, stimulus: Stimulus, notes: &mut Vec<Note>) {
        let machine = &mut self.machines[index];
        match machine.power {
            Power::Up if machine.inbox.is_empty() => self.run(index, stimulus, notes),
            Power::Up | Power::Paused => machine.inbox.push_back(stimulus),
            Power::Down => {}
        }
    }

    /// Lets the process read one stimulus now. The rest follow as events of their own.
    fn read_inbox(&mut self, index: usize, notes: &mut Vec<Note>) {
        let machine = &mut self.machines[index];
        if machine.power == Power::Up
            && let Some(stimulus) = machine.inbox.pop_front()
        {
            self.run(index, stimulus, notes);
        }
        self.rebook(index);
    }

    fn run(&mut self, index: usize, stimulus: Stimulus, notes: &mut Vec<Note>) {
        let (received, logged) = match &stimulus {
            Stimulus::Input(input) if !self.machines[index].admits(input) => return self.rebook(index),
            Stimulus::Input(Input::Received(_, message)) => (Some(message.kind()), false),
            Stimulus::Input(Input::Flushed(DiskWrite::Append(_))) => (None, true),
            _ => (None, false),
        };
        self.messages_delivered += u64::from(received.is_some());
        let (mut remark, mut deed, mut sender) = (None, None, self.machines[index].host);
        if let Stimulus::Input(input) = &stimulus {
            remark = self.remark_on(index, input);
            if input.size() <= self.config.max_buffer {
                self.checker.on_input(&self.machines[index], input);
                deed = Deed::of_input(input, &self.machines[index]);
            }
            if let Input::Received(socket, _) = input {
                sender = socket.peer;
            }
        }
        let (first, serial) = (notes.len(), self.packets_sent);
        self.execute(index, notes, |program, storage, out| match (program, stimulus) {
            (Some(Program::Server(server)), Stimulus::Input(input)) => server.step(input, storage, out),
            (Some(Program::Shell(shell)), Stimulus::Input(input)) => shell.step(input, out),
            (Some(Program::Shell(shell)), Stimulus::Order(order)) => shell.type_in(order, out),
            _ => {}
        });
        (self.latest.received, self.latest.logged) = (received, logged);
        self.latest.deeds.extend(deed);
        if let Some((time, from)) = &mut self.machines[index].appended
            && *time == self.now
        {
            *from = sender;
        }
        if let Some(remark) = remark {
            self.add_remark(remark, sender, first, serial, notes);
        }
    }

    /// Gives a process one turn, then carries out what it asked for.
    fn execute(
        &mut self,
        index: usize,
        notes: &mut Vec<Note>,
        turn: impl FnOnce(&mut Option<Program>, &Storage, &mut Outbox),
    ) {
        let mut effects = std::mem::take(&mut self.effects);
        let Machine { host, program, disk, random, delivered, applied_at, .. } = &mut self.machines[index];
        self.latest = Latest { time: self.now, host: Some(*host), ..Latest::default() };
        let mut out = Outbox { now: self.now, random, sockets_made: &mut self.sockets_made, effects: &mut effects };
        turn(program, &disk.storage, &mut out);
        if let Some(Program::Server(server)) = program
            && server.service.is_some()
            && *delivered != server.peer.me.database.last_processed
        {
            (*delivered, *applied_at) = (server.peer.me.database.last_processed, self.now);
        }
        effects.drain(..).for_each(|effect| self.carry_out(index, effect, notes));
        self.effects = effects;
        self.rebook(index);
        let machine = &self.machines[index];
        if let Host::Server(server) = machine.host {
            self.checker.check_deliveries(server, machine);
        }
        self.tell_violations(notes);
    }

    fn tell_violations(&mut self, notes: &mut Vec<Note>) {
        while let Some(violation) = self.checker.violations().get(self.violations_told) {
            self.note(Some(violation.at), Event::Violation(Rc::new(violation.clone())), notes);
            self.violations_told += 1;
        }
    }

    fn carry_out(&mut self, index: usize, effect: Effect, notes: &mut Vec<Note>) {
        self.checker.on_effect(&self.machines, self.machines[index].host, &effect, self.now);
        let machine = &mut self.machines[index];
        match effect {
            Effect::Dial(socket) => {
                machine.sockets.push(socket);
                self.transmit(index, socket, Payload::Syn);
            }
            Effect::Send(socket, message) => {
                self.latest.sent |= 1 << message.kind() as u32;
                if let Message::ToClient(ServerPacket::Reply { outcome, .. }) = &message
                    && let Ok(Response::Children(names, _)) = &**outcome
                {
                    self.names_listed += names.len() as u64;
                }
                self.transmit(index, socket, Payload::Data(message));
            }
            Effect::Close(socket) => self.close(index, socket),
            Effect::SetTimer(timer, after) => {
                machine.set_timer(Running { timer, began: self.now, due: self.now + after })
            }
            Effect::CancelTimer(timer) => machine.timers.retain(|running| running.timer != timer),
            Effect::Write(write) => {
                if let DiskWrite::Append(_) = write {
                    (machine.appended, machine.discarded) = (Some((self.now, machine.host)), Vec::new());
                }
                machine.disk.queue.push_back(write);
            }
            Effect::Store { lock, token, value } => {
                let Host::Client(client) = machine.host else { return };
                let (highest, accepted) = self.outside.store(&lock, client, token, value.clone());
                machine.inbox.push_back(Stimulus::Input(Input::Stored(if accepted { Ok(()) } else { Err(highest) })));
                self.latest.deeds.extend((!accepted).then(|| Deed::Refused(lock.clone())));
                self.note(Some(client.into()), Lock::Stored { path: lock, value, token, highest, accepted }, notes);
            }
            Effect::Emit(event) => {
                self.witness(index, &event);
                let remark = self.remark_after(index, &event).map(Rc::new);
                notes.push(Note { time: self.now, actor: self.latest.host, event, remark, serial: self.packets_sent });
            }
            Effect::Remark(remark) => {
                if let Some(note) = notes.last_mut() {
                    note.remark = Some(Rc::new(remark));
                }
            }
        }
    }

    /// Keeps what a scenario may ask about after the process that knew it has gone.
    fn witness(&mut self, index: usize, event: &Event) {
        self.latest.deeds.extend(Deed::of_event(event));
        if let Host::Client(client) = self.machines[index].host {
            self.outside.witness(client, event);
        }
        match event {
            Event::Client(ClientEvent::Printed { line, .. }) => self.machines[index].print(line.clone()),
            Event::Client(ClientEvent::Finished { lines, .. }) => {
                lines.iter().for_each(|line| self.machines[index].print(line.as_str().into()))
            }
            &Event::Recovery(Recovery::Synced { mode, .. }) => self.machines[index].last_sync = Some(mode),
            Event::Broadcast(Broadcast::Committed { txn, .. }) if txn.body == TxnBody::CloseSession => {
                if self.sessions_ended.len() == SESSIONS_REMEMBERED {
                    let held: Vec<_> = self.clients().filter_map(|(_, _, shell)| shell.client().session).collect();
                    self.sessions_ended.retain(|session| held.contains(session));
                }
                self.sessions_ended.push(txn.session);
            }
            // Taking office commits the leader's whole history, which may end more sessions.
            Event::Recovery(Recovery::Established { .. }) => {
                let Some(tree) = self.leader().map(|leader| &leader.peer.me.database.tree) else { return };
                let sessions = self.clients().filter_map(|(_, _, shell)| shell.client().session);
                self.sessions_ended = sessions.filter(|&session| !tree.has_session(session)).collect();
            }
            _ => {}
        }
    }

    fn rebook(&mut self, index: usize) {
        let machine = &mut self.machines[index];
        let (process_due, disk_due) = (machine.due(self.now), machine.disk.due(self.now));
        self.agenda.rebook(Source::Process(index as u16), &mut machine.booked, process_due);
        self.agenda.rebook(Source::Disk(index as u16), &mut machine.disk.booked, disk_due);
    }
}
