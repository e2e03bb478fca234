//! One server's figures, for the four-letter words.

use crate::base::Duration;
use crate::base::{ServerId, Zxid};
use crate::scenario::Setup;
use crate::scenario::condition::role;
use crate::scenario::served::Served;
use crate::sim::Power;

/// Of a server that is serving.
pub struct Status {
    /// `leader`, `follower` or `observer`.
    pub mode: &'static str,
    pub zxid: Zxid,
    pub nodes: usize,
    pub ephemerals: usize,
    pub watches: usize,
    pub connections: usize,
    pub outstanding: usize,
    pub session_timeouts: (Duration, Duration),
}

impl Served {
    pub fn power(&self, server: ServerId) -> Power {
        self.world.machine(server).power
    }

    pub fn setup(&self) -> Setup {
        self.scenario.setup()
    }

    pub fn status(&self, id: ServerId) -> Option<Status> {
        let (server, config) = (self.world.machine(id).server()?, &self.world.config);
        let service = server.service.as_ref()?;
        Some(Status {
            mode: role(&self.world, id).name(),
            zxid: server.peer.database().last_processed,
            nodes: server.tree().size(),
            ephemerals: server.tree().expiring_nodes().filter(|(_, node)| node.ephemeral_owner.is_some()).count(),
            watches: service.connections.iter().map(|connection| connection.watches.iter().count()).sum(),
            connections: service.connections.len(),
            outstanding: service.outstanding(),
            session_timeouts: (config.negotiate(Duration::ZERO), config.negotiate(Duration(u64::MAX))),
        })
    }
}
