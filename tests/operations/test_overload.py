"""Many connections, slow clients, full queues, and memory that must not grow."""

import contextlib
import fcntl
import http.client
import json
import re
import resource
import select
import shutil
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from service import Service, wait_until
from tables import column, feature

resource.setrlimit(resource.RLIMIT_NOFILE, (min(8192, hard := resource.getrlimit(resource.RLIMIT_NOFILE)[1]), hard))


def test_a_thousand_keep_alive_connections(new):
    with Service() as service, contextlib.ExitStack() as stack:
        model = new(service).fit(column(range(1000)), feature("label"))
        connections = [
            stack.enter_context(contextlib.closing(http.client.HTTPConnection("127.0.0.1", service.port, timeout=60)))
            for _ in range(1000)
        ]
        for _ in range(5):
            for i, connection in enumerate(connections):
                connection.request("POST", model.path + "/transform", json.dumps({"c": i}))
            assert [json.load(connection.getresponse())["data"] for connection in connections] == [
                [[i]] for i in range(1000)
            ]
        assert service.metric("catenc_connections") > 1000
        assert service.metric("catenc_cache_loads_total") == 1


def test_idle_and_dripping_clients_are_closed_and_starve_nobody():
    starts = [
        b"",
        b"GET /healthz HTTP/1.1\r\nX: ",
        b"POST /v1/suggest HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9999\r\n\r\n",
    ]
    with Service("--timeout", "1", "--threads", "1") as service, contextlib.ExitStack() as stack:
        slow = {
            stack.enter_context(socket.create_connection(("127.0.0.1", service.port))): start for start in starts * 20
        }
        for connection, start in slow.items():
            connection.sendall(start)

        def drip():
            service.get("/v1/models").ok()
            for connection in select.select(list(slow), [], [], 0.2)[0]:
                del slow[connection]
            for connection in filter(slow.get, slow):
                with contextlib.suppress(OSError):
                    connection.send(b"x")
            return not slow

        wait_until(drip)


def test_past_the_queue_a_fit_gets_503_and_transforms_go_on(new):
    with Service("--threads", "2") as service, ThreadPoolExecutor(40) as threads:
        model, body = new(service).fit(column("ab"), feature("label")), "c\n" + "a\nb\n" * 100_000
        # Holding the model's lock keeps the running fits from finishing.
        with (service.data_dir / model.name / "lock").open() as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            fits = [threads.submit(model.post, "/fit?new_version=true", body) for _ in range(40)]
            wait_until(lambda: sum(fit.done() for fit in fits) >= 6)
            assert model.data({"c": "b"}) == [[1]]
        refused = [fit.result() for fit in fits if fit.result().status >= 300]
        assert 6 <= len(refused) <= 8
        for reply in refused:
            reply.error(503, "busy")
            assert reply.headers["Retry-After"]


def test_a_fit_that_must_wait_for_memory_gets_503(new):
    with Service("--max-memory", "15M") as service, ThreadPoolExecutor(1) as threads:
        first, second, body = (
            new(service).fit(column("a"), feature("count")),
            new(service),
            "c\n" + "".join(f"v{i:040}\n" for i in range(55_000)),
        )
        with (service.data_dir / first.name / "lock").open() as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            held = threads.submit(first.post, "/fit?encoder=count&new_version=true", body)
            wait_until(lambda: re.search(f"-> FLOCK.* {service.process.pid} ", Path("/proc/locks").read_text()))
            second.post("/fit?encoder=count", body).error(503, "busy", "--max-memory")
        held.result().ok()
        second.post("/fit?encoder=count", body).ok()


def test_memory_is_flat_over_a_million_requests(new, tmp_path):
    script = tmp_path / "post.lua"
    script.write_text(
        """n = 0 function request() n = n + 1
        return wrk.format("POST", nil, nil, '[{"c":"a"},{"c":"u' .. n .. '"}]') end"""
    )
    with Service() as service:
        model, sizes = new(service).fit(column("ab"), feature("onehot")), []
        for _ in range(60):
            command = [
                "wrk",
                "-t1",
                "-c16",
                "-d1s",
                "-s",
                script,
                f"http://127.0.0.1:{service.port}{model.path}/transform",
            ]
            report = subprocess.check_output(command, text=True)
            assert "Non-2xx" not in report and "Socket errors" not in report
            sizes.append(service.megabytes("RssAnon"))
            if (rows := model.get("/drift").json()["rows"]) >= 2_000_000:
                break
        print(f"{rows // 2} requests: from {sizes[0]:.1f} to {sizes[-1]:.1f} MB")
        assert sizes[-1] < sizes[0] + 2


def test_memory_is_bounded_with_ten_thousand_models(new):
    with Service("--max-memory", "16M") as service:
        model = new(service).fit(column(range(50)), feature("label"))
        for i in range(10_000):
            shutil.copytree(service.data_dir / model.name, service.data_dir / f"copy{i}")
            assert service.post(f"/v1/models/copy{i}/transform", {"c": 7}).ok().json()["data"] == [[7]]
        assert len(service.get("/v1/models").json()["models"]) == 10_001
        metrics = service.get("/metrics").body
        print(f"10,000 models: {service.megabytes('RssAnon'):.0f} MB, {len(metrics.splitlines())} lines of metrics")
        assert service.megabytes("RssAnon") < 60 and len(metrics.splitlines()) < 700


def test_promtool_accepts_the_metrics(service, new):
    model = new().fit(column("ab"), feature("onehot", name='a "b"\\\nc'))
    model.data(column(["a", "z", None]))
    service.get("/nothing")
    subprocess.run(["promtool", "check", "metrics"], input=service.get("/metrics").ok().body, check=True)
    assert [
        service.metric(f'catenc_{name}_total{{model="{model.name}"}}')
        for name in ("rows", "unknown_values", "missing_values")
    ] == [3, 1, 1]
