//! Random scenarios that use every kind of statement.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// In a template, `$s` and `$t` become two servers, `$c` a client and `$n` a small number.
const LINES: &[&str] = &[
    "$c> create -s /n- $n",
    "$c> create -e /e$n v &",
    "$c> set /x $n",
    "$c> set /x $n &  # in the background",
    "repeat 3 $c> set /x r",
    "repeat 2 $c> get /x &",
    "$c> get -w /x",
    "$c> ls -R -w /",
    "$c> sync /",
    "$c> multi set /x m ; check -v $n /x",
    "$c> lock /l &",
    "$c> lock /l --timeout $ns",
    "$c> unlock /l &",
    "$c> elect /m &",
    "$c> enqueue /q $n &",
    "$c> dequeue /q --timeout $ns &",
    "$c> cache / --tree &",
    "$c> addWatch /x",
    "$c> create --parents -t 1$n00 /t/$n",
    "[zk: localhost:2181(CONNECTED) 0] ls /",
    "crash $s",
    "start $s",
    "crash $s\nwait $nms\nstart $s",
    "pause $s\nwait $ns\nresume $s",
    "pause $c\nwait $n0s\nresume $c",
    "partition $s | $t",
    "heal",
    "hold $s $t\nwait $ns\nrelease $s $t",
    "delay $s disk $n0ms",
    "delay $s $t $n0ms",
    "reset $s $t",
    "reset $c $s",
    "wait $nms",
    "wait $ns",
    "repeat 2 wait $n00ms",
    "until leader",
    "until $s receives ACK or $n0ms",
    "until $c joins /l or $ns",
    "status",
    "say a remark",
    "# a comment",
];

/// One or more lines that are valid wherever alice and bob are declared.
pub fn action() -> impl Strategy<Value = String> {
    (prop::sample::select(LINES), 1..=3u8, 1..=2u8, prop::sample::select(&["alice", "bob"][..]), 0..6u8).prop_map(
        |(line, server, offset, client, number)| {
            line.replace("$s", &format!("s{server}"))
                .replace("$t", &format!("s{}", (server + offset - 1) % 3 + 1))
                .replace("$c", client)
                .replace("$n", &number.to_string())
        },
    )
}

pub fn scenario() -> impl Strategy<Value = String> {
    (3..=5u8, 0..=1u8, 0..1000u32, prop::collection::vec(action(), 0..14)).prop_map(
        |(voters, observers, seed, lines)| {
            let header =
                format!("servers {voters}\nobservers {observers}\nseed {seed}\nconfig snapCount=6 commitLogCount=4");
            format!("{header}\nclient alice\ncurator bob s1 s2 timeout=6s\nalice> create /x 0\n{}\n", lines.join("\n"))
        },
    )
}
