//! Goals, and the conditions about what clients do.

use zooscope_core::Timeline;
use zooscope_core::scenario::Standing::{self, Done, Kept, Later, Missing, Spoilt};
use zooscope_core::scenario::{GoalItem, Judge, Scenario};

struct Attempt(Timeline, Judge);

impl Attempt {
    fn at(goal: &[&str]) -> Self {
        let mut timeline = Timeline::new(Scenario::parse("client alice s1\nclient bob s2").unwrap());
        timeline.seek_end();
        let items = goal.iter().map(|line| GoalItem::parse(line, timeline.run()).unwrap()).collect();
        let judge = Judge::of(items, timeline.run());
        Self(timeline, judge)
    }

    fn after(&mut self, lines: &str) -> Vec<Standing> {
        self.0.act(lines).unwrap();
        self.0.seek_end();
        assert_eq!(self.0.run().error(), None);
        self.1.standings(self.0.run())
    }
}

#[test]
fn a_stage_counts_only_in_its_turn_and_then_stays_done() {
    let mut attempt = Attempt::at(&["goal once /a exists", "goal then bob sets /b", "goal finally not /a exists"]);
    assert_eq!(attempt.after("bob> create /b\nbob> set /b 1"), [Missing, Later, Later]);
    assert_eq!(attempt.after("bob> create /a\nbob> delete /a\nbob> create /a"), [Done, Missing, Later]);
    assert_eq!(attempt.after("bob> set /b 2"), [Done, Done, Missing]);
    assert_eq!(attempt.after("bob> delete /a\nbob> create /a"), [Done; 3]);
}

#[test]
fn a_rule_is_spoilt_until_the_run_goes_back() {
    let mut attempt = Attempt::at(&["goal once /a exists", "goal never /b exists", "goal always bob is connected"]);
    assert_eq!(attempt.after("bob> ls /\nmark before"), [Missing, Kept, Kept]);
    assert_eq!(attempt.after("bob> create /b\nbob> delete /b"), [Later, Spoilt, Kept]);
    assert_eq!(attempt.after("bob> create /a"), [Done, Spoilt, Kept]);
    attempt.0.seek_mark("before");
    assert_eq!(attempt.1.standings(attempt.0.run()), [Missing, Kept, Kept]);
    assert_eq!(attempt.after("bob> create /a"), [Done; 3]);
}

#[test]
fn a_goal_follows_a_name_to_a_new_client_and_an_expect_does_not() {
    let mut attempt = Attempt::at(&["goal finally bob holds /l", "expect bob holds /l", "expect bob is closed"]);
    assert_eq!(attempt.after("bob> close\nclient bob\nbob> lock /l"), [Done, Missing, Done]);
}

#[test]
fn conditions_tell_deeds_from_their_look_alikes() {
    for (condition, near_miss, deed) in [
        ("bob creates /a", "alice> create /a\nbob> create /a\nbob> delete /a", "bob> multi create /b ; create /a"),
        ("someone creates /a*", "bob> create /b\nbob> create /b/a", "alice> create /ab"),
        ("bob creates sequential /n*", "bob> multi create -s /m ; create /n0000000001", "bob> create -s /n"),
        ("bob creates ephemeral /*", "bob> create /a", "bob> create -e /b"),
        ("bob creates persistent /*", "bob> create -e /a", "bob> create -c /b"),
        ("bob sets /a", "bob> create /a\nbob> set -v 7 /a 1", "bob> set /a 1"),
        ("bob deletes /*", "alice> create /a\nalice> delete /a\nbob> create /a", "bob> deleteall /a"),
        ("bob reads /a hi", "bob> get /hi\nbob> create /a hi\nalice> get /a", "bob> subscribe /a"),
        ("bob hears NodeDeleted /a", "bob> stat -w /a\nbob> create /a", "bob> get -w /a\nalice> delete /a"),
        ("bob runs set deleteall and leader", "alice> set /a 1\nbob> get /set", "bob> RMR /a"),
        ("bob owns /a*", "bob> create /a\nalice> create -e /ab", "bob> create -e /ac"),
        ("bob uses /l and not bob holds /l", "alice> lock /l\nbob> lock /m", "bob> lock /l &"),
        ("/a exists and /b exists or /c exists", "bob> create /a\nbob> delete /a\nbob> create /b", "bob> create /c"),
        (
            "/l refuses bob",
            "bob> lock /l\npause bob\nalice> lock /l\nalice> store /l 1\nbob> store /l 2 &\nfencing on",
            "resume bob\nwait 1ms",
        ),
    ] {
        let mut attempt = Attempt::at(&[&format!("goal once {condition}")]);
        assert_eq!(attempt.after(near_miss), [Missing], "{condition}");
        assert_eq!(attempt.after(deed), [Done], "{condition}");
    }
}

#[test]
fn a_run_can_wait_for_a_deed_and_passes_over_a_goal() {
    let answers = crate::answers(
        "client goal s1\ngoal> create /a &\nuntil goal creates /a\nexpect not /a exists on s1\ngoal never leader\nwait 1s",
    );
    assert_eq!(answers.last().unwrap(), "goal: Created /a");
}

#[test]
fn a_mistake_in_a_goal_is_named_in_both_languages() {
    for (line, english, chinese) in [
        ("goal", "a kind of goal is missing", "缺少目标类型"),
        ("goal nevr leader", "did you mean `never`", "未知的目标类型"),
        ("goal once leader and", "a condition is missing", "缺少条件"),
        ("goal once bob hears NodeDelted /a", "did you mean `NodeDeleted`", "未知的事件"),
        ("goal once bob craetes /a", "did you mean `creates`", "未知的条件"),
        ("goal once bob runs", "a command is missing", "缺少命令"),
        ("goal once s1 creates /a", "not a client", "不是客户端"),
    ] {
        let problem = Scenario::parse(&format!("client bob\n{line}")).unwrap_err().problem;
        assert!(problem.to_string().contains(english) && problem.in_chinese().contains(chinese), "{problem}");
    }
}
