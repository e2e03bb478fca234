//! Makes a failing scenario short enough to read, by trying simpler ones until none still fails.

/// `still_fails` must hold for `lines`. It will hold for the result.
pub fn shrink(mut lines: Vec<String>, still_fails: impl Fn(&[String]) -> bool) -> Vec<String> {
    // Waiting forms read best but can hide what a later removal needs, so they come last.
    for rewrites in [simplifications, waiting_forms] {
        loop {
            let before = lines.clone();
            remove_lines(&mut lines, &still_fails);
            for index in 0..lines.len() {
                while let Some(simpler) = rewrites(&lines[index])
                    .into_iter()
                    .map(|line| with(&lines, index, line))
                    .find(|lines| still_fails(lines))
                {
                    lines = simpler;
                }
            }
            if lines == before {
                break;
            }
        }
    }
    lines
}

fn remove_lines(lines: &mut Vec<String>, still_fails: &impl Fn(&[String]) -> bool) {
    let mut size = lines.len().div_ceil(2);
    while size > 0 {
        let mut end = lines.len();
        while end > 0 {
            let start = end.saturating_sub(size);
            let fewer = [&lines[..start], &lines[end..]].concat();
            if still_fails(&fewer) {
                *lines = fewer;
                end = start;
            } else {
                // Small cuts are tried at every offset, since lines often go in pairs.
                end = if size <= 3 { end - 1 } else { start };
            }
        }
        size = if size <= 3 { size - 1 } else { size / 2 };
    }
}

/// The line with one word fewer, or one server fewer.
fn simplifications(line: &str) -> Vec<String> {
    let words: Vec<&str> = line.split(' ').collect();
    match words[..] {
        ["servers", count] => (1..count.parse().unwrap_or(0)).map(|fewer: u8| format!("servers {fewer}")).collect(),
        ["crash" | "start" | "resume" | "partition" | "client" | "curator" | "config", ..] => {
            let droppable = (1..words.len()).filter(|&index| !["&", "|"].contains(&words[index]));
            droppable.map(|index| [&words[..index], &words[index + 1..]].concat().join(" ")).collect()
        }
        _ => Vec::new(),
    }
}

fn waiting_forms(line: &str) -> Vec<String> {
    let patient = line.strip_prefix("until ").and_then(|_| line.rsplit_once(" or ")).map(|(until, _)| until);
    line.strip_suffix(" &").or(patient).map(str::to_owned).into_iter().chain(simplifications(line)).collect()
}

fn with(lines: &[String], index: usize, line: String) -> Vec<String> {
    [&lines[..index], &[line], &lines[index + 1..]].concat()
}
