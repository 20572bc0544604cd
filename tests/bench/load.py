"""Servers on core 0, wrk on core 1, and interleaved rounds."""

import contextlib
import os
import signal
import statistics
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from service import ROOT, Client, Reply, free_port, wait_until

HERE = Path(__file__).resolve().parent
SERVER_CORE, LOAD_CORE = ["taskset", "-c", "0"], ["taskset", "-c", "1"]
ROUNDS, SECONDS = int(os.environ.get("ROUNDS", 3)), int(os.environ.get("ROUND_SECONDS", 1))
TRANSFORM = "/v1/models/bench/transform"


@dataclass
class Traffic:
    client: Client
    bodies: Sequence[bytes]
    path: str = TRANSFORM
    headers: dict[str, str] = field(default_factory=lambda: {"Content-Type": "application/json"})

    def first_reply(self) -> Reply:
        return self.client.post(self.path, self.bodies[0], self.headers).ok()

    def write(self, file: Path) -> None:
        with file.open("wb") as out:
            for body in self.bodies:
                headers = {"Host": "127.0.0.1", **self.headers, "Content-Length": len(body)}
                head = f"POST {self.path} HTTP/1.1\r\n" + "".join(f"{k}: {v}\r\n" for k, v in headers.items()) + "\r\n"
                out.write(b"%d\n%s%s" % (len(head) + len(body), head.encode(), body))


@dataclass
class Speed:
    rate: float  # records a second
    p99: float  # milliseconds

    def __str__(self) -> str:
        return f"{self.rate / 1000:,.1f}k ({self.p99:.2f} ms)"


@contextlib.contextmanager
def server(command: Sequence, port: int, folder: Path, probe: bytes, **env: str) -> Iterator[Client]:
    process = subprocess.Popen(
        [*SERVER_CORE, *command], cwd=folder, env=os.environ | env, stdout=subprocess.DEVNULL, start_new_session=True
    )

    def answers() -> bool:
        with contextlib.suppress(ConnectionError):
            Client(port).post(TRANSFORM, probe)
            return True
        return False

    try:
        wait_until(answers, 300)
        yield Client(port)
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def peer(name: str, folder: Path) -> contextlib.AbstractContextManager[Client]:
    port = free_port()
    granian = [sys.executable, "-m", "granian", "--interface", "rsgi", "--no-ws", "--port", str(port), "peers:app"]
    command = ["node", HERE / "peer.js", str(port)] if name == "node" else granian
    return server(
        command,
        port,
        folder,
        (folder / "first.json").read_bytes(),
        PEER=name,
        PYTHONPATH=str(HERE),
        POLARS_MAX_THREADS="1",
    )


def echo(reply_bytes: int, folder: Path) -> contextlib.AbstractContextManager[Client]:
    port = free_port()
    return server([ROOT / "build/echo", str(port), str(reply_bytes)], port, folder, b"")


def run_wrk(traffic: Traffic, file: Path, records: int) -> Speed:
    connections = 8 if len(traffic.bodies[0]) < 250_000 else 2
    url = f"http://127.0.0.1:{traffic.client.port}"
    command = [
        "wrk",
        "-t1",
        f"-c{connections}",
        f"-d{SECONDS}s",
        "--timeout",
        "60s",
        "-s",
        HERE / "post.lua",
        url,
        "--",
        file,
    ]
    requests, p99, failed = map(
        float, subprocess.check_output([*LOAD_CORE, *command], text=True).splitlines()[-1].split()
    )
    assert not failed, f"{failed} requests failed"
    traffic.first_reply()  # lets queued work drain
    return Speed(requests * records, p99)


def race(contestants: dict[str, Traffic], records: int, folder: Path) -> dict[str, Speed]:
    """Medians over the rounds, in each of which every contestant has a turn."""
    files = {name: folder / f"requests-{i}" for i, name in enumerate(contestants)}
    for name, traffic in contestants.items():
        traffic.write(files[name])
    os.sync()
    rounds = [
        {name: run_wrk(traffic, files[name], records) for name, traffic in contestants.items()} for _ in range(ROUNDS)
    ]
    return {
        name: Speed(statistics.median(r[name].rate for r in rounds), statistics.median(r[name].p99 for r in rounds))
        for name in contestants
    }


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_head(*cells: str) -> None:
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))
