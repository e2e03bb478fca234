//! Any moment can be written out, returned to and acted on.

use std::rc::Rc;

use proptest::prelude::*;
use zooscope_core::scenario::{Output, Run, Scenario};
use zooscope_core::{Fate, MessageKind, Time, Timeline, Zxid};

use crate::workload::{action, scenario, seeded};

/// Runs for `ticks`, or with none to the end of the last statement.
fn run(text: &str, ticks: Option<usize>) -> (Run, usize) {
    let mut out = Output::default();
    let mut run = Run::new(Rc::new(Scenario::parse(text).unwrap()), &mut out);
    let mut count = 0;
    while ticks.map_or(!run.is_finished(), |ticks| count < ticks) {
        run.tick(&mut out);
        count += 1;
    }
    (run, count)
}

fn explored(text: &str) -> Timeline {
    let mut timeline = Timeline::new(Scenario::parse(text).unwrap());
    timeline.seek_end();
    timeline
}

fn transcript(text: &str) -> String {
    Scenario::parse(text).unwrap().run().transcript()
}

proptest! {
    #![proptest_config(seeded(400))]

    /// The last fifty cuts fall after the last statement, where the world runs by itself.
    #[test]
    fn a_run_cut_at_any_event_replays_to_the_same_world(text in scenario(), at in any::<prop::sample::Index>()) {
        let (original, _) = run(&text, Some(at.index(run(&text, None).1 + 50)));
        let cut = original.cut(original.now());
        let (replayed, _) = run(&cut, None);
        prop_assert_eq!(replayed.error(), None);
        prop_assert!(replayed.world() == original.world(), "the cut was:\n{}", cut);
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn seeking_back_gives_what_running_there_gave(text in scenario(), at in any::<prop::sample::Index>()) {
        let mut rewound = explored(&text);
        let step = at.index(rewound.step_count());
        rewound.seek_step(step);

        let mut direct = Timeline::new(Scenario::parse(&text).unwrap());
        while direct.position() < step {
            direct.advance();
            if direct.is_within_tick() {
                direct.seek_step(step.min(direct.step_count() - 1));
            }
        }
        prop_assert!(rewound.run().world() == direct.run().world());
        prop_assert_eq!(rewound.view(), direct.view());
        prop_assert_eq!(rewound.transcript(), direct.transcript());
    }

    /// A link holds a scenario and a moment, and nothing else.
#[test]
fn a_moment_is_found_again_in_a_fresh_run(text in scenario(), at in any::<prop::sample::Index>(), drift in 0..3u64) {
    let mut original = explored(&text);
    (0..200).for_each(|_| _ = original.explore());
    original.seek_step(at.index(original.step_count()));
    if !original.is_within_tick() {
        original.drift_to(Time(original.time().0 + drift * 400));
    }
    let mut fresh = Timeline::new(Scenario::parse(&original.run().scenario().text()).unwrap());
    fresh.seek_moment(original.moment());
    prop_assert!(fresh.run().world() == original.run().world());
    prop_assert_eq!((fresh.position(), fresh.view(), fresh.transcript()), (original.position(), original.view(), original.transcript()));
}

/// Several actions in a row, each at any step or between two events, as the page's buttons make them.
    #[test]
    fn acting_at_any_moment_is_running_the_cut_scenario(
        text in scenario(),
        actions in prop::collection::vec((any::<prop::sample::Index>(), 0..3000u64, action()), 1..4),
    ) {
        let mut timeline = explored(&text);
        for (at, drift, action) in actions {
            (0..200).for_each(|_| _ = timeline.explore());
            timeline.seek_step(at.index(timeline.step_count()));
            timeline.drift_to(Time(timeline.time().0 + drift));
            let (expected, before) = (timeline.run().cut(timeline.time()) + &action, timeline.transcript());
            if timeline.act(&action).is_err() {
                // The moment lies before the client's declaration.
                prop_assert!(Scenario::parse(&expected).is_err());
                prop_assert_eq!(timeline.transcript(), before);
                continue;
            }
            timeline.seek_end();
            prop_assert!(timeline.run().world() == run(&expected, None).0.world(), "{}", expected);
            prop_assert_eq!(timeline.transcript(), transcript(&expected));
            prop_assert!(timeline.steps(0..usize::MAX).eq(explored(&expected).steps(0..usize::MAX)));
        }
    }
}

/// Each is long enough to have checkpoints inside it, which acting keeps where it can.
const LONG: &[&str] = &[
    "wait 20m",
    "until broken or 9m",
    "repeat 300 alice> set /x r",
    "repeat 3 wait 10m",
    "alice> lock /l\nbob> lock /l --timeout 9m",
    "",
];

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn acting_within_a_long_statement_or_after_the_last_is_running_the_cut_scenario(
        long in prop::sample::select(LONG),
        actions in prop::collection::vec((1..12_000usize, action()), 2),
    ) {
        let mut timeline = explored("servers 5\nclient alice\ncurator bob\nalice> create /x 0");
        for (ticks, action) in actions {
            if timeline.act(long).is_err() {
                break;
            }
            (0..ticks).for_each(|_| timeline.advance());
            let expected = timeline.run().cut(timeline.time()) + &action;
            timeline.act(&action).unwrap();
            timeline.seek_end();
            let mut fresh = explored(&expected);
            prop_assert!(timeline.run().world() == fresh.run().world(), "{}", expected);
            prop_assert_eq!(timeline.transcript(), fresh.transcript());
            prop_assert!(timeline.steps(0..usize::MAX).eq(fresh.steps(0..usize::MAX)));
            prop_assert_eq!(timeline.moment(), fresh.moment());
            for either in [&mut timeline, &mut fresh] {
                either.seek_step(either.step_count() * 3 / 4);
            }
            prop_assert_eq!((timeline.view(), timeline.transcript()), (fresh.view(), fresh.transcript()));
            timeline.seek_end();
        }
    }
}

#[test]
fn a_command_cut_in_the_middle_of_its_commit_becomes_its_background_form() {
    let mut timeline = explored("client alice s1\nalice> create /x 1  # slowly\nalice> get /x\n");
    let proposed =
        timeline.steps(0..usize::MAX).rposition(|step| format!("{:?}", step.note.event).contains("Proposed")).unwrap();
    timeline.seek_step(proposed);
    timeline.act("crash leader\nwait 5s\nalice> get /x").unwrap();
    timeline.seek_end();

    let transcript = timeline.transcript();
    let lines: Vec<&str> = transcript.lines().skip(2).filter(|line| !line.contains("WatchedEvent")).collect();
    assert_eq!(lines[0], "alice> create /x 1 &");
    assert!(lines[1].starts_with("wait ") && lines[1].ends_with("us"));
    // The proposal had left the leader, so the write that failed for its client is there.
    assert_eq!(
        lines[2..],
        ["crash leader", "wait 5s", "#> alice: KeeperErrorCode = ConnectionLoss for /x", "alice> get /x", "#> 1"]
    );
}

#[test]
fn an_action_that_cannot_run_changes_nothing() {
    let mut timeline = Timeline::new(Scenario::parse("until leader\nstatus\n").unwrap());
    assert_eq!(timeline.act("wait 0s\ncrash leader").unwrap_err().line, 2);
    assert_eq!(timeline.act("crsh s1").unwrap_err().line, 1);
    timeline.seek_end();
    assert_eq!(timeline.transcript(), transcript("until leader\nstatus\n"));
}

#[test]
fn a_comment_can_be_added_like_any_line() {
    let mut timeline = explored("wait 1s\n");
    for line in ["heal", "# a note"] {
        timeline.act(line).unwrap();
    }
    assert_eq!(timeline.transcript(), "wait 1s\nheal\n# a note\n");
}

#[test]
fn marks_name_moments() {
    let mut timeline = Timeline::new(Scenario::parse("wait 2s\nmark start\nwait 1s\nmark later\nwait 1s").unwrap());
    assert!(timeline.seek_mark("later"));
    assert_eq!(timeline.time(), Time(3_000_000));
    assert!(timeline.seek_mark("start"));
    assert!(!timeline.seek_mark("absent"));
    assert_eq!(timeline.time(), Time(2_000_000));
}

#[test]
fn a_writes_path_runs_from_its_request_to_the_watch_that_it_fires() {
    let timeline = explored("client a s1\nclient b s2\nb> stat -w /x\nb> create /other &\na> create /x\na> set /x 2");
    let zxid = [3, 4].map(|counter| Zxid { epoch: 1, counter }).into_iter().find(|&zxid| {
        timeline
            .write_path(zxid)
            .unwrap()
            .steps
            .iter()
            .any(|&step| format!("{:?}", timeline.step(step)).contains("WatchFired"))
    });
    let path = timeline.write_path(zxid.unwrap()).unwrap();
    let arrows = timeline.arrows(0..timeline.step_count());
    let on_path = arrows.iter().filter(|arrow| path.steps.contains(&arrow.step));
    let mut kinds: Vec<&str> = on_path.map(|arrow| arrow.message.kind.unwrap().name()).collect();
    kinds.sort_unstable();
    assert_eq!(
        kinds,
        ["ACK", "ACK", "COMMIT", "COMMIT", "EVENT", "PROPOSAL", "PROPOSAL", "REPLY", "REQUEST", "REQUEST"]
    );
    let events =
        format!("{:?}", path.steps.iter().map(|&step| &timeline.step(step).unwrap().note.event).collect::<Vec<_>>());
    assert!(events.contains("Notified") && events.contains("Created /x") && !events.contains("/other"), "{events}");
}

#[test]
fn a_message_to_a_server_that_crashes_is_drawn_as_lost() {
    let timeline = explored("client a s3\na> create /x &\nuntil s3 sends PROPOSAL\ncrash s1\nwait 30m\na> ls /");
    let arrows = timeline.arrows(0..timeline.step_count());
    let proposals = arrows.iter().filter(|arrow| arrow.message.kind == Some(MessageKind::Proposal));
    let lost: Vec<bool> = proposals
        .filter(|arrow| arrow.message.zxid.unwrap().counter == 2)
        .map(|arrow| arrow.fate == Fate::Lost)
        .collect();
    assert_eq!((lost.len(), lost.iter().filter(|&&lost| lost).count()), (2, 1));
    assert!(matches!(arrows.last().unwrap().fate, Fate::Arrived(_)));
}
