//! Packets that are too large, and other answers whose recordings would be too large to keep or never the same twice.

use zooscope_core::event::{Client, Event, Scene};
use zooscope_core::scenario::{Advice, Scenario};
use zooscope_core::{MessageKind, Remark, Timeline};

use crate::answers;

const DISCONNECTED: &str = "alice: WatchedEvent state:Disconnected type:None path:null";
const CONNECTED: &str = "alice: WatchedEvent state:SyncConnected type:None path:null";

/// The steps that were remarked on for their size, with that size. No guarantee may break on the way.
fn too_large(text: &str) -> Vec<(Event, usize)> {
    assert_eq!(Scenario::parse(text).unwrap().run().broken, []);
    let mut timeline = Timeline::new(Scenario::parse(text).unwrap());
    timeline.seek_end();
    let sizes = timeline.steps(0..usize::MAX).filter_map(|step| match step.note.remark()? {
        &Remark::TooLarge { size, .. } => Some((step.note.event.clone(), size)),
        _ => None,
    });
    sizes.collect()
}

#[test]
fn a_list_over_a_megabyte_costs_the_connection_and_not_the_session() {
    let name = "n".repeat(40_000);
    let text = format!(
        "client alice\nalice> create /q\nrepeat 30 alice> create -e -s /q/{name}\nalice> ls /q\nwait 5s\n\
        alice> getAllChildrenNumber /q"
    );
    assert_eq!(answers(&text)[32..], ["KeeperErrorCode = ConnectionLoss for /q", DISCONNECTED, CONNECTED, "30"]);
    assert!(matches!(too_large(&text)[..], [(Event::Client(Client::Disconnected { .. }), 1_200_508)]));
}

#[test]
fn watches_that_fit_in_no_packet_keep_a_client_from_every_server() {
    let watch = |letter: &str| format!("alice> stat -w /{}\n", letter.repeat(600));
    let text = format!(
        "config jute.maxbuffer=1024\nclient alice s1 s2 s3\n{}{}reset alice s1\nwait 3m",
        watch("a"),
        watch("b")
    );
    let refusals = too_large(&text);
    assert!(refusals.len() > 100);
    for refusal in refusals {
        assert!(matches!(refusal, (Event::Scene(Scene::Delivered { kind: Some(MessageKind::SetWatches), .. }), 1_238)));
    }
    // Each new connection keeps the session alive.
    assert!(answers(&text)[3..].iter().all(|line| line == DISCONNECTED || line == CONNECTED));
}

#[test]
fn many_watches_go_in_batches_that_fit() {
    let name = "n".repeat(40_000);
    let text = format!(
        "client alice s1 s2\nclient bob s3\nbob> create /p\nbob> create /p/{name}\nrepeat 30 bob> create -s /p/{name}/c\n\
        alice> sync /\nalice> ls -R -w /p\ncrash s1\nrepeat 400 bob> create -s /p/n\nwait 5s"
    );
    assert_eq!(too_large(&text), []);
    let changed = "alice: WatchedEvent state:SyncConnected type:NodeChildrenChanged path:/p";
    assert_eq!(answers(&text).iter().filter(|line| *line == changed).count(), 1);
}

#[test]
fn a_commit_log_count_that_zookeeper_would_raise_gets_a_hint() {
    let advice = |count: u32| {
        let scenario = Scenario::parse(&format!("config commitLogCount={count}")).unwrap();
        scenario.hints().iter().map(|hint| hint.advice.clone()).collect::<Vec<_>>()
    };
    assert_eq!((advice(499), advice(500)), (vec![Advice::CommitLogCountKept(499)], vec![]));
}
