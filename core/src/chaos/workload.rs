//! What the clients do during a chaos run.

use crate::base::{ClientId, ServerId};
use crate::chaos::director::{Director, play, spaced};
use crate::sim::Power;

const NAMES: [&str; 6] = ["alice", "bob", "carol", "dave", "erin", "frank"];
const CLIENTS_MAX: usize = 48;
const NODES: [&str; 3] = ["/a", "/b", "/a/c"];

#[derive(Clone, Copy)]
pub enum Family {
    Locks,
    Election,
    Queue,
    Ids,
    Registry,
    Config,
    Caches,
    Acls,
    Watches,
    Curator,
}

impl Family {
    pub const ALL: [Self; 10] = [
        Self::Locks,
        Self::Election,
        Self::Queue,
        Self::Ids,
        Self::Registry,
        Self::Config,
        Self::Caches,
        Self::Acls,
        Self::Watches,
        Self::Curator,
    ];
}

impl Director {
    /// With no `servers`, the client tries them all.
    pub fn add_client(&mut self, servers: &[ServerId]) -> Option<String> {
        let candidates =
            (0..).map(|index| NAMES.get(index).map_or_else(|| format!("c{}", index + 1), |name| (*name).to_owned()));
        let name =
            candidates.into_iter().find(|name| !self.has_client(name)).filter(|_| self.client_count() < CLIENTS_MAX)?;
        let timeout = self.choose(["", "", " timeout=40s", " timeout=6s"]);
        let kind = self.choose(["client", "client", "curator"]);
        play!(self, "{kind} {}{timeout} &", [&name, &spaced(servers)].map(String::as_str).join(" ").trim_end());
        Some(name)
    }

    /// A new client that has its session, if it can get one.
    pub fn connected_client(&mut self, servers: &[ServerId]) -> Option<String> {
        let name = self.add_client(servers)?;
        play!(self, "until {name} is connected or 5s");
        Some(name)
    }

    pub fn any_client(&mut self) -> Option<ClientId> {
        if self.clients().len() < 2 {
            self.add_client(&[]);
        }
        self.pick(&self.clients())
    }

    /// A write that is sure to change something, and the read that would show it.
    pub fn telling_write(&mut self, client: &str) -> String {
        self.values_written += 1;
        let path = format!("/n{}", self.values_written);
        play!(self, "{client}> create {path} &");
        format!("get {path}")
    }

    /// A newcomer writes, which rules out a mere lag, and then reads.
    pub fn read_back(&mut self, read: &str) -> Option<()> {
        play!(self, "wait 1s");
        let client = self.connected_client(&self.servers(Power::Up))?;
        self.telling_write(&client);
        play!(self, "{client}> {read} &");
        play!(self, "wait 1s");
        Some(())
    }

    /// A few commands from anyone, close enough together to overlap.
    pub fn bustle(&mut self) {
        for _ in 0..=self.below(5) {
            let Some(client) = self.any_client() else { return };
            let command = if self.one_in(2) { self.command() } else { self.recipe_command() };
            play!(self, "{}> {command} &", self.name(client));
            if self.one_in(2) {
                play!(self, "wait {}ms", self.choose([1, 3, 8, 20, 100, 700]));
            }
        }
    }

    pub fn recipe_command(&mut self) -> String {
        self.values_written += 1;
        let (node, value, few) = (self.choose(NODES), self.values_written, self.below(3));
        let (style, family) = (self.choose(["sequential", "same-name"]), self.pick(&self.recipes.clone()));
        let options: &[&str] = match family.unwrap_or(Family::Locks) {
            Family::Locks => &[
                "lock /$s --recipe $s",
                "lock /$s --recipe $s --timeout $fs",
                "unlock /$s",
                "unlock /$s",
                "store /$s $v",
            ],
            Family::Election => &["elect /m-$s --recipe $s", "elect /m-$s --recipe $s", "resign /m-$s"],
            Family::Queue => &["enqueue /q $v", "enqueue /q $v", "dequeue /q", "dequeue /q --timeout $fs"],
            Family::Ids => &["nextid /ids"],
            Family::Registry => {
                &["register /svc h$f", "register /svc h$f", "deregister /svc h$f", "discover /svc", "pick /svc"]
            }
            Family::Config => &[
                "publish /cfg $v",
                "publish /cfg $v",
                "publish /cfg $v",
                "subscribe /cfg",
                "subscribe $n",
                "delete /cfg",
            ],
            Family::Caches => &[
                "cache $n --node",
                "cache /a --children",
                "cache /a --tree",
                "cache / --tree",
                "watch $n",
                "unwatch $n",
            ],
            Family::Acls => &[
                "addauth digest u$f:pw",
                "create /acl $v auth::cdrwa,ip:192.0.2.100/31:rwa",
                "setAcl /acl auth::rwa,world:anyone:a",
                "get -w /acl",
                "set /acl $v",
                "getAcl /acl",
                "delete /acl",
                "whoami",
            ],
            Family::Watches => &[
                "addWatch -m PERSISTENT $n",
                "addWatch -m PERSISTENT_RECURSIVE $n",
                "removewatches $n",
                "removewatches $n -d -l",
            ],
            Family::Curator => &[
                "create --containers /c/d/$f",
                "create -t 3000 /t$f",
                "create -e -s --protected --parents /p/n-",
                "delete --children --guaranteed /c/d",
                "set --background $n $v",
                "get -w --background $n",
            ],
        };
        let command = self.pick(options).unwrap_or_default();
        command
            .replace("$s", style)
            .replace("$n", node)
            .replace("$v", &value.to_string())
            .replace("$f", &few.to_string())
    }

    fn command(&mut self) -> String {
        self.values_written += 1;
        let (node, other, value, version) =
            (self.choose(NODES), self.choose(NODES), self.values_written, self.below(3));
        match self.below(24) {
            0..=2 => format!("create {node} {value}"),
            3..=5 => format!("set {node} {value}"),
            6 => format!("set -v {version} {node} {value}"),
            7 => format!("delete {node}"),
            8 => format!("create -e {node} {value}"),
            9 => format!("create -e -s {node}/e- {value}"),
            10 => format!("multi set {node} {value} ; create -s /m- {value} ; check -v {version} {other}"),
            11 | 12 => format!("get -w {node}"),
            13 => format!("stat -w {node}"),
            14 => format!("ls -w {}", self.choose(["/", "/a"])),
            15 => format!("get {node}"),
            16 => {
                self.choose(["sync /", "ls -R /", "getEphemerals", "getAllChildrenNumber /", "deleteall /b"]).to_owned()
            }
            17..=19 => "lock /lock".to_owned(),
            20 => format!("lock /lock --timeout {version}s"),
            23 if self.one_in(4) => "close".to_owned(),
            _ => "unlock /lock".to_owned(),
        }
    }
}
