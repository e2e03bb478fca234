//! A zkCli command's words, sorted as Apache Commons CLI sorts them, and read as zkCli reads them.

use std::rc::Rc;

use crate::api::{CreateMode, Version};
use crate::base::Duration;
use crate::scenario::error::Problem;
use crate::scenario::words::Word;
use crate::tree::{Acl, Data, Grant, Id, Lifetime, Path, PathError, Perms};

/// In milliseconds. ZooKeeper keeps it in 40 bits of the ephemeralOwner.
const TTL_MAX: i64 = (1 << 40) - 1;

pub enum Refusal {
    ByZkCli(String),
    /// zkCli does not expect this one, and its history shows it.
    Thrown(String),
    ByUs(Problem),
}

pub struct Arguments {
    flags: Vec<(char, String)>,
    pub plain: Vec<String>,
}

impl Arguments {
    /// Among the `known` flags, those that take a value end in a colon.
    pub fn sort(known: &str, words: Vec<Word>) -> Result<Self, Refusal> {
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

    pub fn value(&self, flag: char) -> Option<&str> {
        self.flags.iter().find(|given| given.0 == flag).map(|given| given.1.as_str())
    }

    pub fn has(&self, flag: char) -> bool {
        self.value(flag).is_some()
    }

    pub fn number(&self, flag: char) -> Result<Option<i32>, Refusal> {
        self.value(flag).map(integer).transpose()
    }

    pub fn version(&self) -> Result<Version, Refusal> {
        Ok(self.number('v')?.filter(|&version| version != -1))
    }

    pub fn path(&self) -> Result<Path, PathError> {
        self.plain.first().map_or(Ok(Path::root()), |path| Path::parse(path))
    }

    pub fn data(&self) -> Data {
        self.plain.get(1).map(|data| Rc::from(data.as_bytes()))
    }

    pub fn mode(&self) -> Result<CreateMode, Refusal> {
        let refuse = |line: &str| Err(Refusal::ByZkCli(line.to_owned()));
        let (ephemeral, sequential, container) = (self.has('e'), self.has('s'), self.has('c'));
        let lifetime = match self.value('t').map(str::parse::<i64>) {
            _ if container && (ephemeral || sequential) => {
                return refuse("-c cannot be combined with -s or -e. Containers cannot be ephemeral or sequential.");
            }
            Some(Err(_)) => return refuse("-t argument must be a long value"),
            Some(_) if ephemeral => return refuse("TTLs cannot be used with Ephemeral znodes"),
            Some(_) if container => return refuse("TTLs cannot be used with Container znodes"),
            Some(Ok(millis @ 1..=TTL_MAX)) => Lifetime::Ttl(Duration::millis(millis as u64)),
            Some(_) => return refuse(&format!("ttl must be positive and cannot be larger than: {TTL_MAX}")),
            None if container => Lifetime::Container,
            None if ephemeral => Lifetime::Ephemeral,
            None => Lifetime::Persistent,
        };
        Ok(CreateMode { lifetime, sequential })
    }
}

pub fn integer(word: &str) -> Result<i32, Refusal> {
    word.parse().map_err(|_| Refusal::Thrown(format!("For input string: \"{word}\"")))
}

/// zkCli passes over what it cannot read, with a notice (`AclParser`). The result may be empty.
pub fn acl(text: &str, notices: &mut Vec<String>) -> Acl {
    let mut grants = Vec::new();
    // Java's split drops the empty parts at the end, unless the whole is empty.
    let items = Some(text.trim_end_matches(',')).filter(|items| !items.is_empty() || text.is_empty());
    for item in items.into_iter().flat_map(|items| items.split(',')) {
        let Some((scheme, (id, letters))) =
            item.split_once(':').and_then(|(scheme, rest)| Some((scheme, rest.rsplit_once(':')?)))
        else {
            notices.push(format!("{item} does not have the form scheme:id:perm"));
            continue;
        };
        let mut perms = Perms::default();
        for letter in letters.chars() {
            match Perms::LETTERS.iter().find(|known| known.0 == letter) {
                Some((_, perm)) => perms.0 |= perm.0,
                None => notices.push(format!("Unknown perm type: {letter}")),
            }
        }
        grants.push(Grant { id: Id::new(scheme, id), perms });
    }
    Acl(grants.into())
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
