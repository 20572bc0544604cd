import numpy as np
import pytest
import tritonclient.http as triton
from tritonclient.utils import InferenceServerException, np_to_triton_dtype

from tables import feature, random_records

RECORDS = [record | {"b": record["y"] == 1} for record in random_records(14)]


@pytest.fixture
def client(service):
    with triton.InferenceServerClient(f"127.0.0.1:{service.port}") as connected:
        yield connected


@pytest.fixture
def model(new):
    return new().fit(
        RECORDS,
        feature("target"),
        feature("onehot", "w"),
        feature("label", "b"),
        feature("passthrough", "x"),
        target="z",
    )


def inputs(shape, binary):
    tensors = []
    for name, dtype in {"c": object, "w": np.int16, "b": bool, "x": np.float64}.items():
        array = np.array(["" if record[name] is None else record[name] for record in RECORDS], dtype=dtype).reshape(
            shape
        )
        tensors.append(
            triton.InferInput(name, list(array.shape), np_to_triton_dtype(array.dtype)).set_data_from_numpy(
                array, binary_data=binary
            )
        )
    return tensors


def test_health_and_metadata(client, model):
    assert client.is_server_live() and client.is_server_ready() and client.is_model_ready(model.name, "1")
    assert not client.is_model_ready(model.name, "2")
    assert "binary_tensor_data" in client.get_server_metadata()["extensions"]
    assert [each["name"] for each in client.get_model_metadata(model.name)["inputs"]] == ["c", "w", "b", "x"]


@pytest.mark.parametrize("shape", [(-1,), (-1, 1)])
@pytest.mark.parametrize("binary_in", [True, False])
@pytest.mark.parametrize("binary_out", [True, False, None])
def test_infer_gives_the_native_numbers(client, model, shape, binary_in, binary_out):
    outputs = None if binary_out is None else [triton.InferRequestedOutput("features", binary_data=binary_out)]
    result = client.infer(model.name, inputs(shape, binary_in), outputs=outputs, request_id="7")
    assert result.as_numpy("features").tolist() == model.data(RECORDS)
    assert result.get_response()["id"] == "7"


def test_aliases_compression_and_errors(client, model):
    model.service.request("PUT", model.path + "/aliases/prod", {"version": 1}).ok()
    result = client.infer(model.name, inputs((-1,), True), model_version="prod", request_compression_algorithm="gzip")
    assert result.as_numpy("features").tolist() == model.data(RECORDS)
    with pytest.raises(InferenceServerException, match='"c" must have the shape'):
        client.infer(model.name, inputs((-1, 2), True))
