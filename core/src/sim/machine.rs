//! One host: its process, and what the operating system keeps for that process.

use std::collections::VecDeque;

use serde::Serialize;

use crate::api::KeeperState;
use crate::base::{Host, Random, SessionId, Socket, Stream, Time};
use crate::server::{Config, Server};
use crate::shell::Shell;
use crate::sim::disk::Disk;
use crate::sim::{Input, StandIn, Timer};

#[derive(Clone, Debug, PartialEq)]
pub struct Machine {
    pub host: Host,
    pub power: Power,
    /// A crashed client's is kept, frozen, so that it can still be drawn.
    pub program: Option<Program>,
    /// What arrived while the process was paused.
    pub inbox: VecDeque<Input>,
    pub timers: Vec<Running>,
    pub sockets: Vec<Socket>,
    pub disk: Disk,
    pub random: Random,
    /// The link to each other machine, once used.
    pub routes: Vec<Option<u16>>,
    pub booked: Option<Time>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Power {
    Up,
    Paused,
    Down,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Program {
    Server(Box<Server>),
    Shell(Box<Shell>),
    StandIn(Box<StandIn>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Running {
    pub timer: Timer,
    pub began: Time,
    pub due: Time,
}

impl Machine {
    pub fn new(host: Host, config: &Config, seed: u64) -> Self {
        Self {
            host,
            power: Power::Down,
            program: None,
            inbox: VecDeque::new(),
            timers: Vec::new(),
            sockets: Vec::new(),
            disk: Disk::new(config.new_storage(), config.has_latency.then(|| Random::new(seed, Stream::Disk(host)))),
            random: Random::new(seed, Stream::Process(host)),
            routes: Vec::new(),
            booked: None,
        }
    }

    pub fn server(&self) -> Option<&Server> {
        match &self.program {
            Some(Program::Server(server)) => Some(server),
            _ => None,
        }
    }

    pub fn shell(&self) -> Option<&Shell> {
        match &self.program {
            Some(Program::Shell(shell)) => Some(shell),
            _ => None,
        }
    }

    pub fn stand_in(&self) -> Option<&StandIn> {
        match &self.program {
            Some(Program::StandIn(stand_in)) => Some(stand_in),
            _ => None,
        }
    }

    /// A client's session and the state of its connection, as it believes them to be.
    pub fn belief(&self) -> Option<(Option<SessionId>, KeeperState)> {
        let simulated = self.shell().map(|shell| (shell.client().session, shell.client().state));
        simulated.or_else(|| self.stand_in().map(|stand_in| (stand_in.session, stand_in.state)))
    }

    pub fn due(&self, now: Time) -> Option<Time> {
        match self.power {
            Power::Up if !self.inbox.is_empty() => Some(now),
            Power::Up => self.timers.iter().map(|running| running.due).min(),
            Power::Paused | Power::Down => None,
        }
    }

    /// A process that wakes reads what has arrived before it looks at its clock, as one blocked on a socket does.
    pub fn next_input(&mut self) -> Option<Input> {
        self.inbox.pop_front().or_else(|| {
            let first = (0..self.timers.len()).min_by_key(|&index| self.timers[index].due)?;
            Some(Input::Timeout(self.timers.remove(first).timer))
        })
    }

    pub fn set_timer(&mut self, running: Running) {
        match self.timers.iter_mut().find(|old| old.timer == running.timer) {
            Some(old) => *old = running,
            None => self.timers.push(running),
        }
    }

    /// Returns whether the socket was open.
    pub fn forget_socket(&mut self, socket: Socket) -> bool {
        self.sockets.iter().position(|open| open.id == socket.id).map(|index| self.sockets.remove(index)).is_some()
    }

    /// Nothing reaches a process through a socket that it has closed.
    pub fn admits(&mut self, input: &Input) -> bool {
        match *input {
            Input::Closed(socket) => self.forget_socket(socket),
            Input::Accepted(socket) | Input::Connected(socket) | Input::Received(socket, _) => {
                self.sockets.iter().any(|open| open.id == socket.id)
            }
            Input::Timeout(_) | Input::Flushed(_) | Input::Stored(_) | Input::Typed(_) | Input::Outside(..) => true,
        }
    }
}
