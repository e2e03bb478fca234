//! Commands that zkCli takes otherwise than they were meant. They get its answer, and a hint.

use crate::scenario::error::Advice;

pub fn advice(command: &str, words: &[&str]) -> Option<Advice> {
    let words = words.split(|&word| word == "--").next().unwrap_or_default();
    let is_value = |at: usize| at > 0 && ["-v", "-t", "-b", "-m"].contains(&words[at - 1]);
    let plain: Vec<&str> =
        (0..words.len()).filter(|&at| !is_value(at) && !words[at].starts_with('-')).map(|at| words[at]).collect();
    let negative = (0..words.len()).find(|&at| !is_value(at) && is_negative(words[at]));
    let ttl = words.iter().position(|&word| word == "-t").map(|at| words.get(at + 1).copied().unwrap_or_default());
    Some(match (command, &plain[..], negative) {
        ("multi", ..) => return None,
        ("set", [_, _, ..], Some(_)) | ("delete", [_, ..], Some(_)) => Advice::AnyVersion,
        ("set" | "create", _, Some(at)) => Advice::DataIsOption(words[at].to_owned()),
        ("create", ..) if words.contains(&"-p") => Advice::ParentsOption,
        ("create", ..) if ttl.is_some_and(|ttl| ttl.parse::<i64>().is_err()) => Advice::TtlNeedsNumber,
        (_, [path, ..], _) if path.starts_with('／') => Advice::WideSlash,
        (_, [path], _) if path.starts_with('/') && path.ends_with([';', '；']) => {
            Advice::SemicolonInPath((*path).to_owned())
        }
        ("get" | "ls" | "stat", [_, word], _)
            if !word.eq_ignore_ascii_case("true") && !word.eq_ignore_ascii_case("watch") =>
        {
            Advice::AnyWordWatches((*word).to_owned())
        }
        _ => return None,
    })
}

fn is_negative(word: &str) -> bool {
    word.strip_prefix('-').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}
