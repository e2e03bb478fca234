//! What a program asks for is written down, and replays without the program.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use zooscope_core::ensemble::Ensemble;
use zooscope_core::scenario::Scenario;
use zooscope_core::view::NodeDetail;
use zooscope_core::{Acl, CreateMode, Duration, Grant, Id, Lifetime, Path, Perms, Scope, ServerId, Timeline};

use crate::answers;

/// These show every zxid and time, and so differ unless the two worlds are the same.
const QUESTIONS: &str = "client judge\njudge> ls -R /\njudge> create /last\njudge> stat /last\njudge> history";

#[track_caller]
fn assert_replays(ensemble: &Ensemble, questions: &str) {
    let recorded = ensemble.scenario();
    let live = ensemble.run(questions).unwrap();
    let replayed = Ensemble::from_scenario(&recorded).unwrap().run(questions).unwrap();
    assert_eq!(live, replayed, "{recorded}");
}

#[test]
fn every_kind_of_call_replays() {
    let ensemble = Ensemble::new(3).unwrap();
    let alice = ensemble.client("alice").namespace("shop").servers(&[2, 1]).start().unwrap();
    let cache = alice.cache("/a b", Scope::Children, |_| {}).unwrap();
    alice.watch("/a b", |_| {}).unwrap();
    alice.add_digest("").unwrap();
    alice
        .create("/a b/c/")
        .mode(CreateMode::EPHEMERAL_SEQUENTIAL)
        .creating_parent_containers()
        .protected()
        .run()
        .unwrap();
    ensemble.run("crash leader").unwrap();
    alice.transaction().create("/t", "1").check("/t", 0).set("/t", ";").delete("/t").commit().unwrap();
    alice.transaction().commit().unwrap();
    alice.set("/a b", "").version(-7).in_background(|_| {}).unwrap();
    alice.try_lock("/锁", Duration::seconds(1_000_000)).unwrap().unwrap().release().unwrap();
    assert!(alice.exists("/a b").run().unwrap().is_some() && alice.children("/").run().is_ok());
    cache.nodes().and_then(|_| cache.close()).unwrap();
    alice.delete("/a b").deleting_children().guaranteed().run().unwrap();
    ensemble.wait(Duration(1_234)).unwrap();
    assert_replays(&ensemble, &format!("alice> history\n{QUESTIONS}"));
}

#[test]
fn what_a_callback_asks_for_replays_without_it() {
    let ensemble = Ensemble::new(3).unwrap();
    let (alice, bob) = (ensemble.client("alice").start().unwrap(), ensemble.client("bob").start().unwrap());
    alice.clone().watch("/bell", move |_| drop(alice.create("/answer").run().unwrap())).unwrap();
    bob.create("/bell").run().unwrap();
    assert_eq!(answers(&format!("{}bob> ls /", ensemble.scenario())).last().unwrap(), "[answer, bell, zookeeper]");
}

#[test]
fn a_run_with_failures_in_it_replays() {
    let ensemble = Ensemble::new(3).unwrap();
    let (alice, bob) = (ensemble.client("alice").start().unwrap(), ensemble.client("bob").start().unwrap());
    let _held = alice.lock("/l").unwrap();
    assert!(bob.lock("/l").is_err());
    for line in ["expect s1 is down", "until s1 is down", "crsh", "repeat 3 deliver s1 disk"] {
        assert!(ensemble.run(line).is_err(), "{line}");
    }
    ensemble.run("crash alice s1 s2").unwrap();
    assert!(alice.get("/").run().is_err() && ensemble.run("client carol leader").is_err());
    assert!(ensemble.run("carol> ls /").is_err());
    ensemble.run("start s1\nuntil leader").unwrap();
    assert_replays(&ensemble, QUESTIONS);
}

#[test]
fn nothing_of_a_line_that_is_refused_runs_later() {
    let ensemble = Ensemble::new(3).unwrap();
    ensemble.run("until leader\nhold s1 disk").unwrap();
    assert!(ensemble.run("wait 1h 2h").is_err() && ensemble.run("client alice &  s9").is_err());
    assert!(
        ensemble
            .run("release s1 disk\nclient alice s2\nalice> create /x\nalice> stat /x")
            .unwrap()
            .contains(&"ctime = Thu Jan 01 00:00:00 UTC 1970".to_owned())
    );
}

proptest! {
    #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(15), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_name_data_and_acl_replay(name in "[ -.0-~“”；＆　商]{1,6}", data: Vec<u8>, user in "[^:]{0,6}", perms: u8, ttl: u32) {
        let (ensemble, path) = (Ensemble::new(1).unwrap(), Path::parse(&format!("/n{name}")).unwrap());
        let own = Grant { id: Id::new("digest", &format!("{user}:x")), perms: Perms(perms) };
        let acl = Acl([&Acl::default().0[..], &[own]].concat().into());
        let mode = CreateMode { lifetime: Lifetime::Ttl(Duration(ttl.into())), sequential: false };
        let alice = ensemble.client("alice").start().unwrap();
        alice.create(path.as_str()).data(&data).acl(acl.clone()).mode(mode).run().unwrap();

        let mut timeline = Timeline::new(Scenario::parse(&ensemble.scenario()).unwrap());
        timeline.seek_end();
        let node = NodeDetail::of(timeline.run().world(), timeline.names(), ServerId(1), &path).node.unwrap();
        prop_assert_eq!((node.data, node.acl, node.lifetime), (Some(data.into()), acl, mode.lifetime));
    }
}
