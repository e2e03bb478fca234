//! What a process did in its turn, as far as a condition may ask about it.

use std::rc::Rc;

use crate::api::{EventType, Op, Read, Response, ServerPacket};
use crate::event::{Broadcast, Client as ClientEvent, Event};
use crate::io::{Input, Message};
use crate::sim::Machine;
use crate::tree::{Data, Path, Txn};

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
    pub(super) fn of_event(event: &Event) -> Option<Self> {
        Some(match event {
            Event::Client(ClientEvent::Typed { command }) => Self::Typed(command.clone()),
            Event::Client(ClientEvent::Notified { kind, path, .. }) => Self::Heard(*kind, path.clone()),
            Event::Broadcast(Broadcast::Committed { txn, .. }) => Self::Committed(txn.clone()),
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
