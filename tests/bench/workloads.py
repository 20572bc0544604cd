"""The tables that are timed. Each has text columns with Zipf-distributed levels, and number columns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import orjson
import pandas as pd

TARGET = "clicked"
Records = list[dict[str, Any]]

CLICK_LOG = {
    "onehot": {"device": 3, "weekday": 7, "channel": 8, "plan": 5},
    "label": {"browser": 40, "country": 200},
    "frequency": {"city": 5000, "campaign": 2000},
    "m_estimate": {"publisher": 20000, "zip": 30000, "product": 50000, "user": 200000},
}


def short_name(column: str, level: int) -> str:
    return f"{column[:3]}-{level * 2654435761 % 2**24:x}"


def long_name(column: str, level: int) -> str:
    return (
        "東京都千代田区丸の内の商品カテゴリー" if len(column) % 2 else "서울특별시 강남구 테헤란로 상품 분류 "
    ) + str(level)


def compact(records: Records) -> bytes:
    return orjson.dumps({"records": records})


def pretty(records: Records) -> bytes:
    return orjson.dumps({"records": records}, option=orjson.OPT_INDENT_2)


def shuffled(records: Records) -> bytes:
    rng = np.random.default_rng(len(records))
    return compact([{key: record[key] for key in map(str, rng.permutation(list(record)))} for record in records])


@dataclass
class Workload:
    levels: dict[str, dict[str, int]] = field(default_factory=lambda: CLICK_LOG)
    numbers: tuple[str, ...] = ("age", "price")
    decimals: int | None = 2
    name: Callable[[str, int], str] = short_name
    skew: float = 1
    unknown_share: float = 0
    training_rows: int = 200_000
    serving_rows: int = 40_000
    render: Callable[[Records], bytes] = compact

    @property
    def features(self) -> list[dict[str, str]]:
        encoded = [{"column": c, "encoder": e} for e, columns in self.levels.items() for c in columns]
        return encoded + [{"column": c, "encoder": "passthrough"} for c in self.numbers]

    def rows(self, count: int, rng: np.random.Generator, unknown_share: float = 0) -> pd.DataFrame:
        frame = {}
        for columns in self.levels.values():
            for column, size in columns.items():
                odds = np.arange(1.0, size + 1) ** -self.skew
                names = np.array([self.name(column, i) for i in range(size)], dtype=object)
                frame[column] = names[rng.choice(size, count, p=odds / odds.sum())]
                unknown = rng.random(count) < unknown_share
                frame[column][unknown] = [f"new-{i:x}" for i in rng.integers(0, 2**24, unknown.sum())]
        for column in self.numbers:
            values = rng.integers(18, 90, count) if column == "age" else rng.lognormal(3, 1, count)
            frame[column] = values if self.decimals is None else values.round(self.decimals)
        frame[TARGET] = (rng.random(count) < 0.2).astype(int)
        return pd.DataFrame(frame)


SHAPES = {
    "3 columns": Workload({"onehot": {"device": 3}, "m_estimate": {"zip": 30000}}, ("price",)),
    "500 columns": Workload(
        {"m_estimate": {f"c{i}": 50 for i in range(450)}},
        tuple(f"n{i}" for i in range(50)),
        training_rows=5000,
        serving_rows=2000,
    ),
    "Japanese and Korean": Workload(name=long_name),
    "full-precision floats": Workload(
        {"onehot": {"device": 3}, "label": {"country": 200}}, tuple(f"n{i}" for i in range(12)), None
    ),
    "shuffled keys": Workload(render=shuffled),
    "pretty-printed": Workload(render=pretty),
    "half unknown": Workload(unknown_share=0.5),
    "a million levels": Workload(
        {"m_estimate": {"user": 1_200_000}, "label": {"country": 200}}, skew=0, training_rows=2_200_000
    ),
    "wide one-hot": Workload({"onehot": {"country": 200, "browser": 40}}),
    "contrasts and digits": Workload(
        {"helmert": {"weekday": 7, "channel": 8}, "binary": {"country": 200, "city": 5000}}
    ),
}
