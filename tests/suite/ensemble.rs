//! The client API for Rust programs. Its doc tests have the plain cases.

use std::sync::mpsc::channel;

use zooscope_core::ensemble::{Client, Ensemble, Error};
use zooscope_core::{Acl, Backoff, Code, CreateMode, Duration, EventType, Grant, Id, Perms, Scope};

fn two_clients() -> (Ensemble, Client, Client) {
    let ensemble = Ensemble::new(3).unwrap();
    let start = |name, server| ensemble.client(name).servers(&[server]).start().unwrap();
    (ensemble.clone(), start("alice", 1), start("bob", 2))
}

#[test]
fn data_is_any_bytes() {
    let (_, alice, bob) = two_clients();
    let bytes = [0, 0xff, b'\n', b'"', b'\''];
    alice.create("/a").data(bytes).run().unwrap();
    assert_eq!(bob.get("/a").run().unwrap().0, bytes);
    assert_eq!(alice.set("/a", "").version(1).run(), Err(Error::Keeper(Code::BadVersion)));
    assert_eq!(bob.exists("/b").run(), Ok(None));
}

#[test]
fn a_mistake_is_an_error_and_the_ensemble_carries_on() {
    let (ensemble, alice, bob) = two_clients();
    for path in ["", "a", "/a/", "/a//b", "配置"] {
        assert!(matches!(alice.create(path).protected().run(), Err(Error::Path(_))), "{path}");
        assert!(matches!(alice.transaction().delete(path).commit(), Err(Error::Path(_))), "{path}");
    }
    assert!(ensemble.client("alice").start().is_err() && ensemble.client("two words").start().is_err());
    assert!(ensemble.client("carol").servers(&[9]).start().is_err());
    assert_eq!(ensemble.run("crsh s1").unwrap_err().to_string(), "unknown statement `crsh`; did you mean `crash`?");
    let held = alice.lock("/l").unwrap();
    assert!(bob.lock("/l").err().unwrap().to_string().contains("alice holds the lock"));
    held.release().unwrap();
    let carol = ensemble.client("carol").start().unwrap();
    assert_eq!(carol.create("/l/").mode(CreateMode::PERSISTENT_SEQUENTIAL).run().unwrap().as_str(), "/l/0000000002");
}

#[test]
fn a_callback_can_make_calls() {
    let (_, alice, bob) = two_clients();
    let (values, heard) = channel();
    let reader = bob.clone();
    bob.watch("/a", move |kind| values.send((kind, reader.get("/a").run().unwrap().0)).unwrap()).unwrap();
    alice.create("/a").data("1").run().unwrap();
    alice.set("/a", "2").run().unwrap();
    assert!(
        heard.try_iter().eq([(EventType::NodeCreated, b"1".to_vec()), (EventType::NodeDataChanged, b"2".to_vec())])
    );
}

#[test]
fn a_namespace_is_invisible_from_within() {
    let (ensemble, alice, _) = two_clients();
    let carol = ensemble.client("carol").namespace("a/b").start().unwrap();
    let cache = carol.cache("/", Scope::Tree, |_| {}).unwrap();
    assert_eq!(carol.create("/c/d").creating_parent_containers().run().unwrap().as_str(), "/c/d");
    assert_eq!(alice.children("/a/b/c").run().unwrap(), ["d"]);
    assert_eq!(cache.get("/c/d").unwrap().unwrap(), b"192.0.2.103");
    carol.delete("/c").deleting_children().run().unwrap();
    assert_eq!(cache.nodes().unwrap().len(), 1);
}

#[test]
fn an_acl_admits_whoever_proves_the_identity() {
    let (_, alice, bob) = two_clients();
    alice.add_digest("alice:secret").unwrap();
    alice.create("/a").acl(Acl([Grant { id: Id::new("auth", ""), perms: Perms::ALL }].into())).run().unwrap();
    assert_eq!(bob.get("/a").run(), Err(Error::Keeper(Code::NoAuth)));
    bob.add_digest("alice:secret").unwrap();
    assert!(bob.get("/a").run().is_ok());
}

#[test]
fn a_guaranteed_delete_outlasts_its_error() {
    let (ensemble, _, bob) = two_clients();
    let backoff = Backoff { base: Duration::millis(100), max_retries: 1, max_sleep: None };
    let carol =
        ensemble.client("carol").servers(&[1]).connection_timeout(Duration::seconds(1)).retry(backoff).start().unwrap();
    carol.create("/a").run().unwrap();
    ensemble.run("crash s1").unwrap();
    assert_eq!(carol.delete("/a").guaranteed().run(), Err(Error::Keeper(Code::ConnectionLoss)));
    assert!(bob.exists("/a").run().unwrap().is_some());
    ensemble.run("start s1\nwait 5s").unwrap();
    assert_eq!(bob.exists("/a").run(), Ok(None));
}
