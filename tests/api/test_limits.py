"""Each limit is refused by name, and the server goes on serving."""

import gzip
import resource

import pytest

from service import Service
from tables import column, feature

MIB = 1 << 20
PAST = {
    "JSON record": (lambda: {"records": [{"c": "a", "d": "x" * 4 * MIB}]}, "4 MiB"),
    "CSV record": (lambda: "c,d\na," + "x" * 4 * MIB + "\n", "4 MiB"),
    "value": (lambda: column(["x" * (16 * 1024 + 1)]), "16 KiB"),
    "listed features": (
        lambda: {"features": [feature("label", name=str(i)) for i in range(10_001)], "records": column("a")},
        "10,000",
    ),
    "found columns": (lambda: [{str(i): "a" for i in range(10_001)}], "10,000"),
    "classes": (lambda: {"target": "y", "records": column("a" * 101, y=[f"k{i}" for i in range(101)])}, "100"),
    "folds": (lambda: {"folds": 101, "records": column("a")}, "100"),
    "fold values": (
        lambda: {"target": "y", "fold": "f", "records": column("ab" * 51, y=[0, 1] * 51, f=range(102))},
        "100",
    ),
    "outputs": (lambda: {"features": [feature("onehot")], "records": column(range(65_537))}, "65,536"),
    "dense hashing": (lambda: {"features": [feature("hashing", buckets=65_537)], "records": column("a")}, "sparse"),
}


@pytest.mark.parametrize("name", PAST)
def test_past_a_limit(new, name):
    model, (body, words) = new(), PAST[name]
    model.post("/fit_transform", body()).error(422, "limit_exceeded", words)
    assert model.get().status == 404


def test_at_the_limits(new):
    value = "x" * 16 * 1024
    assert new().fit([{"c": value, "d": "x" * (4 * MIB - 17_000)}], feature("label")).data({"c": value}) == [[0]]
    record = {str(i): "a" for i in range(10_000)}
    assert new().fit([record], encoder="count").data(record) == [[1] * 10_000]
    model = new().fit(column("a"), feature("hashing", buckets=100_000))
    assert model.post("/transform?format=sparse", column("a")).json()["shape"] == [1, 100_000]


def test_max_body_bounds_requests_and_replies(new):
    with Service("--max-body", "64K") as service:
        model, large = new(service).fit(column(range(500)), feature("onehot")), b"c\n" + b"1\n" * MIB
        for body, headers in (
            (large, {}),
            (iter([large]), {}),
            (gzip.compress(large), {"Content-Encoding": "gzip"}),
            (column(range(100)), {}),
        ):
            model.post("/transform", body, headers).error(413, "too_large", "--max-body")
        refused = new(service)
        refused.try_fit(column(range(500)), feature("onehot"), route="/fit_transform").error(413, "too_large")
        assert (refused.get().status, model.data({"c": 0})[0][0]) == (404, 1)


def test_max_memory_refuses_a_fit_and_evicts_models(new):
    with Service("--max-memory", "4M") as service:
        new(service).try_fit(column(range(100_000)), feature("count")).error(422, "limit_exceeded", "--max-memory")
        models = [new(service).fit(column(range(i, i + 8000)), feature("label")) for i in range(12)]
        assert [model.data({"c": 20}) for model in models * 2] == [[[20 - i]] for i in range(12)] * 2
        assert service.metric("catenc_cache_evictions_total") > 0
        assert service.metric("catenc_memory_used_bytes") <= 4 * MIB


def test_when_no_file_can_grow_writes_get_507_and_small_transforms_go_on(new):
    with Service() as service:
        model = new(service).fit(column("ab"), feature("label"))
        resource.prlimit(service.process.pid, resource.RLIMIT_FSIZE, (4096, 4096))
        model.try_fit(column(range(2000)), feature("label"), route="/fit?new_version=true").error(507, "storage_full")
        model.post("/transform", b"c\n" + b"a\n" * 5 * MIB).error(507, "storage_full", "TMPDIR")
        assert (model.data({"c": "b"}), model.get().json()["version"]) == ([[1]], 1)
        assert sorted(path.name for path in (service.data_dir / model.name).iterdir()) == [
            "1.json",
            "index.json",
            "lock",
        ]
