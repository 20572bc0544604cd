"""Records for tests."""

import json
import random
import struct
from typing import Any

Records = list[dict[str, Any]]


def column(values: Any, **others: Any) -> Records:
    """Records with the column c, and any others."""
    return [{"c": value} | {name: other[i] for name, other in others.items()} for i, value in enumerate(values)]


def feature(encoder: str, column: str = "c", **options: Any) -> dict[str, Any]:
    return {"column": column, "encoder": encoder, **options}


def random_records(seed: int, count: int = 300) -> Records:
    """c has rare, missing and non-ASCII levels, and bears on the targets y (binary), z (near 1e9) and k (classes)."""
    rng = random.Random(seed)
    levels = [None, "青", "파랑", "café", "a,b", 'say "x"', *(f"v{i}" for i in range(24))]
    rng.shuffle(levels)
    records = []
    for _ in range(count):
        rank = min(int(rng.expovariate(0.15)), len(levels) - 1)
        records.append({
            "c": levels[rank], "d": rng.choice("pqr"), "x": rng.uniform(-5, 5), "w": rng.randint(1, 3),
            "y": int(rng.random() < 0.2 + rank % 3 * 0.3), "z": 1e9 + rank % 4 + rng.gauss(0, 1),
            "k": rng.choice(["lo", "mid", "hi"]),
        })  # fmt: skip
    return records


def binary_tensors(columns: dict[str, tuple[str, list[Any]]]) -> tuple[bytes, dict[str, str]]:
    """An Open Inference Protocol body and its headers, from each column's datatype and values."""
    codes = {
        "BOOL": "?",
        "INT8": "b",
        "INT32": "i",
        "INT64": "q",
        "UINT16": "H",
        "UINT64": "Q",
        "FP16": "e",
        "FP32": "f",
        "FP64": "d",
    }
    inputs, chunks = [], []
    for name, (datatype, values) in columns.items():
        if datatype == "BYTES":
            chunks.append(b"".join(struct.pack("<I", len(text)) + text for text in map(str.encode, values)))
        else:
            chunks.append(struct.pack(f"<{len(values)}{codes[datatype]}", *values))
        inputs.append(
            {
                "name": name,
                "datatype": datatype,
                "shape": [len(values)],
                "parameters": {"binary_data_size": len(chunks[-1])},
            }
        )
    header = json.dumps({"inputs": inputs, "parameters": {"binary_data_output": True}}, separators=(",", ":")).encode()
    return header + b"".join(chunks), {"Inference-Header-Content-Length": str(len(header))}
