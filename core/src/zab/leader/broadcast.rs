//! Broadcast, from the leader's side: propose, count ACKs, commit. There is no abort, and no need to hear from all.

use std::rc::Rc;

use crate::event::Broadcast;
use crate::ids::{ServerId, ServerSet, Zxid};
use crate::io::{Outbox, Socket};
use crate::tree::Txn;
use crate::zab::leader::{Leader, Link, Progress, Proposal};
use crate::zab::{QuorumPacket, Relay, Replica, Upcall};

impl Leader {
    pub fn next_zxid(&self) -> Zxid {
        self.last_proposed.next()
    }

    /// Does not wait for earlier proposals: many can be in flight, and TCP keeps them in order.
    pub fn propose(&mut self, me: &mut Replica, txn: Rc<Txn>, out: &mut Outbox) {
        self.last_proposed = txn.zxid;
        let followers = self.subscribers().filter(|link| me.config.is_voter(link.learner)).count();
        out.emit(Broadcast::Proposed { txn: txn.clone(), followers });
        self.subscribers().filter(|link| me.config.is_voter(link.learner)).for_each(|link| link.propose(&txn, out));
        me.append(txn.clone(), out);
        self.outstanding.push_back(Proposal { txn, acks: ServerSet::default(), syncs: Vec::new() });
    }

    /// Answers a learner's `sync` behind the commits of all that is proposed by now. No quorum is asked.
    pub fn sync(&mut self, learner: Socket, out: &mut Outbox) {
        match self.outstanding.back_mut() {
            Some(proposal) => proposal.syncs.push(learner),
            None => out.send(learner, QuorumPacket::Relay(Relay::Sync)),
        }
    }

    /// The leader's own ACK comes here too, when its disk has the proposal. It counts as one, like any other.
    pub(super) fn on_ack(&mut self, me: &mut Replica, from: ServerId, zxid: Zxid, out: &mut Outbox) {
        // An ACK for a proposal that is committed already is late, and changes nothing.
        let Ok(index) = self.outstanding.binary_search_by_key(&zxid, |proposal| proposal.txn.zxid) else { return };
        let acks = &mut self.outstanding[index].acks;
        acks.insert(from);
        if index > 0 || !me.config.is_quorum(*acks) {
            out.emit(Broadcast::AckCounted { zxid, from, acks: *acks, quorum: me.config.quorum() });
        }
        // Commits keep the order of the proposals.
        while self.outstanding.front().is_some_and(|oldest| me.config.is_quorum(oldest.acks))
            && let Some(proposal) = self.outstanding.pop_front()
        {
            self.commit(me, proposal, out);
        }
    }

    fn commit(&mut self, me: &mut Replica, Proposal { txn, acks, syncs }: Proposal, out: &mut Outbox) {
        out.emit(Broadcast::Committed { txn: txn.clone(), acks, unanimous: acks.count() == me.config.voters });
        for link in self.subscribers() {
            if me.config.is_voter(link.learner) {
                out.send(link.socket, QuorumPacket::Commit(txn.zxid));
            } else {
                out.send(link.socket, QuorumPacket::Inform(txn.clone()));
            }
        }
        syncs.into_iter().for_each(|learner| out.send(learner, QuorumPacket::Relay(Relay::Sync)));
        me.upcalls.push_back(Upcall::Committed(txn));
    }

    /// The learners that have been sent the history, and so get everything after it.
    fn subscribers(&mut self) -> impl Iterator<Item = &mut Link> {
        self.links.iter_mut().filter(|link| link.progress >= Progress::SentNewLeader)
    }
}
