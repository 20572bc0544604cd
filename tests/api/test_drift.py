import math

import pytest

from tables import column, feature


def psi(seen, fitted):
    shares = [(max(p / sum(seen), 1e-4), max(q / sum(fitted), 1e-4)) for p, q in zip(seen, fitted)]
    return sum((p - q) * math.log(p / q) for p, q in shares)


def test_drift_follows_the_formula(new):
    model = new().fit(column([*"aaaaaabbb", None], n=range(10)), feature("label"), feature("passthrough", "n"))
    assert model.get("/drift").json()["features"][0]["psi"] is None
    model.data(column("abbbxyy"))
    model.data(column(["y", None], n=[1, 2]))
    model.post("/transform", column("zzz", n=[1, 1, "bad"])).error(422, "invalid_value")
    drift = model.get("/drift").json()
    assert drift["rows"] == 9
    assert drift["features"] == [
        {
            "name": "c",
            "unknown": 4,
            "missing": 1,
            "psi": pytest.approx(psi([1, 3, 1, 4], [6, 3, 1, 0])),
            "top_unknown": [{"value": "y", "count": 3}, {"value": "x", "count": 1}],
        },
        {"name": "n", "unknown": 0, "missing": 7, "psi": None, "top_unknown": []},
    ]
    assert model.service.metric(f'catenc_drift_unknown_total{{model="{model.name}",version="1",feature="c"}}') == 4


def test_rare_levels_share_a_bin(new):
    common, rare = [f"c{i}" for i in range(50)] * 2, [f"r{i}" for i in range(100)]
    model = new().fit(column(common + rare), feature("count"))
    model.data(column(common + rare[:1] * 100))
    assert model.get("/drift").json()["features"][0]["psi"] == 0


def test_a_frequent_unknown_value_stands_out_of_many(new):
    model = new().fit(column("a"), feature("label"))
    for start in range(0, 20_000, 2000):
        model.data(column(["新" * 50 if i % 5 == 0 else f"u{i}" for i in range(start, start + 2000)]))
    top = model.get("/drift").json()["features"][0]["top_unknown"]
    assert len(top) <= 10 and top[0]["value"] == "新" * 31 and 3000 < top[0]["count"] <= 4000
