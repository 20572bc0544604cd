"""The options of features, and inverse_transform."""

import math

import numpy as np
import pytest

from tables import column, feature, random_records


@pytest.mark.parametrize(
    ("values", "options", "levels"),
    [
        (["10", "9", "-1.5", None], {}, ["-1.5", "9", "10", None]),
        (["10", "9", "b", "B", "é"], {}, ["10", "9", "B", "b", "é"]),
        (["long prefix b", "long prefix a"], {}, ["long prefix a", "long prefix b"]),
        ([None, "b", "a"], {"order": "appearance"}, ["b", "a", None]),
        ("cbbaa", {"order": "frequency"}, ["a", "b", "c"]),
        ("a", {"levels": ["z", "a"]}, ["z", "a"]),
        (["1.0"], {"levels": [2, 1]}, ["2", "1"]),
        ([*"ccbbad", None], {"min_count": 2}, ["b", "c", "other", None]),
        ("dccbbaa", {"max_levels": 2}, ["a", "b", "other"]),
        (["a", None], {"missing": "neutral"}, ["a"]),
        ([1, None], {"bins": [0, 2.5]}, ["<0", "[0,2.5)", ">=2.5", None]),
    ],
)
def test_levels_and_their_order(new, values, options, levels):
    assert new().fit(column(values), feature("label", **options)).level_names() == levels


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [[0, 0], [0, 0]]),
        ({"unknown": "null"}, [[None, None], [None, None]]),
        ({"unknown": "null", "missing": "neutral"}, [[None, None], [0, 0]]),
        ({"missing": "null"}, [[0, 0], [None, None]]),
        ({"min_count": 2}, [[0, 1], [0, 1]]),
        ({"min_count": 2, "unknown": "neutral"}, [[0, 0], [0, 0]]),
    ],
)
def test_unknown_and_missing_values(new, options, expected):
    reply = new().fit(column("aab"), feature("onehot", **options)).post("/transform", column(["z", None])).ok().json()
    assert (reply["data"], reply["unknown"], reply["missing"]) == (expected, {"c": 1}, {"c": 1})


def test_values_can_be_refused(new):
    model = new().fit(column("ab"), feature("dummy"))
    model.post("/transform", column("az")).error(422, "unknown_category", record=1, column="c")
    model.post("/transform", column(["a", None])).error(422, "missing_value", record=1, column="c")
    new().try_fit(column("ab"), feature("ordinal", levels=["a"])).error(422, "unknown_category", record=1, column="c")
    for encoder in "onehot", "hashing", "passthrough":
        new().try_fit(column([1, None]), feature(encoder, missing="error")).error(422, "missing_value", record=1)


def test_rows_without_a_level_count_in_the_overall_mean(new):
    model = new().fit(
        column(["a", "a", None, None], y=[1, 0, 1, 1]),
        feature("m_estimate", missing="neutral"),
        feature("frequency", missing="neutral"),
        target="y",
    )
    assert model.data(column(["a", None])) == [[(1 + 0.75) / 3, 0.5], [0.75, 0]]


def test_output_names(new):
    records = column(["missing", None, "x"], c_x=[1, 2, 3], d="pqp")
    model = new().fit(
        records,
        feature("onehot", name="c"),
        feature("passthrough", "c_x"),
        feature("binary", "d"),
        feature("count", "d"),
        {"cross": ["d", "c"], "encoder": "onehot"},
    )
    assert model.description["columns"] == [
        "c_missing",
        "c_x",
        "c_missing_2",
        "c_x_2",
        "d_binary_0",
        "d_binary_1",
        "d_count",
        "d_c_p_missing",
        "d_c_p_x",
        "d_c_q_",
    ]


def test_crosses_never_collide(new):
    model = new().fit(
        column(["a_b", "a", "1.0", None], d=["c", "b_c", "x", None]),
        {"cross": ["c", "d"], "encoder": "label", "order": "appearance"},
    )
    assert model.level_names() == [["a_b", "c"], ["a", "b_c"], ["1.0", "x"], [None, None]]
    assert model.data(column([1, "", "a"], d=["x", None, "c"])) == [[2], [3], [-1]]


def test_bins_are_closed_on_the_left(new):
    assert new().fit(column([1]), feature("ordinal", bins=[0, 10])).data(column([-1, 0, 9.9, "10", "NA"])) == [
        [1],
        [2],
        [2],
        [3],
        [-1],
    ]


def test_multi_hot(new):
    model = new().fit(column(["b; a;a", ["c"], []]), feature("multi_hot", separator=";"))
    reply = model.post("/transform", column(["c;z;a", ["b", "b"], []])).ok().json()
    assert (reply["data"], reply["unknown"]) == ([[1, 0, 1], [0, 1, 0], [0, 0, 0]], {"c": 1})
    assert [level["count"] for level in model.levels()] == [1, 1, 1]


def test_lookup(new):
    model = new().fit(
        column(["a", "other"]), feature("lookup", mapping={"a": [1, 2], "7": [3, 4], "": [5, 6]}, default=-1)
    )
    assert model.data(column(["a", 7.0, None, "other"])) == [[1, 2], [3, 4], [5, 6], [-1, -1]]


def test_hashing_ignores_trailing_zeros_only(new):
    rows = new().fit(column(["x"]), feature("hashing", buckets=4096)).data(column([12, "12.0", "012", None]))
    assert rows[0] == rows[1] != rows[2]
    assert (sum(rows[0]), sum(rows[3])) == (1, 0)


def test_polynomial_stays_orthonormal_at_its_limit(new):
    rows = np.array(new().fit(column(range(100)), feature("polynomial")).data(column(range(100))))
    np.testing.assert_allclose(rows.T @ rows, np.eye(99), atol=1e-12)
    highest = np.array([(-1) ** (99 - i) * float(math.comb(99, i)) for i in range(100)])
    np.testing.assert_allclose(rows[:, -1], highest / np.linalg.norm(highest), atol=1e-12)
    new().try_fit(column(range(101)), feature("polynomial")).error(422, "limit_exceeded", "100")


def test_logit_scale(new):
    model = new().fit(column("aabb", y=[1, 1, 1, 0]), feature("target", smoothing=0, scale="logit"), target="y")
    np.testing.assert_allclose(model.data(column("abz")), [[math.log(9999)], [0], [math.log(3)]])


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ({"features": [feature("one_hot")]}, '"onehot"'),
        ({"features": [feature("target", smooth=1)], "target": "y"}, '"smoothing"'),
        ({"features": [feature("label", order="sortd")]}, '"sorted"'),
        ({"targte": "y"}, '"target"'),
        ({"features": [feature("mean")]}, "target"),
        ({"features": [feature("ordinal")]}, "levels"),
        ({"features": [feature("label", levels=["a", "a"])]}, "distinct"),
        ({"features": [feature("label", bins=[2, 1])]}, "ascending"),
        ({"features": [feature("label", unknown="other")]}, "min_count"),
        ({"features": [feature("hashing", buckets=0)]}, "buckets"),
        ({"features": [feature("lookup", mapping={"a": 1, "b": [1, 2]})]}, "mapping"),
        ({"features": [feature("label"), feature("label")]}, "Two features"),
        ({"features": [{"encoder": "label"}]}, "column"),
        ({"features": [feature("mean", "y")], "target": "y"}, "itself"),
    ],
)
def test_a_bad_spec_names_the_fix(new, spec, words):
    new().post("/fit", {**spec, "records": column("ab", y=[0, 1])}).error(400, "invalid_spec", words)


def test_query_mistakes(new):
    body = {"target": "y", "records": column("ab", y=[0, 1])}
    new().post("/fit?target=y", body).error(400, "invalid_spec", "twice")
    new().post("/fit?ignor=a", body).error(400, "invalid_spec", '"ignore"')
    new().post("/fit?ignore=a&ignore=b", body).error(400, "invalid_spec", "twice")


def test_no_fitted_value_may_be_infinite(new):
    new().try_fit(column("aabb", y=[1, 1, 1, 0]), feature("woe", regularization=0), target="y").error(
        422, "invalid_value", "infinite"
    )
    new().try_fit(column("aa", y=[1e300, -1e300]), feature("mean"), target="y").error(
        422, "invalid_target", "too large"
    )


def test_a_description_can_be_posted_as_it_is(new):
    records = random_records(2)
    first = new().fit(
        records,
        feature("dummy", min_count=5),
        {"cross": ["c", "d"], "encoder": "effect"},
        feature("woe", "x", bins=[0]),
        target="y",
        encoder="auto",
    )
    assert first.description["features"][0]["unknown"] == "other"
    second = new().fit(records, *first.description["features"], target="y")
    assert second.description["fingerprint"] == first.description["fingerprint"]


@pytest.mark.parametrize(
    "encoder",
    ["onehot", "effect", "label", "helmert", "backward_difference", "polynomial", "gray", "base_n", "rank_hot"],
)
def test_inverse_of_transform(new, encoder):
    records = random_records(3)
    model = new().fit(
        records,
        feature("count", "w"),
        feature(encoder),
        feature("passthrough", "x"),
        {"cross": ["d", "k"], "encoder": encoder},
    )
    decoded = model.post("/inverse_transform", model.post("/transform", records).body).ok().json()["records"]
    assert decoded == [{name: record[name] for name in "cxdk"} for record in records]


def test_inverse_of_rows_that_match_no_level(new):
    model = new().fit(column("abc"), feature("dummy"))
    rows = {"data": [[0, 0], [1, 1], [0.5, 0], [None, None]]}
    assert model.post("/inverse_transform", rows).json()["records"] == column(["a", None, None, None])
    model.post("/inverse_transform", {"data": [[0, 0], [1]]}).error(422, "invalid_value", record=1)
    model.post("/inverse_transform", {"columns": ["c_c", "c_b"], "data": []}).error(422, "invalid_value", "columns")
    new().fit(column("a"), feature("count")).post("/inverse_transform", {"data": [[1]]}).error(422, "not_invertible")


def test_levels_are_paged(new):
    model = new().fit(column("abbc", y=[1, 1, 0, 0]), feature("mean"), feature("onehot"), target="y")
    assert model.get("/levels?feature=c_onehot&offset=1&limit=1").json() == {
        "total": 3,
        "levels": [{"level": "b", "count": 2, "target_sum": 1, "values": [0, 1, 0]}],
    }
    model.get("/levels?feature=c_meen").error(404, "not_found", "c_mean")
