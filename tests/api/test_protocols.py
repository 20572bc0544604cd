"""The Open Inference Protocol, MLflow and SageMaker give the native route's numbers."""

import json

import numpy as np
import pandas as pd
import pytest

from service import Service
from tables import binary_tensors, column, feature, random_records

RECORDS = [{name: record[name] for name in "cwx"} for record in random_records(11, 70)]
RECORDS[3]["x"] = None
FRAME = pd.DataFrame(RECORDS)


@pytest.fixture(scope="module")
def serving():
    with Service("--default-model", "m@1") as service:
        service.post("/invocations", {"instances": RECORDS}).error(404, "not_found")
        features = [feature("target"), feature("onehot", "w"), feature("passthrough", "x")]
        service.post("/v1/models/m/fit", {"features": features, "target": "y", "records": random_records(12)}).ok()
        service.native = service.post("/v1/models/m/transform", RECORDS).ok().json()["data"]
        yield service


@pytest.mark.parametrize(
    "body",
    [
        {"dataframe_records": FRAME.to_dict("records")},
        {"params": {}, "dataframe_split": FRAME.to_dict("split")},
        {"instances": RECORDS},
        {"instances": FRAME.to_numpy().tolist()},
        {"inputs": RECORDS},
        {"inputs": FRAME.to_dict("list"), "params": {}},
        FRAME.to_csv(index=False),
    ],
    ids=lambda body: str(body)[:24],
)
def test_invocations(serving, body):
    assert serving.post("/invocations", body).ok().json() == {"predictions": serving.native}


def test_invocations_edges(serving):
    assert serving.post("/invocations", {"inputs": RECORDS[0]}).json() == {"predictions": serving.native[:1]}
    serving.post("/invocations", {"inputs": {"c": ["a"], "w": [1, 2], "x": [1]}}).error(
        400, "invalid_tensor", column="w"
    )
    serving.post("/invocations", {"instances": RECORDS, "inputs": RECORDS}).error(400, "invalid_json", "twice")
    serving.post("/invocations", {"instances": [["a", 1]]}).error(400, "invalid_json", "3 values")
    assert serving.get("/ping").status == serving.post("/ping", "").status == 200


def json_inputs(**changes):
    types = {"c": "BYTES", "w": "INT32", "x": "FP64"}
    return [
        {"name": name, "datatype": kind, "shape": [len(RECORDS)], "data": [r[name] for r in RECORDS]}
        | changes.get(name, {})
        for name, kind in types.items()
    ]


def binary_features(reply):
    length = int(reply.ok().headers["Inference-Header-Content-Length"])
    output = json.loads(reply.body[:length])["outputs"][0]
    assert output["parameters"]["binary_data_size"] == len(reply.body) - length
    return np.frombuffer(reply.body[length:]).reshape(output["shape"])


def test_json_tensors(serving):
    inputs = json_inputs(w={"shape": [len(RECORDS), 1], "data": [[r["w"]] for r in RECORDS]})
    assert serving.post("/v2/models/m/versions/1/infer", {"id": 'a"b', "inputs": inputs}).ok().json() == {
        "model_name": "m",
        "model_version": "1",
        "id": 'a"b',
        "outputs": [
            {"name": "features", "datatype": "FP64", "shape": [len(RECORDS), 5], "data": sum(serving.native, [])}
        ],
    }


@pytest.mark.parametrize("datatype", ["INT8", "UINT16", "INT64", "FP16", "FP32"])
def test_binary_tensors(serving, datatype):
    request = binary_tensors(
        {"x": ("FP64", list(FRAME.x)), "c": ("BYTES", list(FRAME.c.fillna(""))), "w": (datatype, list(FRAME.w))}
    )
    np.testing.assert_array_equal(
        binary_features(serving.post("/v2/models/m/infer", *request)), np.array(serving.native, dtype=float)
    )


@pytest.mark.parametrize(
    ("datatype", "values"),
    [
        ("INT64", [-(2**63), -1, 2**53 + 1]),
        ("UINT64", [2**64 - 2, 2**64 - 1]),
        ("FP32", [0.1, 2.7]),
        ("BOOL", [False, True]),
    ],
)
def test_tensor_elements_are_the_categories_that_json_gives(new, datatype, values):
    model = new().fit(column(values), feature("label"))
    reply = model.service.post(f"/v2/models/{model.name}/infer", *binary_tensors({"c": (datatype, values)}))
    assert binary_features(reply).ravel().tolist() == list(range(len(values)))


@pytest.mark.parametrize(
    "change",
    [
        {"shape": [3]},
        {"shape": [70, 2]},
        {"shape": [-1]},
        {"datatype": "TEXT"},
        {"data": [1]},
        {"data": [1] * 71},
        {"data": [[1, 2]] * 70},
        {"data": 1},
    ],
)
def test_a_bad_tensor_is_named(serving, change):
    serving.post("/v2/models/m/infer", {"inputs": json_inputs(w=change)}).error(400, "invalid_tensor", '"w"')


def test_bad_binary_lengths_are_named(serving):
    body, headers = binary_tensors({"w": ("INT32", [1]), "x": ("FP64", [1]), "c": ("BYTES", ["abc"])})
    for bad in body[:-1], body + b"x", body[:-7] + b"\xff\xff\xff\xffabc", body[:-7] + b"\x02\0\0\0abc":
        serving.post("/v2/models/m/infer", bad, headers).error(400, "invalid_tensor", '"c"')
    serving.post("/v2/models/m/infer", body.replace(b"INT32", b"INT64"), headers).error(400, "invalid_tensor", '"w"')
    serving.post("/v2/models/m/infer", body[:-1] + b"\xff", headers).error(400, "invalid_text", column="c")
    serving.post("/v2/models/m/infer", body, {"Inference-Header-Content-Length": "9999"}).error(400, "invalid_tensor")
    serving.post("/v2/models/m/infer", {"inputs": json_inputs()[:2]}).error(422, "missing_column", column="x")


def test_metadata(serving):
    metadata = serving.get("/v2/models/m").ok().json()
    assert [(each["name"], each["datatype"]) for each in metadata["inputs"]] == [
        ("c", "BYTES"),
        ("w", "BYTES"),
        ("x", "FP64"),
    ]
    assert (metadata["versions"], metadata["outputs"]) == (
        ["1"],
        [{"name": "features", "datatype": "FP64", "shape": [-1, 5]}],
    )
    assert serving.get("/v2/models/m/versions/1/ready").json() == {"name": "m", "ready": True}
    assert serving.get("/v2/models/m/versions/2/ready").status == 404
    assert serving.get("/v2/health/ready").json()["ready"] is True
