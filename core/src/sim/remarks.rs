//! Adds remarks to what a process reports. It compares machines, which no process can, and changes none of them.

use std::rc::Rc;

use crate::api::ServerPacket;
use crate::event::{Client, Departure, Dropped, Election, Event, Recovery, Scene};
use crate::ids::Host;
use crate::io::{Input, Message};
use crate::names::MessageKind;
use crate::remark::{Remark, VoteRead};
use crate::sim::{Note, Power, World};
use crate::tree::Txn;
use crate::zab::{DiskWrite, Notification, QuorumPacket, Role, ServerState, SyncMode};

impl World {
    /// What is remarkable about an input, judged before the process reads it.
    pub(super) fn remark_on(&self, index: usize, input: &Input) -> Option<Remark> {
        let Input::Received(socket, message) = input else { return None };
        Some(match message {
            Message::Notification(heard) => self.remark_on_vote(index, socket.peer, heard)?,
            Message::Quorum(QuorumPacket::Proposal(txn)) if self.machine(socket.peer).power == Power::Down => {
                Remark::LateProposal(txn.clone())
            }
            Message::ToClient(ServerPacket::Connected { timeout, .. }) => {
                let asked = self.machines[index].shell()?.client().timeout;
                (asked != *timeout).then_some(Remark::TimeoutClamped { asked })?
            }
            Message::ToServer(packet) if packet.size() > self.config.max_buffer => {
                self.machines[index].server()?.service.as_ref()?;
                Remark::TooLarge { size: packet.size(), limit: self.config.max_buffer }
            }
            _ => return None,
        })
    }

    /// Puts the remark with the event that it explains, among the notes from `first` on.
    /// If the process found the message not worth an event, its arrival becomes one.
    pub(super) fn add_remark(&self, remark: Remark, from: Host, first: usize, serial: u64, notes: &mut Vec<Note>) {
        let explains = |note: &Note| {
            matches!(
                note.event,
                Event::Client(Client::Connected { .. })
                    | Event::Election(
                        Election::RoundJoined { .. }
                            | Election::VoteChanged { .. }
                            | Election::VoteKept { .. }
                            | Election::Joined { .. }
                    )
            )
        };
        let kind = self.latest.received.filter(|&kind| kind != MessageKind::Reply);
        if let Some(note) = notes[first..].iter_mut().find(|note| explains(note)) {
            note.remark = Some(Rc::new(remark));
        } else if kind.is_some() {
            let event = Scene::Delivered { from, kind }.into();
            notes.insert(
                first,
                Note { time: self.now, actor: self.latest.host, event, remark: Some(Rc::new(remark)), serial },
            );
        }
    }

    /// For the events whose cause can be read off the machine afterwards.
    pub(super) fn remark_after(&self, index: usize, event: &Event) -> Option<Remark> {
        let (Event::Recovery(event), config) = (event, &self.config) else { return None };
        let discarded = &self.machines[index].discarded;
        match *event {
            Recovery::RoleLeft(Departure::NoQuorumInTime(_)) => Some(Remark::InitLimit),
            Recovery::RoleLeft(Departure::LeaderSilent(_, waited))
            | Recovery::LearnerDropped { cause: Dropped::Silent(waited), .. }
                if waited != config.sync_timeout() =>
            {
                Some(Remark::InitLimit)
            }
            Recovery::Truncated { .. } | Recovery::Synced { mode: SyncMode::Snap, .. } if !discarded.is_empty() => {
                Some(Remark::Discarded(discarded.clone()))
            }
            _ => None,
        }
    }

    /// The log entries that the flush under way removes and the leader lacks. `None` if it removes nothing.
    pub(super) fn about_to_discard(&self, index: usize) -> Option<Vec<Rc<Txn>>> {
        let machine = &self.machines[index];
        let log = machine.disk.storage.log.iter().rev();
        let mut strays: Vec<Rc<Txn>> = match machine.disk.queue.front()? {
            DiskWrite::Truncate(zxid) => log.take_while(|txn| txn.zxid > *zxid).cloned().collect(),
            DiskWrite::Install(_) => {
                let Role::Learning(learner) = &machine.server()?.peer.role else { return None };
                let leaders = &self.machine(learner.leader).disk.storage;
                let is_stray = |txn: &&Rc<Txn>| {
                    txn.zxid > leaders.oldest_zxid() && !leaders.log.iter().rev().any(|known| known.zxid == txn.zxid)
                };
                log.take_while(is_stray).cloned().collect()
            }
            _ => return None,
        };
        strays.reverse();
        Some(strays)
    }

    fn remark_on_vote(&self, index: usize, from: Host, heard: &Notification) -> Option<Remark> {
        let (peer, from) = (&self.machines[index].server()?.peer, from.server()?);
        if !self.config.is_voter(from) || !peer.me.is_voter() {
            return None;
        }
        let leader = match &peer.role {
            Role::Looking(election) => {
                let (had, own_round) = (election.proposal?, peer.me.round);
                let Notification { state: sender_state, vote, round } = *heard;
                return Some(Remark::VoteRead(VoteRead { from, sender_state, had, own_round, heard: vote?, round }));
            }
            Role::Learning(learner) => learner.leader,
            Role::Leading(_) => peer.me.id,
            Role::Draining(_) => return None,
        };
        (heard.state == ServerState::Looking).then_some(Remark::VoteAnswered { from, leader })
    }
}
