"""The server as other programs see it, and its figures beside the command's."""

import html
import io
import re
import socket
import subprocess
import sys
import threading
import time
import zipfile
from concurrent.futures import CancelledError

import httpx
import pytest

from tests.terminal.studio.serving import Server, add_example, run_typed
from wayworks.common.parallel import Workers, parallel_map
from wayworks.terminal import example
from wayworks.terminal.studio.figures import jobs
from wayworks.terminal.studio.figures.calls import Call

TOKEN = "a-token-only-for-this-test"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("routes") / "project", "--token", TOKEN)
    yield server
    server.stop()


@pytest.fixture
def client(server):
    add_example(server.emptied())
    with httpx.Client(
        base_url=server.address, headers={"Authorization": f"Bearer {TOKEN}"}, timeout=120
    ) as client:
        yield client


def figures(client, panel):
    while "html" not in (answer := client.post(f"/api/panels/{panel}").json()):
        pass
    return answer["html"]


@pytest.mark.parametrize(
    ("panel", "query"), [("what-if", "what_if=scenario.toml&roster=rosters/Copy.csv"), ("plan", "")]
)
def test_the_download_is_what_the_command_writes_and_the_page_shows(client, server, tmp_path, panel, query):
    client.post("/api/answer", json={"section": "inputs", "option": "seed", "value": "3"}).raise_for_status()
    client.post("/api/rosters", json={"title": "Copy"}).raise_for_status()
    page = html.unescape(figures(client, f"{panel}?{query}"))
    out = run_typed(re.search("<pre>(.*)</pre>", page)[1], server.folder, tmp_path)
    packed = zipfile.ZipFile(
        io.BytesIO(client.post(f"/api/panels/{panel}/downloads/results.zip?{query}").content)
    )
    assert {name: packed.read(name) for name in packed.namelist()} == {
        each.name: each.read_bytes() for each in out.iterdir()
    }
    findings = re.findall(
        "<dd>(.*?)</dd>", html.unescape((out / "report.html").read_text().partition("</dl>")[0])
    )
    assert len(findings) > 4
    assert all(each in page for each in findings if "--" not in each)


def test_a_copy_of_the_usual_roster_changes_no_figure(client):
    client.post("/api/rosters", json={"title": "Copy"}).raise_for_status()
    copied, usual = (
        client.post(f"/api/panels/forecast/downloads/processes.csv?{each}")
        for each in ("roster=rosters/Copy.csv", "")
    )
    assert copied.text == usual.text


def test_a_plain_layout_gives_the_figures_that_were_assumed(client, server):
    (server.folder / "terminal.toml").unlink()
    assumed = client.post("/api/panels/forecast/downloads/processes.csv").text
    client.post("/api/terminal/assumed", json={"base": "absent"}).raise_for_status()
    assert client.post("/api/panels/forecast/downloads/processes.csv").text == assumed


def test_a_stale_digest_is_refused_and_changes_nothing(client, server):
    first = client.put("/api/inputs/counts", content=b"time,pax\n1,2\n").json()
    assert client.post("/api/inputs/counts/rows", content=b"time,pax\n3,4\n").status_code == 200
    assert (
        client.put("/api/inputs/counts", content=b"late", headers={"If-Match": first["digest"]}).status_code
        == 409
    )
    assert client.put("/api/inputs/counts", content=b"").status_code == 422
    assert (server.folder / "counts.csv").read_text() == "time,pax\n1,2\n3,4\n"


def test_no_request_reaches_a_file_that_the_page_does_not_list(client, server):
    private = server.folder.with_name("private.toml")
    private.write_text('name = "Private"')
    (server.folder / "notes.md").write_text("Private")
    for name in ("../private.toml", str(private), "what-ifs/../../private.toml", "notes.md"):
        answers = [
            client.get("/api/file", params={"name": name}),
            client.post("/api/form", json={"file": name}),
            client.post("/api/remove", json={"name": name, "base": ""}),
            client.post("/api/use", json={"role": "terminal", "name": name}),
            client.post("/api/restore", json={"version": name, "base": ""}),
        ]
        assert [each.status_code for each in answers] == [422] * 5
        pages = [
            client.get("/files", params={"file": name}).text,
            figures(client, f"forecast?what_if={name}"),
        ]
        assert not any("Private" in each for each in pages)
    assert (
        client.put("/api/inputs/terminal?name=../private.toml", content=b"new").json()["file"]
        == "private.toml"
    )
    assert private.read_text() == 'name = "Private"'


def test_a_damaged_project_file_can_be_mended_in_the_page(client, server):
    (server.folder / "wayworks.toml").write_text("format = [")
    assert "not valid TOML" in client.get("/forecast").text
    base = client.post("/api/form", json={"file": "wayworks.toml"}).json()["base"]
    edits = [{"action": "rewrite", "text": "format = 1"}]
    assert client.post("/api/form", json={"file": "wayworks.toml", "base": base, "edits": edits}).json()[
        "saved"
    ]
    assert [client.get(each).status_code for each in ("/files", "/files?days=0", "/nothing")] == [
        200,
        400,
        404,
    ]


def test_work_stops_once_nobody_waits_for_it(monkeypatch):
    stopped = threading.Event()

    def endless(_call):
        try:
            for _ in parallel_map(time.sleep, iter(lambda: 0.01, None), Workers(1)):
                pass
        except CancelledError:
            stopped.set()
            raise

    monkeypatch.setattr(jobs, "answer", endless)
    all_jobs, calls = jobs.Jobs(), (Call("plan", ()),)
    job = all_jobs.join(calls)
    with job.awaited():
        job.let_go()
        assert not stopped.wait(0.5)
        assert all_jobs.join(calls) is job
    job.let_go()
    assert job.future.result(timeout=60) is None
    assert stopped.is_set()


def test_a_dropped_connection_changes_nothing_and_logs_nothing(client, server):
    with socket.create_connection(("127.0.0.1", int(server.port))) as connection:
        head = f"PUT /api/inputs/schedule?token={TOKEN} HTTP/1.1\r\nHost: localhost\r\n"
        connection.sendall(f"{head}Content-Length: 900\r\n\r\nhalf".encode())
        client.get("/api/stamp")
    client.get("/files")
    assert (server.folder / "schedule.csv").read_bytes() == example.SCHEDULE.read_bytes()
    assert "Traceback" not in server.log.read_text()


def test_other_origins_and_large_or_unmeasured_bodies_are_refused(client, server):
    assert client.get("/api/stamp", headers={"Origin": server.address}).status_code == 200
    for origin in ("http://elsewhere.example", "null"):
        assert client.put("/api/inputs/counts", content=b"a", headers={"Origin": origin}).status_code == 403
    assert client.put("/api/inputs/counts", content=bytes(50_000_001)).status_code == 413
    assert client.put("/api/inputs/counts", content=iter([b"time"])).status_code == 411


def test_a_token_is_asked_of_everyone_once_there_is_one(server):
    with httpx.Client(base_url=server.address) as visitor:
        assert [visitor.get(each).status_code for each in ("/", "/?token=wrong", "/static/main.js")] == [
            401
        ] * 3
        assert visitor.get("/", params={"token": TOKEN}, follow_redirects=True).status_code == 200


def test_another_address_needs_a_token(tmp_path):
    command = [sys.executable, "-m", "wayworks", "terminal", "serve", tmp_path, "--host", "127.0.0.2"]
    done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=60)
    assert (done.returncode, "needs a token" in done.stderr) == (2, True)
