//! What is due next. Each link, disk and process has at most one entry, so the list stays short.

use crate::base::Time;

/// An index into the world's links or machines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    Link(u16),
    Disk(u16),
    Process(u16),
    /// It needs a turn of its own, since an ensemble that is stuck may have no others.
    Monitor,
}

/// Latest first: nearly all changes are near the end.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Agenda(Vec<(Time, Source)>);

impl Agenda {
    pub fn next(&self) -> Option<(Time, Source)> {
        self.0.last().copied()
    }

    /// Moves a source's entry from the time `booked` to the time `due`.
    pub fn rebook(&mut self, source: Source, booked: &mut Option<Time>, due: Option<Time>) {
        if *booked == due {
            return;
        }
        if booked.is_some()
            && let Some(index) = self.0.iter().rposition(|entry| entry.1 == source)
        {
            self.0.remove(index);
        }
        if let Some(due) = due {
            let index = self.0.iter().rposition(|&entry| entry > (due, source)).map_or(0, |later| later + 1);
            self.0.insert(index, (due, source));
        }
        *booked = due;
    }
}
