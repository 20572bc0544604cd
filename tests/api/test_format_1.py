"""format_1/data is a folder as format 1 stored it. Every release must serve it with the same bytes.

Never regenerate it: format_1/replies.json holds requests, and the replies that clients were given.
"""

import json
import shutil
from pathlib import Path

import pytest

from service import Service

FOLDER = Path(__file__).parent / "format_1"
EXCHANGES = json.loads((FOLDER / "replies.json").read_text())


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    with Service(data_dir=shutil.copytree(FOLDER / "data", tmp_path_factory.mktemp("format_1") / "data")) as service:
        yield service


@pytest.mark.parametrize("exchange", EXCHANGES, ids=lambda exchange: exchange["path"])
def test_same_reply(stored, exchange):
    assert (
        stored.request("POST" if exchange["body"] else "GET", exchange["path"], exchange["body"]).ok().body.decode()
        == exchange["reply"]
    )


@pytest.mark.parametrize(
    "file", sorted(FOLDER.glob("data/*/[0-9].json")), ids=lambda file: f"{file.parent.name}@{file.stem}"
)
def test_files_export_import_and_merge(stored, new, file):
    ref, copy = f"{file.parent.name}@{file.stem}", new(stored)
    assert stored.get(f"/v1/models/{ref}/export").ok().body == file.read_bytes()
    assert (
        copy.post("/import", file.read_bytes()).ok().json()["fingerprint"]
        == stored.get(f"/v1/models/{ref}").json()["fingerprint"]
    )
    assert new(stored).post("/merge", {"models": [ref, ref]}).ok().json()["rows"] == 2 * copy.get().json()["rows"]


def test_numbers_go_on_after_a_deleted_model(stored):
    assert stored.post("/v1/models/deleted/fit", [{"c": "a"}, {"c": "b"}]).ok().json()["version"] == 2
