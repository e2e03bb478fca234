//! One turn of a process: it reads one input, and the world carries out what it asked for.

use crate::recipes::LockFact;
use crate::server::Storage;
use crate::sim::agenda::Source;
use crate::sim::io::Outbox;
use crate::sim::machine::Running;
use crate::sim::{Effect, Input, Monitor, Payload, Power, Program, World, Write};

impl World {
    /// Runs the process on an input now, unless it is paused or has earlier ones to read.
    pub(super) fn offer(&mut self, index: usize, input: Input, monitor: &mut impl Monitor) {
        let machine = &mut self.machines[index];
        match machine.power {
            Power::Up if machine.inbox.is_empty() => self.run(index, input, monitor),
            Power::Up | Power::Paused => machine.inbox.push_back(input),
            Power::Down => {}
        }
    }

    /// The process hears of one write now. The rest follow as events of their own.
    pub(super) fn finish_flush(&mut self, index: usize, monitor: &mut impl Monitor) {
        monitor.before_flush(self, self.machines[index].host);
        let machine = &mut self.machines[index];
        machine.inbox.extend(machine.disk.finish().into_iter().map(Input::Flushed));
        if machine.power == Power::Up
            && let Some(input) = machine.inbox.pop_front()
        {
            self.run(index, input, monitor);
        }
        self.rebook(index);
    }

    pub(super) fn run(&mut self, index: usize, input: Input, monitor: &mut impl Monitor) {
        if !self.machines[index].admits(&input) {
            return self.rebook(index);
        }
        monitor.before_turn(self, self.machines[index].host, Some(&input));
        self.execute(index, monitor, |program, storage, out| match program {
            Some(Program::Server(server)) => {
                input.for_server().into_iter().for_each(|it| server.step(it, storage, out))
            }
            Some(Program::Shell(shell)) => input.for_shell().into_iter().for_each(|it| shell.step(it, out)),
            Some(Program::StandIn(stand_in)) => stand_in.step(input, out),
            None => {}
        });
    }

    pub(super) fn execute(
        &mut self,
        index: usize,
        monitor: &mut impl Monitor,
        turn: impl FnOnce(&mut Option<Program>, &Storage, &mut Outbox),
    ) {
        let (machine, effects) = (&mut self.machines[index], std::mem::take(&mut self.effects));
        let mut out =
            Outbox { now: self.now, random: &mut machine.random, sockets_made: &mut self.sockets_made, effects };
        turn(&mut machine.program, &machine.disk.storage, &mut out);
        let (mut effects, host) = (out.effects, machine.host);
        effects.drain(..).for_each(|effect| self.carry_out(index, effect, monitor));
        self.effects = effects;
        self.rebook(index);
        monitor.after_turn(self, host);
    }

    fn carry_out(&mut self, index: usize, effect: Effect, monitor: &mut impl Monitor) {
        let host = self.machines[index].host;
        monitor.on_effect(self, host, &effect);
        let machine = &mut self.machines[index];
        match effect {
            Effect::Dial(socket) => {
                machine.sockets.push(socket);
                self.transmit(index, socket, Payload::Syn);
            }
            Effect::Send(socket, message) => self.transmit(index, socket, Payload::Data(message)),
            Effect::Close(socket) => self.close(index, socket),
            Effect::SetTimer(timer, after) => {
                machine.set_timer(Running { timer, began: self.now, due: self.now + after })
            }
            Effect::CancelTimer(timer) => machine.timers.retain(|running| running.timer != timer),
            Effect::Write(Write::Disk(write)) => machine.disk.queue.push_back(write),
            Effect::Write(Write::Store(write)) => {
                let (highest, accepted) = self.store.write(&write);
                machine.inbox.push_back(Input::Stored(if accepted { Ok(()) } else { Err(highest) }));
                let fact =
                    LockFact::Stored { path: write.lock, value: write.value, token: write.token, highest, accepted };
                monitor.on_fact(self, Some(host), fact.into());
            }
            Effect::Report(fact) => monitor.on_fact(self, Some(host), fact),
        }
    }

    pub(super) fn rebook(&mut self, index: usize) {
        let machine = &mut self.machines[index];
        let (process_due, disk_due) = (machine.due(self.now), machine.disk.due(self.now));
        self.agenda.rebook(Source::Process(index as u16), &mut machine.booked, process_due);
        self.agenda.rebook(Source::Disk(index as u16), &mut machine.disk.booked, disk_due);
    }
}
