"""Versions, aliases, export and import, restarts, damage, and several processes on one folder."""

import json
import shutil

import pytest

from service import Service, wait_until
from tables import column, feature, random_records

NEXT = "/fit?new_version=true"


def with_versions(model, count):
    """Version n encodes "a" as n."""
    for n in range(1, count + 1):
        model.fit(column("a" * n), feature("count"), route=NEXT)
    return model


def point(model, alias, version):
    return model.service.request("PUT", f"{model.path}/aliases/{alias}", {"version": version})


def delete(model, suffix=""):
    return model.service.request("DELETE", model.path + suffix)


def served(model, suffix=""):
    return model.post(suffix + "/transform", {"c": "a"}).ok().json()["data"][0][0]


def test_a_refit_is_a_retry_or_must_ask(new):
    model = new()
    assert [model.try_fit(column(rows), feature("count")).status for rows in ("ab", "ba")] == [201, 200]
    for route in "/fit", "/fit_transform":
        model.try_fit(column("abc"), feature("count"), route=route).error(409, "conflict", "new_version")
    assert model.try_fit(column("abc"), feature("count"), route=NEXT).json()["version"] == 2
    listed = next(each for each in model.service.get("/v1/models").json()["models"] if each["name"] == model.name)
    assert (listed["version"], listed["created"]) == (2, model.get().json()["created"])


def test_aliases_promote_and_roll_back(new):
    model = with_versions(new(), 3)
    for version in 2, 1:
        assert point(model, "prod", version).status == 200
        assert (served(model, "@prod"), served(model, "@latest"), served(model, "@2")) == (version, 3, 2)
    assert model.get("/versions").json()["aliases"] == {"prod": 1}
    delete(model, "@1").error(409, "conflict", "prod")
    delete(model, "@prod").error(400, "invalid_name")
    delete(model, "@latest").error(400, "invalid_name")
    point(model, "prod", 9).error(404, "not_found")
    for bad in "latest", "1a", "a%2Fb":
        point(model, bad, 1).error(400, "invalid_name")
    assert [
        delete(model, "/aliases/prod").status,
        delete(model, "/aliases/prod").status,
        delete(model, "@1").status,
    ] == [204, 404, 204]


def test_a_number_is_never_used_again(new):
    model = with_versions(new(), 2)
    point(model, "prod", 1).ok()
    assert (delete(model, "@2").status, served(model)) == (204, 1)
    assert [delete(model).status, delete(model).status, model.get().status] == [204, 404, 404]
    assert sorted(path.name for path in (model.service.data_dir / model.name).iterdir()) == ["index.json", "lock"]
    assert model.fit(column("a"), feature("count")).description["version"] == 3
    assert model.get("/versions").json()["aliases"] == {}


@pytest.mark.parametrize("name", ["..", ".a", "a%2F..%2Fb", "a%00b", "%E6%97%A5", "a" * 65, "a@1"])
def test_bad_names(service, name):
    service.post(f"/v1/models/{name}/fit", column("ab")).error(400, "invalid_name")


def test_export_then_import(new):
    records = random_records(9)
    model = new().fit(records, feature("lookup", mapping={"z": 1, "v1": 0.1}), target="z", encoder="auto")
    file = model.get("/export").ok().body
    for form in file, file.replace(b"\n", b"\r\n"), json.dumps(json.loads(file), indent=1, sort_keys=True):
        copy = new()
        assert copy.post("/import", form).ok().json()["fingerprint"] == model.description["fingerprint"]
        assert (copy.get("/export").body, copy.data(records)) == (file, model.data(records))
    for form in (
        file[:-9],
        file.replace(b'"rows":300', b'"rows":301'),
        file.replace(b'"format":1', b'"format":2'),
        b"{}",
        b"junk",
    ):
        new().post("/import", form).error(400, "invalid_model")


def test_a_restart_gives_the_same_bytes(new):
    with Service() as service:
        records = random_records(10)
        model = new(service).fit(records, target="k")
        before = model.post("/transform", records).body, model.get().body
        service.kill()
        service.start()
        assert (model.post("/transform", records).body, model.get().body) == before


DAMAGE = {
    "flipped": lambda path: path.write_bytes(
        path.read_bytes()[:-20] + bytes([path.read_bytes()[-20] ^ 1]) + path.read_bytes()[-19:]
    ),
    "cut": lambda path: path.write_bytes(path.read_bytes()[:-1]),
    "emptied": lambda path: path.write_bytes(b""),
    "removed": lambda path: path.unlink(),
    "swapped": lambda path: shutil.copy(path.with_name("1.json"), path),
}


@pytest.mark.parametrize("how", DAMAGE)
def test_a_damaged_version_fails_alone(new, how):
    model = with_versions(new(), 2)
    DAMAGE[how](model.service.data_dir / model.name / "2.json")
    for reply in model.post("/transform", {"c": "a"}), model.get("@2/export"), point(model, "prod", 2):
        reply.error(500, "damaged_model", "@2")
    assert served(model, "@1") == 1
    assert model.fit(column("aa"), feature("count")).description["version"] == 3
    assert (served(model), delete(model, "@2").status) == (2, 204)


@pytest.mark.parametrize("how", DAMAGE)
def test_a_damaged_index_fails_its_name_alone_and_can_be_recovered(new, how, tmp_path):
    model, other = with_versions(new(), 2), with_versions(new(), 1)
    folder = model.service.data_dir / model.name
    DAMAGE[how](folder / "index.json")
    files = {path: path.read_bytes() for path in folder.iterdir()}
    for reply in model.get(), model.try_fit(column("ab"), route=NEXT), delete(model):
        reply.error(500, "damaged_model", "index")
    assert {path: path.read_bytes() for path in folder.iterdir()} == files
    listed = {each["name"]: each.get("code") for each in model.service.get("/v1/models").json()["models"]}
    assert (listed[model.name], listed[other.name], served(other)) == ("damaged_model", None, 1)

    shutil.move(folder, tmp_path / "aside")
    for number in 1, 2:
        model.post("/import?new_version=true", (tmp_path / f"aside/{number}.json").read_bytes()).ok()
    assert (served(model, "@1"), served(model, "@2")) == (1, 2)


def test_a_file_that_the_index_does_not_list_is_neither_served_nor_overwritten(new):
    model = with_versions(new(), 1)
    stray = shutil.copy(model.service.data_dir / model.name / "1.json", model.service.data_dir / model.name / "2.json")
    assert model.get("@2").status == 404
    assert model.fit(column("aa"), feature("count"), route=NEXT).description["version"] == 3
    assert stray.read_bytes() == model.get("@1/export").body


def test_a_replica_follows_the_writer(service, new):
    model = with_versions(new(), 2)
    point(model, "prod", 1).ok()
    with Service("--read-only", data_dir=service.data_dir) as replica:

        def from_replica():
            return replica.post(f"{model.path}@prod/transform", {"c": "a"})

        assert from_replica().json()["version"] == 1
        point(model, "prod", 2).ok()
        wait_until(lambda: from_replica().json()["version"] == 2)
        delete(model).ok()
        wait_until(lambda: from_replica().status == 404)
        replica.post(model.path + "/fit", column("ab")).error(403, "read_only")
        replica.post("/v1/suggest", column("ab")).ok()
