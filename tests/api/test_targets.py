"""Kinds of target, weights, and cross fitting."""

import numpy as np
import pandas as pd
import pytest

from tables import column, feature, random_records

WITH_TARGET = ["mean", "m_estimate", "target", "woe", "probability_ratio", "james_stein"]


def fit_target(model, values, **spec):
    return model.try_fit(column(["a"] * len(values), y=values), feature("mean"), target="y", **spec)


@pytest.mark.parametrize(
    ("values", "spec", "kind", "positive", "row"),
    [
        ([0, "1.0", 1, 1], {}, "binary", 1, [0.75]),
        ([0, 0], {}, "binary", 1, [0]),
        (["TRUE", False], {}, "binary", True, [0.5]),
        (["yes", "no", "no", "no"], {}, "binary", "yes", [0.25]),
        (["a", "b", "c", "c"], {"positive": "c"}, "binary", "c", [0.5]),
        ([1, 2, 2, 2], {"target_type": "binary"}, "binary", 2, [0.75]),
        ([1, 2], {}, "continuous", None, [1.5]),
        ([1, 2, 3], {"target_type": "continuous"}, "continuous", None, [2]),
        ([10, 9, 11, 9], {"target_type": "multiclass"}, "multiclass", None, [0.5, 0.25, 0.25]),
        (["b", "c", "a", "a"], {}, "multiclass", None, [0.5, 0.25, 0.25]),
        # The first records suggest another kind than all of them do.
        ([0] * 2047 + [2048], {}, "continuous", None, [1]),
        (["no"] * 3000 + ["yes"] * 1000, {}, "binary", "yes", [0.25]),
        (["c", "b"] * 1000 + ["a"] * 2000, {}, "multiclass", None, [0.5, 0.25, 0.25]),
        ([1, 2, 3] * 1000 + [3003], {}, "continuous", None, [3]),
    ],
    ids=lambda value: str(value)[:20],
)
def test_kind_of_target(new, values, spec, kind, positive, row):
    model = new()
    target = fit_target(model, values, **spec).ok().json()["target"]
    assert (target["type"], target["positive"], type(target["positive"])) == (kind, positive, type(positive))
    np.testing.assert_allclose(model.data({"c": "a"}), [row])


@pytest.mark.parametrize(
    ("values", "spec", "words", "fields"),
    [
        ([1, 2, 3], {}, "target_type", {}),
        ([1, None], {}, "missing", {"record": 1}),
        ([1, 0, "NA"], {}, "missing", {"record": 2}),
        ([1.5, 2.5, "?"], {}, "text among numbers", {"record": 2}),
        (["yes", "no"], {"positive": "Yes"}, '"yes"', {}),
        (["yes", "yes"], {}, "positive", {}),
        (["a", "b", "c"], {"target_type": "binary"}, "positive", {}),
        ([1, "x"], {"target_type": "continuous"}, "not a finite number", {"record": 1}),
    ],
)
def test_doubtful_target(new, values, spec, words, fields):
    fit_target(new(), values, **spec).error(422, "invalid_target", words, column="y", **fields)


def test_a_column_in_no_record(new):
    records = column("ab", y=[0, 1])
    for spec in (
        {"target": "label"},
        {"weight": "label"},
        {"ignore": ["label"]},
        {"categorical": ["label"]},
        {"features": [feature("label", "label")]},
    ):
        new().post("/fit", {**spec, "records": records}).error(422, "missing_column", column="label")
    new().try_fit([], feature("label")).error(422, "no_records")
    new().post("/fit", {"features": [feature("label")]}).error(422, "no_records")


def test_odds_need_classes(new):
    new().try_fit(column("ab", y=[0.5, 7]), feature("woe"), target="y").error(422, "invalid_target", "classes")


@pytest.mark.parametrize("target", ["y", "z", "k"])
def test_a_weight_is_that_many_copies(new, target):
    records = [record | {"w": record["w"] - 1} for record in random_records(4)]
    encoders = [
        e for e in [*WITH_TARGET, "leave_one_out", "catboost"] if target != "z" or e not in ("woe", "probability_ratio")
    ]
    features = [*map(feature, encoders), feature("frequency"), feature("onehot", min_count=9)]
    weighted = new().fit(records, *features, target=target, weight="w")
    copied = new().fit([record for record in records for _ in range(record["w"])], *features, target=target)
    np.testing.assert_allclose(weighted.data(records), copied.data(records), rtol=1e-13, atol=1e-12)
    assert weighted.description["rows"] == len(records)


@pytest.mark.parametrize(
    ("weights", "words"), [([1, -1], "negative"), ([0.25, 0.75], "normalised"), ([1, None], "missing")]
)
def test_bad_weights(new, weights, words):
    new().try_fit(column("ab", w=weights), feature("count"), weight="w").error(422, "invalid_value", words, column="w")


def test_variance_survives_targets_near_a_billion(new):
    records = random_records(5)
    near_zero = [record | {"z": record["z"] - 1e9} for record in records]
    features = feature("target"), feature("james_stein")
    rows = [new().fit(table, *features, target="z").data(records) for table in (records, near_zero)]
    np.testing.assert_allclose(np.array(rows[0]) - 1e9, rows[1], atol=1e-5)


@pytest.mark.parametrize("target", ["y", "k"])
def test_each_fold_is_encoded_by_a_fit_on_the_others(new, target):
    # The last fold first appears after the records from which their number is guessed.
    records = [record | {"part": "late" if i > 1200 else i % 3} for i, record in enumerate(random_records(6, 1300))]
    features = [
        *map(feature, WITH_TARGET),
        {"cross": ["c", "d"], "encoder": "target"},
        feature("mean", "x", bins=[-1, 1]),
    ]
    model, spec = new(), {"target": target, "weight": "w"}
    training = np.array(
        model.try_fit(records, *features, route="/fit_transform", fold="part", **spec).ok().json()["data"]
    )
    for part in 0, 1, 2, "late":
        inside = np.array([record["part"] == part for record in records])
        others = new().fit([r for r, held in zip(records, inside) if not held], *features, **spec)
        np.testing.assert_allclose(training[inside], np.array(others.data(records))[inside], rtol=1e-9, atol=1e-12)
    assert model.get().json()["fingerprint"] == new().fit(records, *features, **spec).description["fingerprint"]


def test_dealt_folds_are_balanced_and_follow_the_seed(new):
    # Every level is new to the other folds, so each row gets their mean, which tells the folds apart.
    records = column(range(400), y=np.random.default_rng(0).normal(size=400))

    def folds(seed):
        reply = new().try_fit(records, feature("mean"), route="/fit_transform", target="y", folds=4, seed=seed)
        return [row[0] for row in reply.ok().json()["data"]]

    dealt = folds(1)
    assert all(len(set(dealt[i : i + 4])) == 4 for i in range(0, 400, 4))
    frame = pd.DataFrame(records).assign(fold=dealt)
    for mean in set(dealt):
        assert mean == pytest.approx(frame.y[frame.fold != mean].mean())
    assert dealt == folds(1) != folds(2)


def test_cross_fitting_needs_two_folds(new):
    model = new()
    model.try_fit(column("a", y=[1]), feature("mean"), route="/fit_transform", target="y").error(
        422, "invalid_value", "two folds"
    )
    assert model.get().status == 404
