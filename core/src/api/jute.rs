//! How long a packet is on the wire, in ZooKeeper's encoding, Jute.
//!
//! Whoever reads a length over `jute.maxbuffer` takes the stream for corrupt and closes the connection. No error
//! code says why, so a client that tries again meets the same end.

use crate::api::{ClientPacket, Op, Outcome, Query, Read, Response, ServerPacket, Write};
use crate::tree::{Acl, Data, Id, Lifetime, Path};

pub const MAX_BUFFER: usize = 0xfffff;

const BOOL: usize = 1;
const INT: usize = 4;
const LONG: usize = 8;
const STAT: usize = 6 * LONG + 5 * INT;
/// The xid and the operation's code.
const REQUEST_HEADER: usize = 2 * INT;
/// The xid, the zxid and the error code.
const REPLY_HEADER: usize = INT + LONG + INT;
/// One comes before each part of a multi, and one more ends it.
const MULTI_HEADER: usize = INT + BOOL + INT;
const PASSWORD: usize = INT + 16;

impl ClientPacket {
    pub fn size(&self) -> usize {
        let body = match self {
            Self::Connect { .. } => return INT + LONG + INT + LONG + PASSWORD + BOOL,
            Self::Auth { scheme, credentials } => INT + string(scheme) + string(credentials.as_deref().unwrap_or("")),
            Self::SetWatches { watches, .. } => {
                let lists = if watches.iter().any(|(kind, _)| kind.is_persistent()) { 5 } else { 3 };
                LONG + lists * INT + watches.iter().map(|(_, watched)| path(watched)).sum::<usize>()
            }
            Self::Request { op, .. } => request(op),
            Self::Query(Query::CheckWatches(watched, _)) => path(watched) + INT,
            Self::Query(Query::MultiRead(reads)) => multi(reads.iter().map(|read| request(&Op::Read(read.clone())))),
            Self::Ping => 0,
        };
        REQUEST_HEADER + body
    }
}

impl ServerPacket {
    pub fn size(&self) -> usize {
        match self {
            Self::Connected { .. } | Self::Expired => INT + INT + LONG + PASSWORD + BOOL,
            Self::Reply { outcome, .. } | Self::Answer { outcome, .. } => {
                REPLY_HEADER + outcome.as_ref().as_ref().map_or(0, response)
            }
            Self::Notification(_, changed) => REPLY_HEADER + INT + INT + path(changed),
            Self::WatchesSet { .. } | Self::Authenticated | Self::AuthFailed | Self::Ping => REPLY_HEADER,
        }
    }
}

fn request(op: &Op) -> usize {
    let rest = match op {
        Op::Write(op) => return write(op),
        Op::Read(Read::Exists { .. } | Read::GetData { .. } | Read::GetChildren { .. }) => BOOL,
        Op::Read(Read::AddWatch { .. } | Read::RemoveWatches { .. }) => INT,
        Op::Read(_) | Op::Sync { .. } => 0,
    };
    op.path().map_or(0, path) + rest
}

fn write(op: &Write) -> usize {
    match op {
        Write::Create { path: node, data, acl, mode } => {
            let ttl = if matches!(mode.lifetime, Lifetime::Ttl(_)) { LONG } else { 0 };
            path(node) + buffer(data) + grants(acl) + INT + ttl
        }
        Write::Delete { path: node, .. } | Write::Check { path: node, .. } => path(node) + INT,
        Write::SetData { path: node, data, .. } => path(node) + buffer(data) + INT,
        Write::SetAcl { path: node, acl, .. } => path(node) + grants(acl) + INT,
        Write::Multi(ops) => multi(ops.iter().map(write)),
        // A client sends none of these with a body.
        Write::CreateSession { .. } | Write::CloseSession | Write::DeleteContainer { .. } => 0,
    }
}

fn response(answer: &Response) -> usize {
    match answer {
        Response::Done => 0,
        Response::Created(node, _) => path(node),
        Response::Stat(_) => STAT,
        Response::Data(data, _) => buffer(data) + STAT,
        // There is no paging, so a node can have more children than any client can list.
        Response::Children(names, _) => list(names.iter().map(|name| string(name))) + STAT,
        Response::Count(_) => INT,
        Response::Paths(paths) => list(paths.iter().map(path)),
        Response::Acl(acl, _) => grants(acl) + STAT,
        Response::Identities(ids) => list(ids.iter().map(id)),
        Response::Multi(outcomes) => multi(outcomes.iter().map(|part: &Outcome| part.as_ref().map_or(INT, response))),
    }
}

fn multi(parts: impl Iterator<Item = usize>) -> usize {
    parts.map(|part| MULTI_HEADER + part).sum::<usize>() + MULTI_HEADER
}

fn list(items: impl Iterator<Item = usize>) -> usize {
    INT + items.sum::<usize>()
}

fn grants(acl: &Acl) -> usize {
    list(acl.0.iter().map(|grant| INT + id(&grant.id)))
}

fn id(id: &Id) -> usize {
    string(&id.scheme) + string(&id.id)
}

fn buffer(data: &Data) -> usize {
    INT + data.as_ref().map_or(0, |bytes| bytes.len())
}

fn path(path: &Path) -> usize {
    string(path.as_str())
}

fn string(text: &str) -> usize {
    INT + text.len()
}
