"""Outputs of category_encoders, scikit-learn and worked tables."""

import json
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import pandas as pd
import pytest

SUITE = json.loads((Path(__file__).parent / "conformance/cases.json").read_text())


@pytest.mark.parametrize("case", SUITE["cases"], ids=lambda case: case["name"])
def test_case(new, case):
    model, tables = new(), SUITE["tables"]
    body = {**case["spec"], "records": tables[case["fit"]]}
    if case["route"] == "transform":
        model.post("/fit", body).ok()
        body = tables[case["probe"]]
    reply = model.post("/" + case["route"], body).ok().json()
    assert case["columns"] in (None, reply["columns"])
    assert np.shape(reply["data"]) == np.shape(case["data"])
    np.testing.assert_allclose(reply["data"], case["data"], rtol=1e-9, atol=1e-9)


@pytest.mark.parametrize("case", [c for c in SUITE["cases"] if c["fit"] != "tags"], ids=lambda case: case["name"])
def test_case_as_csv(new, case):
    def as_csv(name):
        return pd.DataFrame(SUITE["tables"][name]).to_csv(index=False)

    model = new()
    query = "?" + urlencode({key: v if isinstance(v, str) else json.dumps(v) for key, v in case["spec"].items()})
    reply = model.post("/fit_transform" + query, as_csv(case["fit"])).ok().json()
    data = model.data(as_csv(case["probe"])) if case["route"] == "transform" else reply["data"]
    np.testing.assert_allclose(data, case["data"], rtol=1e-9, atol=1e-9)
