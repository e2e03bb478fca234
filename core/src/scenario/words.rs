//! Splits a line into words as zkCli does, and forgives what word processors and input methods put in.

use std::collections::VecDeque;

use crate::base::Duration;
use crate::scenario::error::{Advice, Limit, Problem};
use crate::scenario::limits;
use crate::scenario::term::Term;
use crate::tree::Path;

#[derive(Clone, Debug)]
pub struct Word {
    pub text: String,
    pub quoted: bool,
    /// Where in the line it ends.
    pub end: usize,
}

/// The words of one statement, to be taken from the front. `form` is shown if there are too few or too many.
pub struct Words {
    pub rest: VecDeque<Word>,
    pub form: &'static str,
}

impl Word {
    pub fn is(&self, symbol: &str) -> bool {
        !self.quoted && self.text == symbol
    }

    pub fn is_conjunction(&self) -> bool {
        !self.quoted && ["and", "or"].iter().any(|word| word.eq_ignore_ascii_case(&self.text))
    }
}

impl Words {
    pub fn split(line: &str, advice: &mut Vec<Advice>) -> Result<Self, Problem> {
        let mut forgive = |typed: char, ascii: char| {
            let hint = Advice::ReadAsAscii { typed, ascii };
            if !typed.is_ascii() && !advice.contains(&hint) {
                advice.push(hint);
            }
        };
        let mut words = VecDeque::new();
        let mut rest = line;
        while let Some(first) = rest.chars().next().filter(|&first| first != '#') {
            let after = &rest[first.len_utf8()..];
            if first.is_whitespace() {
                forgive(first, ' ');
                rest = after;
                continue;
            }
            let quote = match first {
                '"' => Some(('"', &['"'][..])),
                '\'' => Some(('\'', &['\''][..])),
                '“' | '”' => Some(('"', &['”', '“', '"'][..])),
                '‘' | '’' => Some(('\'', &['’', '‘', '\''][..])),
                _ => None,
            };
            let mut text;
            if let Some((ascii, closers)) = quote {
                forgive(first, ascii);
                let (inside, beyond) = after.split_once(closers).ok_or(Problem::UnclosedQuote(first))?;
                (text, rest) = (inside.to_owned(), beyond);
            } else {
                let (word, beyond) = rest.split_at(rest.find(char::is_whitespace).unwrap_or(rest.len()));
                (text, rest) = (word.to_owned(), beyond);
                let ascii = match first {
                    '–' | '—' | '－' | '−' if after.starts_with(|next: char| next.is_ascii_alphabetic()) => {
                        Some('-')
                    }
                    '＆' if word.len() == first.len_utf8() => Some('&'),
                    '；' if word.len() == first.len_utf8() => Some(';'),
                    _ => None,
                };
                if let Some(ascii) = ascii {
                    forgive(first, ascii);
                    text = format!("{ascii}{}", &word[first.len_utf8()..]);
                }
            }
            words.push_back(Word { text, quoted: quote.is_some(), end: line.len() - rest.len() });
        }
        Ok(Self { rest: words, form: "" })
    }

    pub fn next(&mut self) -> Option<String> {
        self.rest.pop_front().map(|word| word.text)
    }

    pub fn need(&mut self, what: Term) -> Result<String, Problem> {
        self.next().ok_or(Problem::missing(what, self.form))
    }

    pub fn path(&mut self) -> Result<Path, Problem> {
        Ok(Path::parse(&self.need(Term::Path)?)?)
    }

    /// Takes a final `&`, and says whether there was one.
    pub fn take_ampersand(&mut self) -> bool {
        self.rest.back().is_some_and(|word| word.is("&")) && self.rest.pop_back().is_some()
    }

    pub fn duration(&mut self) -> Result<Duration, Problem> {
        let first = self.need(Term::Duration)?;
        self.duration_from(first)
    }

    /// The unit may be a word of its own: `5 s`.
    pub fn duration_from(&mut self, mut text: String) -> Result<Duration, Problem> {
        if self.rest.front().is_some_and(|unit| micros_in(&unit.text).is_some()) {
            text.extend(self.next());
        }
        duration(&text)
    }

    pub fn finish(&mut self) -> Result<(), Problem> {
        self.next().map_or(Ok(()), |extra| Err(Problem::Extra(extra, self.form)))
    }
}

pub fn number(word: &str, min: u64, max: u64) -> Result<u64, Problem> {
    let number = word.parse().ok().filter(|number| (min..=max).contains(number));
    number.ok_or_else(|| Problem::BadNumber { word: word.to_owned(), min, max })
}

/// Finds a keyword, in whatever case it was typed.
pub fn keyword<T: Copy>(what: Term, word: &str, known: &[T], name: fn(T) -> &'static str) -> Result<T, Problem> {
    let found = known.iter().copied().find(|&item| name(item).eq_ignore_ascii_case(word));
    found.ok_or_else(|| Problem::unknown(what, word, known.iter().map(|&item| name(item))))
}

pub fn duration(text: &str) -> Result<Duration, Problem> {
    let bad = || Problem::BadDuration(text.to_owned());
    let (amount, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').ok_or_else(bad)?);
    let (whole, fraction) = amount.split_once('.').unwrap_or((amount, ""));
    let mut scale =
        micros_in(unit).filter(|_| whole.len() + fraction.len() > 0 && !fraction.contains('.')).ok_or_else(bad)?;
    let digits = |text: &str| text.bytes().map(|digit| u64::from(digit - b'0')).collect::<Vec<_>>();

    let mut micros = digits(whole).iter().fold(0u64, |sum, digit| sum.saturating_mul(10).saturating_add(digit * scale));
    for digit in digits(fraction) {
        scale /= 10;
        micros = micros.saturating_add(digit * scale);
    }
    if micros > limits::TIME.0 { Err(Problem::Limit(Limit::Time)) } else { Ok(Duration(micros)) }
}

fn micros_in(unit: &str) -> Option<u64> {
    Some(match unit.to_ascii_lowercase().as_str() {
        "us" | "µs" | "μs" => 1,
        "ms" => 1_000,
        "s" | "sec" | "second" | "seconds" => 1_000_000,
        "m" | "min" | "minute" | "minutes" => 60_000_000,
        "h" | "hour" | "hours" => 3_600_000_000,
        _ => return None,
    })
}
