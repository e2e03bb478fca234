//! The leader's session clocks (`SessionTrackerImpl`). They are not replicated, and no one else expires a session.

use crate::api::Code;
use crate::base::{Duration, SessionId, Socket, Time};
use crate::tree::DataTree;

/// The way by which a session's requests reach the leader.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Owner {
    Leader,
    Learner(Socket),
}

#[derive(Clone, Debug, PartialEq)]
pub struct SessionTracker {
    tick_time: Duration,
    /// The sessions that are not closing.
    live: Vec<Tracked>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tracked {
    pub id: SessionId,
    pub timeout: Duration,
    pub touched: Time,
    pub deadline: Time,
    owner: Option<Owner>,
}

impl SessionTracker {
    /// A new leader cannot know when each client last spoke, so it gives all of them a full timeout.
    pub fn new(tree: &DataTree, tick_time: Duration, now: Time) -> Self {
        let mut tracker = Self { tick_time, live: Vec::new() };
        tree.sessions().iter().for_each(|session| tracker.open(session.id, session.timeout, None, now));
        tracker
    }

    pub fn get(&self, id: SessionId) -> Option<&Tracked> {
        self.live.iter().find(|session| session.id == id)
    }

    pub fn open(&mut self, id: SessionId, timeout: Duration, owner: Option<Owner>, now: Time) {
        self.live.push(Tracked { id, timeout, touched: now, deadline: self.tick_after(now + timeout), owner });
    }

    /// From the moment that its closeSession is prepared, nothing revives a session.
    pub fn close(&mut self, id: SessionId) {
        self.live.retain(|session| session.id != id);
    }

    /// Returns whether the session is still alive.
    pub fn touch(&mut self, id: SessionId, timeout: Duration, now: Time) -> bool {
        let deadline = self.tick_after(now + timeout);
        self.find(id)
            .map(|session| (session.timeout, session.touched, session.deadline) = (timeout, now, deadline))
            .is_some()
    }

    /// The client has reconnected. Returns whether its session is still alive.
    pub fn revalidate(&mut self, id: SessionId, timeout: Duration, owner: Owner, now: Time) -> bool {
        if let Some(session) = self.find(id) {
            session.owner = Some(owner);
        }
        self.touch(id, timeout, now)
    }

    /// Refuses a request that was delayed on the session's previous server, or it could overtake later ones.
    pub fn check(&mut self, id: SessionId, from: Owner) -> Result<(), Code> {
        let session = self.find(id).ok_or(Code::SessionExpired)?;
        if *session.owner.get_or_insert(from) == from { Ok(()) } else { Err(Code::SessionMoved) }
    }

    pub fn first_overdue(&self, now: Time) -> Option<&Tracked> {
        self.live.iter().find(|session| session.deadline <= now)
    }

    /// Deadlines are rounded up to a tick, so that the leader need only look once a tick.
    pub fn tick_after(&self, time: Time) -> Time {
        Time((time.0 / self.tick_time.0 + 1) * self.tick_time.0)
    }

    fn find(&mut self, id: SessionId) -> Option<&mut Tracked> {
        self.live.iter_mut().find(|session| session.id == id)
    }
}
