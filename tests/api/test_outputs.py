"""Every output format, as pandas, scipy and numpy read it."""

import io

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

from tables import column, feature, random_records


def from_sparse(body):
    data = np.array(body["data"], dtype=float)
    matrix = scipy.sparse.csr_matrix((data, body["indices"], body["indptr"]), shape=body["shape"])
    assert matrix.has_canonical_format and (data != 0).all()
    return matrix.toarray()


READERS = {
    "records": lambda reply: pd.DataFrame(reply.json()["records"]).to_numpy(dtype=float),
    "csv": lambda reply: pd.read_csv(io.BytesIO(reply.body), float_precision="round_trip").to_numpy(dtype=float),
    "sparse": lambda reply: from_sparse(reply.json()),
    "npy": lambda reply: np.load(io.BytesIO(reply.body)),
}
FEATURES = [
    feature("onehot", missing="null"),
    feature("helmert"),
    feature("target"),
    feature("catboost"),
    feature("passthrough", "x"),
    feature("effect", "d"),
    feature("backward_difference", "x", bins=list(np.linspace(-5, 5, 140))),
    {"columns": ["c", "d"], "encoder": "hashing", "signed": True, "buckets": 3},
]


@pytest.mark.parametrize("route", ["/transform", "/fit_transform"])
@pytest.mark.parametrize("name", READERS)
def test_formats_hold_the_same_numbers(new, name, route):
    model, body = new(), {"features": FEATURES, "target": "k", "records": random_records(1)}
    model.post("/fit", body).ok()
    expected = np.array(model.post(route, body).ok().json()["data"], dtype=float)
    reply = model.post(f"{route}?format={name}", body).ok()
    assert np.isnan(expected).any()
    np.testing.assert_array_equal(READERS[name](reply), expected)
    assert (reply.headers["Catenc-Model"], reply.headers["Catenc-Unknown"]) == (model.name + "@1", "0")


@pytest.mark.parametrize("name", READERS)
def test_large_bodies_and_replies_go_through_files(new, name):
    model, count = (
        new().fit(column(range(30)), feature("onehot"), feature("passthrough")),
        12_000 if name == "records" else 200_000,
    )
    values = np.arange(count) % 30
    body = "".join(f'{{"c":{value},"padding":"{"x" * 70}"}}\n' for value in values)
    np.testing.assert_array_equal(
        READERS[name](model.post(f"/transform?format={name}", body).ok()), np.c_[np.eye(30)[values], values]
    )


def test_records_keep_keys_of_every_length(new):
    names = ["n" * length + '"' for length in range(70)]
    model = new().fit(column([1]), *(feature("passthrough", name=name) for name in names))
    values = [0, 0.1 + 0.2, None, -1e-300]
    reply = model.post("/transform?format=records", column(values)).ok()
    assert reply.json()["records"] == [dict.fromkeys(names, value) for value in values]


def test_float32(new):
    model = new().fit(column([1]), feature("passthrough"))
    array = READERS["npy"](model.post("/transform?format=npy&dtype=float32", column([0.1, None])).ok())
    assert array.dtype == np.float32
    np.testing.assert_array_equal(array, np.array([[0.1], [np.nan]], dtype=np.float32))
    model.post("/transform?format=npy&dtype=float32", column([1, 1e300])).error(422, "invalid_value", record=1)
    model.post("/transform?dtype=float32", []).error(400, "invalid_spec", "npy")
    model.post("/transform?format=nyp", []).error(400, "invalid_spec", '"npy"')


def test_a_lone_null_keeps_its_row_in_csv(new):
    reply = new().fit(column([1]), feature("passthrough")).post("/transform?format=csv", column([1, None, 2])).ok()
    np.testing.assert_array_equal(READERS["csv"](reply), [[1], [np.nan], [2]])


def test_csv_names_stay_text_in_a_spreadsheet(new):
    names = ["=1+1", "+a", "-b", "@c", 'x;="y"']
    reply = new().try_fit(
        column([-1]), *(feature("passthrough", name=name) for name in names), route="/fit_transform?format=csv"
    )
    assert reply.ok().body.decode() == '\'=1+1,\'+a,\'-b,\'@c,"x;=""y"""\n-1,-1,-1,-1,-1\n'


def test_a_wide_one_hot_costs_its_non_zeros_as_sparse(new):
    model = new().fit(column(range(50_000)), feature("onehot"))
    reply = model.post("/transform?format=sparse", column([49_999, -1, 7])).ok()
    assert len(reply.body) < 200
    assert {k: reply.json()[k] for k in ("shape", "indptr", "indices")} == {
        "shape": [3, 50_000],
        "indptr": [0, 1, 1, 2],
        "indices": [49_999, 7],
    }
    # A small request with a large reply starts inline and ends as a job, and still counts once.
    assert [row.index(1) for row in model.data(column(range(40)))] == list(range(40))
    assert model.get("/drift").json()["rows"] == 43


def test_a_feature_may_have_no_outputs(new):
    model = new().fit(column(["a"]), feature("helmert"))
    assert model.data(column("aa")) == [[], []]
    assert model.post("/transform?format=records", column("a")).json()["records"] == [{}]
