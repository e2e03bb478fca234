//! Finds a client's ledger. A simulated client has one, and the stand-in for real ones has one for each connection.

use std::ops::{Index, IndexMut};

use crate::base::{ClientId, Host, SessionId, Socket};
use crate::check::clients::Ledger;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ledgers {
    pub simulated: Vec<Ledger>,
    real: Vec<Ledger>,
    /// For each of those, the id of its socket while that is open.
    sockets: Vec<Option<u32>>,
}

/// A client, and which ledger is meant if it is a stand-in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Party {
    pub id: ClientId,
    real: Option<usize>,
}

impl Ledgers {
    pub fn party(&self, id: ClientId, socket: Socket) -> Party {
        Party { id, real: self.sockets.iter().position(|&open| open == Some(socket.id)) }
    }

    /// The ledger of the client at the far end of a server's socket, unless it has left that connection.
    pub fn on_socket(&mut self, socket: Socket) -> Option<&mut Ledger> {
        let Host::Client(client) = socket.peer else { return None };
        let party = self.party(client, socket);
        let ledger = party.real.map_or(self.simulated.get_mut(client.index()), |index| self.real.get_mut(index));
        ledger.filter(|ledger| ledger.socket.is_some_and(|current| current.id == socket.id))
    }

    /// Takes up the ledger of the session's last connection, or else any that is free.
    pub fn open(&mut self, id: ClientId, socket: Socket, session: Option<SessionId>) -> Party {
        let mut free = (0..self.real.len()).filter(|&index| self.sockets[index].is_none());
        let index = free.clone().find(|&index| self.real[index].session == session).or_else(|| free.next());
        let index = index.unwrap_or_else(|| {
            self.real.push(Ledger::default());
            self.sockets.push(None);
            self.real.len() - 1
        });
        self.sockets[index] = Some(socket.id);
        Party { id, real: Some(index) }
    }

    pub fn close(&mut self, socket: Socket) {
        if let Some(index) = self.sockets.iter().position(|&open| open == Some(socket.id)) {
            self.sockets[index] = None;
            self.real[index].on_connection_lost();
        }
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Ledger> {
        self.simulated.iter_mut().chain(&mut self.real)
    }
}

impl Party {
    pub fn address(self) -> String {
        if self.real.is_some() { ClientId::LOCAL_ADDRESS.to_owned() } else { self.id.address() }
    }
}

impl From<ClientId> for Party {
    fn from(id: ClientId) -> Self {
        Self { id, real: None }
    }
}

impl From<Party> for Host {
    fn from(party: Party) -> Self {
        party.id.into()
    }
}

impl Index<Party> for Ledgers {
    type Output = Ledger;

    fn index(&self, party: Party) -> &Ledger {
        party.real.map_or_else(|| &self.simulated[party.id.index()], |index| &self.real[index])
    }
}

impl IndexMut<Party> for Ledgers {
    fn index_mut(&mut self, party: Party) -> &mut Ledger {
        match party.real {
            Some(index) => &mut self.real[index],
            None => &mut self.simulated[party.id.index()],
        }
    }
}
