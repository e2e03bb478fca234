//! Following a run of `zooscope serve`. Its scenario grows as it goes, and an action is sent there and not run here.

use std::rc::Rc;

use zooscope_core::scenario::Scenario;
use zooscope_draw::text::problem;

use crate::player::extent::Extent;
use crate::player::{Player, Skip};

pub struct Live {
    pub servers: String,
    pub status: LiveStatus,
    send: Rc<dyn Fn(&str)>,
    /// Playback has stopped only for want of more.
    pub(super) is_waiting: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LiveStatus {
    Attached,
    /// The record has reached its limit. Actions still take effect, unseen.
    Full,
    Ended,
}

impl Player {
    pub fn live(&self) -> Option<&Live> {
        self.sandbox.live.as_ref()
    }

    pub fn attach(&mut self, text: &str, servers: String, send: Rc<dyn Fn(&str)>) {
        let scenario = match Scenario::parse(text) {
            Ok(scenario) => scenario,
            Err(error) => return self.refuse(problem::error(&error)),
        };
        // The world must not run on by itself, or it would show a future that the real clients may change.
        (self.sandbox.live, self.extent) = (None, Extent::new(false));
        self.start(scenario);
        self.extent.first_step = 0;
        self.sandbox.live = Some(Live { servers, status: LiveStatus::Attached, send, is_waiting: false });
        self.jump_to_now();
    }

    /// `text` is the whole run so far.
    pub fn follow(&mut self, text: &str, status: LiveStatus) {
        let (Some(live), Ok(longer)) = (&mut self.sandbox.live, Scenario::parse(text)) else { return };
        live.status = status;
        self.timeline.extend(longer);
        self.revision += 1;
        if live.is_waiting {
            self.play();
        }
        self.survey();
    }

    pub fn jump_to_now(&mut self) {
        self.pursue(Skip::End);
        self.play();
    }

    /// Returns whether the lines were for a live run. They act on its present, so that is then shown.
    pub(super) fn send_to_live(&mut self, lines: &str) -> bool {
        let Some(live) = self.live().filter(|live| live.status != LiveStatus::Ended) else {
            // What is left of a run that has ended is an ordinary one.
            if self.sandbox.live.take().is_some() {
                self.extent = Extent::new(true);
            }
            return false;
        };
        (live.send)(lines);
        self.jump_to_now();
        true
    }

    pub(super) fn set_waiting(&mut self, is_waiting: bool) {
        self.sandbox.live.iter_mut().for_each(|live| live.is_waiting = is_waiting);
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    const OPENING: &str = "wait 1s\noutside c1\nc1> 1 connect s1 6s 0x0\nwait 50ms\n";

    fn watch(player: &mut Player) {
        player.finish_work();
        (0..3_000).for_each(|_| player.elapse(16.0));
    }

    #[test]
    fn playback_goes_on_as_lines_come_unless_it_was_paused_and_actions_are_only_sent() {
        let (mut player, sent) =
            (Player::new(Scenario::parse("").unwrap(), true), Rc::new(RefCell::new(String::new())));
        let outbox = sent.clone();
        player.attach(OPENING, String::new(), Rc::new(move |lines| outbox.borrow_mut().push_str(lines)));
        watch(&mut player);
        assert_eq!((player.timeline().time().0, player.is_playing()), (1_050_000, false));

        let written = format!("{OPENING}c1> 1 create /x\nwait 50ms\n");
        player.follow(&written, LiveStatus::Attached);
        watch(&mut player);
        assert!(player.caption().to_string().contains("Created /x"), "{}", player.caption());

        player.pause();
        player.follow(&format!("{written}crash s2\n"), LiveStatus::Attached);
        watch(&mut player);
        assert!(player.caption().to_string().contains("Created /x"));
        player.press("crash s1");
        watch(&mut player);
        assert!(player.caption().to_string().contains("s2 crashes") && *sent.borrow() == "crash s1\n");
    }
}
