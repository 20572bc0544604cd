"""Fit beside Polars; large files; and the routes that have no peer."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import pandas as pd

from bench.load import HERE, LOAD_CORE, ROUNDS, SERVER_CORE, echo, print_head, print_row
from bench.workloads import TARGET, Workload
from service import Client, Service


def write(frame: pd.DataFrame, file: Path) -> Path:
    if file.suffix == ".csv":
        frame.to_csv(file, index=False)
    else:
        frame.to_json(file, orient="records", lines=True)
    return file


def fit_query(features: list[dict]) -> str:
    return "?" + urlencode({"target": TARGET, "features": json.dumps(features)})


def upload(service: Client, path: str, file: Path) -> subprocess.Popen:
    """curl -T streams the file, where --data-binary would first read all of it."""
    url = f"http://127.0.0.1:{service.port}{path}"
    return subprocess.Popen([*LOAD_CORE, "curl", "-sSf", "-X", "POST", "-T", file, "-o", os.devnull, url])


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def timed_upload(server: Client, path: str, file: Path) -> float:
    os.sync()
    started = time.perf_counter()
    assert upload(server, path, file).wait() == 0
    return time.perf_counter() - started


def fit_round(workload: Workload, file: Path) -> list[float]:
    """Seconds and MB of catenc, the same of Polars, and the seconds of the libraries alone."""
    columns = [column for each in workload.levels.values() for column in each]
    command = [*SERVER_CORE, sys.executable, HERE / "polars_fit.py", file, TARGET, *columns]
    theirs = list(map(float, subprocess.check_output(command, env=os.environ | {"POLARS_MAX_THREADS": "1"}).split()))
    with Service(prefix=SERVER_CORE) as service:
        ours = [
            timed_upload(service, "/v1/models/m/fit" + fit_query(workload.features), file),
            service.megabytes("VmHWM"),
        ]
        level_counts = [each["level_count"] for each in service.get("/v1/models/m").json()["features"]]
    assert level_counts[: len(columns)] == theirs[2:]
    with echo(1, file.parent) as libraries:
        return [*ours, *theirs[:2], timed_upload(libraries, "/csv" if file.suffix == ".csv" else "/json", file)]


def fit() -> None:
    workload = Workload()
    frame = workload.rows(1_000_000, np.random.default_rng(0))
    print_head("A million rows", "catenc", "Polars", "Upload and parser alone", "Ratio", "Ceiling", "Memory ratio")
    with tempfile.TemporaryDirectory() as folder:
        for file in write(frame, Path(folder, "rows.jsonl")), write(frame, Path(folder, "rows.csv")):
            rounds = [fit_round(workload, file) for _ in range(ROUNDS)]
            ours, our_memory, polars, polars_memory, libraries = map(statistics.median, zip(*rounds))
            print_row(
                f"{file.suffix[1:]}, {file.stat().st_size / 1e6:.0f} MB",
                f"{ours:.2f} s, {our_memory:.0f} MB",
                f"{polars:.2f} s, {polars_memory:.0f} MB",
                f"{libraries:.2f} s",
                *(f"{ratio:.2f}" for ratio in (polars / ours, polars / libraries, our_memory / polars_memory)),
            )


def watch(service: Service, path: str, file: Path) -> tuple[float, float, float]:
    """Seconds, peak anonymous MB, and the slowest small transform meanwhile in ms."""
    started, memory, slowest, client = time.perf_counter(), 0.0, 0.0, upload(service, path, file)
    while client.poll() is None:
        slowest = max(slowest, seconds(lambda: service.post("/v1/models/small/transform", {"c": "a"}).ok()))
        memory = max(memory, service.megabytes("RssAnon"))
        time.sleep(0.01)
    assert client.returncode == 0
    return time.perf_counter() - started, memory, slowest * 1000


def large() -> None:
    workload = Workload({"target": {f"column{i}": 1000 for i in range(8)}})
    frame, jobs = (
        workload.rows(100_000, np.random.default_rng(0)),
        [
            "fit",
            "fit_transform",
            *(f"transform?format={name}" for name in ("split", "records", "csv", "sparse", "npy")),
        ],
    )
    columns, slowest = {}, 0.0
    with tempfile.TemporaryDirectory() as folder, Service("--max-body", "16G", prefix=SERVER_CORE) as service:
        service.post("/v1/models/small/fit", [{"c": "a"}, {"c": "b"}]).ok()
        for suffix in "csv", "jsonl":
            for size in 100, 1000:
                file = write(frame, Path(folder, f"rows.{suffix}"))
                rows = file.read_bytes().partition(b"\n")[2]
                with file.open("ab") as out:
                    while out.tell() < size * 1e6 - len(rows) / 2:
                        out.write(rows)
                os.sync()
                paths = [
                    f"/v1/models/{suffix}{size}/{job}" + (f"?target={TARGET}" if job.startswith("fit") else "")
                    for job in jobs
                ]
                figures = [watch(service, path, file) for path in paths]
                columns[f"{suffix}, {file.stat().st_size / 1e6:,.0f} MB"] = [
                    f"{took:.1f} s, {memory:.0f} MB" for took, memory, _ in figures
                ]
                slowest = max(slowest, *(each[2] for each in figures))
    print_head("Job", *columns)
    for row in zip(jobs, *columns.values()):
        print_row(*row)
    print(f"\nThe slowest small transform meanwhile took {slowest:.0f} ms.")


def loading() -> None:
    print_head("Job", "Time", "Peak memory")
    with Service(prefix=SERVER_CORE) as service:
        body = "c,y\n" + "".join(
            f"user-{i * 2654435761 % 2**32:x},{int(i % 7 < j)}\n" for i in range(10**6) for j in range(1, 2 + i % 3)
        )
        service.post("/v1/models/big/fit?target=y&encoder=target", body).ok()
        service.post("/v1/models/small/fit", [{"c": "a"}, {"c": "b"}]).ok()
        for i in range(1000):
            shutil.copytree(service.data_dir / "small", service.data_dir / f"copy{i}")
        service.stop()
        took = seconds(lambda: (service.start(), service.get("/readyz").ok()))
        print_row(
            "Start to ready, with 1,000 stored models", f"{took * 1000:.0f} ms", f"{service.megabytes('VmHWM'):.0f} MB"
        )
        took = seconds(lambda: service.post("/v1/models/big/transform", {"c": "a"}).ok())
        print_row("First transform with a million levels", f"{took:.2f} s", f"{service.megabytes('VmHWM'):.0f} MB")


def routes() -> None:
    workload = Workload()
    frame = workload.rows(100_000, np.random.default_rng(0))
    body, query = frame.to_csv(index=False).encode(), fit_query(workload.features)
    print_head("Route, on 100,000 rows of CSV or their model", "Time")
    with Service(prefix=SERVER_CORE) as service:

        def timed(label: str, method: str, path: str, sent: object = None) -> bytes:
            started, reply = time.perf_counter(), service.request(method, path, sent).ok()
            print_row(label, f"{(time.perf_counter() - started) * 1000:,.0f} ms")
            return reply.body

        timed("suggest", "POST", f"/v1/suggest?target={TARGET}", body)
        timed("fit", "POST", "/v1/models/a/fit" + query, body)
        rows = timed("fit_transform", "POST", "/v1/models/b/fit_transform" + query, body)
        timed("describe, with loading", "GET", "/v1/models/a")
        timed("inverse_transform", "POST", "/v1/models/a/inverse_transform", rows)
        timed("partial_fit", "POST", "/v1/models/a@1/partial_fit", body)
        timed("merge of two", "POST", "/v1/models/c/merge", {"models": ["a@1", "a@1"]})
        timed("import", "POST", "/v1/models/d/import", timed("export", "GET", "/v1/models/a/export"))
        timed("levels", "GET", "/v1/models/a@1/levels?feature=user")
        timed("drift", "GET", "/v1/models/a@1/drift")
        timed("versions", "GET", "/v1/models/a/versions")
        timed("set an alias", "PUT", "/v1/models/a/aliases/prod", {"version": 1})
        timed("delete", "DELETE", "/v1/models/a")
        for encoder in service.get("/v1/encoders").json()["encoders"]:
            name = encoder["name"]
            extra = {
                "ordinal": {"levels": sorted(set(frame.browser))},
                "lookup": {"mapping": {frame.browser[0]: 1}},
            }.get(name, {})
            features = [{"column": "price" if name == "passthrough" else "browser", "encoder": name, **extra}]
            service.post(f"/v1/models/{name}/fit" + fit_query(features), body).ok()
            timed(f"transform one column with {name}", "POST", f"/v1/models/{name}/transform", body)
