"""`encoder`, `auto` and suggest."""

import random

import pytest

from tables import column, feature


def encoders(features):
    chosen = {}
    for each in features:
        chosen.setdefault(each["column"], []).append(each["encoder"])
    return chosen


def customers(count):
    rng = random.Random(0)
    risk = {rng.randrange(10**5): rng.random() for _ in range(60)}
    records = []
    for i in range(count):
        store, age = rng.choice(list(risk)), rng.randint(18, 80)
        y = int(rng.random() < (risk[store] + age / 80) / 2)
        records.append(
            {
                "row": i,
                "token": f"{rng.getrandbits(64):x}z",
                "country": "JP",
                "size": rng.choice(["small", "medium", "large"]),
                "city": f"c{rng.randrange(200)}",
                "store": store,
                "age": age,
                "income": rng.randrange(10**7),
                "score": rng.random(),
                "outcome": "left" if y else "stayed",
                "y": y,
            }
        )
    return records


@pytest.mark.parametrize("count", [3000, 12000])
def test_suggest(service, new, count):
    body = {"target": "y", "records": customers(count)}
    suggestion = service.post("/v1/suggest", body).ok().json()
    chosen, reasons = encoders(suggestion["features"]), {r["column"]: r["reason"] for r in suggestion["reasons"]}
    assert list(reasons) == list(body["records"][0])[:-1]
    assert not {"row", "token", "country", "y"} & set(chosen)
    assert chosen["age"] == chosen["income"] == chosen["score"] == ["passthrough"]
    assert (chosen["store"], chosen["city"]) == (["target", "frequency"], ["target"])
    assert "onehot" in chosen["size"]
    assert [name for name in reasons if "ordered" in reasons[name]] == ["size"]
    assert [name for name in reasons if "leak" in reasons[name]] == ["outcome"]

    bare = new().post("/fit", body).ok().json()
    assert bare["reasons"] == suggestion["reasons"]
    assert (
        new().post("/fit", body | {"features": suggestion["features"]}).ok().json()["fingerprint"]
        == bare["fingerprint"]
    )


def test_without_a_target(new):
    chosen = encoders(new().fit(customers(500), ignore=["y", "outcome"], categorical=["store"]).description["features"])
    assert (chosen["size"], chosen["city"], chosen["store"]) == (["onehot"], ["frequency"], ["frequency"])


def test_learner_is_weighed(service):
    def for_size(learner):
        return encoders(service.post(f"/v1/suggest?target=y&learner={learner}", customers(300)).json()["features"])[
            "size"
        ]

    assert "onehot" in for_size("linear") and "onehot" not in for_size("tree")


def test_levels_that_repeat_only_late_are_no_identifier(new):
    model = new().fit(column([f"u{i % 6000}" for i in range(18000)]))
    assert model.data({"c": "u5999"}) == [[3 / 18000]]


@pytest.mark.parametrize("encoder", ["label", "hashing", "multi_hot", {"encoder": "count", "missing": "error"}])
def test_encoder_covers_the_other_columns_in_input_order(new, encoder):
    records = [
        {"a": "x", "n": "1.5", "zip": "007", "skip": 1, "code": 5, "b": "p"},
        {"a": "y", "n": "NA", "zip": 12, "code": 6, "b": "q"},
    ]
    name = encoder if isinstance(encoder, str) else encoder["encoder"]
    model = new().fit(records, feature("onehot", "b"), encoder=encoder, categorical=["code"], ignore=["skip"])
    assert list(encoders(model.description["features"]).items()) == [
        ("b", ["onehot"]),
        ("a", [name]),
        ("n", ["passthrough"]),
        ("zip", [name]),
        ("code", [name]),
    ]


def test_a_column_that_starts_late_was_missing_before(new):
    model = new().fit([{"c": "a"}] * 99 + [{"c": "b", "late": "x"}], encoder="count")
    assert model.data([{"c": "a"}, {"late": "x"}]) == [[99, 99], [0, 1]]


def test_numbers_that_turn_out_to_be_codes_are_counted_in_full(new):
    model = new().fit(column([*range(3000), 2999, "007"]), encoder="count")
    assert model.data(column([0, 2999, "007"])) == [[1], [2], [1]]


def test_every_doubtful_column_is_named(new):
    records = [{"a": i % 5, "b": i % 30, "c": "x"} for i in range(100)]
    records[7]["a"] = "oops"
    for record in records[50:]:
        record["b"] = "?"
    new().try_fit(records).error(422, "invalid_value", '"a"', "oops", '"b"', "?", record=7, column="a")
    assert encoders(new().fit(records, missing_values=["?", "oops"], encoder="label").description["features"])["b"] == [
        "passthrough"
    ]


def test_a_fit_that_would_encode_nothing(new):
    new().try_fit(column([1, 5, 5])).error(422, "invalid_value", "categorical")
    new().try_fit(column("aaa")).error(422, "invalid_value", "constant")
    assert new().fit(column([1, 5, 5]), categorical="*").description["columns"] == ["c_1", "c_5"]


@pytest.mark.parametrize("interact", [True, False])
def test_columns_are_crossed_only_if_they_say_more_together(service, new, interact):
    rng, records = random.Random(1), []
    for _ in range(20_000):
        a, b = rng.randrange(20), rng.randrange(20)
        risk = 0.1 + a % 2 * 0.2 + b % 2 * 0.2 + (0.4 * ((a * 7 + b * 3) % 5 < 2) if interact else 0)
        records.append({"a": f"a{a}", "b": f"b{b}", "y": int(rng.random() < risk)})
    features = service.post("/v1/suggest?target=y", records).ok().json()["features"]
    assert [each["cross"] for each in features if "cross" in each] == [["a", "b"]] * interact
    assert (
        new().fit(records, target="y").description["fingerprint"]
        == new().fit(records, *features, target="y").description["fingerprint"]
    )
