"""Fitted tables from pandas and the formulas. The peers serve them, and every reply is checked against them."""

from typing import Any

import numpy as np
import pandas as pd

from bench.workloads import TARGET, Records

Model = dict[str, Any]


def level_rows(encoder: str, statistics: pd.DataFrame, prior: float) -> tuple[np.ndarray, float]:
    """A row for each level, and what fills the row of an unknown value."""
    size, level = len(statistics), np.arange(len(statistics))[:, None]
    rules = {
        "onehot": lambda: (np.eye(size, dtype=int), 0),
        "label": lambda: (level, -1),
        "helmert": lambda: (np.where(level <= level.T[:, :-1], -1, level * (level == level.T[:, 1:])), 0),
        "binary": lambda: ((level + 1) >> np.arange(size.bit_length())[::-1] & 1, 0),
        "frequency": lambda: (statistics[["size"]].to_numpy() / statistics["size"].sum(), 0),
        "m_estimate": lambda: (((statistics["sum"] + prior) / (statistics["size"] + 1)).to_numpy()[:, None], prior),
    }
    return rules[encoder]()


def fit_tables(train: pd.DataFrame, features: list[dict[str, str]]) -> Model:
    model: Model = {"tables": [], "numbers": [], "columns": [], "target": TARGET}
    for feature in features:
        column, encoder = feature["column"], feature["encoder"]
        if encoder == "passthrough":
            model["numbers"].append(column)
            continue
        statistics = train.groupby(column)[TARGET].agg(["size", "sum"]).sort_index()
        rows, fill = level_rows(encoder, statistics, float(train[TARGET].mean()))
        model["tables"].append(
            {**feature, "rows": dict(zip(statistics.index, rows.tolist())), "unknown": [fill] * rows.shape[1]}
        )
        suffixes = statistics.index if encoder == "onehot" else range(rows.shape[1])
        model["columns"] += [f"{column}_{suffix}" for suffix in suffixes] if rows.shape[1] > 1 else [column]
    model["columns"] += model["numbers"]
    return model


def expected_rows(model: Model, records: Records) -> list[list[float]]:
    return [
        [value for table in model["tables"] for value in table["rows"].get(record[table["column"]], table["unknown"])]
        + [record[column] for column in model["numbers"]]
        for record in records
    ]
