"""Requests that race. `make test-threads` runs these under ThreadSanitizer."""

import random
from concurrent.futures import ThreadPoolExecutor

from service import Service
from tables import column, feature


def run_together(work, count):
    with ThreadPoolExecutor(count) as threads:
        return list(threads.map(work, range(count)))


def counted(rows):
    return {"features": [feature("count")], "records": column("a" * rows)}


def test_two_writers_never_hand_out_a_number_twice(service):
    with Service(data_dir=service.data_dir) as second:

        def fit(i):
            return [
                (service, second)[i % 2]
                .post("/v1/models/shared/fit?new_version=true", counted(5 * i + j + 1))
                .ok()
                .json()
                for j in range(5)
            ]

        versions = {reply["version"]: reply["rows"] for replies in run_together(fit, 8) for reply in replies}
        assert sorted(versions) == list(range(1, 41))
        for number, rows in versions.items():
            assert second.post(f"/v1/models/shared@{number}/transform", {"c": "a"}).json()["data"] == [[rows]]


def test_concurrent_partial_fits_lose_no_rows(new):
    model = new().fit(column("a"), feature("count"))

    def add(i):
        while (
            reply := model.post(f"@{model.get().json()['version']}/partial_fit", column(["a", f"own{i}"]))
        ).status == 409:
            pass
        return reply.status

    assert run_together(add, 12) == [201] * 12
    assert model.data(column(["a", "own0", "own11"])) == [[13], [1], [1]]


def test_fit_transform_alias_and_delete_together():
    path = "/v1/models/busy"
    # So little memory that models are evicted while others use them.
    with Service("--threads", "3", "--max-memory", "400K") as service:

        def work(seed):
            rng, rows_of = random.Random(seed), {}
            for _ in range(60):
                version = rng.randint(1, 40)
                reply = rng.choice(
                    [
                        lambda: service.post(path + "/fit?new_version=true", counted(rng.randint(1, 50))),
                        lambda: service.post(path + "/transform", column("az")),
                        lambda: service.post(path + "@prod/transform", column("az" * 15000)),
                        lambda v=version: service.post(f"{path}@{v}/transform", column("az")),
                        lambda v=version: service.request("PUT", path + "/aliases/prod", {"version": v}),
                        lambda v=version: service.request("DELETE", f"{path}@{v}"),
                        lambda: service.get(rng.choice([path + "/drift", path + "/export", "/metrics", "/v1/models"])),
                    ]
                )()
                assert reply.status in (200, 201, 204, 404, 409, 503), reply.body
                body = reply.json() if reply.body.startswith(b'{"model"') else {}
                if "data" in body or "fingerprint" in body:
                    rows_of[body["version"], body["data"][0][0] if "data" in body else body["rows"]] = True
            return rows_of

        seen = {pair for pairs in run_together(work, 6) for pair in pairs}
        assert len(seen) == len({version for version, _ in seen}) > 5
