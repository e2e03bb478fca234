//! What Tab does: it completes a command, an option, a path or a name.

use zooscope_core::scenario::{command_forms, statement_forms};
use zooscope_core::{ClientId, Path, Timeline};

const CHOICES_SHOWN: usize = 40;
const CURATOR_OPTIONS: [(&str, &str); 2] =
    [("create", "--parents --containers --protected"), ("delete", "--children --guaranteed")];

/// Returns the new text, and the choices if there are several; `None` if Tab has nothing to offer.
pub fn complete(typed: &str, client: Option<ClientId>, timeline: &Timeline) -> Option<(String, Vec<String>)> {
    let (before, word) = typed.split_at(typed.trim_end_matches(|c: char| !c.is_whitespace()).len());
    let earlier: Vec<&str> =
        before.rsplit('\n').next()?.split_whitespace().filter(|word| !word.ends_with('>')).collect();
    if word.is_empty() {
        return None;
    }
    let namespace = client.and_then(|client| timeline.view().clients.get(client.index())?.namespace.clone());
    let children = |path: &str| {
        let path = format!("{}{path}", namespace.as_ref().map_or("", Path::as_str));
        timeline.children(if path.is_empty() { "/" } else { &path })
    };
    let name = |form: &'static str| form.split(' ').next().unwrap_or(form);
    let mut choices: Vec<String> = match (earlier.first(), word.rsplit_once('/')) {
        (Some(_), Some((parent, _))) => children(parent).iter().map(|child| format!("{parent}/{child}")).collect(),
        (Some(verb), None) if word.starts_with('-') => {
            let forms = command_forms().filter(|&form| name(form).eq_ignore_ascii_case(verb));
            let options =
                CURATOR_OPTIONS.iter().filter(|(name, _)| name.eq_ignore_ascii_case(verb)).map(|(_, options)| *options);
            forms.chain(options).flat_map(|form| form.split([' ', '[', ']', '|'])).map(str::to_owned).collect()
        }
        (Some(_), None) => {
            let view = timeline.view();
            let servers = view.servers.iter().map(|server| server.id.to_string());
            servers.chain(view.clients.iter().map(|client| client.name.clone())).chain(["leader".to_owned()]).collect()
        }
        // A client's own commands come first, and statements only if none of those fits.
        (None, _) => {
            let commands: Vec<&str> = command_forms().map(name).filter(|name| starts_with(name, word)).collect();
            let statements = statement_forms().map(name).filter(|_| client.is_none() || commands.is_empty());
            commands.iter().copied().chain(statements).map(str::to_owned).collect()
        }
    };
    let is_path = word.starts_with('/');
    choices.retain(|choice| if is_path { choice.starts_with(word) } else { starts_with(choice, word) });
    choices.dedup();
    let (first, rest) = choices.split_first()?;
    if rest.is_empty() {
        let ending = if is_path && !children(first).is_empty() { '/' } else { ' ' };
        return Some((format!("{before}{first}{ending}"), Vec::new()));
    }
    let common = first
        .char_indices()
        .find(|&(at, c)| !rest.iter().all(|other| other.get(at..).is_some_and(|other| other.starts_with(c))));
    let names: Vec<&str> = choices.iter().take(CHOICES_SHOWN).filter_map(|choice| choice.rsplit('/').next()).collect();
    Some((format!("{before}{}", &first[..common.map_or(first.len(), |(at, _)| at)]), vec![names.join("  ")]))
}

fn starts_with(choice: &str, word: &str) -> bool {
    choice.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use zooscope_core::scenario::Scenario;

    use super::*;

    #[test]
    fn commands_options_paths_and_names() {
        let text =
            "client alice\nalice> create --parents /app/配置\nalice> create /app/配额\ncurator bob namespace=app";
        let mut timeline = Timeline::new(Scenario::parse(text).unwrap());
        timeline.seek_end();
        for (typed, completed, choices) in [
            ("cre", "create ", ""),
            ("GETa", "getA", "getAcl  getAllChildrenNumber"),
            ("part", "partition ", ""),
            ("create --pa", "create --parents ", ""),
            ("lock /l --re", "lock /l --recipe ", ""),
            ("ls /a", "ls /app/", ""),
            ("ls\u{3000}/app/", "ls\u{3000}/app/配", "配置  配额"),
            ("ls /\nalice> get /app/配置", "ls /\nalice> get /app/配置 ", ""),
            ("crash al", "crash alice ", ""),
        ] {
            let (text, shown) = complete(typed, Some(ClientId(0)), &timeline).unwrap();
            assert_eq!((&*text, &*shown.concat()), (completed, choices));
        }
        for typed in ["", "ls ", "ls /nothing", "xyz"] {
            assert_eq!(complete(typed, Some(ClientId(0)), &timeline), None);
        }
        assert_eq!(complete("get /", Some(ClientId(1)), &timeline).unwrap().0, "get /配");
    }
}
