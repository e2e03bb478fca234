//! Lines from the console and the buttons. None is dropped for a later one: it runs, or stays in a run of its own.

use zooscope_core::Host;
use zooscope_core::scenario::{Error, Hint};
use zooscope_core::view::{ClientView, View};
use zooscope_draw::text::problem;

use crate::player::{Player, Skip};

/// Of the lines that take no time, so many advances run before the next frame.
pub(super) const ADVANCES_AT_ONCE: usize = 2_000;

impl Player {
    /// For a button, which acts at once, and has no place of its own to show why its lines were refused.
    pub fn press(&mut self, lines: &str) {
        self.stop_gliding();
        let known = self.timeline.view().clients.len();
        match self.add(lines, false) {
            Ok(_) => self.keep_behind_partition(known),
            Err(error) => self.refuse(problem::problem(&error.problem)),
        }
    }

    /// For the console. As in a terminal, lines wait for those before them, and a paste runs at once.
    pub fn enter(&mut self, lines: &str, is_paste: bool) -> Result<Vec<Hint>, Error> {
        self.stop_gliding();
        let (known, owed) = (self.timeline.view().clients.len(), self.owed());
        // An `until` may be waiting for this very line.
        let waits_its_turn = !owed.is_empty() && !owed.starts_with("until");
        let hints = self.add(lines, waits_its_turn)?;
        if is_paste || waits_its_turn {
            self.pursue(Skip::End);
        } else {
            self.keep_behind_partition(known);
        }
        Ok(hints)
    }

    /// What the user has asked for that has yet to run.
    pub(super) fn owed(&self) -> String {
        let run = self.timeline.run();
        let is_theirs = self.is_sandbox() && self.branch().has_lines_owed && !self.is_rewound();
        if is_theirs { run.rest(self.timeline.time()) } else { run.errand() }
    }

    fn add(&mut self, lines: &str, waits_its_turn: bool) -> Result<Vec<Hint>, Error> {
        let (lines, owed) = (format!("{}\n", lines.trim_end()), self.owed());
        let (before, after) = if waits_its_turn { (&*owed, "") } else { ("", &*owed) };
        let offset = before.lines().count();
        let own = offset + 1..=offset + lines.lines().count();
        let hints = match self.act(&format!("{before}{lines}{after}"), ADVANCES_AT_ONCE) {
            Ok(mut hints) => {
                hints.retain(|hint| own.contains(&hint.line));
                hints.iter_mut().for_each(|hint| hint.line -= offset);
                hints
            }
            Err(error) if own.contains(&error.line) => return Err(Error { line: error.line - offset, ..error }),
            // What is owed cannot run with these lines, so it stays behind with the run that is left.
            Err(_) => self.act(&lines, ADVANCES_AT_ONCE)?,
        };
        self.branch_mut().has_lines_owed = true;
        Ok(hints)
    }

    /// A partition names its hosts, so a client that is declared later would reach both sides.
    fn keep_behind_partition(&mut self, known: usize) {
        let view = self.timeline.view();
        let lines: String = view.clients.iter().skip(known).filter_map(|client| partition(&view, client)).collect();
        if self.is_sandbox() && !lines.is_empty() {
            self.press(&lines);
        }
    }
}

/// The line that cuts a client off from the servers that its own cannot reach, even through others.
fn partition(view: &View, client: &ClientView) -> Option<String> {
    let is_cut = |a: Host, b: Host| view.links.iter().any(|link| link.cut && (link.from, link.to) == (a, b));
    let mut near = vec![client.server];
    let mut far: Vec<_> = view.servers.iter().map(|server| server.id).filter(|&id| id != client.server).collect();
    while let Some(index) = far.iter().position(|&id| near.iter().any(|&other| !is_cut(other.into(), id.into()))) {
        near.push(far.remove(index));
    }
    let far: String = far.iter().map(|id| format!(" {id}")).collect();
    (!far.is_empty()).then(|| format!("partition {} |{far}\n", client.name))
}

#[cfg(test)]
mod tests {
    use zooscope_core::scenario::Scenario;

    use super::*;

    fn sandbox() -> Player {
        let mut player = Player::new(Scenario::parse("servers 5").unwrap(), true);
        player.enter("until leader\nclient alice s1", true).unwrap();
        player
    }

    fn text(player: &Player) -> String {
        player.timeline().run().scenario().text()
    }

    #[test]
    fn a_typed_line_waits_for_the_one_before_it() {
        let mut player = sandbox();
        let before = player.timeline().time().0;
        player.enter("wait 5s", false).unwrap();
        assert_eq!(player.enter("crash s9", false).unwrap_err().line, 1);
        player.enter("crash s1", false).unwrap();
        assert!(text(&player).ends_with("wait 5s\ncrash s1\n"), "{}", text(&player));
        assert_eq!((player.timeline().time().0 - before, player.branches().0.len()), (5_000_000, 1));
    }

    #[test]
    fn a_button_acts_at_once_and_drops_nothing() {
        let mut player = sandbox();
        player.enter("wait 5s", false).unwrap();
        player.press("crash s1");
        assert!(text(&player).ends_with("crash s1\nwait 5s\n"), "{}", text(&player));
        assert_eq!(player.branches().0.len(), 1);
    }

    #[test]
    fn a_typed_line_goes_ahead_of_an_until() {
        let mut player = sandbox();
        player.press("until alice joins /l or 5s\ncrash s2");
        player.enter("alice> lock /l &", false).unwrap();
        assert!(text(&player).ends_with("alice> lock /l &\nuntil alice joins /l or 5s\ncrash s2\n"));
    }

    #[test]
    fn lines_that_can_no_longer_run_stay_in_a_run_of_their_own() {
        let mut player = sandbox();
        player.press("wait 1s\nclient bob");
        player.press("client bob &");
        player.switch_to(0);
        assert!(text(&player).ends_with("wait 1s\nclient bob\n"));
    }

    #[test]
    fn a_new_client_is_on_one_side_of_a_partition() {
        let mut player = sandbox();
        player.press("partition s1 s2 alice | s3 s4 s5");
        player.press("client bob s2 s3 &");
        assert!(text(&player).contains("partition bob | s3 s4 s5\n"), "{}", text(&player));
    }
}
