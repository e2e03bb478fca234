//! Reads a client's command. A mistake that zkCli would answer is answered in its words, and is no error of ours.

use std::rc::Rc;

use crate::api::{CreateMode, Op, Read, Version, Write};
use crate::scenario::error::{Advice, Problem};
use crate::scenario::words::{self, Word, Words};
use crate::shell::{Action, Command};
use crate::tree::{Data, Path, PathError};

/// A command's name, its flags (those that take a value end in a colon), its needed arguments, and zkCli's usage line.
type Grammar = (&'static str, &'static str, usize, &'static str);

const COMMANDS: &[Grammar] = &[
    ("create", "sect:", 1, "create [-s] [-e] [-c] [-t ttl] path [data] [acl]"),
    ("get", "sw", 1, "get [-s] [-w] path"),
    ("set", "sv:", 2, "set [-s] [-v version] path data"),
    ("delete", "v:", 1, "delete [-v version] path"),
    ("deleteall", "b:", 1, "deleteall path [-b batch size]"),
    ("ls", "swR", 1, "ls [-s] [-w] [-R] path"),
    ("stat", "w", 1, "stat [-w] path"),
    ("sync", "", 1, "sync path"),
    ("getEphemerals", "", 0, "getEphemerals path"),
    ("getAllChildrenNumber", "", 1, "getAllChildrenNumber path"),
    ("close", "", 0, "close"),
    ("multi", "", 0, "multi OP ; OP"),
    ("lock", "", 1, "lock PATH [--timeout 5s]"),
    ("unlock", "", 1, "unlock PATH"),
];

const MULTI_OPS: &[Grammar] = &[
    ("create", "se", 1, "create [-s] [-e] PATH [DATA]"),
    ("set", "v:", 1, "set [-v N] PATH DATA"),
    ("delete", "v:", 1, "delete [-v N] PATH"),
    ("check", "v:", 1, "check [-v N] PATH"),
];

/// The rest of zkCli's commands.
const UNSUPPORTED: &str = "addauth addWatch config connect delquota getAcl help history listquota printwatches \
                           reconfig redo removewatches setAcl setquota version whoami";

enum Refusal {
    ByZkCli(String),
    ByUs(Problem),
}

/// A command's words, sorted as Apache Commons CLI sorts them.
struct Arguments {
    flags: Vec<(char, String)>,
    plain: Vec<String>,
}

pub fn is_command(word: &str) -> bool {
    COMMANDS.iter().any(|(name, ..)| name.eq_ignore_ascii_case(word))
}

pub fn parse(text: &str, mut words: Words, advice: &mut Vec<Advice>) -> Result<Command, Problem> {
    words.form = "alice> ls /";
    let mut name = words.need("a command")?;
    if name.eq_ignore_ascii_case("ls2") {
        advice.push(Advice::Renamed { old: "ls2", new: "ls -s" });
        words.rest.push_front(Word { text: "-s".to_owned(), quoted: false, end: 0 });
        "ls".clone_into(&mut name);
    } else if name.eq_ignore_ascii_case("rmr") {
        advice.push(Advice::Renamed { old: "rmr", new: "deleteall" });
        "deleteall".clone_into(&mut name);
    } else if name.eq_ignore_ascii_case("quit") {
        return Err(Problem::unknown("command", &name, ["close"]));
    } else if UNSUPPORTED.split(' ').any(|other| other.eq_ignore_ascii_case(&name)) {
        return Err(Problem::Unsupported(name));
    }
    let grammar = words::keyword("command", &name, COMMANDS, |grammar| grammar.0)?;
    words.form = grammar.3;

    let mut notice = None;
    let action = match grammar.0 {
        "lock" | "unlock" => Ok(recipe(grammar.0, words)?),
        "multi" => multi(words),
        _ => Arguments::sort(grammar, words.rest.into())
            .and_then(|arguments| action(grammar, &arguments, &mut notice, advice)),
    };
    let action = match action {
        Ok(action) => action,
        Err(Refusal::ByZkCli(line)) => Action::Reject(line),
        Err(Refusal::ByUs(problem)) => return Err(problem),
    };
    Ok(Command { text: text.into(), notice, action })
}

fn action(
    (name, _, needed, usage): Grammar,
    arguments: &Arguments,
    notice: &mut Option<String>,
    advice: &mut Vec<Advice>,
) -> Result<Action, Refusal> {
    if arguments.plain.len() < needed {
        return Err(Refusal::ByZkCli(usage.to_owned()));
    }
    let extra = arguments.plain.get(needed);
    // ZooKeeper 3.4 had a last word in place of -w and -v. zkCli still takes the watch, but drops the version.
    let old_form = match name {
        "get" => Some(("watch", "[-s] [-w]")),
        "ls" | "stat" => Some(("watch", "[-w]")),
        "delete" => Some(("version", "[-v version]")),
        _ => None,
    };
    *notice = extra.and(old_form).map(|(old, new)| {
        format!("'{name} path [{old}]' has been deprecated. Please use '{name} {new} path' instead.")
    });
    match (name, extra) {
        ("set" | "delete", Some(word)) if word.parse::<i32>().is_ok() => {
            advice.push(Advice::VersionIgnored(word.clone()))
        }
        ("set", Some(_)) => advice.push(Advice::OnlyFirstWord),
        _ => {}
    }

    let watch = arguments.has('w') || extra.is_some();
    let op = match name {
        "create" | "set" | "delete" => Op::Write(arguments.write(name)?),
        "deleteall" => {
            let batch = arguments.number('b')?.and_then(|batch| usize::try_from(batch).ok());
            return Ok(Action::DeleteAll { path: arguments.path()?, batch: batch.unwrap_or(1000).max(1) });
        }
        "ls" if arguments.has('R') => return Ok(Action::ListTree { path: arguments.path()?, watch }),
        "ls" => Op::Read(Read::GetChildren { path: arguments.path()?, watch }),
        "get" => Op::Read(Read::GetData { path: arguments.path()?, watch }),
        "stat" => Op::Read(Read::Exists { path: arguments.path()?, watch }),
        "sync" => Op::Sync { path: arguments.path()? },
        "getEphemerals" => Op::Read(Read::GetEphemerals { prefix: arguments.path()? }),
        "getAllChildrenNumber" => Op::Read(Read::GetAllChildrenNumber { path: arguments.path()? }),
        _ => Op::Write(Write::CloseSession),
    };
    Ok(Action::Call { op, stat: arguments.has('s') })
}

fn multi(words: Words) -> Result<Action, Refusal> {
    let mut writes = Vec::new();
    for part in Vec::from(words.rest).split(|word| word.is(";")) {
        let Some((name, rest)) = part.split_first() else { continue };
        let grammar = words::keyword("operation", &name.text, MULTI_OPS, |grammar| grammar.0)?;
        let arguments = Arguments::sort(grammar, rest.to_vec())?;
        if arguments.plain.is_empty() {
            Err(Problem::Missing("a path", grammar.3))?;
        }
        // Most likely a `;` that touches its neighbour.
        if let Some(extra) = arguments.plain.get(if matches!(grammar.0, "create" | "set") { 2 } else { 1 }) {
            Err(Problem::Extra(extra.clone(), words.form))?;
        }
        writes.push(arguments.write(grammar.0)?);
    }
    if writes.is_empty() {
        Err(Problem::Missing("an operation", words.form))?;
    }
    Ok(Action::Call { op: Op::Write(Write::Multi(writes.into())), stat: false })
}

fn recipe(name: &str, mut words: Words) -> Result<Action, Problem> {
    let (mut path, mut timeout) = (None, None);
    while let Some(word) = words.next() {
        if name == "lock" && word.starts_with('-') {
            let (option, value) = word.split_once('=').map_or((&*word, None), |(option, value)| (option, Some(value)));
            let option = format!("--{}", option.trim_start_matches('-'));
            let option = words::keyword("option", &option, &["--timeout", "--recipe"], |name| name)?;
            let value = value.map_or_else(|| words.need("the option's value"), |value| Ok(value.to_owned()))?;
            if option == "--timeout" {
                timeout = Some(words.duration_from(value)?);
            } else if words::keyword("recipe", &value, &["sequential", "same-name", "naive"], |name| name)?
                != "sequential"
            {
                return Err(Problem::Unsupported(format!("--recipe {value}")));
            }
        } else if path.is_some() {
            return Err(Problem::Extra(word, words.form));
        } else {
            path = Some(Path::parse(&word)?);
        }
    }
    let path = path.ok_or(Problem::Missing("a path", words.form))?;
    Ok(if name == "lock" { Action::Lock { path, timeout } } else { Action::Unlock { path } })
}

impl Arguments {
    fn sort((_, known, ..): Grammar, words: Vec<Word>) -> Result<Self, Refusal> {
        let complain =
            |kind: &str, detail: String| Refusal::ByZkCli(format!("org.apache.commons.cli.{kind}Exception: {detail}"));
        let mut sorted = Self { flags: Vec::new(), plain: Vec::new() };
        let mut words = words.into_iter().map(|word| word.text);
        while let Some(word) = words.next() {
            if word == "--" {
                sorted.plain.extend(words);
                break;
            }
            let Some(letters) = word.strip_prefix('-').filter(|letters| !letters.is_empty()) else {
                sorted.plain.push(word);
                continue;
            };
            for (at, flag) in letters.char_indices() {
                let Some(place) = known.find(flag).filter(|_| flag != ':') else {
                    return Err(complain("UnrecognizedOption", format!("Unrecognized option: {word}")));
                };
                if !known[place + 1..].starts_with(':') {
                    sorted.flags.push((flag, String::new()));
                    continue;
                }
                let value =
                    Some(letters[at + 1..].to_owned()).filter(|joined| !joined.is_empty()).or_else(|| words.next());
                let missing = || complain("MissingArgument", format!("Missing argument for option: {flag}"));
                sorted.flags.push((flag, value.ok_or_else(missing)?));
                break;
            }
        }
        Ok(sorted)
    }

    fn has(&self, flag: char) -> bool {
        self.flags.iter().any(|given| given.0 == flag)
    }

    fn number(&self, flag: char) -> Result<Option<i32>, Refusal> {
        let Some((_, value)) = self.flags.iter().find(|given| given.0 == flag) else { return Ok(None) };
        value.parse().map(Some).map_err(|_| Refusal::ByZkCli(format!("For input string: \"{value}\"")))
    }

    fn path(&self) -> Result<Path, PathError> {
        self.plain.first().map_or(Ok(Path::root()), |path| Path::parse(path))
    }

    fn write(&self, name: &str) -> Result<Write, Refusal> {
        let version: Version = self.number('v')?.filter(|&version| version != -1);
        let data: Data = self.plain.get(1).map(|data| Rc::from(data.as_bytes()));
        Ok(match name {
            "create" => {
                if let Some((flag, _)) = self.flags.iter().find(|(flag, _)| matches!(flag, 'c' | 't')) {
                    Err(Problem::Unsupported(format!("create -{flag}")))?;
                }
                // Every node has this ACL, so to ask for it changes nothing.
                if let Some(acl) = self.plain.get(2).filter(|acl| *acl != "world:anyone:cdrwa") {
                    Err(Problem::Acl(acl.clone()))?;
                }
                let mode = CreateMode { ephemeral: self.has('e'), sequential: self.has('s') };
                let path = if mode.sequential { Path::parse_prefix(&self.plain[0]) } else { self.path() };
                Write::Create { path: path?, data, mode }
            }
            "set" => Write::SetData { path: self.path()?, data, version },
            "delete" => Write::Delete { path: self.path()?, version },
            _ => Write::Check { path: self.path()?, version },
        })
    }
}

impl From<Problem> for Refusal {
    fn from(problem: Problem) -> Self {
        Self::ByUs(problem)
    }
}

impl From<PathError> for Refusal {
    fn from(error: PathError) -> Self {
        Self::ByZkCli(error.to_string())
    }
}
