//! The statements that take no time: faults, questions and remarks.

use crate::event::Scene;
use crate::ids::{ClientId, Host, ServerId};
use crate::scenario::condition;
use crate::scenario::error::Problem;
use crate::scenario::script::{LinkChange, Placed, Process, Question, Scenario, Statement, Target};
use crate::shell::Thread;
use crate::shell::output::{list, text};
use crate::sim::{Note, World};
use crate::tree::Path;

/// Returns the statement's answers.
pub fn perform(
    placed: &Placed,
    scenario: &Scenario,
    world: &mut World,
    notes: &mut Vec<Note>,
) -> Result<Vec<String>, Problem> {
    if let Statement::Process(..)
    | Statement::Partition(_)
    | Statement::Heal
    | Statement::Link { .. }
    | Statement::Fire(..) = placed.statement
    {
        world.disturbed = world.disturbed.max(world.now);
    }
    match &placed.statement {
        Statement::Process(change, targets) => {
            for host in hosts(targets, world)? {
                match (change, host) {
                    (Process::Crash, _) => world.crash(host, notes),
                    (Process::Start, Host::Server(server)) => world.start(server, notes),
                    (Process::Restart, Host::Server(server)) => {
                        world.crash(host, notes);
                        world.start(server, notes);
                    }
                    (Process::Start | Process::Restart, Host::Client(_)) => {}
                    (Process::Pause, _) => world.set_paused(host, true, notes),
                    (Process::Resume, _) => world.set_paused(host, false, notes),
                }
            }
        }
        Statement::Partition(groups) => {
            let groups = groups.iter().map(|group| hosts(group, world)).collect::<Result<_, _>>()?;
            world.partition(groups, notes);
        }
        Statement::Heal => world.heal(notes),
        &Statement::Link { change, from, to } => {
            let (from, to) = (from.resolve(world)?, to.map(|to| to.resolve(world)).transpose()?);
            match change {
                LinkChange::Hold => world.set_held(from, to, true, notes),
                LinkChange::Release => world.set_held(from, to, false, notes),
                LinkChange::Delay(by) => world.set_delay(from, to, by, notes),
                LinkChange::Deliver => world.deliver(from, to, notes).then_some(()).ok_or(Problem::NothingToDeliver)?,
                LinkChange::Reset => to.into_iter().for_each(|to| world.reset(from, to, notes)),
            }
        }
        &Statement::Fire(target, kind) => {
            let host = target.resolve(world)?;
            if !world.fire(host, kind, notes) {
                let running = world.machine(host).timers.iter().map(|running| running.timer.kind().name());
                return Err(Problem::TimerNotRunning(list(running.collect())));
            }
        }
        Statement::Expect(condition) if !condition.holds(world) => {
            let (_, wording) = placed.code.split_once(char::is_whitespace).unwrap_or_default();
            let state =
                condition.subject(world).and_then(Host::server).map(|server| format!(" ({})", status(world, server)));
            return Err(Problem::Unmet(wording.trim().to_owned(), state.unwrap_or_default()));
        }
        Statement::Status(targets) => {
            let servers = if targets.is_empty() { world.config.servers().collect() } else { servers(targets, world)? };
            return Ok(servers.into_iter().map(|server| status(world, server)).collect());
        }
        Statement::SyncMode(target) => {
            let server = servers(&[*target], world)?[0];
            let mode = world.machine(server).last_sync.ok_or_else(|| Problem::NeverSynced(server.to_string()))?;
            return Ok(vec![mode.to_string()]);
        }
        Statement::Ask(question, path) => return Ok(vec![ask(*question, path, scenario, world)]),
        &Statement::Fencing(on) => world.set_fencing(on, notes),
        Statement::Say(text) => world.note(None, Scene::Said(text.clone()), notes),
        Statement::Mark(name) => world.note(None, Scene::Marked(name.clone()), notes),
        _ => {}
    }
    Ok(Vec::new())
}

/// The parser has let no client into these targets.
pub fn servers(targets: &[Target], world: &World) -> Result<Vec<ServerId>, Problem> {
    Ok(hosts(targets, world)?.into_iter().filter_map(Host::server).collect())
}

fn ask(question: Question, path: &Path, scenario: &Scenario, world: &World) -> String {
    let name = |client: ClientId| &*scenario.clients[client.index()];
    let record = world.outside.record(path);
    match question {
        Question::Holders => list(condition::believers(world, path, Thread::is_holding).map(name).collect()),
        Question::Masters => list(condition::believers(world, path, Thread::is_master).map(name).collect()),
        Question::Wakeups => format!("{:?}", record.iter().flat_map(|record| record.wakeups()).collect::<Vec<_>>()),
        Question::Stored => match record.and_then(|record| record.writes.iter().rfind(|write| write.accepted)) {
            Some(write) => format!("{} (from {}, token {})", text(&write.value), name(write.client), write.token),
            None => "nothing".to_owned(),
        },
    }
}

fn hosts(targets: &[Target], world: &World) -> Result<Vec<Host>, Problem> {
    targets.iter().map(|target| target.resolve(world)).collect()
}

fn status(world: &World, id: ServerId) -> String {
    let role = condition::role(world, id);
    match world.machine(id).server().filter(|server| server.service.is_some()) {
        Some(server) => format!("{id} {role} epoch {}", server.peer.me.current_epoch),
        None => format!("{id} {role}"),
    }
}
