"""docker/nginx.conf, in a real nginx on loopback, before a writer and two replicas."""

import contextlib
import os
import shutil
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

from service import ROOT, Client, Service, free_port, wait_until
from tables import column, feature

KEY = {"CATENC_API_KEY": "key"}


@contextlib.contextmanager
def nginx(folder, upstreams):
    client, site = Client(free_port(), {"Authorization": "Bearer key"}), (ROOT / "docker/nginx.conf").read_text()
    for name, service in upstreams.items():
        site = site.replace(f"server {name}:8080", f"server 127.0.0.1:{service.port}")
    site = site.replace("listen 8080", f"listen 127.0.0.1:{client.port}")
    paths = "".join(
        f"{kind}_temp_path {folder}/{kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ access_log off; {paths}\n{site} }}"
    )
    program = shutil.which("nginx", path=os.environ["PATH"] + ":/usr/sbin")
    process = subprocess.Popen([program, "-e", folder / "error.log", "-c", folder / "nginx.conf"])
    try:
        wait_until(client.is_ready)
        yield client
    finally:
        process.terminate()
        process.wait()


def test_promotion_and_restarts_under_load_fail_no_request(tmp_path):
    with contextlib.ExitStack() as stack:
        writer = stack.enter_context(Service(env=KEY))
        replicas = [stack.enter_context(Service("--read-only", env=KEY, data_dir=writer.data_dir)) for _ in range(2)]
        front = stack.enter_context(
            nginx(tmp_path, {"writer": writer, "replica-1": replicas[0], "replica-2": replicas[1]})
        )
        for version in 1, 2:
            front.post(
                "/v1/models/m/fit?new_version=true", {"features": [feature("count")], "records": column("a" * version)}
            ).ok()
        front.request("PUT", "/v1/models/m/aliases/prod", {"version": 1}).ok()
        done, seen = threading.Event(), []

        def load():
            for _ in range(100_000):
                reply = front.post("/v1/models/m@prod/transform", column("a" * 200)).ok()
                version = reply.json()["version"]
                assert reply.json()["data"] == [[version]] * 200 and reply.headers["Catenc-Model"] == f"m@{version}"
                seen.append(version)
                if done.is_set():
                    return

        threads = stack.enter_context(ThreadPoolExecutor(6))
        clients = [threads.submit(load) for _ in range(6)]
        stack.callback(done.set)
        for turn, version in enumerate([2, 1, 2, 1]):
            front.request("PUT", "/v1/models/m/aliases/prod", {"version": version}).ok()
            replicas[turn % 2].restart()
            wait_until(lambda v=version: seen[-50:] == [v] * 50)
        done.set()
        for client in clients:
            client.result()
        print(f"{len(seen)} requests")
