"""The PySpark example, in local mode, with tasks that fail after their request has succeeded."""

import json
import os
import subprocess

from service import ROOT
from tables import feature, random_records

# The first attempt of each task loses its first reply, so Spark runs the task again.
DRIVER = """
import json, runpy, sys
from pyspark import TaskContext
from pyspark.sql import SparkSession

example, url, name, folder = runpy.run_path(sys.argv[1]), *sys.argv[2:]
plain_call = example["Catenc"].call

def failing_call(self, *arguments):
    reply, task = plain_call(self, *arguments), TaskContext.get()
    if task and task.attemptNumber() == 0:
        open(f"{folder}/failed-{task.stageId()}-{task.partitionId()}", "w").close()
        raise ConnectionError("the reply was lost")
    return reply

example["Catenc"].call = failing_call
settings = {"spark.ui.enabled": "false", "spark.driver.host": "127.0.0.1"}
spark = SparkSession.builder.master("local[2,3]").config(map=settings).getOrCreate()
spark.read.json(f"{folder}/records.json").repartition(4).write.parquet(f"{folder}/in")
spark.conf.set("spark.sql.files.minPartitionNum", 4)
example["main"](url, name, f"{folder}/in", f"{folder}/spec.json", f"{folder}/out")
rows = spark.read.parquet(f"{folder}/out").orderBy("row").collect()
json.dump([row.features for row in rows], open(f"{folder}/result.json", "w"))
"""


def test_partitions_equal_one_fit_even_when_tasks_are_retried(service, new, tmp_path):
    records = [record | {"row": i} for i, record in enumerate(random_records(13, 2000))]
    spec = {
        "target": "y",
        "target_type": "binary",
        "features": [feature("target"), feature("onehot", min_count=20), feature("passthrough", "x")],
    }
    (tmp_path / "records.json").write_text("\n".join(map(json.dumps, records)))
    (tmp_path / "spec.json").write_text(json.dumps(spec))
    python, model, whole = os.environ["SPARK_PYTHON"], new(), new()
    command = [
        python,
        "-c",
        DRIVER,
        ROOT / "docker/examples/spark.py",
        f"http://127.0.0.1:{service.port}",
        model.name,
        tmp_path,
    ]
    result = subprocess.run(
        command,
        cwd=tmp_path,
        env=os.environ | {"PYSPARK_PYTHON": python, "SPARK_LOCAL_IP": "127.0.0.1"},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr[-4000:]

    assert len(list(tmp_path.glob("failed-*"))) == 8
    assert (
        model.get().json()["fingerprint"] == whole.post("/fit", {**spec, "records": records}).ok().json()["fingerprint"]
    )
    assert json.loads((tmp_path / "result.json").read_text()) == whole.data(records)
    assert not [each for each in service.get("/v1/models").json()["models"] if each["name"].startswith("part-")]
