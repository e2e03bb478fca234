//! The part of serving that only the leader does: ordering writes, and keeping every session's clock.

use crate::api::{Op, Write, Xid};
use crate::event::Service as Event;
use crate::ids::{ServerId, SessionId};
use crate::io::{Outbox, Socket, Timer};
use crate::server::prep::Prep;
use crate::server::sessions::{Owner, SessionTracker};
use crate::time::Duration;
use crate::zab::{Peer, QuorumPacket, Relay, Role};

#[derive(Clone, Debug, PartialEq)]
pub struct Primary {
    prep: Prep,
    pub sessions: SessionTracker,
}

impl Primary {
    pub fn begin(peer: &Peer, out: &mut Outbox) -> Self {
        let tree = &peer.me.database.tree;
        let primary =
            Self { prep: Prep::new(tree), sessions: SessionTracker::new(tree, peer.me.config.tick_time, out.now) };
        primary.await_next_tick(out);
        primary
    }

    /// Every write becomes a proposal, even one that is refused: its client learns of that in order with the rest.
    pub fn submit(
        &mut self,
        peer: &mut Peer,
        from: Owner,
        session: SessionId,
        cxid: Xid,
        write: &Write,
        out: &mut Outbox,
    ) {
        let Role::Leading(leader) = &mut peer.role else { return };
        let mut admitted = Ok(write);
        match write {
            &Write::CreateSession { timeout } => self.sessions.open(session, timeout, Some(from), out.now),
            Write::CloseSession => self.sessions.close(session),
            _ => admitted = self.sessions.check(session, from).and(admitted),
        }
        let txn = self.prep.prepare(leader.next_zxid(), session, cxid, out.now, admitted);
        leader.propose(&mut peer.me, txn, out);
    }

    pub fn on_relay(&mut self, peer: &mut Peer, learner: Socket, relay: Relay, out: &mut Outbox) {
        match relay {
            Relay::Request { session, cxid, op } => match (&*op, &mut peer.role) {
                (Op::Write(write), _) => self.submit(peer, Owner::Learner(learner), session, cxid, write, out),
                (Op::Sync { .. }, Role::Leading(leader)) => leader.sync(learner, out),
                _ => {}
            },
            Relay::Revalidate { session, timeout } => {
                let Some(server) = learner.peer.server() else { return };
                let valid = self.revalidate(session, timeout, Owner::Learner(learner), server, out);
                out.send(learner, QuorumPacket::Relay(Relay::Revalidated { session, valid }));
            }
            Relay::Touched(sessions) => {
                for (session, timeout) in sessions {
                    self.sessions.touch(session, timeout, out.now);
                }
            }
            Relay::Sync | Relay::Revalidated { .. } => {}
        }
    }

    pub fn revalidate(
        &mut self,
        session: SessionId,
        timeout: Duration,
        owner: Owner,
        server: ServerId,
        out: &mut Outbox,
    ) -> bool {
        let valid = self.sessions.revalidate(session, timeout, owner, out.now);
        out.emit(Event::Revalidated { session, owner: server, valid });
        valid
    }

    /// Expiry is an ordinary transaction, so every server deletes the ephemeral nodes at the same zxid.
    pub fn expire_sessions(&mut self, peer: &mut Peer, out: &mut Outbox) {
        while let Some((session, timeout)) = self.sessions.first_overdue(out.now).map(|late| (late.id, late.timeout)) {
            out.emit(Event::SessionExpired { session, timeout });
            self.submit(peer, Owner::Leader, session, 0, &Write::CloseSession, out);
        }
        self.await_next_tick(out);
    }

    fn await_next_tick(&self, out: &mut Outbox) {
        out.set_timer(Timer::Expiry, self.sessions.tick_after(out.now) - out.now);
    }
}
