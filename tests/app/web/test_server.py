import json
import os
import signal
import sys
import threading
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from soroban_memory.app.web.server import Server
from soroban_memory.app.web.site import Site
from soroban_memory.store.snapshot import Snapshot
from support.pages import CONTRACT, running_ui, sample
from support.workspaces import workspace, write_files


@pytest.fixture
def server(project):
    with Server(Site(Snapshot(project, sample()), watching=True), 0) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.site.close()
        server.shutdown()


def ask(url, path="/", method="GET", headers=None):
    connection = HTTPConnection(urlsplit(url).netloc, timeout=60)
    query = urlsplit(url).query
    connection.request(method, f"{path}{'&' if '?' in path else '?'}{query}", headers=headers or {})
    return closing(connection.getresponse())


def events(response):
    while line := response.readline().decode():
        if line.startswith("event: "):
            yield line[7:].strip(), json.loads(response.readline()[6:])


def test_the_page_is_served_on_loopback_with_a_policy(server):
    assert server.server_address[0] == "127.0.0.1"
    with ask(server.url) as response:
        assert response.read().decode() == server.site.page.html
        policy = response.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy


@pytest.mark.parametrize(
    ("method", "path", "headers", "status"),
    [
        ("HEAD", "/", {}, 200),
        ("GET", "/?x=1", {"Host": "localhost:PORT", "Origin": "http://localhost:PORT"}, 200),
        ("GET", "/", {"Sec-Fetch-Site": "none"}, 200),
        ("GET", "/", {"Host": "other.invalid:PORT"}, 403),
        ("GET", "/", {"Host": "127.0.0.1:1"}, 403),
        ("GET", "/events", {"Origin": "http://other.invalid"}, 403),
        ("GET", "/", {"Origin": "null"}, 403),
        ("GET", "/", {"Sec-Fetch-Site": "cross-site"}, 403),
        ("GET", "/", {"Sec-Fetch-Site": "same-site"}, 403),
        ("POST", "/", {}, 405),
        ("PATCH", "/events", {}, 405),
        ("GET", "/../Cargo.toml", {}, 404),
    ],
)
def test_guards(server, method, path, headers, status):
    headers = {name: value.replace("PORT", str(server.port)) for name, value in headers.items()}
    with ask(server.url, path, method, headers) as response:
        assert response.status == status
        assert (b"Payroll" in response.read()) == (status == 200 and method == "GET")


@pytest.mark.parametrize("path", ["/", "/events", "/other"])
@pytest.mark.parametrize("query", ["", "?token=", "?token=wrong", "?token=%C3%A9", "?ticket="])
@pytest.mark.parametrize("headers", [{}, {"Sec-Fetch-Site": "cross-site"}])
def test_without_the_token_nothing_is_told(server, path, query, headers):
    with ask(server.url.partition("?")[0] + query, path, headers=headers) as response:
        assert response.status == (403 if headers else 401)
        told = response.read().decode() + str(response.headers)
    assert "Payroll" not in told and server.token not in told


def test_the_token_may_come_as_a_header(server):
    with ask(server.url.partition("?")[0], headers={"Authorization": f"Bearer {server.token}"}) as response:
        assert response.status == 200


def test_the_address_on_the_browsers_command_line_works_once(server):
    url = server.one_time_url()
    assert server.token not in url
    with ask(url) as first, ask(url) as second:
        assert (first.status, first.headers["Location"], second.status) == (303, server.url, 401)


def test_a_tab_reloads_only_when_the_drawing_changed(server, project):
    site = server.site
    with ask(server.url, "/events") as response:
        stream = events(response)
        assert next(stream)[0] == "hello"
        site.scanning()
        site.scanned(Snapshot(project, sample(line=30)))
        assert [next(stream)[0] for _ in range(2)] == ["scanning", "scanned"]
        assert "lib.rs:30" in site.page.html
        site.failed("The disk is full.")
        name, status = next(stream)
        assert (name, status["state"], status["failure"]) == ("scan-failed", "STALE", "The disk is full.")
        mended = sample()
        mended.findings.clear()
        site.scanned(Snapshot(project, mended))
        site.close()
        assert [(name, status["state"]) for name, status in stream] == [
            (name, "LIVE") for name in ("reload", "scanned", "bye")
        ]


def test_failures_to_start(server, project, cli):
    assert cli("ui", "--no-open").code == 1
    cli("init")
    taken = cli("ui", "--no-open", "--port", server.port)
    assert (taken.code, "Choose another" in taken.err) == (1, True)
    assert cli("ui", "--port", "70000").code == 2


@pytest.mark.parametrize(("flags", "stop"), [([], signal.SIGTERM), (["--watch"], signal.SIGINT)])
def test_an_edit_is_served_and_one_signal_stops_it(project, cli, flags, stop):
    write_files(project.root, workspace(CONTRACT))
    cli("scan", "--offline")
    index = (project.vault / "index.json").read_bytes()
    with running_ui(project, *flags) as ui, ask(ui.url, "/events") as response:
        stream = events(response)
        write_files(project.root, workspace(CONTRACT.replace("// more", "pub fn empty_it(e: Env) {}")))
        if flags:
            next(name for name, _ in stream if name == "reload")
        with ask(ui.url) as page:
            assert b"empty_it" in page.read()
        ui.send_signal(stop)
        assert [name for name, _ in stream][-1] == "bye"
        assert (ui.wait(30), "Traceback" in ui.stderr.read()) == (0, False)
    assert (project.vault / "index.json").read_bytes() == index


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lets a signal be aimed at another process's thread")
def test_a_signal_that_another_thread_takes_stops_it_too(project, cli):
    write_files(project.root, workspace(CONTRACT))
    cli("scan", "--offline")
    with running_ui(project) as ui:
        with ask(ui.url) as page:
            page.read()
        os.kill(min({*map(int, os.listdir(f"/proc/{ui.pid}/task"))} - {ui.pid}), signal.SIGINT)
        assert ui.wait(20) == 0
