//! What a real client sent, as a line: the number of its connection, and then the packet.

use std::rc::Rc;

use crate::api::{ClientPacket, Op, Query, Read, WatchKind};
use crate::base::{Host, SessionId, Zxid};
use crate::scenario::cast::Cast;
use crate::scenario::commands::built::{op_words, word};
use crate::scenario::commands::call::{WATCHER_TYPES, parse_op, text};
use crate::scenario::error::Problem;
use crate::scenario::script::Target;
use crate::scenario::term::Term;
use crate::scenario::words::{self, Words};
use crate::sim::Incoming;
use crate::tree::Path;

const FORM: &str = "c1> 1 getData /x watch";
const WATCH_KINDS: &[(WatchKind, &str)] = &[
    (WatchKind::Data, "data"),
    (WatchKind::Exist, "exist"),
    (WatchKind::Child, "child"),
    (WatchKind::Persistent, "persistent"),
    (WatchKind::Recursive, "recursive"),
];

pub fn parse(mut words: Words, cast: &Cast) -> Result<(u32, Incoming), Problem> {
    words.form = FORM;
    let connection = words::number(&words.need(Term::Number)?, 0, u32::MAX.into())? as u32;
    let name = words.rest.front().map(|word| word.text.clone()).unwrap_or_default();
    let is_op = !["connect", "close", "ping", "auth", "setWatches", "checkWatches", "multiRead"].contains(&&*name);
    let incoming = if is_op {
        Incoming::Request(Rc::new(parse_op(&mut words)?))
    } else {
        words.next();
        parse_other(&name, &mut words, cast)?
    };
    words.finish().map(|()| (connection, incoming))
}

fn parse_other(name: &str, words: &mut Words, cast: &Cast) -> Result<Incoming, Problem> {
    let path = |words: &mut Words| Ok::<_, Problem>(Path::parse(&text(&words.need(Term::Path)?))?);
    Ok(Incoming::Other(match name {
        "connect" => {
            let word = words.need(Term::Server)?;
            let Target::Host(Host::Server(server)) = cast.server(&word)? else {
                return Err(Problem::WrongKind { word, needed: Term::ServerName.english() });
            };
            let (timeout, last_zxid_seen) = (words.duration()?, zxid(words)?);
            let session = if words.rest.is_empty() { None } else { Some(SessionId(hex(words)?)) };
            return Ok(Incoming::Connect { server, last_zxid_seen, timeout, session });
        }
        "close" => return Ok(Incoming::Close),
        "auth" => ClientPacket::Auth {
            scheme: text(&words.need(Term::Name)?).into(),
            credentials: words.next().map(|word| text(&word).into()),
        },
        "setWatches" => {
            let (last_zxid_seen, mut watches) = (zxid(words)?, Vec::new());
            while let Some(kind) = words.next() {
                watches.push((words::keyword(Term::Mode, &kind, WATCH_KINDS, |it| it.1)?.0, path(words)?));
            }
            ClientPacket::SetWatches { last_zxid_seen, watches }
        }
        "checkWatches" => {
            let (path, which) = (path(words)?, words.need(Term::Mode)?);
            ClientPacket::Query(Query::CheckWatches(
                path,
                words::keyword(Term::Mode, &which, WATCHER_TYPES, |it| it.1)?.0,
            ))
        }
        "multiRead" => {
            let mut reads = Vec::new();
            while let Some(name) = words.next() {
                reads.push(match words::keyword(Term::Operation, &name, &["getData", "getChildren"], |name| name)? {
                    "getData" => Read::GetData { path: path(words)?, watch: false },
                    _ => Read::GetChildren { path: path(words)?, watch: false },
                });
            }
            ClientPacket::Query(Query::MultiRead(reads.into()))
        }
        _ => ClientPacket::Ping,
    }))
}

fn zxid(words: &mut Words) -> Result<Zxid, Problem> {
    hex(words).map(|bits| Zxid { epoch: (bits >> 32) as u32, counter: bits as u32 })
}

fn hex(words: &mut Words) -> Result<u64, Problem> {
    let word = words.need(Term::Number)?;
    let number = word.strip_prefix("0x").and_then(|digits| u64::from_str_radix(digits, 16).ok());
    number.ok_or(Problem::WrongKind { word, needed: Term::HexNumber.english() })
}

/// What follows the connection's number.
pub fn line(incoming: &Incoming) -> String {
    match incoming {
        Incoming::Connect { server, last_zxid_seen, timeout, session } => {
            let session = session.map(|session| format!(" {session}")).unwrap_or_default();
            format!("connect {server} {timeout} {:#x}{session}", last_zxid_seen.bits())
        }
        Incoming::Request(op) => op_words(op),
        Incoming::Close => "close".to_owned(),
        Incoming::Other(ClientPacket::Auth { scheme, credentials }) => {
            let credentials = credentials.as_ref().map(|it| format!(" '{}'", word(&**it))).unwrap_or_default();
            format!("auth '{}'{credentials}", word(&**scheme))
        }
        Incoming::Other(ClientPacket::SetWatches { last_zxid_seen, watches }) => {
            let each =
                |(kind, path): &(WatchKind, Path)| format!(" {} {}", name_in(WATCH_KINDS, kind), word(path.as_str()));
            format!("setWatches {:#x}{}", last_zxid_seen.bits(), watches.iter().map(each).collect::<String>())
        }
        Incoming::Other(ClientPacket::Query(Query::CheckWatches(path, which))) => {
            format!("checkWatches {} {}", word(path.as_str()), name_in(WATCHER_TYPES, which))
        }
        Incoming::Other(ClientPacket::Query(Query::MultiRead(reads))) => {
            reads.iter().fold("multiRead".to_owned(), |line, read| line + " " + &op_words(&Op::Read(read.clone())))
        }
        Incoming::Other(_) => "ping".to_owned(),
    }
}

fn name_in<T: PartialEq>(table: &[(T, &'static str)], item: &T) -> &'static str {
    table.iter().find(|it| it.0 == *item).map_or("", |it| it.1)
}
