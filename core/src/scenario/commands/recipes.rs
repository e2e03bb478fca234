//! The recipes' commands. These are our own, so a mistake in one is an error.

use std::rc::Rc;

use crate::base::Duration;
use crate::recipes::{Scope, StartMode, Style};
use crate::scenario::commands::name_of;
use crate::scenario::error::Problem;
use crate::scenario::term::Term;
use crate::scenario::words::{self, Words};
use crate::shell::{Action, Request};
use crate::tree::Path;

pub const FORMS: &[&str] = &[
    "lock PATH [--recipe sequential|same-name|naive] [--timeout 5s] [--try]",
    "unlock PATH",
    "store PATH VALUE",
    "elect PATH [--recipe sequential|same-name]",
    "resign PATH",
    "enqueue PATH VALUE",
    "dequeue PATH [--timeout 5s] [--try]",
    "nextid PATH",
    "register PATH ADDRESS",
    "deregister PATH ADDRESS",
    "discover PATH",
    "pick PATH",
    "publish PATH VALUE",
    "subscribe PATH",
    "watch PATH",
    "cache PATH [--node] [--children] [--tree] [--start normal|post|build]",
    "cached PATH",
    "unwatch PATH",
];

struct Options {
    style: Style,
    timeout: Option<Duration>,
    scope: Scope,
    start: Option<StartMode>,
}

pub fn parse(mut words: Words) -> Result<Action, Problem> {
    let form = words.form;
    let mut options = Options { style: Style::Sequential, timeout: None, scope: Scope::Tree, start: None };
    let known: Vec<&str> = form.split(['[', ']', ' ']).filter(|word| word.starts_with("--")).collect();
    let mut plain = Words { rest: Default::default(), form };
    while let Some(word) = words.rest.pop_front() {
        if word.text.starts_with('-') && !word.quoted && !known.is_empty() {
            options.read(&word.text, &known, &mut words)?;
        } else {
            plain.rest.push_back(word);
        }
    }
    let mut path = Path::parse(&plain.need(Term::Path)?)?;
    let mut value = || plain.need(Term::Value).map(|value| Some(Rc::from(value.as_bytes())));
    let request = match name_of(form) {
        "lock" => Request::Lock(options.style, options.timeout),
        "unlock" => Request::Unlock,
        "store" => Request::Store(value()?),
        "elect" => Request::Elect(options.style),
        "resign" => Request::Resign,
        "enqueue" => Request::Enqueue(value()?),
        "dequeue" => Request::Dequeue(options.timeout),
        "nextid" => Request::NextId,
        "discover" => Request::Discover,
        "pick" => Request::Pick,
        "publish" => Request::Publish(value()?),
        "subscribe" => Request::Subscribe,
        "watch" => Request::Watch,
        "cache" if options.start.is_some() && options.scope != Scope::Children => {
            return Err(Problem::missing(Term::ChildrenOption, form));
        }
        "cache" => Request::Cache(options.scope, options.start.unwrap_or(StartMode::Normal)),
        "cached" => Request::Cached,
        "unwatch" => Request::Unwatch,
        name => {
            path = instance(&path, &plain.need(Term::Address)?)?;
            if name == "register" { Request::Register } else { Request::Deregister }
        }
    };
    plain.finish()?;
    Ok(Action::Recipe(path, request))
}

/// The node of one instance of a service.
fn instance(service: &Path, address: &str) -> Result<Path, Problem> {
    if address.contains('/') || address.is_empty() {
        return Err(Problem::BadAddress(address.to_owned()));
    }
    Ok(Path::parse(service.child(address).as_str())?)
}

impl Options {
    fn read(&mut self, word: &str, known: &[&'static str], words: &mut Words) -> Result<(), Problem> {
        let (option, value) = word.split_once('=').map_or((word, None), |(option, value)| (option, Some(value)));
        let option =
            words::keyword(Term::Option, &format!("--{}", option.trim_start_matches('-')), known, |name| name)?;
        let styles = if words.form.contains("naive") { Style::ALL } else { &Style::ALL[..2] };
        let mut value = || value.map_or_else(|| words.need(Term::OptionValue), |value| Ok(value.to_owned()));
        match option {
            "--recipe" => self.style = words::keyword(Term::Recipe, &value()?, styles, Style::name)?,
            "--start" => self.start = Some(words::keyword(Term::Mode, &value()?, StartMode::ALL, StartMode::name)?),
            "--timeout" => self.timeout = Some(value().and_then(|value| words.duration_from(value))?),
            "--try" => self.timeout = Some(Duration::ZERO),
            scope => self.scope = words::keyword(Term::Option, &scope[2..], Scope::ALL, Scope::name)?,
        }
        Ok(())
    }
}
