//! The names of messages, timers and rules, as scenarios and drawings spell them.

use crate::api::{ClientPacket, ServerPacket};
use crate::io::{Message, Timer};
use crate::zab::{QuorumPacket, Relay};

macro_rules! named {
    ($(#[$doc:meta])* $kind:ident { $($variant:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
        pub enum $kind {
            $(#[serde(rename = $name)] $variant,)*
        }

        impl $kind {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}
pub(crate) use named;

named! {
    MessageKind {
        Vote = "VOTE",
        FollowerInfo = "FOLLOWERINFO",
        ObserverInfo = "OBSERVERINFO",
        LeaderInfo = "LEADERINFO",
        AckEpoch = "ACKEPOCH",
        Diff = "DIFF",
        Trunc = "TRUNC",
        Snap = "SNAP",
        NewLeader = "NEWLEADER",
        UpToDate = "UPTODATE",
        Proposal = "PROPOSAL",
        Ack = "ACK",
        Commit = "COMMIT",
        Inform = "INFORM",
        Ping = "PING",
        Request = "REQUEST",
        Sync = "SYNC",
        Revalidate = "REVALIDATE",
        Connect = "CONNECT",
        Auth = "AUTH",
SetWatches = "SETWATCHES",
        Reply = "REPLY",
        Event = "EVENT",
    }
}

named! {
    TimerKind {
        Resend = "resend",
        Finalize = "finalize",
        Dial = "dial",
        Retry = "retry",
        InitLimit = "initLimit",
        SyncLimit = "syncLimit",
        Learner = "learner",
        Ping = "ping",
        Expiry = "expiry",
        Silence = "silence",
        Cleanup = "cleanup",
        Sweep = "sweep",
Backoff = "backoff",
Lost = "lost",
Timeout = "timeout",
    }
}

named! {
    /// A safety rule that a scenario can switch off, to see what it is for.
    Rule {
        Majority = "majority",
        VoteByHistory = "vote-by-history",
        FlushBeforeAck = "flush-before-ack",
        HistoryBeforeEpoch = "history-before-epoch",
        LogBeforeNewLeaderAck = "log-before-newleader-ack",
        Truncate = "truncate",
        LastZxidSeen = "last-zxid-seen",
    }
}

impl Message {
    pub fn kind(&self) -> MessageKind {
        use MessageKind as Kind;
        match self {
            Self::Notification(_) => Kind::Vote,
            Self::Quorum(packet) => match packet {
                QuorumPacket::FollowerInfo { .. } => Kind::FollowerInfo,
                QuorumPacket::ObserverInfo { .. } => Kind::ObserverInfo,
                QuorumPacket::LeaderInfo { .. } => Kind::LeaderInfo,
                QuorumPacket::AckEpoch { .. } => Kind::AckEpoch,
                QuorumPacket::Diff => Kind::Diff,
                QuorumPacket::Trunc(_) => Kind::Trunc,
                QuorumPacket::Snap(_) => Kind::Snap,
                QuorumPacket::NewLeader { .. } => Kind::NewLeader,
                QuorumPacket::UpToDate => Kind::UpToDate,
                QuorumPacket::Proposal(_) => Kind::Proposal,
                QuorumPacket::Ack(_) => Kind::Ack,
                QuorumPacket::Commit(_) => Kind::Commit,
                QuorumPacket::Inform(_) => Kind::Inform,
                QuorumPacket::Ping | QuorumPacket::Relay(Relay::Touched(_)) => Kind::Ping,
                QuorumPacket::Relay(Relay::Request { .. }) => Kind::Request,
                QuorumPacket::Relay(Relay::Sync) => Kind::Sync,
                QuorumPacket::Relay(Relay::Revalidate { .. } | Relay::Revalidated { .. }) => Kind::Revalidate,
            },
            Self::ToServer(ClientPacket::Connect { .. }) => Kind::Connect,
            Self::ToServer(ClientPacket::Auth { .. }) => Kind::Auth,
            Self::ToServer(ClientPacket::SetWatches { .. }) => Kind::SetWatches,
            Self::ToServer(ClientPacket::Request { .. }) => Kind::Request,
            Self::ToServer(ClientPacket::Ping) | Self::ToClient(ServerPacket::Ping) => Kind::Ping,
            Self::ToClient(ServerPacket::Notification(..)) => Kind::Event,
            Self::ToClient(_) => Kind::Reply,
        }
    }
}

impl Timer {
    pub fn kind(self) -> TimerKind {
        match self {
            Self::Resend => TimerKind::Resend,
            Self::Finalize => TimerKind::Finalize,
            Self::Dial(_) => TimerKind::Dial,
            Self::Retry => TimerKind::Retry,
            Self::InitLimit => TimerKind::InitLimit,
            Self::SyncLimit => TimerKind::SyncLimit,
            Self::Learner(_) => TimerKind::Learner,
            Self::Ping => TimerKind::Ping,
            Self::Expiry => TimerKind::Expiry,
            Self::Silence => TimerKind::Silence,
            Self::Cleanup => TimerKind::Cleanup,
            Self::Sweep => TimerKind::Sweep,
            Self::Backoff(_) => TimerKind::Backoff,
            Self::Lost => TimerKind::Lost,
            Self::Timeout(_) => TimerKind::Timeout,
        }
    }
}
