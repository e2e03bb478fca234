//! What the last process to run did in its turn, as far as a condition may ask about it.

use std::rc::Rc;

use crate::api::{EventType, Op, Read, Response, ServerPacket};
use crate::base::{Host, Time};
use crate::recipes::LockFact;
use crate::sim::{Fact, Input, Machine, Message, MessageKind};
use crate::tree::{Data, Path, Txn};
use crate::{client, shell, zab};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Latest {
    pub time: Time,
    pub host: Option<Host>,
    pub received: Option<MessageKind>,
    pub logged: bool,
    pub deeds: Vec<Deed>,
    pub(super) sent: u32,
}

impl Latest {
    pub fn sent(&self, kind: MessageKind) -> bool {
        self.sent & 1 << kind as u32 != 0
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Deed {
    Typed(Rc<str>),
    Read(Path, Data),
    Heard(EventType, Path),
    Committed(Rc<Txn>),
    /// By the store of this lock.
    Refused(Path),
}

impl Deed {
    pub(super) fn of_fact(fact: &Fact) -> Option<Self> {
        Some(match fact {
            Fact::Shell(shell::Fact::Typed { command }) => Self::Typed(command.clone()),
            Fact::Client(client::Fact::Notified { kind, path, .. }) => Self::Heard(*kind, path.clone()),
            Fact::Zab(zab::Fact::Committed { txn, .. }) => Self::Committed(txn.clone()),
            Fact::Lock(LockFact::Stored { path, accepted: false, .. }) => Self::Refused(path.clone()),
            _ => return None,
        })
    }

    /// A reply has no path, so this must look at the request before the client has dropped it.
    pub(super) fn of_input(input: &Input, machine: &Machine) -> Option<Self> {
        let Input::Received(_, Message::ToClient(ServerPacket::Reply { xid, outcome, .. })) = input else {
            return None;
        };
        match (machine.shell()?.client().op_of(*xid)?, &**outcome) {
            (Op::Read(Read::GetData { path, .. }), Ok(Response::Data(data, _))) => {
                Some(Self::Read(path.clone(), data.clone()))
            }
            _ => None,
        }
    }
}
