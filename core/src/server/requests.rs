//! A request's way through the server that its client is connected to (`CommitProcessor`, `FinalRequestProcessor`).
//!
//! Each session's requests are answered in the order sent: a read waits behind that session's own unfinished
//! writes, and behind nobody else's.

use std::rc::Rc;

use crate::api::{Code, Op, Outcome, Response, ServerPacket, Write, Xid};
use crate::event::Service as Event;
use crate::ids::SessionId;
use crate::io::{Outbox, Socket};
use crate::server::prep::Asker;
use crate::server::sessions::Owner;
use crate::server::{Service, Waiting, reads, relay};
use crate::tree::{Changes, Perms, Txn, TxnBody};
use crate::zab::{Peer, Relay, Role};

impl Service {
    pub(super) fn on_request(
        &mut self,
        peer: &mut Peer,
        socket: Socket,
        xid: Xid,
        op: Option<Rc<Op>>,
        out: &mut Outbox,
    ) {
        let Some(connection) = self.connection(socket) else { return };
        let (session, timeout) = (connection.session, connection.timeout);
        if let Some(primary) = &mut self.primary {
            // The session is closing, and this connection will close with it.
            if !primary.sessions.touch(session, timeout, out.now) {
                return;
            }
        } else if !self.touched.contains(&(session, timeout)) {
            self.touched.push((session, timeout));
        }
        self.enqueue(peer, socket, session, xid, op, out);
    }

    pub(super) fn enqueue(
        &mut self,
        peer: &mut Peer,
        socket: Socket,
        session: SessionId,
        xid: Xid,
        op: Option<Rc<Op>>,
        out: &mut Outbox,
    ) {
        let Some(identities) = self.connection(socket).map(|connection| connection.identities.clone()) else { return };
        if let Some(op) = op.as_ref().filter(|op| self.needs_leader(op)) {
            let identities = identities.clone();
            match (&mut self.primary, &**op, &peer.role) {
                (Some(primary), Op::Write(write), _) => {
                    primary.submit(peer, Owner::Leader, &Asker { session, cxid: xid, identities }, write, out);
                }
                (_, _, Role::Learning(learner)) => {
                    out.emit(Event::Forwarded { session, cxid: xid, op: op.clone(), leader: learner.leader });
                    relay(peer, Relay::Request { session, cxid: xid, op: op.clone(), identities: identities.0 }, out);
                }
                _ => {}
            }
        }
        self.waiting.push_back(Waiting { session, socket, xid, op, identities });
        self.serve_reads(peer, session, out);
    }

    /// Every server applies every commit and fires its own watches. Only the client's own server replies.
    pub(super) fn on_committed(&mut self, peer: &mut Peer, txn: &Rc<Txn>, out: &mut Outbox) {
        let is_origin = |waiting: &Waiting| {
            (waiting.session, waiting.xid) == (txn.session, txn.cxid)
                && matches!(waiting.op.as_deref(), Some(Op::Write(_)))
        };
        let origin = self.waiting.iter().position(is_origin).and_then(|index| self.waiting.remove(index));
        let ends_session = txn.body == TxnBody::CloseSession;
        if ends_session && origin.is_none() {
            self.disconnect(txn.session, out);
        }
        if self.primary.is_none() {
            out.emit(Event::Applied { zxid: txn.zxid, observer: !peer.me.is_voter() });
        }

        let mut changes = Changes::new();
        let outcome = peer.me.apply(txn.clone(), &mut changes, out);
        for (event, path, acl) in changes {
            for connection in &mut self.connections {
                // A client that may not read the node loses its watch, and is not told.
                if let Some(watch) = connection.watches.trigger(event, &path)
                    && connection.identities.require(&acl, Perms::READ).is_ok()
                {
                    connection.notify(event, path.clone(), watch, Some(txn.zxid), out);
                }
            }
        }

        if let Some(request) = origin {
            if self.connection(request.socket).is_some() && outcome != Err(Code::SessionMoved) {
                out.emit(Event::Replied { session: txn.session, zxid: txn.zxid });
            }
            self.reply(peer, &request, outcome, out);
            if ends_session {
                self.disconnect(txn.session, out);
            }
            self.serve_reads(peer, txn.session, out);
        }
    }

    /// The leader answers syncs in the order asked, each behind the commits that it has to wait for.
    pub(super) fn on_synced(&mut self, peer: &Peer, out: &mut Outbox) {
        let oldest = self.waiting.iter().position(|waiting| matches!(waiting.op.as_deref(), Some(Op::Sync { .. })));
        if let Some(request) = oldest.and_then(|index| self.waiting.remove(index)) {
            self.serve_read(peer, &request, out);
            self.serve_reads(peer, request.session, out);
        }
    }

    /// On the leader itself, a sync is no more than a read.
    fn needs_leader(&self, op: &Op) -> bool {
        match op {
            Op::Write(_) => true,
            Op::Sync { .. } => self.primary.is_none(),
            Op::Read(_) => false,
        }
    }

    /// Answers the session's oldest requests, up to the first that is waiting for the leader.
    fn serve_reads(&mut self, peer: &Peer, session: SessionId, out: &mut Outbox) {
        while let Some(index) = self.waiting.iter().position(|waiting| waiting.session == session)
            && !self.waiting[index].op.as_ref().is_some_and(|op| self.needs_leader(op))
            && let Some(request) = self.waiting.remove(index)
        {
            self.serve_read(peer, &request, out);
        }
    }

    fn serve_read(&mut self, peer: &Peer, request: &Waiting, out: &mut Outbox) {
        let session = request.session;
        if let Some(Err(code)) = self.primary.as_mut().map(|primary| primary.sessions.check(session, Owner::Leader)) {
            return self.reply(peer, request, Err(code), out);
        }
        let Some(connection) = self.connection(request.socket) else { return };
        let database = &peer.me.database;
        let mut outcome = Ok(Response::Done);
        if let Some(op) = &request.op {
            let mut watch = None;
            if let Op::Read(read) = &**op {
                outcome = reads::answer(read, &request.identities, connection, &database.tree);
                if let Some((kind, path)) = read.watch(&outcome) {
                    connection.watches.add(kind, path.clone());
                    watch = Some(kind);
                }
            }
            out.emit(Event::ReadServed {
                session,
                op: op.clone(),
                as_of: database.last_processed,
                watch,
                error: outcome.as_ref().err().copied(),
            });
        }
        self.reply(peer, request, outcome, out);
    }

    fn reply(&mut self, peer: &Peer, request: &Waiting, outcome: Outcome, out: &mut Outbox) {
        let Some(connection) = self.connection(request.socket) else { return };
        let packet = match request.op.as_deref() {
            _ if outcome == Err(Code::SessionMoved) => {
                out.emit(Event::SessionMoved { session: request.session });
                return self.disconnect(request.session, out);
            }
            None => ServerPacket::Ping,
            Some(Op::Write(Write::CreateSession { .. })) => {
                ServerPacket::Connected { session: request.session, timeout: connection.timeout }
            }
            Some(_) => ServerPacket::Reply {
                xid: request.xid,
                zxid: peer.me.database.last_processed,
                outcome: Box::new(outcome),
            },
        };
        out.send(request.socket, packet);
    }
}
