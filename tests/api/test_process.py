"""Flags, keys, the log, HTTP edges and shutdown."""

import json
import socket
import subprocess

import pytest

from service import BINARY, Client, Service, clean_environment, free_port, wait_until
from tables import column, feature


def run(*arguments, **env):
    return subprocess.run([BINARY, *arguments], env=clean_environment(env), capture_output=True, text=True, timeout=30)


def connect(service, text):
    connection = socket.create_connection(("127.0.0.1", service.port), timeout=20)
    connection.sendall(text.encode())
    return connection


def head(path, *lines):
    return "\r\n".join([f"POST {path} HTTP/1.1", "Host: localhost", *lines, "", ""])


def test_help_version_and_health(service):
    assert "--max-memory" in run("--help").stdout
    assert run("--version").stdout.split() == ["catenc", service.get("/v2").json()["version"]]
    assert run("health", CATENC_PORT=str(service.port)).returncode == 0
    assert run("health", "--port", str(service.port), CATENC_PORT="nonsense").returncode == 0
    assert run("health", f"--port={free_port()}").returncode == 1


@pytest.mark.parametrize(
    ("arguments", "env", "words"),
    [
        (["--host", "0.0.0.0"], {}, "CATENC_API_KEY"),
        (["--host", "0.0.0.0"], {"CATENC_API_KEY": " "}, "CATENC_API_KEY"),
        (["--max-bdy", "1"], {}, "--max-body"),
        (["--max-body", "1X"], {}, "K, M or G"),
        (["--port"], {}, "--port"),
        ([], {"CATENC_READ_ONLY": "maybe"}, "CATENC_READ_ONLY"),
        ([], {"CATENC_API_KEY_FILE": "/dev/null"}, "no key"),
        (["--port", "0", "--data-dir", "/dev/null/data"], {}, "data folder"),
    ],
)
def test_start_up_refusals(arguments, env, words):
    result = run(*arguments, **env)
    assert result.returncode != 0 and words in result.stderr


def test_other_sites_are_kept_out_without_a_key(service):
    own = f"localhost:{service.port}"
    service.get("/v1/models", {"Host": own, "Origin": f"http://{own}"}).ok()
    for headers in (
        {"Origin": "http://example.test"},
        {"Origin": "null"},
        {"Host": "example.test"},
        {"Host": "127.0.0.1.example.test"},
    ):
        service.get("/v1/models", headers).error(403, "forbidden")


def test_keys_and_the_log(tmp_path):
    (tmp_path / "key").write_text("read-secret\r\n")
    with Service(env={"CATENC_API_KEY": "write-secret", "CATENC_READ_KEY_FILE": str(tmp_path / "key")}) as service:
        reader, stranger = (
            Client(service.port, {"Authorization": "Bearer read-secret"}),
            Client(service.port, {"Authorization": "Bearer wrong-secret"}),
        )
        fit = {"features": [feature("dummy")], "records": column(["value-secret", "b"])}
        stranger.post("/v1/models/m/fit", fit).error(401, "unauthorized")
        reader.post("/v1/models/m/fit", fit).error(403, "forbidden")
        service.post("/v1/models/m/fit?missing_values=query-secret", fit, {"Host": "proxy.test"}).ok()
        reader.post("/v1/models/m/transform", {"c": "b"}).ok()
        reader.post("/v1/models/m/transform", {"c": "other-secret"}).error(422, "unknown_category")
        stranger.get("/readyz").ok()
        assert "secret" not in service.log()
        lines = [json.loads(line) for line in service.log().splitlines()[1:]]
        assert [(line["event"], line["status"]) for line in lines] == [
            ("error", 401),
            ("error", 403),
            ("write", 201),
            ("error", 422),
        ]
        assert (lines[2]["model"], lines[2]["version"]) == ("m", 1)


def test_unknown_routes_and_methods(service):
    service.get("/v1/nothing").error(404, "not_found")
    reply = service.get("/v1/models/m/fit")
    reply.error(405, "method_not_allowed")
    assert reply.headers["Allow"] == "POST"
    assert service.request("HEAD", "/healthz").status == 200


@pytest.mark.parametrize(
    "lines",
    [
        ["Content-Length: 2", "Content-Length: 3"],
        ["Transfer-Encoding: gzip, chunked"],
        ["Content-Length: 2", "Transfer-Encoding: chunked"],
    ],
)
def test_a_body_whose_end_is_in_doubt_is_refused(service, lines):
    with connect(service, head("/v1/suggest", *lines)) as connection:
        assert connection.recv(12) == b"HTTP/1.1 400"


def test_a_waiting_or_absurd_upload_is_refused_before_it_is_sent(service):
    for path, lines, status in [
        ("/v1/suggest", [f"Content-Length: {10**12}"], b"413"),
        ("/v1/nothing", ["Content-Length: 9", "Expect: 100-continue"], b"404"),
    ]:
        with connect(service, head(path, *lines)) as connection:
            assert connection.recv(12)[-3:] == status


def test_sigterm_finishes_the_request_in_flight():
    body = json.dumps(column("ab"))
    with Service() as service:
        with connect(
            service, head("/v1/models/m/fit", f"Content-Length: {len(body)}", "Expect: 100-continue")
        ) as connection:
            assert b"100" in connection.recv(100)
            service.process.terminate()
            wait_until(lambda: not service.is_ready())
            connection.sendall(body.encode())
            assert connection.recv(12) == b"HTTP/1.1 201"
        assert service.process.wait(20) == 0
        service.start()
        service.get("/v1/models/m@1").ok()


def test_a_client_that_leaves_cancels_its_fit(tmp_path):
    body = "c,d\n" + "abcdefgh,x\n" * 2_000_000
    with Service(env={"TMPDIR": str(tmp_path)}) as service:
        connect(
            service, head("/v1/models/m/fit_transform?encoder=onehot", f"Content-Length: {len(body)}") + body
        ).close()
        wait_until(
            lambda: service.metric("catenc_connections") == 1
            and not service.metric('catenc_jobs_running{lane="large_write"}')
        )
        assert (list(service.data_dir.iterdir()), list(tmp_path.iterdir())) == ([], [])
