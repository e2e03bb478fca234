//! Which server a client tries next (`StaticHostProvider`).

use crate::base::ServerId;

#[derive(Clone, Debug, PartialEq)]
pub struct Hosts {
    servers: Vec<ServerId>,
    current: usize,
    /// The last server that took us in, or else the first that we tried.
    last_good: usize,
}

impl Hosts {
    pub fn new(servers: Vec<ServerId>) -> Self {
        Self { servers, current: 0, last_good: 0 }
    }

    pub fn all(&self) -> Vec<ServerId> {
        self.servers.clone()
    }

    pub fn count(&self) -> u64 {
        self.servers.len() as u64
    }

    pub fn last_good(&self) -> ServerId {
        self.servers[self.last_good]
    }

    pub fn current(&self) -> ServerId {
        self.servers[self.current]
    }

    /// Moves on round the list. Returns whether every server has now been tried in vain.
    pub fn advance(&mut self) -> bool {
        self.current = (self.current + 1) % self.servers.len();
        self.current == self.last_good
    }

    pub fn on_connected(&mut self) {
        self.last_good = self.current;
    }
}
