"""Runs the catenc binary on loopback and talks to it."""

from __future__ import annotations

import http.client
import json
import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
BINARY = str(ROOT / os.environ.get("CATENC_BINARY", "build/catenc"))
Headers = dict[str, str] | None


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition: Callable[[], Any], seconds: float = 30) -> Any:
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.005)
    return result


def clean_environment(extra: dict[str, str] | None = None) -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not name.startswith("CATENC_")} | (extra or {})


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    def json(self) -> Any:
        return json.loads(self.body)

    def ok(self) -> Reply:
        assert self.status < 300, f"HTTP {self.status}: {self.body[:500]!r}"
        return self

    def error(self, status: int, code: str, *words: str, **fields: Any) -> None:
        """Checks a refusal: its status and code, words of its sentence, and fields such as record and column."""
        assert self.status == status, f"HTTP {self.status}: {self.body[:500]!r}"
        body = self.json()
        assert body["code"] == code, body
        assert all(word in body["error"] for word in words), body
        assert {name: body.get(name) for name in fields} == fields, body


class Client:
    def __init__(self, port: int, headers: Headers = None) -> None:
        self.port = port
        self.headers = headers or {}

    def request(self, method: str, path: str, body: Any = None, headers: Headers = None) -> Reply:
        """Sends a dict or list as JSON, text as UTF-8, and bytes, a file or an iterator as they are."""
        if isinstance(body, dict | list):
            body = json.dumps(body, ensure_ascii=False)
        if isinstance(body, str):
            body = body.encode()
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=300, blocksize=1 << 20)
        try:
            connection.request(method, path, body, self.headers | (headers or {}))
            reply = connection.getresponse()
            return Reply(reply.status, reply.headers, reply.read())
        finally:
            connection.close()

    def get(self, path: str, headers: Headers = None) -> Reply:
        return self.request("GET", path, headers=headers)

    def post(self, path: str, body: Any, headers: Headers = None) -> Reply:
        return self.request("POST", path, body, headers)

    def is_ready(self) -> bool:
        try:
            return self.get("/readyz").status == 200
        except (OSError, http.client.HTTPException):
            return False

    def metric(self, sample: str) -> float:
        lines = self.get("/metrics").ok().body.decode().splitlines()
        return next((float(line.rpartition(" ")[2]) for line in lines if line.startswith(sample + " ")), 0)


class Service(Client):
    """A catenc process, on a temporary data folder unless one is given. It must exit cleanly when it is closed."""

    def __init__(
        self, *flags: str, data_dir: Path | None = None, env: Headers = None, prefix: Sequence[str] = (), port: int = 0
    ) -> None:
        key = (env or {}).get("CATENC_API_KEY")
        super().__init__(port, {"Authorization": f"Bearer {key}"} if key else None)
        self._scratch = tempfile.TemporaryDirectory()
        self._log = Path(self._scratch.name, "log")
        self.data_dir = data_dir or Path(self._scratch.name, "data")
        self._command = [*prefix, BINARY, "--data-dir", str(self.data_dir), *flags]
        self._environment = clean_environment(env)
        self.start()

    def start(self) -> None:
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                [*self._command, "--port", str(self.port)], env=self._environment, stderr=log
            )
        wait_until(lambda: "\n" in self.log() or self.process.poll() is not None)
        assert "listening" in self.log(), self.log()
        self.port = int(json.loads(self.log().splitlines()[0])["message"].rpartition(":")[2])

    def log(self) -> str:
        return self._log.read_text()

    def megabytes(self, field: str) -> float:
        """A figure from /proc/PID/status, such as RssAnon or VmHWM."""
        lines = Path(f"/proc/{self.process.pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) / 1024 for line in lines if line.startswith(field + ":"))

    def stop(self) -> None:
        self.process.terminate()
        assert self.process.wait(60) == 0, self.log()[-6000:]

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def restart(self) -> None:
        self.stop()
        self.start()

    def __enter__(self) -> Service:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            if self.process.returncode is None:
                self.stop()
        finally:
            self.kill()
            self._scratch.cleanup()
