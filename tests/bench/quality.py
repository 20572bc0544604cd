"""Held-out AUC of `auto` beside the target encoders of scikit-learn and category_encoders, under two learners.

Each table is FILE:TARGET, or FILE:TARGET:CODES where CODES (a,b or *) are number columns that the peers should encode.
catenc is told only the target. The peers encode text columns and CODES, and pass other numbers through.
"""

import argparse
import io
import warnings
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlencode

import category_encoders
import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import RepeatedStratifiedKFold, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, TargetEncoder

from service import Service

Split = tuple[pd.DataFrame, pd.Series, pd.DataFrame]
Encoded = tuple[np.ndarray, np.ndarray]

LEARNERS = {
    "linear": lambda: make_pipeline(SimpleImputer(), StandardScaler(), LogisticRegression(max_iter=1000)),
    "trees": lambda: HistGradientBoostingClassifier(random_state=0),
}
PEERS = {
    "scikit-learn": lambda: TargetEncoder(cv=StratifiedKFold(5, shuffle=True, random_state=0)),
    "CE target": category_encoders.TargetEncoder,
    "CE CatBoost": category_encoders.CatBoostEncoder,
}


def with_catenc(service: Service, split: Split, missing: str) -> Encoded:
    train, target, test = split
    query = urlencode({"target": target.name, "missing_values": missing, "format": "npy", "new_version": "true"})
    fitted = service.post(f"/v1/models/m/fit_transform?{query}", train.join(target).to_csv(index=False)).ok()
    served = service.post("/v1/models/m/transform?format=npy", test.to_csv(index=False)).ok()
    return np.load(io.BytesIO(fitted.body)), np.load(io.BytesIO(served.body))


def with_peer(make: Callable, split: Split, missing: str, codes: list[str]) -> Encoded:
    train, target, test = split
    numbers = pd.concat([train, test]).replace(["", missing], np.nan)
    numbers = pd.DataFrame(
        {name: values for name in numbers if name not in codes and (values := as_numbers(numbers[name])) is not None},
        index=numbers.index,
    )
    texts, encoder = [name for name in train if name not in numbers], make()
    encoded = encoder.fit_transform(train[texts].astype(object), target), encoder.transform(test[texts].astype(object))
    return np.c_[encoded[0], numbers.loc[train.index]], np.c_[encoded[1], numbers.loc[test.index]]


def as_numbers(values: pd.Series) -> pd.Series | None:
    try:
        return pd.to_numeric(values)
    except ValueError:
        return None


def score_table(service: Service, table: str, arguments: argparse.Namespace) -> pd.Series:
    file, target_name, codes = [*table.split(":"), ""][:3]
    frame = pd.read_csv(file, dtype=str, keep_default_na=False).sample(frac=1, random_state=0)
    target = frame.pop(target_name)
    target = (target == max(target)).astype(int)
    codes, scores = list(frame) if codes == "*" else codes.split(","), []
    for inside, outside in RepeatedStratifiedKFold(
        n_splits=arguments.folds, n_repeats=arguments.repeats, random_state=0
    ).split(frame, target):
        split = frame.iloc[inside], target.iloc[inside], frame.iloc[outside]
        encoded = {"auto": with_catenc(service, split, arguments.missing)}
        encoded |= {name: with_peer(PEERS[name], split, arguments.missing, codes) for name in arguments.peers}
        scores.append(
            {
                (learner, name): roc_auc_score(
                    target.iloc[outside], make().fit(train, split[1]).predict_proba(test)[:, 1]
                )
                for learner, make in LEARNERS.items()
                for name, (train, test) in encoded.items()
            }
        )
    return pd.DataFrame(scores).mean().rename(Path(file).stem)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", metavar="FILE:TARGET[:CODES]", help="the target must have two classes")
    parser.add_argument("--folds", type=int, default=3)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--missing", default="?", help="a text that means missing")
    parser.add_argument("--peers", nargs="*", default=list(PEERS), choices=PEERS)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    with Service() as service:
        scores = pd.DataFrame([score_table(service, table, arguments) for table in arguments.tables])
    scores.loc["mean"] = scores.mean()
    scores.columns = pd.MultiIndex.from_tuples(scores.columns)
    print(scores.to_string(float_format="{:.4f}".format))


if __name__ == "__main__":
    main()
