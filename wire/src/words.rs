//! The four-letter words, which a client sends in place of a frame's length. The answer is text, and ends the connection.

use zooscope_core::ServerId;
use zooscope_core::scenario::served::Served;

const VERSION: &str = concat!("3.8.0-zooscope-", env!("CARGO_PKG_VERSION"), ", built on 1970-01-01 00:00 UTC");
const NOT_SERVING: &str = "This ZooKeeper instance is not currently serving requests\n";
const ANSWERED: [&str; 7] = ["ruok", "isro", "envi", "conf", "srvr", "stat", "mntr"];
const OTHERS: [&str; 11] = ["cons", "crst", "srst", "dump", "wchs", "wchc", "wchp", "dirs", "gtmk", "stmk", "hash"];

pub fn find(bytes: [u8; 4]) -> Option<&'static str> {
    ANSWERED.into_iter().chain(OTHERS).find(|word| word.as_bytes() == bytes)
}

/// Figures that a simulation does not have, such as latencies and counts of packets, are left out.
pub fn answer(word: &str, run: &Served, server: ServerId, port: u16) -> String {
    let status = match (word, run.status(server)) {
        _ if !ANSWERED.contains(&word) => {
            return format!("{word} is not executed because it is not in the whitelist.\n");
        }
        ("ruok", _) => return "imok".to_owned(),
        ("isro", status) => return status.map_or("null", |_| "rw").to_owned(),
        ("envi", _) => return format!("Environment:\nzookeeper.version={VERSION}\nhost.name=localhost\n"),
        (_, None) => return NOT_SERVING.to_owned(),
        (_, Some(status)) => status,
    };
    let setup = run.setup();
    let lines = match word {
        "conf" => vec![
            format!("clientPort={port}"),
            format!("tickTime={}", setup.tick_time.0 / 1_000),
            "maxClientCnxns=0".to_owned(),
            format!("minSessionTimeout={}", status.session_timeouts.0.0 / 1_000),
            format!("maxSessionTimeout={}", status.session_timeouts.1.0 / 1_000),
            format!("serverId={}", server.0),
            format!("initLimit={}", setup.init_limit),
            format!("syncLimit={}", setup.sync_limit),
        ],
        "mntr" => vec![
            format!("zk_version\t{VERSION}"),
            format!("zk_server_state\t{}", status.mode),
            format!("zk_num_alive_connections\t{}", status.connections),
            format!("zk_outstanding_requests\t{}", status.outstanding),
            format!("zk_znode_count\t{}", status.nodes),
            format!("zk_watch_count\t{}", status.watches),
            format!("zk_ephemerals_count\t{}", status.ephemerals),
        ],
        _ => vec![
            format!("Zookeeper version: {VERSION}{}", if word == "stat" { "\nClients:\n" } else { "" }),
            format!("Connections: {}", status.connections),
            format!("Outstanding: {}", status.outstanding),
            format!("Zxid: {:#x}", status.zxid.bits()),
            format!("Mode: {}", status.mode),
            format!("Node count: {}", status.nodes),
        ],
    };
    lines.join("\n") + "\n"
}
