//! How the moment is shown: the level of detail, the path in focus, and what is still moving into place.

use std::rc::Rc;

use zooscope_core::scenario::Detail;
use zooscope_core::view::{Contents, View};
use zooscope_core::{Path, Time};
use zooscope_draw::text::{Text, caption, caption_at};
use zooscope_draw::{Inside, pace};

use crate::player::Player;

/// How long a change takes to move into place, in milliseconds.
const SETTLING: f64 = 450.0;
const SETTLING_MAX: usize = 16;

#[derive(Default)]
pub(super) struct Showing {
    /// The viewer's choices, which come before the scenario's.
    detail: Option<Detail>,
    pinned: Option<Path>,
    /// The advances just shown, and how many milliseconds ago.
    settling: Vec<(Time, f64)>,
}

impl Showing {
    /// What a player that takes this one's place keeps.
    #[cfg(feature = "app")]
    pub(super) fn choices(&self) -> Self {
        Self { detail: self.detail, pinned: self.pinned.clone(), settling: Vec::new() }
    }

    pub(super) fn begin_settling(&mut self, time: Time) {
        if self.settling.iter().all(|settling| settling.0 != time) {
            self.settling.insert(0, (time, 0.0));
            self.settling.truncate(SETTLING_MAX);
        }
    }

    pub(super) fn settle(&mut self, millis: f64) {
        self.settling.iter_mut().for_each(|settling| settling.1 += millis);
        self.settling.retain(|settling| settling.1 < SETTLING);
    }

    pub(super) fn settle_at_once(&mut self) {
        self.settling.clear();
    }
}

impl Player {
    pub fn detail(&self) -> Detail {
        self.showing.detail.unwrap_or_else(|| self.timeline.run().detail())
    }

    /// `None` leaves it to the scenario.
    pub fn set_detail(&mut self, detail: Option<Detail>) {
        self.showing.detail = detail;
        self.revision += 1;
    }

    /// `None` lets the focus follow the run again.
    #[cfg(feature = "app")]
    pub fn pin(&mut self, path: Option<Path>) {
        self.showing.pinned = path;
        self.revision += 1;
    }

    /// The viewer's own level of detail and path.
    #[cfg(feature = "app")]
    pub fn chosen(&self) -> (Option<Detail>, Option<Path>) {
        (self.showing.detail, self.showing.pinned.clone())
    }

    pub fn contents(&self, view: &View) -> Contents {
        self.timeline.contents(view, self.showing.pinned.as_ref())
    }

    pub fn inside(&self, contents: Rc<Contents>) -> Inside {
        let mut inside = Inside::new(contents, self.detail());
        inside.settling = self.showing.settling.iter().map(|&(time, millis)| (time, millis / SETTLING)).collect();
        inside
    }

    pub fn caption(&self) -> Text {
        let note = &self.told().1.note;
        match self.detail() {
            Detail::Protocol => caption(note, self.timeline.names()),
            detail => caption_at(detail, note, &self.contents(&self.timeline.view())),
        }
    }

    pub fn needs_frames(&self) -> bool {
        !self.is_working() && (self.is_moving() || self.is_settling())
    }

    pub fn is_settling(&self) -> bool {
        !self.showing.settling.is_empty()
    }

    /// Whether stepping and playback pass over this step.
    pub(super) fn skips(&self, step: usize) -> bool {
        pace::skips(&self.timeline, self.detail(), step)
    }
}

#[cfg(test)]
mod tests {
    use zooscope_core::scenario::Scenario;

    use super::*;

    #[test]
    fn going_back_to_the_start_shows_what_the_figure_opened_with() {
        let text = "client alice\nwait 1s\ndetail client\nmark start\nalice> create /x";
        let mut player = Player::new(Scenario::parse(text).unwrap(), false);
        let opening = (Detail::Client, player.timeline().view());
        player.step();
        player.back();
        assert_eq!((player.detail(), player.timeline().view()), opening);
    }
}
