"""What scikit-learn makes of catenc's features."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_score

from service import ROOT
from tables import column, feature, random_records


@pytest.mark.parametrize("levels", [20, 2000])
def test_no_target_encoder_but_leave_one_out_leaks_to_a_tree(service, new, levels):
    rng = np.random.default_rng(0)
    target = rng.integers(0, 2, 20_000)
    records = column(rng.integers(0, levels, len(target)).tolist(), y=target.tolist())
    names = [each["name"] for each in service.get("/v1/encoders").json()["encoders"] if each["needs_target"]]
    assert len(names) >= 8
    for name in names:
        rows = new().try_fit(records, feature(name), route="/fit_transform", target="y").ok().json()["data"]
        score = cross_val_score(
            HistGradientBoostingClassifier(max_iter=30), rows, target, scoring="roc_auc", cv=3
        ).mean()
        print(f"{name}: {score:.3f}")
        assert score > 0.55 if name == "leave_one_out" else score == pytest.approx(0.5, abs=0.025), name


def test_the_example_trains_and_serves(service, tmp_path):
    frame = pd.DataFrame(random_records(15, 3000))[["c", "d", "x", "y"]]
    frame[:2000].to_csv(tmp_path / "train.csv", index=False)
    frame[2000:].drop(columns="y").to_csv(tmp_path / "new.csv", index=False)
    arguments = [f"http://127.0.0.1:{service.port}", "example", "train.csv", "y", "new.csv"]
    scores = subprocess.check_output(
        [sys.executable, ROOT / "docker/examples/scikit_learn.py", *arguments], cwd=tmp_path
    ).split()
    assert roc_auc_score(frame.y[2000:], list(map(float, scores))) > 0.68
