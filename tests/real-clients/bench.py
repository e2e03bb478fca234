#!/usr/bin/env python3
"""Measure `zooscope serve` beside three JVMs of Apache ZooKeeper. Usage: ZOOSCOPE=target/release/zooscope bench.py"""

import os
import re
import socket
import struct
import subprocess
import tempfile
import time
from pathlib import Path

FIRST_PORT = 23181
WINDOW = 1_000
JARS = "/usr/share/java/zookeeper.jar:/usr/share/java/slf4j-nop.jar"


def text(data):
    return struct.pack(">i", len(data)) + data


class Session:
    def __init__(self, port=FIRST_PORT):
        self.socket = socket.create_connection(("127.0.0.1", port))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.replies = self.socket.makefile("rb")
        self.socket.sendall(text(struct.pack(">iqiq", 0, 0, 40_000, 0) + text(bytes(16))))
        if len(self.replies.read(40)) < 40:
            raise ConnectionError("the server is not serving")

    def call(self, opcode, body, size, count=1):
        """Sends `count` requests at once, and reads their replies, which must be successes of this size."""
        self.socket.sendall(b"".join(text(struct.pack(">ii", xid, opcode) + body) for xid in range(1, count + 1)))
        replies = self.replies.read((20 + size) * count)
        assert struct.unpack_from(">iiqi", replies, (20 + size) * (count - 1))[::3] == (16 + size, 0)

    def write(self, count):
        """Returns the writes a second."""
        began = time.perf_counter()
        for _ in range(count // WINDOW):
            self.call(5, text(b"/x") + text(b"value") + struct.pack(">i", -1), 68, WINDOW)
        return count / (time.perf_counter() - began)


def zooscope(folder):
    (folder / "fast.zk").write_text("config latency=no")
    command = [os.environ["ZOOSCOPE"], "serve", folder / "fast.zk", "--port", str(FIRST_PORT), "--no-page"]
    return [subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)]


def apache(folder):
    peers = [f"server.{n}=127.0.0.1:{FIRST_PORT + 10 + n}:{FIRST_PORT + 20 + n}" for n in (1, 2, 3)]
    shared = ["tickTime=2000", "initLimit=10", "syncLimit=5", "maxClientCnxns=0", "admin.enableServer=false", *peers]
    processes = []
    for n in (1, 2, 3):
        data = folder / str(n)
        data.mkdir()
        own = [f"dataDir={data}", f"clientPort={FIRST_PORT + n - 1}", "clientPortAddress=127.0.0.1"]
        (data / "zoo.cfg").write_text("\n".join(shared + own))
        (data / "myid").write_text(str(n))
        java = ["java", "-Xmx128m", "-XX:+UseSerialGC", "-cp", JARS]
        command = [*java, "org.apache.zookeeper.server.quorum.QuorumPeerMain", data / "zoo.cfg"]
        processes.append(subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
    return processes


def megabytes(processes):
    statuses = [Path(f"/proc/{process.pid}/status").read_text() for process in processes]
    return sum(int(re.search(r"VmRSS:\s*(\d+)", status)[1]) for status in statuses) / 1_000


def measure(start, folder):
    began, session = time.perf_counter(), None
    processes = start(folder)
    try:
        while not session:
            try:
                session = Session()
            except ConnectionError:
                assert all(process.poll() is None for process in processes)
                time.sleep((time.perf_counter() - began) / 50)
        yield "ready for a client, ms", 1_000 * (time.perf_counter() - began)
        yield "memory then, MB", megabytes(processes)
        anyone = struct.pack(">ii", 1, 31) + text(b"world") + text(b"anyone")
        session.call(1, text(b"/x") + text(b"") + anyone + struct.pack(">i", 0), 6)
        session.write(50_000)
        yield "pipelined writes a second", session.write(50_000)
        yield "memory after 100,000 writes, MB", megabytes(processes)
        if start is zooscope:
            session.write(900_000)
            yield "memory after 1,000,000 writes, MB", megabytes(processes)
        sessions = [Session(FIRST_PORT + n % 3) for n in range(1_000)]
        for each in sessions:
            each.call(3, text(b"/x") + b"\0", 68)
        yield "connections that were held and answered", len(sessions)
        yield "memory with those, MB", megabytes(processes)
    finally:
        for process in processes:
            process.kill()
            process.wait()


if __name__ == "__main__":
    for start in (zooscope, apache):
        with tempfile.TemporaryDirectory() as folder:
            for what, figure in measure(start, Path(folder)):
                print(f"{start.__name__:<10}{what:<42}{figure:>10,.1f}", flush=True)
