"""The manual's curl examples run, and its links and lists match the product."""

import json
import re
import subprocess

import pytest

from service import BINARY, ROOT, Service

PAGES = [
    "README.md",
    "server/API.md",
    "server/RECORDS.md",
    "lib/encoders/README.md",
    "lib/README.md",
    "docker/README.md",
    "tests/bench/README.md",
]


def read(page):
    return (ROOT / page).read_text()


@pytest.mark.parametrize("page", ["README.md", "server/API.md", "lib/encoders/README.md"])
def test_examples_give_what_the_page_shows(page):
    """A comment below a command holds keys of its reply."""
    script = "".join(block for block in re.findall(r"```sh\n(.*?)```", read(page), re.S) if "curl " in block)
    script = re.sub(r"^# (\{.*)$", r"echo 'expect \1'", script, flags=re.M)
    with Service() as service:
        script = 'curl() { command curl -sS "$@"; echo; }\n' + script.replace(
            "localhost:8080", f"127.0.0.1:{service.port}"
        )
        lines = [line for line in subprocess.check_output(["bash", "-ec", script], text=True).splitlines() if line]
    checks = [
        (json.loads(reply), json.loads(shown[7:]))
        for reply, shown in zip(lines, lines[1:])
        if shown.startswith("expect ")
    ]
    assert checks
    for reply, shown in checks:
        assert {key: reply.get(key) for key in shown} == shown, reply


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for file, heading in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", read(page)):
        target = (ROOT / page).parent / file if file else ROOT / page
        assert target.exists(), file
        assert not heading or re.search(f"^#+ {heading.replace('-', ' ')}$", target.read_text(), re.M | re.I), heading


def test_every_encoder_option_and_flag_is_documented(service):
    for encoder in service.get("/v1/encoders").json()["encoders"]:
        for name in encoder["name"], *(option["name"] for option in encoder["options"]):
            assert f"`{name}`" in read("lib/encoders/README.md")
    for flag in re.findall(r"^  (--[a-z-]+)", subprocess.check_output([BINARY, "--help"], text=True), re.M):
        assert f"`{flag}`" in read("docker/README.md")
