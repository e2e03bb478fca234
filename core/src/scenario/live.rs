//! A scenario that runs as it is written, a line at a time.

use std::rc::Rc;

use crate::base::ClientId;
use crate::monitor::Monitored;
use crate::scenario::error::Error;
use crate::scenario::parse::Parser;
use crate::scenario::run::{Output, Run};
use crate::scenario::script::{Line, Placed, Statement};
use crate::scenario::work::Runner;
use crate::shell::Command;

pub struct Live {
    parser: Parser,
    run: Run,
}

impl Live {
    /// Runs `opening` to its end.
    pub fn new(opening: &str) -> Result<Self, Error> {
        let mut parser = Parser::read(opening, usize::MAX)?;
        let run = Run::by(Runner::Program, Rc::new(parser.take_scenario()), &mut Output::default());
        let mut live = Self { parser, run };
        live.finish(|_, _| {})?;
        Ok(live)
    }

    /// The same for a scenario that was cut from a run, going on from a moment that survives the cut.
    pub fn resume(cut: &str, mut run: Run) -> Result<Self, Error> {
        let mut parser = Parser::read(cut, usize::MAX)?;
        run.follow_cut(&Rc::new(parser.take_scenario()));
        let mut live = Self { parser, run };
        live.finish(|_, _| {})?;
        Ok(live)
    }

    /// Runs one more line, and shows `observe` each tick that has something to tell.
    pub fn add(&mut self, line: &str, observe: impl FnMut(&Output, &Monitored)) -> Result<(), Error> {
        self.parser.extend(Rc::make_mut(&mut self.run.scenario), line)?;
        self.finish(observe)
    }

    /// Runs a command that was built, not typed, and waits for it.
    pub fn add_command(
        &mut self,
        client: ClientId,
        command: Command,
        observe: impl FnMut(&Output, &Monitored),
    ) -> Result<(), Error> {
        let scenario = Rc::make_mut(&mut self.run.scenario);
        let code = format!("{}> {}", scenario.clients[client.index()], command.text);
        let (line, number) = (scenario.lines.len(), scenario.lines.last().map_or(1, |last| last.number + 1));
        scenario.lines.push(Line { number, text: code.as_str().into(), recorded: Vec::new() });
        let statement = Statement::Command { client, command: Rc::new(command), background: false };
        scenario.statements.push(Placed { line, code, times: 1, statement });
        self.finish(observe)
    }

    pub fn world(&self) -> &Monitored {
        &self.run.world
    }

    #[cfg(test)]
    pub fn world_mut(&mut self) -> &mut Monitored {
        &mut self.run.world
    }

    pub fn line_count(&self) -> usize {
        self.run.scenario.lines.len()
    }

    pub fn client_names(&self) -> &[Rc<str>] {
        &self.run.scenario.clients
    }

    fn finish(&mut self, mut observe: impl FnMut(&Output, &Monitored)) -> Result<(), Error> {
        let mut out = Output::default();
        while !self.run.is_finished() {
            self.run.tick(&mut out);
            if !out.notes.is_empty() || !out.transcript.is_empty() {
                observe(&out, &self.run.world);
                out.notes.clear();
                out.transcript.clear();
            }
        }
        self.run.skip_failed_statement().map_or(Ok(()), Err)
    }
}
