//! `call`: what a program outside the world has asked for, written down so that it replays exactly.
//!
//! zkCli's commands cannot say every request: data is any bytes, and an ACL any text. So this has the Java API's
//! names, and `%20` for each byte that a word cannot hold.

use percent_encoding::percent_decode_str;

use crate::api::{CreateMode, Read, Write};
use crate::base::Duration;
use crate::scenario::commands::{name_of, recipes, zkcli};
use crate::scenario::error::{Advice, Problem};
use crate::scenario::term::Term;
use crate::scenario::words::{self, Word, Words};
use crate::shell::Action;
use crate::tree::{Acl, Grant, Id, Lifetime, Path, Perms};

pub const FORM: &str = "call OPERATION PATH [NAME=VALUE]";

const WRITES: &[&str] = &["create", "setData", "delete", "check"];
const OTHERS: &[&str] = &["getData", "exists", "getChildren", "multi", "closeSession", "addAuthInfo"];
const OPTIONS: &[&str] = &["data", "acl", "version", "ephemeral", "container", "ttlMicros", "sequential"];

pub fn parse(mut words: Words, advice: &mut Vec<Advice>) -> Result<Action, Problem> {
    words.form = FORM;
    let is_named = |form: &&&'static str| words.rest.front().is_some_and(|word| word.is(name_of(form)));
    let Some(form) = recipes::FORMS.iter().find(is_named) else {
        // It takes Curator's options as zkCli's commands do.
        return zkcli::parse(&zkcli::CALL, words, &mut Vec::new(), advice);
    };
    let rest = words.rest.into_iter().skip(1).map(|word| Word { text: text(&word.text), ..word }).collect();
    recipes::parse(Words { rest, form })
}

pub fn parse_operation(mut words: Words) -> Result<Action, Problem> {
    let name = words.need(Term::Operation)?;
    let name = words::keyword(Term::Operation, &name, &[WRITES, OTHERS].concat(), |name| name)?;
    let mut path = || Ok::<_, Problem>(Path::parse(&text(&words.need(Term::Path)?))?);
    let action = match name {
        "getData" => Action::call(Read::GetData { path: path()?, watch: false }),
        "exists" => Action::call(Read::Exists { path: path()?, watch: false }),
        "getChildren" => Action::call(Read::GetChildren { path: path()?, watch: false }),
        "closeSession" => Action::call(Write::CloseSession),
        "addAuthInfo" => {
            let scheme = text(&words.need(Term::Name)?).into();
            Action::AddAuth { scheme, credentials: Some(text(&words.need(Term::Value)?).into()) }
        }
        "multi" => {
            let mut writes = Vec::new();
            while let Some(name) = words.next() {
                writes.push(parse_write(words::keyword(Term::Operation, &name, WRITES, |name| name)?, &mut words)?);
            }
            Action::call(Write::Multi(writes.into()))
        }
        _ => Action::call(parse_write(name, &mut words)?),
    };
    words.finish().map(|()| action)
}

/// Reads up to the end, or past a `;`.
fn parse_write(name: &str, words: &mut Words) -> Result<Write, Problem> {
    let path = text(&words.need(Term::Path)?);
    let (mut data, mut acl, mut version, mut mode) = (None, Acl::default(), None, CreateMode::PERSISTENT);
    while let Some(word) = words.next().filter(|word| word != ";") {
        let (option, value) = word.split_once('=').unwrap_or((&word, ""));
        match words::keyword(Term::Option, option, OPTIONS, |name| name)? {
            "data" => data = Some(percent_decode_str(value).collect()),
            "acl" => acl = Acl(value.split_terminator(',').map(parse_grant).collect::<Result<_, _>>()?),
            "version" => {
                let bad = Problem::BadNumber { word: value.to_owned(), min: 0, max: i32::MAX as u64 };
                version = Some(value.parse().map_err(|_| bad)?);
            }
            "ephemeral" => mode.lifetime = Lifetime::Ephemeral,
            "container" => mode.lifetime = Lifetime::Container,
            "ttlMicros" => mode.lifetime = Lifetime::Ttl(Duration(words::number(value, 0, u64::MAX)?)),
            _ => mode.sequential = true,
        }
    }
    let path = if mode.sequential && name == "create" { Path::parse_prefix(&path) } else { Path::parse(&path) }?;
    Ok(match name {
        "create" => Write::Create { path, data, acl, mode },
        "setData" => Write::SetData { path, data, version },
        "delete" => Write::Delete { path, version },
        _ => Write::Check { path, version },
    })
}

fn parse_grant(grant: &str) -> Result<Grant, Problem> {
    let [scheme, id, bits] = grant.split(':').collect::<Vec<_>>()[..] else {
        return Err(Problem::missing(Term::Value, "acl=SCHEME:ID:BITS"));
    };
    Ok(Grant { id: Id::new(&text(scheme), &text(id)), perms: Perms(words::number(bits, 0, u8::MAX.into())? as u8) })
}

fn text(word: &str) -> String {
    percent_decode_str(word).decode_utf8_lossy().into_owned()
}
