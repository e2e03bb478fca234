//! How a leader brings one learner's history into line with its own (`LearnerHandler.syncFollower`).

use std::fmt;

use serde::Serialize;

use crate::ids::Zxid;
use crate::zab::Database;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum SyncMode {
    Diff,
    Trunc,
    Snap,
}

/// Where the learner's last zxid stands in the leader's history.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SyncReason {
    Level,
    Behind,
    /// It logged proposals after `last`, where the leader's history ends.
    Ahead {
        last: Zxid,
    },
    /// As `Ahead`, but those proposals are inside its only snapshot and cannot be cut off.
    AheadInSnapshot,
    /// It is older than anything that the leader keeps in memory.
    OutOfWindow,
    /// It logged proposals that the leader lacks, and the leader has moved on to a later epoch.
    Diverged,
    /// With `truncate` broken: it logged proposals that the leader lacks, and keeps them.
    StraysKept,
}

impl SyncReason {
    /// `theirs` is the learner's last zxid, and `oldest` the earliest to which it can truncate.
    pub(crate) fn of(theirs: Zxid, oldest: Zxid, database: &Database) -> Self {
        let log = &database.committed_log;
        let min = log.front().map_or(database.last_processed, |txn| txn.zxid);
        let max = log.back().map_or(database.last_processed, |txn| txn.zxid);
        // A counter of 0 names no transaction: it stands for all that came before that epoch.
        let is_marker = theirs.counter == 0;

        if theirs == database.last_processed {
            Self::Level
        } else if theirs > max && !is_marker {
            if oldest <= max { Self::Ahead { last: max } } else { Self::AheadInSnapshot }
        } else if theirs < min || theirs > max {
            Self::OutOfWindow
        } else if is_marker || log.binary_search_by_key(&theirs, |txn| txn.zxid).is_ok() {
            Self::Behind
        } else {
            Self::Diverged
        }
    }

    pub(crate) fn has_strays(self) -> bool {
        matches!(self, Self::Ahead { .. } | Self::AheadInSnapshot | Self::Diverged)
    }

    pub fn mode(self) -> SyncMode {
        match self {
            Self::Level | Self::Behind | Self::StraysKept => SyncMode::Diff,
            Self::Ahead { .. } => SyncMode::Trunc,
            Self::AheadInSnapshot | Self::OutOfWindow | Self::Diverged => SyncMode::Snap,
        }
    }
}

impl fmt::Display for SyncMode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Diff => "DIFF",
            Self::Trunc => "TRUNC",
            Self::Snap => "SNAP",
        })
    }
}
