"""Real clients live through a leader's crash, a partition and the end of a session."""

import os
import queue
import subprocess
import threading
import time
from pathlib import Path

import pytest
from kazoo.client import KazooClient
from served import Served

JARS = ["zookeeper", "slf4j-nop", "curator-client", "curator-framework", "curator-recipes"]
CLASSPATH = ":".join(f"/usr/share/java/{name}.jar" for name in JARS)
JAVA = ["java", "-Xmx96m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp", CLASSPATH]


@pytest.fixture
def served(tmp_path):
    (tmp_path / "ensemble.zk").write_text("config maxSessionTimeout=12000")
    served = Served(tmp_path / "ensemble.zk", "--save", tmp_path / "saved.zk")
    yield served
    assert served.stop() == 0
    replay = subprocess.run([os.environ["ZOOSCOPE"], "run", tmp_path / "saved.zk"], capture_output=True, text=True)
    assert (replay.returncode, replay.stderr) == (0, "")
    assert "#> c1: Created /" in replay.stdout


class Jvm:
    def __init__(self, *arguments):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        self.process = subprocess.Popen([*JAVA, *arguments], **pipes, text=True, bufsize=1)
        self.lines, self.unread = queue.Queue(), []
        threading.Thread(target=lambda: [self.lines.put(line) for line in self.process.stdout], daemon=True).start()

    def type(self, line):
        print(line, file=self.process.stdin)

    def prints(self, start):
        """Waits for a line that starts so, in any order with the others, and returns the rest of it."""
        while not (found := [line for line in self.unread if line.startswith(start)]):
            self.unread.append(self.lines.get(timeout=90))
        self.unread.remove(found[0])
        return found[0].removeprefix(start).strip()


@pytest.fixture
def jvm():
    started = []
    yield lambda *arguments: started.append(Jvm(*arguments)) or started[-1]
    for each in started:
        each.process.kill()


def eventually(holds):
    deadline = time.time() + 60
    while not holds():
        assert time.time() < deadline
        time.sleep(0.05)


def test_zkcli(served, jvm):
    cli = jvm("org.apache.zookeeper.ZooKeeperMain", "-server", served.hosts)
    cli.prints("WatchedEvent state:SyncConnected")
    cli.type("create -e /mine kept")
    cli.prints("Created /mine")
    served.tell("crash leader")
    cli.prints("WatchedEvent state:Disconnected")
    cli.prints("WatchedEvent state:SyncConnected")
    cli.type("get /mine")
    cli.prints("kept")

    served.tell("partition c1 | s1 s2 s3")
    cli.prints("WatchedEvent state:Disconnected")
    served.tell("until not /mine exists")
    served.tell("heal")
    cli.prints("WatchedEvent state:Expired")


def test_curator(served, jvm):
    source = Path(__file__).with_name("Recipes.java")
    alice = jvm(source, served.hosts)
    alice.prints("master")
    alice.type("lock")
    alice.prints("done lock")
    bob = jvm(source, served.hosts)
    bob.type("first")
    alice.prints("cached first")
    bob.type("hosts")
    assert set(bob.prints("done 127").replace("127", "").split(",")) == set(served.hosts.replace("127", "").split(","))

    served.tell("crash leader")
    for line in ["deposed", "RECONNECTED", "master"]:
        alice.prints(line)
    bob.type("second")
    alice.prints("cached second")

    bob.type("lock")
    served.tell("until /lock has 2 children")
    name, _ = served.sessions[int(alice.prints("session"))]
    served.tell(f"partition {name} | s1 s2 s3")
    for client, line in [(alice, "deposed"), (bob, "master"), (bob, "done lock"), (alice, "LOST")]:
        client.prints(line)
    served.tell("heal")
    bob.type("third")
    alice.prints("cached third")


def test_kazoo(served):
    alice, bob = (KazooClient(served.hosts, timeout=6) for _ in range(2))
    states, values = [], []
    alice.add_listener(states.append)
    alice.start()
    bob.start()
    alice.create("/value", b"\x00first")
    alice.DataWatch("/value", lambda data, _: values.append(data))
    assert alice.Lock("/lock").acquire(timeout=10)
    assert abs(alice.exists("/value").created - time.time()) < 30

    served.tell("crash leader")
    eventually(lambda: states[-2:] == ["SUSPENDED", "CONNECTED"] and bob.connected)
    bob.retry(bob.set, "/value", b"second")
    eventually(lambda: values[-1] == b"second")
    assert not bob.Lock("/lock").acquire(blocking=False)

    served.tell("partition c1 | s1 s2 s3")
    assert bob.Lock("/lock").acquire(timeout=60)
    served.tell("heal")
    eventually(lambda: states[-2:] == ["LOST", "CONNECTED"])
    for client in (alice, bob):
        client.stop()
