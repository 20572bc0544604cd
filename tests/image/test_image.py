"""Builds the Dockerfile with buildah on an mmdebstrap base, so that it needs no engine or registry, and runs it."""

import contextlib
import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

from service import ROOT, Client, free_port, wait_until
from tables import column, feature


@pytest.fixture(scope="module")
def buildah(tmp_path_factory):
    folder = tmp_path_factory.mktemp("image")
    command = [
        "env",
        "BUILDAH_ISOLATION=chroot",
        "buildah",
        "--storage-driver=vfs",
        f"--root={folder}/store",
        f"--runroot={folder}/run",
    ]

    def run(*arguments):
        return subprocess.check_output([*command, *map(str, arguments)], text=True).strip()

    run.command = command
    slim = [f"--dpkgopt=path-exclude=/usr/share/{part}/*" for part in ("doc", "man", "locale", "info")]
    subprocess.run(["mmdebstrap", "--quiet", "--variant=apt", *slim, "trixie", folder / "base.tar"], check=True)
    base = run("from", "scratch")
    run("add", "-q", base, folder / "base.tar", "/")
    run("config", "--env", "PATH=/usr/local/bin:/usr/sbin:/usr/bin", base)
    run("commit", "-q", "--rm", base, "base")
    run("bud", "-q", "--format=docker", "--build-arg=BASE=localhost/base", "-t", "catenc", ROOT)
    print("\n" + run("images", "--format={{.Name}} {{.Size}}"))
    yield run
    run("rm", "--all")
    run("rmi", "--all", "--force")


class Container:
    def __init__(self, buildah):
        self.buildah, self.name = buildah, buildah("from", "--pull-never", "localhost/catenc")
        self.config = json.loads(buildah("inspect", "--type=image", "localhost/catenc"))["Docker"]["config"]

    def command(self, words, env, volume=None):
        # The container shares this machine's network, so it is kept on loopback.
        options = [f"--env={name}={value}" for name, value in env.items()] + [f"--volume={volume}"] * bool(volume)
        return [*self.buildah.command, "run", *options, self.name, "--", *words]

    @contextlib.contextmanager
    def serving(self, volume=None, **env):
        client = Client(free_port(), {"Authorization": "Bearer key"})
        env |= {"CATENC_HOST": "127.0.0.1", "CATENC_PORT": client.port}
        process = subprocess.Popen(
            self.command(self.config["Entrypoint"] + self.config["Cmd"], env, volume), start_new_session=True
        )
        try:
            wait_until(client.is_ready)
            subprocess.run(self.command(self.config["Healthcheck"]["Test"][1:], env), check=True)
            yield client
            os.kill(server_pid(client.port), signal.SIGTERM)
            assert process.wait(20) == 0
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def server_pid(port):
    for pid in subprocess.check_output(["pgrep", "-x", "catenc"], text=True).split():
        if f"CATENC_PORT={port}\0".encode() in Path(f"/proc/{pid}/environ").read_bytes():
            return int(pid)
    raise AssertionError("the container's server is not running")


def test_fit_restart_and_transform_as_non_root(buildah, tmp_path):
    container, record = Container(buildah), {"c": "東京"}
    os.chown(tmp_path, 10001, 0)
    with container.serving(CATENC_API_KEY="key") as client:
        body = "c\n東京\n大阪\n".encode("cp932")
        client.post("/v1/models/m/fit", body, {"Content-Type": "text/csv; charset=shift_jis"}).ok()
        client.post("/v1/models/n/fit", {"features": [feature("count")], "records": column("a" * 1_000_000)}).ok()
        before = client.post("/v1/models/m/transform", record).ok().body
    subprocess.run(container.command(["cp", "-a", "/data/m", "/copy"], {}, f"{tmp_path}:/copy"), check=True)
    assert (tmp_path / "m/1.json").stat().st_uid == 10001
    with container.serving(CATENC_API_KEY="key") as client:
        assert client.post("/v1/models/m/transform", record).ok().body == before

    # As SageMaker starts it: the argument `serve`, and the models on a read-only mount.
    assert container.config["Cmd"] == ["serve"]
    settings = {
        "CATENC_DATA_DIR": "/opt/ml/model",
        "CATENC_READ_ONLY": "true",
        "CATENC_NO_AUTH": "true",
        "CATENC_DEFAULT_MODEL": "m@1",
    }
    with container.serving(f"{tmp_path}:/opt/ml/model:ro", **settings) as client:
        client.post("/ping", "").ok()
        assert client.post("/invocations", {"instances": [record]}).ok().json() == {"predictions": [[0, 1]]}


def test_without_a_key_it_refuses_to_start(buildah):
    container = Container(buildah)
    result = subprocess.run(
        container.command(container.config["Entrypoint"], {}), capture_output=True, text=True, timeout=60
    )
    assert result.returncode != 0 and "CATENC_API_KEY" in result.stderr


def test_compose_accepts_the_file_and_asks_for_a_key():
    command = [os.environ["COMPOSE"], "-f", ROOT / "docker/compose.yaml", "config", "--format=json"]
    services = json.loads(subprocess.check_output(command, env=os.environ | {"CATENC_API_KEY": "key"}))["services"]
    assert sorted(services) == ["nginx", "replica-1", "replica-2", "writer"]
    assert (
        "CATENC_API_KEY"
        in subprocess.run(command, env=os.environ | {"CATENC_API_KEY": ""}, capture_output=True, text=True).stderr
    )
