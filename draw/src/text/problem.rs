//! A scenario's errors and hints, in the language spoken.

use zooscope_core::scenario::{Advice, Error, Problem};

use crate::fill;
use crate::text::{Language, Phrase};

pub fn problem(problem: &Problem) -> String {
    if Language::spoken() == Language::Chinese { problem.in_chinese() } else { problem.to_string() }
}

pub fn advice(advice: &Advice) -> String {
    if Language::spoken() == Language::Chinese { advice.in_chinese() } else { advice.to_string() }
}

pub fn error(error: &Error) -> String {
    on_line(error.line, &problem(&error.problem))
}

pub fn on_line(line: usize, text: &str) -> String {
    fill!(Phrase::OnLine, line = line, text = text).to_string()
}
