//! What the stage is drawn from, and the statements that only say how.

use zooscope_core::scenario::{Detail, Scenario};
use zooscope_core::view::{Contents, Held};
use zooscope_core::{Remark, Timeline};

fn at_end(text: &str) -> Timeline {
    let mut timeline = Timeline::new(Scenario::parse(text).unwrap());
    timeline.seek_end();
    assert_eq!(timeline.run().error(), None);
    timeline
}

fn contents(text: &str) -> Contents {
    let timeline = at_end(text);
    timeline.contents(&timeline.view(), None)
}

fn remarks(text: &str) -> Vec<Remark> {
    at_end(text).steps(0..usize::MAX).filter_map(|step| step.note.remark().cloned()).collect()
}

#[test]
fn focus_and_detail_take_no_time_and_change_nothing() {
    let bare = at_end("servers 5\nclient alice\nalice> create /x 1\nalice> create /y 2");
    let shown = at_end(
        "detail client\nfocus /x\nservers 5\nclient alice\nalice> create /x 1\ndetail plain\nalice> create /y 2",
    );
    assert_eq!((shown.view(), shown.step_count()), (bare.view(), bare.step_count()));
    assert_eq!((bare.run().detail(), shown.run().detail()), (Detail::Protocol, Detail::Plain));
    let focus = |timeline: &Timeline| timeline.contents(&timeline.view(), None).paths[0].to_string();
    assert_eq!([focus(&bare), focus(&shown)], ["/y", "/x"]);
}

#[test]
fn a_client_may_still_be_called_focus_or_detail() {
    let answers = crate::answers("client focus\nclient detail\nfocus> create /x\ndetail> create /y");
    assert!(["Created /x", "Created /y"].iter().all(|line| answers.contains(&line.to_string())), "{answers:?}");
}

#[test]
fn a_server_that_missed_a_commit_is_stale() {
    let servers = contents("client alice s1\nalice> create /x 1\nwait 1s\nhold s3 s2\nalice> set /x 2").servers;
    let values: Vec<_> = servers
        .iter()
        .map(|server| (server.nodes[0].node.as_ref().unwrap().data.as_deref().unwrap()[0], server.nodes[0].is_stale))
        .collect();
    assert_eq!(values, [(b'2', false), (b'1', true), (b'2', false)]);
}

#[test]
fn an_entry_is_on_disk_before_it_is_committed() {
    let servers =
        contents("client alice s1\nalice> create /x 1\nwait 1s\nalice> set /x 2 &\nuntil s1 sends ACK").servers;
    assert_eq!(
        servers[0].log.iter().map(|entry| entry.1).collect::<Vec<_>>(),
        [Held::Applied, Held::Applied, Held::Logged]
    );
}

#[test]
fn a_watch_is_on_one_server_and_gets_used_up() {
    let set = "client alice s1\nclient bob s2\nalice> create /x 1\nbob> get -w /x\n";
    let watches = |contents: &Contents| contents.servers.iter().map(|server| server.watches.len()).collect::<Vec<_>>();
    assert_eq!(watches(&contents(set)), [0, 1, 0]);
    let fired = contents(&format!("{set}alice> set /x 2 &\nuntil s2 sends EVENT"));
    assert_eq!((watches(&fired), fired.used_watches.len()), (vec![0, 0, 0], 1));
}

#[test]
fn a_stranded_write_is_remarked_on_when_it_is_discarded() {
    let text = "client alice s3\nalice> create /x 1\npartition s3 alice | s1 s2\nalice> set /x 2 &\nuntil s2 is leader\nheal\nuntil s3 is follower";
    assert!(remarks(text).iter().any(|remark| matches!(remark, Remark::Discarded(txns) if txns.len() == 1)));
}
