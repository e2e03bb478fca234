//! How a state machine acts: it is given an input, and what it wants done goes into an [`Outbox`].
//!
//! It sees nothing else of the world: no clock, no socket, no other process. Each machine has messages, timers and
//! facts of its own, and names them in a trait made of the five below. Its outbox takes those and no others.

use crate::base::{Duration, Host, Random, ServerId, Time};

/// The three ports that a server listens on: 2181, 2888 and 3888 by custom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Port {
    Client,
    Quorum,
    Election,
}

/// One end of a TCP connection. Both ends have the same `id`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Socket {
    pub id: u32,
    pub peer: Host,
    pub port: Port,
}

pub struct Outbox<'a, E: ?Sized> {
    pub now: Time,
    pub random: &'a mut Random,
    pub sockets_made: &'a mut u32,
    pub effects: E,
}

pub trait Sockets {
    fn dial(&mut self, socket: Socket);
    fn close(&mut self, socket: Socket);
}

pub trait Sends<Message> {
    fn send(&mut self, socket: Socket, message: Message);
}

pub trait Timers<Timer> {
    fn set(&mut self, timer: Timer, after: Duration);
    fn cancel(&mut self, timer: Timer);
}

pub trait Writes<Write> {
    fn write(&mut self, write: Write);
}

pub trait Reports<Fact> {
    fn report(&mut self, fact: Fact);
}

impl<E: ?Sized> Outbox<'_, E> {
    pub fn dial(&mut self, server: ServerId, port: Port) -> Socket
    where
        E: Sockets,
    {
        *self.sockets_made += 1;
        let socket = Socket { id: *self.sockets_made, peer: server.into(), port };
        self.effects.dial(socket);
        socket
    }

    pub fn close(&mut self, socket: Socket)
    where
        E: Sockets,
    {
        self.effects.close(socket);
    }

    pub fn send<M>(&mut self, socket: Socket, message: M)
    where
        E: Sends<M>,
    {
        self.effects.send(socket, message);
    }

    /// A process has at most one of each timer running. Setting it again moves it.
    pub fn set_timer<T>(&mut self, timer: T, after: Duration)
    where
        E: Timers<T>,
    {
        self.effects.set(timer, after);
    }

    pub fn cancel_timer<T>(&mut self, timer: T)
    where
        E: Timers<T>,
    {
        self.effects.cancel(timer);
    }

    /// Writes finish in the order they were made, and each is answered with an input.
    pub fn write<W>(&mut self, write: W)
    where
        E: Writes<W>,
    {
        self.effects.write(write);
    }

    /// Says what has just happened, with the values compared. Report before sending, so that the messages follow from it.
    pub fn report<F>(&mut self, fact: F)
    where
        E: Reports<F>,
    {
        self.effects.report(fact);
    }
}

/// Whoever runs the machines joins their types, and collects one turn's effects in a list of these.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect<Message, Timer, Write, Fact> {
    Dial(Socket),
    Close(Socket),
    Send(Socket, Message),
    SetTimer(Timer, Duration),
    CancelTimer(Timer),
    Write(Write),
    Report(Fact),
}

impl<M, T, W, F> Sockets for Vec<Effect<M, T, W, F>> {
    fn dial(&mut self, socket: Socket) {
        self.push(Effect::Dial(socket));
    }

    fn close(&mut self, socket: Socket) {
        self.push(Effect::Close(socket));
    }
}

impl<Own: Into<M>, M, T, W, F> Sends<Own> for Vec<Effect<M, T, W, F>> {
    fn send(&mut self, socket: Socket, message: Own) {
        self.push(Effect::Send(socket, message.into()));
    }
}

impl<Own: Into<T>, M, T, W, F> Timers<Own> for Vec<Effect<M, T, W, F>> {
    fn set(&mut self, timer: Own, after: Duration) {
        self.push(Effect::SetTimer(timer.into(), after));
    }

    fn cancel(&mut self, timer: Own) {
        self.push(Effect::CancelTimer(timer.into()));
    }
}

impl<Own: Into<W>, M, T, W, F> Writes<Own> for Vec<Effect<M, T, W, F>> {
    fn write(&mut self, write: Own) {
        self.push(Effect::Write(write.into()));
    }
}

impl<Own: Into<F>, M, T, W, F> Reports<Own> for Vec<Effect<M, T, W, F>> {
    fn report(&mut self, fact: Own) {
        self.push(Effect::Report(fact.into()));
    }
}
