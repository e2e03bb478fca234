//! The statements that describe the ensemble. They come before all others.

use crate::base::Duration;
use crate::scenario::error::{Advice, Limit, Problem};
use crate::scenario::limits;
use crate::scenario::term::Term;
use crate::scenario::words::{self, Words};
use crate::server::Config;

const SETTINGS: &[&str] = &[
    "tickTime",
    "initLimit",
    "syncLimit",
    "minSessionTimeout",
    "maxSessionTimeout",
    "leaderServes",
    "snapCount",
    "commitLogCount",
    "jute.maxbuffer",
    "latency",
];

pub fn is_setting(word: &str) -> bool {
    SETTINGS.iter().any(|name| name.eq_ignore_ascii_case(word))
}

/// Reads a number of voters or observers, to go with the `others`.
pub fn server_count(word: &str, min: u64, others: u8) -> Result<u8, Problem> {
    let room = limits::SERVERS - others;
    match words::number(word, min, room.into()) {
        Ok(count) => Ok(count as u8),
        Err(_) if is_big_number(word) => Err(Problem::Limit(Limit::Servers)),
        Err(problem) => Err(problem),
    }
}

/// Whether a word that was out of range is a number, and above it.
pub fn is_big_number(word: &str) -> bool {
    word.bytes().all(|digit| digit.is_ascii_digit()) && word.bytes().any(|digit| digit != b'0')
}

pub fn configure(config: &mut Config, words: &mut Words, advice: &mut Vec<Advice>) -> Result<(), Problem> {
    loop {
        let (name, value) = setting(words.need(Term::Setting)?, words)?;
        let count = |min| words::number(&value, min, 1_000_000_000).map(|count| count as u32);
        let millis = |min, max| words::number(&value, min, max).map(Duration::millis);
        match words::keyword(Term::Setting, &name, SETTINGS, |name| name)? {
            // A shorter tick is less than a round trip, and a day of its pings would never end.
            "tickTime" => config.zab.tick_time = millis(10, 600_000)?,
            "initLimit" => config.zab.init_limit = count(1)?,
            "syncLimit" => config.zab.sync_limit = count(1)?,
            "minSessionTimeout" => config.min_session_timeout = Some(millis(10, limits::TIME.0 / 1_000)?),
            "maxSessionTimeout" => config.max_session_timeout = Some(millis(10, limits::TIME.0 / 1_000)?),
            "leaderServes" => {
                config.leader_serves = words::keyword(Term::Value, &value, &["yes", "no"], |name| name)? == "yes"
            }
            "latency" => {
                config.has_latency = words::keyword(Term::Value, &value, &["yes", "no"], |name| name)? == "yes"
            }
            "snapCount" => config.zab.snap_count = count(1)?,
            "jute.maxbuffer" => config.max_buffer = count(1_024)? as usize,
            _ => {
                config.zab.commit_log_count = count(0)?;
                if config.zab.commit_log_count < Config::default().zab.commit_log_count {
                    advice.push(Advice::CommitLogCountKept(config.zab.commit_log_count));
                }
            }
        }
        if words.rest.is_empty() {
            return Ok(());
        }
    }
}

/// Reads `name=value`, which begins with `first` and may have spaces around its `=`.
pub fn setting(mut first: String, words: &mut Words) -> Result<(String, String), Problem> {
    if words.rest.front().is_some_and(|next| next.text.starts_with('=')) {
        first.extend(words.next());
    }
    let (name, value) = first.split_once('=').ok_or(Problem::missing(Term::EqualsSign, words.form))?;
    Ok((name.to_owned(), if value.is_empty() { words.need(Term::Value)? } else { value.to_owned() }))
}
