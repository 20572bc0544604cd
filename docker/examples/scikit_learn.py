"""Trains a scikit-learn model on fit_transform's output, and scores new records through transform.

python scikit_learn.py http://localhost:8080 churn train.csv churned new.csv
"""

import io
import os
import sys
import urllib.parse
import urllib.request
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier


def encode(url: str, csv_file: str) -> tuple[np.ndarray, str]:
    """Returns the features, and the version that made them."""
    headers = {"Authorization": f"Bearer {os.environ.get('CATENC_API_KEY', '')}", "Content-Type": "text/csv"}
    with urllib.request.urlopen(urllib.request.Request(url, Path(csv_file).read_bytes(), headers)) as reply:
        return np.load(io.BytesIO(reply.read())), reply.headers["Catenc-Model"]


def main(url: str, name: str, training_file: str, target: str, new_file: str) -> None:
    # Train on fit_transform, never on transform: only its rows are kept from seeing their own target.
    query = urllib.parse.urlencode({"target": target, "learner": "tree", "format": "npy", "new_version": "true"})
    features, version = encode(f"{url}/v1/models/{name}/fit_transform?{query}", training_file)
    classifier = HistGradientBoostingClassifier(random_state=0).fit(features, pd.read_csv(training_file)[target])

    # Keep `version` with the classifier: it gives the same features for as long as it exists.
    features, _ = encode(f"{url}/v1/models/{version}/transform?format=npy", new_file)
    for probability in classifier.predict_proba(features)[:, 1]:
        print(probability)


if __name__ == "__main__":
    main(*sys.argv[1:])
