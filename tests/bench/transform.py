"""Transform beside the peers: by batch size, by shape, and by interface."""

import contextlib
import gzip
import io
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import orjson
import pandas as pd

from bench.load import SERVER_CORE, TRANSFORM, Speed, Traffic, echo, peer, print_head, print_row, race
from bench.tables import expected_rows, fit_tables
from bench.workloads import SHAPES, TARGET, Records, Workload
from service import Reply, Service
from tables import binary_tensors

FAST_PEERS = ["node", "python", "onnx", "polars"]


class Arena:
    """catenc and its peers, serving one workload."""

    def __init__(self, stack: contextlib.ExitStack, workload: Workload, peers: list[str]) -> None:
        rng = np.random.default_rng(0)
        train = workload.rows(workload.training_rows, rng)
        self.stack, self.workload = stack, workload
        self.records = (
            workload.rows(workload.serving_rows, rng, workload.unknown_share).drop(columns=TARGET).to_dict("records")
        )
        self.model = fit_tables(train, workload.features)
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        (self.folder / "model.json").write_bytes(orjson.dumps(self.model))
        (self.folder / "first.json").write_bytes(workload.render(self.records[:1]))
        train.to_parquet(self.folder / "train.parquet")
        self.peers = {name: stack.enter_context(peer(name, self.folder)) for name in peers}
        self.catenc = stack.enter_context(Service("--default-model", "bench", prefix=SERVER_CORE))
        body = b'{"features":%s,"target":"%s","records":%s}' % (
            orjson.dumps(workload.features),
            TARGET.encode(),
            train.to_json(orient="records").encode(),
        )
        self.catenc.post("/v1/models/bench/fit", body).ok()

    def batches(self, size: int) -> list[Records]:
        return [self.records[i : i + size] for i in range(0, len(self.records), size)]

    def check(self, name: str, rows: object, size: int) -> None:
        if name != "category_encoders":  # it orders levels by appearance
            expected = expected_rows(self.model, self.records[:size])
            np.testing.assert_allclose(
                np.reshape(rows, np.shape(expected)), expected, rtol=1e-6 if name == "onnx" else 1e-12, err_msg=name
            )

    def json_traffic(self, size: int) -> dict[str, Traffic]:
        bodies = list(map(self.workload.render, self.batches(size)))
        contestants = {name: Traffic(client, bodies) for name, client in (self.peers | {"catenc": self.catenc}).items()}
        for name, traffic in contestants.items():
            self.check(name, traffic.first_reply().json()["data"], size)
        return contestants

    def library_traffic(self, ours: Traffic, path: str) -> Traffic:
        """The same bytes in and out of the libraries alone."""
        return Traffic(self.stack.enter_context(echo(len(ours.first_reply().body), self.folder)), ours.bodies, path)

    def best_peer(self, speeds: dict[str, Speed]) -> str:
        return max(self.peers, key=lambda name: speeds[name].rate)


@contextlib.contextmanager
def arena(workload: Workload, peers: list[str]) -> Iterator[Arena]:
    with contextlib.ExitStack() as stack:
        yield Arena(stack, workload, peers)


def batches() -> None:
    peers = [*FAST_PEERS, "category_encoders"]
    print_head("Records a request", "catenc", *peers, "libmicrohttpd alone", "with cJSON", "Ratio", "Ceiling")
    with arena(Workload(), peers) as running:
        for size in 1, 100, 10_000:
            contestants = running.json_traffic(size)
            contestants |= {path: running.library_traffic(contestants["catenc"], path) for path in ("/", "/json")}
            speeds = race(contestants, size, running.folder)
            columns = [speeds[name] for name in ["catenc", *peers, "/", "/json"]]
            print_row(f"{size:,}", *columns, *ratio_and_ceiling(speeds, running.best_peer(speeds)))


def shapes() -> None:
    print_head("Shape", "Records a request", "catenc", "Fastest peer", "Ratio", "Ceiling")
    for shape, workload in SHAPES.items():
        with arena(workload, FAST_PEERS) as running:
            for size in 100, workload.serving_rows // 4:
                contestants = running.json_traffic(size)
                contestants["/json"] = running.library_traffic(contestants["catenc"], "/json")
                speeds = race(contestants, size, running.folder)
                best = running.best_peer(speeds)
                print_row(
                    shape, f"{size:,}", speeds["catenc"], f"{best} {speeds[best]}", *ratio_and_ceiling(speeds, best)
                )


def ratio_and_ceiling(speeds: dict[str, Speed], best: str) -> list[str]:
    return [f"{speeds[name].rate / speeds[best].rate:.2f}" for name in ("catenc", "/json")]


def as_csv(records: Records) -> bytes:
    return pd.DataFrame(records).to_csv(index=False).encode()


def as_split(records: Records) -> bytes:
    return orjson.dumps(pd.DataFrame(records).to_dict("split", index=False))


def tensor_columns(records: Records) -> dict[str, tuple[str, list]]:
    return {
        name: ("BYTES" if isinstance(first, str) else "FP64", [r[name] for r in records])
        for name, first in records[0].items()
    }


def as_json_tensors(records: Records) -> bytes:
    columns = tensor_columns(records).items()
    return orjson.dumps(
        {
            "inputs": [
                {"name": name, "datatype": kind, "shape": [len(data)], "data": data} for name, (kind, data) in columns
            ]
        }
    )


def as_binary_tensors(records: Records) -> bytes:
    """Every header is padded to one length, so that all bodies can go with the same HTTP header."""
    body, headers = binary_tensors(tensor_columns(records))
    length = int(headers["Inference-Header-Content-Length"])
    return body[:length].ljust(TENSOR_HEADER) + body[length:]


def from_sparse(reply: Reply) -> np.ndarray:
    body = reply.json()
    rows = np.zeros(body["shape"])
    rows[np.repeat(np.arange(len(rows)), np.diff(body["indptr"])), body["indices"]] = body["data"]
    return rows


def from_npy(reply: Reply) -> np.ndarray:
    return np.load(io.BytesIO(reply.body))


def from_split(reply: Reply) -> list:
    return reply.json()["data"]


TENSOR_HEADER, INFER = 1400, "/v2/models/bench/infer"
INTERFACES: dict[str, tuple[Callable[[Records], bytes], str, dict[str, str], Callable[[Reply], object]]] = {
    "JSON lines, split": (lambda records: b"\n".join(map(orjson.dumps, records)), TRANSFORM, {}, from_split),
    "JSON rows, split": (as_split, TRANSFORM, {}, from_split),
    "JSON, records": (
        orjson.dumps,
        TRANSFORM + "?format=records",
        {},
        lambda reply: pd.DataFrame(reply.json()["records"]),
    ),
    "JSON, sparse": (orjson.dumps, TRANSFORM + "?format=sparse", {}, from_sparse),
    "JSON, npy": (orjson.dumps, TRANSFORM + "?format=npy", {}, from_npy),
    "CSV, CSV": (
        as_csv,
        TRANSFORM + "?format=csv",
        {},
        lambda reply: pd.read_csv(io.BytesIO(reply.body), float_precision="round_trip"),
    ),
    "CSV, npy": (as_csv, TRANSFORM + "?format=npy", {}, from_npy),
    "gzip CSV, npy": (
        lambda records: gzip.compress(as_csv(records)),
        TRANSFORM + "?format=npy",
        {"Content-Encoding": "gzip"},
        from_npy,
    ),
    "MLflow": (
        lambda records: orjson.dumps({"dataframe_records": records}),
        "/invocations",
        {},
        lambda reply: reply.json()["predictions"],
    ),
    "JSON tensors": (as_json_tensors, INFER, {}, lambda reply: reply.json()["outputs"][0]["data"]),
    "binary tensors": (
        as_binary_tensors,
        INFER,
        {"Inference-Header-Content-Length": str(TENSOR_HEADER)},
        lambda reply: np.frombuffer(reply.body[int(reply.headers["Inference-Header-Content-Length"]) :]),
    ),
}


def interfaces() -> None:
    columns = []
    with arena(Workload(), FAST_PEERS) as running:
        for size in 100, 10_000:
            contestants = running.json_traffic(size)
            for name, (render, path, headers, read) in INTERFACES.items():
                contestants[name] = Traffic(running.catenc, list(map(render, running.batches(size))), path, headers)
                running.check(name, read(contestants[name].first_reply()), size)
            speeds = race(contestants, size, running.folder)
            best = speeds[running.best_peer(speeds)].rate
            columns += [
                [speeds[name] for name in INTERFACES],
                [f"{speeds[name].rate / best:.2f}" for name in INTERFACES],
            ]
    print_head("In, out", "100 a request", "Ratio", "10,000 a request", "Ratio")
    for row in zip(INTERFACES, *columns):
        print_row(*row)
