//! The recipes that run beside the prompt, and the commands that start, ask and stop them.

use crate::api::Code;
use crate::base::{Zxid, sort};
use crate::client::Caller;
use crate::client::curator::{ConnectionState, Signal};
use crate::recipes::{
    Answer, Cache, Consumer, Discovery, IdMaker, Line, Lock, Master, Producer, Publisher, Recipe, Registration, Said,
    Subscriber, Watcher, Zk,
};
use crate::shell::io::Outbox;
use crate::shell::{Action, News, Order, Request, Shell, StoreWrite, news, output};
use crate::tree::Path;

#[derive(Clone, Debug, PartialEq)]
pub struct Thread {
    /// The id of the command that started it.
    caller: Caller,
    pub path: Path,
    pub recipe: Recipe,
    pub(super) awaited_by: Vec<Order>,
}

impl Thread {
    pub fn is_holding(&self) -> bool {
        matches!(self.recipe, Recipe::Lock(Lock { token: Some(_), .. }))
    }

    pub fn is_master(&self) -> bool {
        matches!(self.recipe, Recipe::Master(Master { is_master: true, .. }))
    }

    pub fn is_staying(&self) -> bool {
        self.recipe.contender().is_none_or(|contender| !contender.seat.is_leaving)
    }

    /// These wait for nobody, and the order of one client's writes matters.
    pub(super) fn holds_prompt(&self) -> bool {
        matches!(self.recipe, Recipe::Producer(_) | Recipe::Publisher(_) | Recipe::IdMaker(_))
    }

    /// Whether the request is for this thread, if it is about the same path.
    fn takes(&self, request: &Request) -> bool {
        match (&self.recipe, request) {
            _ if !self.is_staying() => false,
            // Once its delete is on its way, the item is its own.
            (Recipe::Consumer(consumer), Request::Unwatch) => !matches!(consumer.line, Line::Write | Line::Delete),
            (Recipe::Cache(cache), Request::Cache(scope, _)) => cache.scope == *scope,
            (Recipe::Lock(_), Request::Lock(..) | Request::Unlock | Request::Store(_))
            | (Recipe::Master(_), Request::Elect(_) | Request::Resign)
            | (Recipe::Registration(_), Request::Register | Request::Deregister)
            | (Recipe::Discovery(_), Request::Discover | Request::Pick | Request::Unwatch)
            | (Recipe::Subscriber(_), Request::Subscribe | Request::Unwatch)
            | (Recipe::Watcher(_), Request::Watch | Request::Unwatch)
            | (Recipe::Cache(_), Request::Cached | Request::Unwatch) => true,
            _ => false,
        }
    }
}

impl Shell {
    pub(super) fn request(&mut self, order: Order, path: Path, request: Request, out: &mut Outbox) {
        let find =
            |threads: &[Thread]| threads.iter().rposition(|thread| thread.path == path && thread.takes(&request));
        let Some(index) = find(&self.threads) else { return self.start(order, path, request, out) };
        let namespace = self.curator.namespace();
        let thread = &mut self.threads[index];
        let answer = match (&mut thread.recipe, &request) {
            (&mut Recipe::Lock(Lock { token: Some(token), .. }), Request::Store(value)) => {
                out.write(StoreWrite { lock: path, token, value: value.clone() });
                return self.storing = Some((order, token));
            }
            (_, Request::Store(_)) => Answer::NotLocked,
            (Recipe::Discovery(discovery), Request::Pick) => discovery.pick(&path, out),
            (Recipe::Cache(cache), Request::Cached) => {
                let nodes: Vec<_> =
                    cache.nodes.iter().map(|(path, node)| (namespace.unfix(path), node.0.clone())).collect();
                Answer::Contents(sort::by_key(&nodes, |(path, _)| (0, path.as_str())))
            }
            (_, Request::Cache(..) | Request::Watch) => Answer::Nothing,
            (_, Request::Unwatch) => {
                while let Some(index) = find(&self.threads) {
                    let answer =
                        if self.threads[index].awaited_by.is_empty() { Answer::Nothing } else { Answer::Cancelled };
                    self.drive(index, out, |_, zk| zk.finish(answer));
                }
                Answer::Stopped
            }
            _ => return self.ask(index, order, &request, out),
        };
        order.answer(Ok(answer), &path, out);
    }

    pub(super) fn signal_thread(&mut self, caller: Caller, signal: Signal, out: &mut Outbox) {
        if let Some(index) = self.threads.iter().position(|thread| thread.caller == caller) {
            self.drive(index, out, |recipe, zk| recipe.on(signal, zk));
        }
    }

    pub(super) fn tell_threads(&mut self, state: ConnectionState, out: &mut Outbox) {
        for caller in self.threads.iter().map(|thread| thread.caller).collect::<Vec<_>>() {
            if state == ConnectionState::Lost {
                self.curator.forget(caller);
            }
            if self.curator.is_usable() {
                self.signal_thread(caller, Signal::State(state), out);
            } else {
                let thread = self.threads.remove(0);
                thread.awaited_by.iter().for_each(|order| order.answer(Err(Code::SessionExpired), &thread.path, out));
            }
        }
    }

    pub(super) fn on_stored(&mut self, verdict: Result<(), Zxid>, out: &mut Outbox) {
        if let Some((order, token)) = self.storing.take() {
            let answer = verdict.map_or_else(|highest| Answer::Fenced { token, highest }, |()| Answer::Stored(token));
            order.answer(Ok(answer), &Path::root(), out);
        }
    }

    fn start(&mut self, order: Order, path: Path, request: Request, out: &mut Outbox) {
        let caller = Caller(order.id);
        let (address, curator) = (&*self.address, &mut self.curator);
        let zk = &mut Zk { path: &path, address, curator, caller, out, said: Vec::new(), is_over: false };
        let recipe = match request {
            Request::Lock(style, timeout) => Recipe::Lock(Lock::acquire(style, timeout, zk)),
            Request::Elect(style) => Recipe::Master(Master::stand(style, zk)),
            Request::Enqueue(value) => Recipe::Producer(Producer::enqueue(value, zk)),
            Request::Dequeue(timeout) => Recipe::Consumer(Consumer::dequeue(timeout, zk)),
            Request::NextId => Recipe::IdMaker(IdMaker::start(zk)),
            Request::Register => Recipe::Registration(Registration::register(zk)),
            Request::Discover => Recipe::Discovery(Discovery::start(zk)),
            Request::Publish(value) => Recipe::Publisher(Publisher::publish(value, zk)),
            Request::Subscribe => Recipe::Subscriber(Subscriber::start(zk)),
            Request::Watch => Recipe::Watcher(Watcher::start(zk)),
            Request::Cache(scope, mode) => Recipe::Cache(Cache::start(scope, mode, zk)),
            Request::Unlock | Request::Store(_) => return order.answer(Ok(Answer::NotLocked), &path, out),
            Request::Resign | Request::Deregister | Request::Pick | Request::Cached | Request::Unwatch => {
                return order.answer(Ok(Answer::NotStarted), &path, out);
            }
        };
        self.threads.push(Thread { caller, path, recipe, awaited_by: vec![order] });
    }

    /// The command waits with any others for the recipe's next answer, or, if it gives up, ends their wait.
    fn ask(&mut self, index: usize, order: Order, request: &Request, out: &mut Outbox) {
        let Thread { awaited_by, path, .. } = &mut self.threads[index];
        if matches!(request, Request::Unlock | Request::Resign | Request::Deregister) {
            awaited_by.drain(..).for_each(|waiting| waiting.answer(Ok(Answer::Cancelled), path, out));
        }
        awaited_by.push(order);
        self.drive(index, out, |recipe, zk| match (recipe, request) {
            (Recipe::Lock(lock), Request::Unlock) => lock.release(zk),
            (Recipe::Lock(lock), Request::Lock(_, timeout)) => lock.acquire_again(*timeout, zk),
            (Recipe::Master(master), Request::Resign) => master.resign(zk),
            (Recipe::Master(master), _) => master.report(zk),
            (Recipe::Registration(registration), Request::Deregister) => registration.deregister(zk),
            (Recipe::Registration(registration), _) => registration.report(zk),
            (Recipe::Discovery(discovery), _) => discovery.report(zk),
            (Recipe::Subscriber(subscriber), _) => subscriber.report(zk),
            _ => {}
        });
    }

    fn drive(&mut self, index: usize, out: &mut Outbox, turn: impl FnOnce(&mut Recipe, &mut Zk)) {
        let Thread { caller, path, recipe, .. } = &mut self.threads[index];
        let (address, curator, caller) = (&*self.address, &mut self.curator, *caller);
        let mut zk = Zk { path, address, curator, caller, out, said: Vec::new(), is_over: false };
        turn(recipe, &mut zk);
        if zk.is_over {
            zk.set_timer(None);
        }
        let Zk { said, is_over, .. } = zk;
        self.conclude(index, said, is_over, out);
    }

    fn conclude(&mut self, index: usize, said: Vec<Said>, is_over: bool, out: &mut Outbox) {
        let (caller, path) = (self.threads[index].caller, self.threads[index].path.clone());
        for said in said {
            let awaited_by = &mut self.threads[index].awaited_by;
            match said {
                Said::Answer(result) if !awaited_by.is_empty() => {
                    awaited_by.drain(..).for_each(|order| order.answer(result.clone(), &path, out));
                }
                Said::Answer(result) => self.announce(caller, News::Recipe(path.clone(), result), out),
                Said::Cached(event) => self.announce(caller, News::Cache(event), out),
                Said::Watched(event) => self.announce(caller, News::Watched(event), out),
            }
        }
        if is_over {
            self.curator.forget(caller);
            self.threads.remove(index);
        }
    }
}

impl Order {
    /// An error names the whole path, as ZooKeeper knows it. An answer names it as it was typed.
    fn answer(&self, result: Result<Answer, Code>, path: &Path, out: &mut Outbox) {
        let typed = if let Action::Recipe(typed, _) = &self.command.action { typed } else { path };
        let lines = result
            .as_ref()
            .map_or_else(|&code| vec![output::of_error(code, Some(path))], |answer| news::of_answer(answer, typed));
        self.finish(lines, result, out);
    }
}
