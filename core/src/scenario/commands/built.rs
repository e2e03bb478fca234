//! Commands that a program builds, and the lines that stand for them.

use std::rc::Rc;

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};

use crate::api::{CreateMode, Op, Read, Write};
use crate::base::Duration;
use crate::client::curator::Call;
use crate::recipes::{Scope, StartMode, Style};
use crate::scenario::commands::call::WATCHER_TYPES;
use crate::scenario::limits;
use crate::shell::{Action, Command, Request};
use crate::tree::{Acl, Data, Grant, Lifetime, Path};

/// What a program can ask for through the door. Each has a line that reads back as the same [`Action`].
pub enum Built {
    /// And whether it is in the background.
    Call(Call, bool),
    AddDigest(Rc<str>),
    Lock(Path, Option<Duration>),
    Unlock(Path),
    Watch(Path),
    Cache(Path, Scope),
    Cached(Path),
    Unwatch(Path),
}

impl Built {
    pub fn into_command(self) -> Command {
        let recipe = |name: &str, path: Path, options: String, request| {
            let word = word(path.as_str());
            let call = if word == path.as_str() { "" } else { "call " };
            (format!("{call}{name} {word}{options}"), Action::Recipe(path, request))
        };
        let (text, action) = match self {
            Self::Call(call, background) => {
                (call_line(&call, background), Action::Call { call, stat: false, background })
            }
            Self::AddDigest(credentials) => (
                format!("call addAuthInfo digest '{}'", word(&*credentials)),
                Action::AddAuth { scheme: "digest".into(), credentials: Some(credentials) },
            ),
            Self::Lock(path, timeout) => {
                // No run lasts longer, and no line may say so.
                let timeout = timeout.map(|timeout| timeout.min(limits::TIME));
                let option = timeout.map(|timeout| format!(" --timeout {timeout}")).unwrap_or_default();
                recipe("lock", path, option, Request::Lock(Style::Sequential, timeout))
            }
            Self::Unlock(path) => recipe("unlock", path, String::new(), Request::Unlock),
            Self::Watch(path) => recipe("watch", path, String::new(), Request::Watch),
            Self::Cache(path, scope) => {
                recipe("cache", path, format!(" --{}", scope.name()), Request::Cache(scope, StartMode::Normal))
            }
            Self::Cached(path) => recipe("cached", path, String::new(), Request::Cached),
            Self::Unwatch(path) => recipe("unwatch", path, String::new(), Request::Unwatch),
        };
        Command { text: text.into(), notices: Vec::new(), action }
    }
}

fn call_line(call: &Call, background: bool) -> String {
    let options = [
        (call.parents == Some(CreateMode::PERSISTENT), " --parents"),
        (call.parents == Some(CreateMode::CONTAINER), " --containers"),
        (call.protected, " --protected"),
        (call.children, " --children"),
        (call.guaranteed, " --guaranteed"),
        (background, " --background"),
    ];
    let options: String = options.into_iter().filter_map(|(is_on, option)| is_on.then_some(option)).collect();
    format!("call {}{options}", op_words(&call.op))
}

pub fn op_words(op: &Op) -> String {
    let mut words = vec![op.name().to_owned()];
    words.extend(op.path().map(|path| word(path.as_str())));
    let data_word = |data: &Data| data.as_ref().map(|data| format!("data={}", word(data)));
    let version_word = |version: &Option<i32>| version.map(|version| format!("version={version}"));
    let grant = |it: &Grant| format!("{}:{}:{}", word(&*it.id.scheme), word(&*it.id.id), it.perms.0);
    let acl_word = |acl: &Acl| {
        (*acl != Acl::default()).then(|| format!("acl={}", Vec::from_iter(acl.0.iter().map(grant)).join(",")))
    };
    match op {
        Op::Write(Write::Create { data, acl, mode, .. }) => {
            words.extend(data_word(data));
            words.extend(acl_word(acl));
            words.extend(match mode.lifetime {
                Lifetime::Persistent => None,
                Lifetime::Ephemeral => Some("ephemeral".to_owned()),
                Lifetime::Container => Some("container".to_owned()),
                Lifetime::Ttl(ttl) => Some(format!("ttlMicros={}", ttl.0)),
            });
            words.extend(mode.sequential.then(|| "sequential".to_owned()));
        }
        Op::Write(Write::SetData { data, version, .. }) => {
            words.extend(data_word(data).into_iter().chain(version_word(version)))
        }
        Op::Write(Write::Delete { version, .. } | Write::Check { version, .. }) => words.extend(version_word(version)),
        Op::Write(Write::Multi(writes)) if !writes.is_empty() => {
            words.push(writes.iter().map(|write| op_words(&Op::Write(write.clone()))).collect::<Vec<_>>().join(" ; "));
        }
        Op::Write(Write::SetAcl { acl, version, .. }) => {
            words.extend(acl_word(acl).into_iter().chain(version_word(version)))
        }
        Op::Read(
            Read::Exists { watch: true, .. }
            | Read::GetData { watch: true, .. }
            | Read::GetChildren { watch: true, .. },
        ) => {
            words.push("watch".to_owned());
        }
        Op::Read(Read::AddWatch { recursive: true, .. }) => words.push("recursive".to_owned()),
        Op::Read(Read::RemoveWatches { which, .. }) => {
            words.extend(WATCHER_TYPES.iter().find(|it| it.0 == *which).map(|it| format!("type={}", it.1)));
        }
        _ => {}
    }
    words.join(" ")
}

/// Letters of any script stay as they are.
pub fn word(bytes: impl AsRef<[u8]>) -> String {
    let mut word = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for letter in chunk.valid().chars() {
            if letter.is_alphanumeric() || "/._-".contains(letter) {
                word.push(letter);
            } else {
                word.extend(percent_encode(letter.to_string().as_bytes(), NON_ALPHANUMERIC));
            }
        }
        word.extend(percent_encode(chunk.invalid(), NON_ALPHANUMERIC));
    }
    word
}
