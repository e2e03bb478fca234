//! Every check can fail. Each test tampers with a world, and sees a guarantee break.

use std::rc::Rc;

use crate::api::{ClientPacket, EventType, Op, Response, ServerPacket, Write};
use crate::base::{SessionId, Zxid};
use crate::check::Guarantee;
use crate::monitor::Monitored;
use crate::scenario::Live;
use crate::server::{self, DiskWrite, QuorumPacket, Relay, Server};
use crate::sim::{Message, Payload, Program, Timer};
use crate::tree::{Acl, Changes, Id, Lifetime, Path, Txn, TxnBody};
use crate::zab::{self, Role};

const OPENING: &str = "client alice s1\nclient bob s2\nalice> create /x 1\nbob> get -w /x\n";

/// Runs `before`, tampers, runs `after`, and requires that this, and only with the tampering, breaks the guarantee.
#[track_caller]
fn check(guarantee: Guarantee, before: &str, tamper: impl Fn(&mut Monitored), after: &str) {
    let broken = |tamper: &dyn Fn(&mut Monitored)| {
        let mut live = Live::new(&format!("{OPENING}{before}")).unwrap();
        tamper(live.world_mut());
        after.lines().for_each(|line| live.add(line, |_, _| {}).unwrap());
        live.world().seen.checker.violations().iter().map(|violation| violation.guarantee).collect::<Vec<_>>()
    };
    assert_eq!(broken(&|_| {}), []);
    assert!(broken(&tamper).contains(&guarantee), "{:?}", broken(&tamper));
}

fn in_flight(change: impl Fn(&mut Message)) -> impl Fn(&mut Monitored) {
    move |world| {
        for packet in world.sim.links.iter_mut().flat_map(|link| &mut link.packets) {
            if let Payload::Data(message) = &mut packet.payload {
                change(message);
            }
        }
    }
}

fn reply(change: impl Fn(&mut u32, &mut Zxid, &mut Response)) -> impl Fn(&mut Monitored) {
    in_flight(move |message| {
        if let Message::ToClient(ServerPacket::Reply { xid, zxid, outcome }) = message {
            change(xid, zxid, outcome.as_mut().as_mut().unwrap());
        }
    })
}

fn proposal(change: impl Fn(&mut Txn)) -> impl Fn(&mut Monitored) {
    in_flight(move |message| {
        if let Message::Quorum(QuorumPacket::Proposal(txn)) = message {
            change(Rc::make_mut(txn));
        }
    })
}

fn cancel(timer: Timer) -> impl Fn(&mut Monitored) {
    move |world| {
        world.sim.machines.iter_mut().for_each(|machine| machine.timers.retain(|running| running.timer != timer))
    }
}

fn server(world: &mut Monitored, id: usize) -> &mut Server {
    let Some(Program::Server(server)) = &mut world.sim.machines[id - 1].program else { panic!() };
    server
}

fn x() -> Path {
    Path::parse("/x").unwrap()
}

#[test]
fn a_wrong_value_read() {
    let wrong = reply(|_, _, response| {
        if let Response::Data(data, _) = response {
            *data = None;
        }
    });
    check(Guarantee::TrueReads, "alice> get /x &\nuntil s1 sends REPLY", wrong, "wait 1s");
}

#[test]
fn a_wrong_result_of_a_write() {
    let wrong = reply(|_, _, response| *response = Response::Done);
    check(Guarantee::LinearizableWrites, "alice> create -s /n &\nuntil s1 sends REPLY", wrong, "wait 1s");
}

#[test]
fn a_write_that_the_leader_got_wrong() {
    let other = in_flight(|message| {
        if let Message::ToServer(ClientPacket::Request { op, .. }) = message {
            *op = Rc::new(Op::Write(Write::SetData { path: x(), data: None, version: None }));
        }
    });
    check(Guarantee::EqualTrees, "alice> set /x 2 &", other, "wait 1s");
}

#[test]
fn a_write_that_nobody_asked_for() {
    let renumbered = in_flight(|message| {
        if let Message::ToServer(ClientPacket::Request { xid, .. }) = message {
            *xid += 9;
        }
    });
    check(Guarantee::LinearizableWrites, "alice> set /x 2 &", renumbered, "crash alice\nwait 1s");
}

#[test]
fn a_reply_out_of_turn() {
    check(Guarantee::SessionOrder, "alice> get /x &\nuntil s1 sends REPLY", reply(|xid, _, _| *xid += 1), "wait 1s");
}

#[test]
fn a_sync_that_is_answered_too_soon() {
    let early = || {
        in_flight(|message| {
            if let Message::Quorum(packet @ (QuorumPacket::Ping | QuorumPacket::Commit(_))) = message {
                *packet = QuorumPacket::Relay(Relay::Sync);
            }
        })
    };
    let own_write_in_doubt = "client carol s3 s1\nhold s1 disk\nhold s2 disk\ncarol> set /x 2 &\nwait 20ms\nreset carol s3\n\
        wait 2s\ncarol> sync / &\nwait 20ms\nuntil s3 sends PING";
    check(Guarantee::SessionOrder, own_write_in_doubt, early(), "wait 20ms");
    let anothers_acknowledged = "hold s3 s1\nbob> set /x 2\nalice> sync / &\nwait 20ms";
    check(Guarantee::SessionOrder, anothers_acknowledged, early(), "release s3 s1\nwait 20ms");
}

#[test]
fn a_watch_event_that_is_wrong_or_missing() {
    let replaced = |by: ServerPacket| {
        in_flight(move |message| {
            if let Message::ToClient(packet @ ServerPacket::Notification(..)) = message {
                *packet = by.clone();
            }
        })
    };
    let before = "alice> set /x 2 &\nuntil s2 sends EVENT";
    check(Guarantee::WatchOrder, before, replaced(ServerPacket::Notification(EventType::NodeDeleted, x())), "wait 1s");
    check(Guarantee::WatchOrder, before, replaced(ServerPacket::Ping), "bob> get /x");
}

#[test]
fn a_watch_forgotten_across_a_reconnect() {
    let forgotten = in_flight(|message| {
        if let Message::ToServer(ClientPacket::SetWatches { watches, .. }) = message {
            watches.clear();
        }
    });
    check(Guarantee::WatchOrder, "reset bob s2\nuntil bob sends SETWATCHES", forgotten, "wait 1s");
}

#[test]
fn a_proposal_changed_on_its_way() {
    let before = "alice> set /x 2 &\nuntil s3 sends PROPOSAL";
    check(Guarantee::PrefixConsistency, before, proposal(|txn| txn.cxid += 1), "wait 1s");
    check(Guarantee::EqualTrees, before, proposal(|txn| txn.body = TxnBody::Check), "wait 1s");
    check(Guarantee::LinkOrder, before, proposal(|txn| txn.zxid.counter += 1), "wait 20ms");
}

#[test]
fn a_transaction_that_no_leader_proposed() {
    let invented = |world: &mut Monitored| {
        let database = server(world, 1).peer.tamper().0;
        let txn = Txn { zxid: database.last_processed.next(), ..Txn::clone(&database.committed_log[0]) };
        database.apply(Rc::new(txn)).0.unwrap();
    };
    check(Guarantee::Integrity, "", invented, "wait 2s");
}

#[test]
fn a_gap_in_the_leaders_zxids() {
    let skipped = |world: &mut Monitored| {
        if let Role::Leading(leader) = server(world, 3).peer.tamper().1 {
            leader.last_proposed.counter += 1;
        }
    };
    check(Guarantee::PrimaryOrder, "", skipped, "alice> set /x 2 &\nwait 20ms");
}

#[test]
fn an_ephemeral_node_of_no_session() {
    let orphaned = |world: &mut Monitored| {
        let database = server(world, 1).peer.tamper().0;
        let (lineage, body) = (
            database.state.lineage,
            TxnBody::Create { path: x(), data: None, acl: Acl::default(), lifetime: Lifetime::Ephemeral },
        );
        let txn = Txn { session: SessionId(9), body, ..Txn::clone(&database.committed_log[0]) };
        database.state.process_txn(&txn, &mut Changes::new()).unwrap();
        database.state.lineage = lineage;
    };
    check(Guarantee::OwnedEphemerals, "", orphaned, "alice> set /x 2");
}

#[test]
fn epochs_forgotten_by_the_disks() {
    let forgotten = |world: &mut Monitored| {
        let config = world.config;
        for storage in world.sim.machines.iter_mut().map(|machine| &mut machine.disk.storage) {
            *storage = config.new_storage();
        }
    };
    for guarantee in [Guarantee::RisingEpochs, Guarantee::OneLeaderPerEpoch] {
        check(guarantee, "crash s1 s2 s3", forgotten, "start s1 s2\nwait 1s");
    }
}

#[test]
fn an_ensemble_that_never_recovers() {
    check(Guarantee::EventualLeader, "crash s3\nwait 100ms", cancel(zab::Timer::Finalize.into()), "wait 3m");
    check(Guarantee::EventualExpiry, "crash alice", cancel(server::Timer::Expiry.into()), "wait 3m");
}

#[test]
fn a_server_that_stays_connected_and_does_no_work() {
    let swallowed = in_flight(|message| {
        if let Message::ToServer(packet @ ClientPacket::Request { .. }) = message {
            *packet = ClientPacket::Ping;
        }
    });
    check(Guarantee::EventualReply, "alice> get /x &", swallowed, "wait 3m");

    let no_commit = in_flight(|message| {
        if let Message::Quorum(packet @ QuorumPacket::Commit(_)) = message {
            *packet = QuorumPacket::Ping;
        }
    });
    check(
        Guarantee::EventualFreshness,
        "client carol s3\ncarol> set /x 2 &\nuntil s3 sends COMMIT",
        no_commit,
        "wait 3m",
    );
}

#[test]
fn a_copy_that_stays_behind() {
    let swallowed = || {
        in_flight(|message| {
            if let Message::ToClient(packet @ ServerPacket::Notification(..)) = message {
                *packet = ServerPacket::Ping;
            }
        })
    };
    for (follow, change) in [
        ("subscribe /x", "set /x 2"),
        ("discover /x", "create /x/a"),
        ("cache /x --node", "set /x 2"),
        ("cache /x --children", "create /x/a"),
        ("cache /x --tree", "delete /x"),
    ] {
        let before = format!("bob> {follow}\nalice> {change} &\nuntil s2 sends EVENT");
        check(Guarantee::Convergence, &before, swallowed(), "wait 3m");
    }
}

#[test]
fn an_item_that_two_consumers_take() {
    let won = reply(|_, _, response| *response = Response::Multi(vec![Ok(Response::Done); 2]));
    let race = "alice> enqueue /q a\nhold s2 s3\nbob> dequeue /q &\nwait 1s\nalice> dequeue /q\nrelease s2 s3\nuntil s2 sends REPLY";
    check(Guarantee::TakenOnce, race, won, "wait 1s");
}

#[test]
fn a_write_that_an_acl_should_have_refused() {
    let impostor = in_flight(|message| {
        if let Message::Quorum(QuorumPacket::Relay(Relay::Request { identities, .. })) = message {
            *identities = Rc::from([Id::new("ip", "192.0.2.101")]);
        }
    });
    let before = "alice> setAcl /x ip:192.0.2.101:w\nbob> set /x 2 &\nuntil s2 sends REQUEST";
    check(Guarantee::LinearizableWrites, before, impostor, "wait 1s");
}

#[test]
fn logs_forgotten_by_the_disks() {
    let forgotten = |world: &mut Monitored| {
        world
            .sim
            .machines
            .iter_mut()
            .for_each(|machine| machine.disk.storage.perform(&DiskWrite::Truncate(Zxid::default())));
    };
    check(Guarantee::Durability, "alice> set /x 2 &\nuntil s1 sends ACK", forgotten, "wait 1s");
    for guarantee in [Guarantee::LeaderCompleteness, Guarantee::NoRollback] {
        check(guarantee, "crash s1 s2 s3", forgotten, "start s1 s2\nclient carol s1\ncarol> get /x");
    }
}

#[test]
fn a_learner_that_serves_with_a_proposal_that_its_leader_lacks() {
    let untruncated = in_flight(|message| {
        if let Message::Quorum(packet @ QuorumPacket::Trunc(_)) = message {
            *packet = QuorumPacket::Diff;
        }
    });
    let before = "client carol s3\ncrash s1 s2\ncarol> set /x 2 &\nuntil s3 logs\ncrash s3\nstart s1 s2\nuntil leader\n\
        start s3\nuntil leader sends TRUNC";
    check(Guarantee::PrimaryIntegrity, before, untruncated, "wait 1s");
}

#[test]
fn a_reply_from_an_older_state() {
    let older = reply(|_, zxid, _| zxid.counter -= 1);
    check(Guarantee::MonotonicReads, "bob> get /x &\nuntil s2 sends REPLY", older, "wait 1s");
}

#[test]
fn a_contender_that_is_not_shown_its_rival() {
    for (guarantee, command) in [(Guarantee::LockSafety, "lock"), (Guarantee::OneMaster, "elect")] {
        let alone = reply(|_, _, response| {
            if let Response::Children(names, _) = response {
                names.retain(|name| name.ends_with("0001"));
            }
        });
        let before = format!("alice> {command} /l\nbob> {command} /l &\nrepeat 2 until s2 sends REPLY");
        check(guarantee, &before, alone, "wait 1s");
    }
}

#[test]
fn an_id_that_is_issued_twice() {
    let first = reply(|_, _, response| {
        if let Response::Created(path, _) = response {
            *path = Path::parse("/i/id-0000000000").unwrap();
        }
    });
    check(Guarantee::UniqueIds, "alice> nextid /i\nbob> nextid /i &\nuntil s2 sends REPLY", first, "wait 1s");
}
