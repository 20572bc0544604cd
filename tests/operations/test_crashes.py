"""kill -9 among concurrent writers. CATENC_KILLS sets how many."""

import contextlib
import http.client
import itertools
import os
import random
import time
from concurrent.futures import ThreadPoolExecutor

from service import Service
from tables import column, feature

KILLS = int(os.environ.get("CATENC_KILLS", 200))


def test_every_acknowledged_version_is_whole():
    rng, serial, acknowledged, promoted = random.Random(0), itertools.count(1), {}, {}

    def write(service, writer):
        name = f"m{writer % 2}"
        with contextlib.suppress(OSError, http.client.HTTPException):
            for _ in range(1000):
                body = {"features": [feature("lookup", mapping={"a": (value := next(serial))})], "records": column("a")}
                version = service.post(f"/v1/models/{name}/fit?new_version=true", body).ok().json()["version"]
                assert acknowledged.setdefault((name, version), value) == value, "a number was handed out twice"
                service.request("PUT", f"/v1/models/{name}/aliases/w{writer}", {"version": version}).ok()
                promoted[name, f"w{writer}"] = version

    with Service() as service, ThreadPoolExecutor(4) as threads:
        for _ in range(KILLS):
            writers = [threads.submit(write, service, writer) for writer in range(4)]
            time.sleep(rng.uniform(0.002, 0.04))
            service.kill()
            for writer in writers:
                writer.result()
            service.start()
            for (name, alias), version in promoted.items():
                assert service.get(f"/v1/models/{name}@{alias}").ok().json()["version"] >= version
        listed = {
            (name, each["version"])
            for name in ("m0", "m1")
            for each in service.get(f"/v1/models/{name}/versions").ok().json()["versions"]
        }
        assert acknowledged and listed >= acknowledged.keys()
        for name, version in listed:
            value = service.post(f"/v1/models/{name}@{version}/transform", {"c": "a"}).ok().json()["data"][0][0]
            assert acknowledged.get((name, version), value) == value
    print(f"{KILLS} kills, {len(acknowledged)} acknowledged versions, {len(listed)} stored")
