//! A znode as one server has it, with its watchers on every server.

use zooscope_core::view::NodeDetail;
use zooscope_core::{Lifetime, Path, ServerId};
use zooscope_draw::fill;
use zooscope_draw::text::{Phrase, label};

use crate::app::inspector::{Dossier, Scene, Section, fact, with_hex};

const DATA_SHOWN: usize = 2_000;

pub fn dossier(Scene { world, names, .. }: &Scene, server: ServerId, path: &Path) -> Dossier {
    let NodeDetail { node, watchers } = NodeDetail::of(world, names, server, path);
    let mut sections = Vec::new();
    if let Some(node) = &node {
        let stat = node.stat();
        let kind = match node.lifetime {
            Lifetime::Persistent => Phrase::NodePersistent.to_string(),
            Lifetime::Container => Phrase::NodeContainer.to_string(),
            Lifetime::Ttl(ttl) => fill!(Phrase::NodeTtl, time = label::duration(ttl)).to_string(),
            Lifetime::Ephemeral => fill!(
                Phrase::NodeEphemeral,
                me = stat.ephemeral_owner.map(|owner| names.of_session(owner)).unwrap_or_default()
            )
            .to_string(),
        };
        let is_swept = matches!(node.lifetime, Lifetime::Container | Lifetime::Ttl(_));
        let data = node.data.as_deref().map_or_else(|| "null".to_owned(), |data| label::data(Some(data), DATA_SHOWN));
        let facts = [
            fact(Phrase::NodeKind, kind),
            fact("cZxid", with_hex(stat.czxid)),
            fact("mZxid", with_hex(stat.mzxid)),
            fact("pZxid", with_hex(stat.pzxid)),
            fact("ctime", label::clock(stat.ctime.0)),
            fact("mtime", label::clock(stat.mtime.0)),
            fact("dataVersion", stat.version),
            fact("cversion", stat.cversion),
            fact("aclVersion", stat.aversion),
            fact("dataLength", stat.data_length),
            fact("numChildren", stat.num_children),
        ];
        sections.extend([
            Section::new(Phrase::NodeData, [fact("", data)]),
            Section::new(Phrase::NodeStat, facts.into_iter().chain(is_swept.then(|| fact("", Phrase::NodeSwept)))),
            Section::new(
                "ACL",
                node.acl.0.iter().map(|grant| fact(grant.perms, format!("{}:{}", grant.id.scheme, grant.id.id))),
            ),
        ]);
    }
    let watchers = watchers.iter().map(|&(client, kind, on)| {
        fact(names.of(client), fill!(Phrase::NodeWatchedOn, kind = format!("{kind:?}"), me = on))
    });
    sections.push(Section::new(Phrase::NodeWatchers, watchers));
    let subtitle = fill!(Phrase::NodeOn, me = server).to_string();
    let subtitle = if node.is_some() { subtitle } else { format!("{subtitle}: {}", Phrase::Absent) };
    Dossier { title: label::shorten(path.as_str(), 400), subtitle, sections }
}
