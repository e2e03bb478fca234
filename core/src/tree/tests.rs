use crate::base::{Duration, SessionId, Time, Zxid};
use crate::tree::*;

const ALICE: SessionId = SessionId(1);

fn path(text: &str) -> Path {
    Path::parse(text).unwrap()
}

fn create(text: &str, lifetime: Lifetime) -> TxnBody {
    TxnBody::Create { path: path(text), data: None, acl: Acl::default(), lifetime }
}

/// Applies alice's next transaction, and returns what watches would hear of it.
fn apply(tree: &mut DataTree, body: TxnBody) -> Vec<String> {
    let (zxid, mut changes) = (tree.lineage.last.next(), Changes::new());
    tree.process_txn(&Txn { zxid, session: ALICE, cxid: 0, time: Time(0), body }, &mut changes).unwrap();
    changes.into_iter().map(|(event, path, _)| format!("{event:?} {path}")).collect()
}

#[test]
fn a_create_changes_the_node_and_then_its_parent() {
    let mut tree = DataTree::new("");
    assert_eq!(apply(&mut tree, create("/a", Lifetime::Persistent)), ["NodeCreated /a", "NodeChildrenChanged /"]);
    assert_eq!(tree.node(&Path::root()).unwrap().pzxid, Zxid { epoch: 0, counter: 1 });
}

#[test]
fn a_delete_counts_in_the_cversion_and_not_in_the_sequence() {
    let mut tree = DataTree::new("");
    apply(&mut tree, create("/a", Lifetime::Persistent));
    apply(&mut tree, create("/a/b", Lifetime::Persistent));
    apply(&mut tree, TxnBody::Delete { path: path("/a/b") });
    let parent = tree.node(&path("/a")).unwrap();
    assert_eq!((parent.stat().cversion, parent.children_created, parent.num_children), (2, 1, 0));
}

#[test]
fn closing_a_session_deletes_its_ephemeral_nodes_and_no_others() {
    let mut tree = DataTree::new("");
    apply(&mut tree, TxnBody::CreateSession { timeout: Duration::seconds(4) });
    apply(&mut tree, create("/kept", Lifetime::Persistent));
    apply(&mut tree, create("/lock", Lifetime::Ephemeral));
    assert_eq!(apply(&mut tree, TxnBody::CloseSession), ["NodeDeleted /lock", "NodeChildrenChanged /"]);
    assert!(tree.node(&path("/kept")).is_ok() && !tree.has_session(ALICE));
}

#[test]
fn a_container_is_spent_only_once_it_has_had_children() {
    let mut tree = DataTree::new("");
    let is_spent = |tree: &DataTree| tree.node(&path("/c")).unwrap().is_spent(Time(0));
    apply(&mut tree, create("/c", Lifetime::Container));
    assert!(!is_spent(&tree));
    apply(&mut tree, create("/c/x", Lifetime::Persistent));
    apply(&mut tree, TxnBody::Delete { path: path("/c/x") });
    assert!(is_spent(&tree));
}

#[test]
fn a_clone_is_a_snapshot() {
    let mut tree = DataTree::new("");
    let snapshot = tree.clone();
    apply(&mut tree, create("/a", Lifetime::Persistent));
    assert_eq!(snapshot.node(&path("/a")), Err(Code::NoNode));
}
