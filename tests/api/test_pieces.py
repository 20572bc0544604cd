"""partial_fit and merge."""

import itertools
import random

import numpy as np
import pytest

from tables import column, feature, random_records

FEATURES = [
    feature("target"),
    feature("james_stein"),
    feature("frequency", missing="neutral"),
    feature("dummy", min_count=8),
    feature("label", order="appearance", max_levels=5),
    feature("binary", order="frequency"),
    feature("multi_hot", separator=","),
    {"cross": ["c", "d"], "encoder": "m_estimate"},
    feature("mean", "x", bins=[-2, 2]),
    feature("hashing"),
    feature("lookup", mapping={"v1": 3}),
]


def split(records, seed):
    cuts = [0, *sorted(random.Random(seed).sample(range(20, len(records) - 20, 20), 3)), len(records)]
    return [records[start:end] for start, end in itertools.pairwise(cuts)]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("target", ["y", "z", "k"])
def test_merge_equals_one_fit(new, target, seed):
    records, spec, merged = random_records(seed), {"target": target, "weight": "w"}, new()
    whole = new().fit(records, *FEATURES, **spec)
    parts = [new().fit(piece, *FEATURES, **spec).name + "@1" for piece in split(records, seed)]
    description = merged.post("/merge", {"models": parts}).ok().json()
    assert (description["rows"], description["features"]) == (len(records), whole.description["features"])
    assert target == "z" or description["fingerprint"] == whole.description["fingerprint"]
    np.testing.assert_allclose(merged.data(records), whole.data(records), rtol=1e-14)
    assert merged.post("/merge", {"models": parts}).status == 200


@pytest.mark.parametrize("target", ["y", "z", "k"])
def test_partial_fit_equals_one_fit(new, target):
    records, spec = random_records(7), {"target": target, "weight": "w"}
    features = [each for each in FEATURES if each["encoder"] not in ("dummy", "label", "binary", "multi_hot")]
    first, *rest = split(records, 7)
    model = new().fit(first, *features, **spec)
    for version, piece in enumerate(rest, 1):
        assert model.post(f"@{version}/partial_fit", piece).status == 201
    np.testing.assert_allclose(model.data(records), new().fit(records, *features, **spec).data(records), rtol=1e-14)


def test_partial_fit_keeps_every_code(new):
    model = new().fit(column([*"mmzzq", None]), feature("effect", min_count=2))
    model.post("@1/partial_fit", column("bbaaqy")).ok()
    assert [(level["level"], level["count"]) for level in model.levels()] == [
        ("m", 2),
        ("z", 2),
        ("other", 1),
        (None, 1),
        ("a", 2),
        ("b", 2),
        ("q", 2),
    ]
    assert model.data({"c": "m"}) == [[-1] * 6]


def test_pieces_match_values_as_transform_does(new):
    model, other, merged = (
        new().fit(column(["1.0", "True"]), feature("count")),
        new().fit(column([1]), feature("count")),
        new(),
    )
    model.post("@1/partial_fit", column([1, True])).ok()
    merged.post("/merge", {"models": [model.name + "@2", other.name + "@1"]}).ok()
    assert [(level["level"], level["count"]) for level in merged.levels()] == [("1.0", 3), ("True", 2)]


def test_a_retry_counts_nothing_twice(new):
    model = new().fit(column("a"), feature("count"))
    assert [model.post("@1/partial_fit", column("aa")).status for _ in range(2)] == [201, 200]
    model.post("@1/partial_fit", column("b")).error(409, "conflict", "@2")
    model.post("@2/partial_fit", column("b")).ok()
    late = model.post("@1/partial_fit", column("aa"))
    assert (late.status, late.json()["version"], model.data(column("ab"))) == (200, 2, [[3], [1]])


def test_partial_fit_refusals(new):
    model = new().fit(column("ab", y=["no", "yes"]), feature("mean"), target="y")
    model.post("@1/partial_fit", column("ab", y=["no", "maybe"])).error(422, "invalid_target", record=1)
    model.post("@1/partial_fit?encoder=label", column("a", y=["no"])).error(400, "invalid_spec", "encoder")
    model.post("/partial_fit", column("a", y=["no"])).error(400, "invalid_name", "number")
    assert model.post("@1/partial_fit?target=y", column("a", y=["no"])).status == 201


@pytest.mark.parametrize(
    ("features", "spec", "words"),
    [
        ([feature("target")], {"target": "y"}, ["encoder", "m_estimate", "target"]),
        ([feature("m_estimate", m=2)], {"target": "y"}, ['"m"']),
        ([feature("m_estimate")], {"target": "k"}, ["target", "multiclass"]),
        ([feature("m_estimate")], {"target": "y", "positive": 0}, ["target", "positive"]),
        ([feature("m_estimate"), feature("label", "d")], {"target": "y"}, ['"d"', "no such feature"]),
        ([feature("m_estimate")], {"target": "y", "missing_values": ["?"]}, ["missing_values"]),
    ],
)
def test_merge_names_the_difference(new, features, spec, words):
    records = random_records(8)
    refs = [
        new().fit(records, feature("m_estimate"), target="y").name + "@1",
        new().fit(records, *features, **spec).name + "@1",
    ]
    new().post("/merge", {"models": refs}).error(422, "invalid_value", *words, *refs)


def test_merge_takes_numbered_versions_only(new):
    part = new().fit(column("a"), feature("count"))
    new().post("/merge", {"models": [part.name]}).error(400, "invalid_spec", "number")
    new().post("/merge", {"models": [part.name + "@2"]}).error(404, "not_found")
