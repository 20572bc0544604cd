"""Fits a catenc model on a Spark DataFrame, partition by partition, and encodes the DataFrame with it.

    spark-submit spark.py http://localhost:8080 churn train.parquet spec.json encoded.parquet

spec.json is a fit spec. It must list its features, since `auto` could choose differently in each partition: take them
from /v1/suggest on a sample. For a target, state `target_type`, and `positive` if the classes are text.
"""

import json
import os
import sys
import time
import urllib.error
import urllib.request
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from pyspark.sql import DataFrame, Row, SparkSession
from pyspark.sql.types import ArrayType, DoubleType, StructType

RECORDS_PER_TRANSFORM = 10_000
ATTEMPTS_WHEN_BUSY = 30


@dataclass
class Catenc:
    url: str
    key: str = ""

    def call(self, method: str, path: str, body: Any = None) -> Any:
        data = None if body is None else json.dumps(body, default=str).encode()
        request = urllib.request.Request(
            f"{self.url}/v1/models{path}", data, {"Authorization": f"Bearer {self.key}"}, method=method
        )
        for _ in range(ATTEMPTS_WHEN_BUSY):
            try:
                with urllib.request.urlopen(request) as reply:
                    return json.loads(reply.read() or "null")
            except urllib.error.HTTPError as error:
                if error.code != 503:
                    raise RuntimeError(error.read().decode()) from None
                time.sleep(int(error.headers.get("Retry-After", 1)))
        raise RuntimeError("catenc stayed busy")


def fit(frame: DataFrame, catenc: Catenc, name: str, spec: dict[str, Any]) -> str:
    """Returns the merged version, such as churn@3."""
    prefix = f"part-{uuid.uuid4().hex}-"

    # A retried task may fit its partition again, but Spark keeps one result for each, so no row is merged twice.
    def fit_partition(index: int, rows: Iterator[Row]) -> Iterator[str]:
        if records := [row.asDict() for row in rows]:
            part = catenc.call("POST", f"/{prefix}{index}/fit?new_version=true", {**spec, "records": records})
            yield f"{part['model']}@{part['version']}"

    try:
        parts = frame.rdd.mapPartitionsWithIndex(fit_partition).collect()
        merged = catenc.call("POST", f"/{name}/merge?new_version=true", {"models": parts})
        return f"{name}@{merged['version']}"
    finally:
        for model in catenc.call("GET", "")["models"]:
            if model["name"].startswith(prefix):
                catenc.call("DELETE", "/" + model["name"])


def transform(frame: DataFrame, catenc: Catenc, version: str) -> DataFrame:
    """Adds the column `features`. The version is pinned, so every partition and every retry gets the same mappings."""

    def transform_partition(rows: Iterator[Row]) -> Iterator[tuple]:
        while batch := list(islice(rows, RECORDS_PER_TRANSFORM)):
            reply = catenc.call("POST", f"/{version}/transform", [row.asDict() for row in batch])
            for row, values in zip(batch, reply["data"]):
                yield (*row, [None if value is None else float(value) for value in values])

    schema = StructType(list(frame.schema.fields)).add("features", ArrayType(DoubleType()))
    return frame.rdd.mapPartitions(transform_partition).toDF(schema)


def main(url: str, name: str, source: str, spec_file: str, destination: str) -> None:
    catenc = Catenc(url, os.environ.get("CATENC_API_KEY", ""))
    frame = SparkSession.builder.getOrCreate().read.parquet(source)
    with open(spec_file, encoding="utf-8") as spec:
        version = fit(frame, catenc, name, json.load(spec))
    transform(frame, catenc, version).write.parquet(destination)
    print(version)


if __name__ == "__main__":
    main(*sys.argv[1:])
