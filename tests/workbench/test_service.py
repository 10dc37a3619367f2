"""The service as a process: its key, its jobs, and what a kill leaves."""

import os
import re
import socket
import stat
import subprocess
import sys
import time

import httpx
import psutil
import pytest

from chat_db import ChatDbError, Warehouse
from chat_db.demo import run
from chat_db.jobs import tasks
from chat_db.jobs.queue import Jobs
from chat_db.web import access, launcher
from tests.service import corpus
from tests.support import chat_db
from tests.workbench.serving import KEY, PATIENCE, client_of, serving

READER = """
import duckdb, sys
connection = duckdb.connect(sys.argv[1], read_only=True)
while True:
    print(connection.execute("select count(*) from works").fetchone()[0], flush=True)
    if not sys.stdin.readline():
        break
"""
QUICK = {"work.work": "alef", "work.from": "", "work.to": "", "features": "function-words"} | corpus.QUICK


def wait_for(service, address, words):
    deadline = time.monotonic() + PATIENCE
    while words not in (page := service.http.get(address).raise_for_status().text):  # it answers throughout
        assert time.monotonic() < deadline
        time.sleep(0.3)
    return page


def test_a_dropped_work_reruns_its_study_while_another_process_reads(warehouse, texts):
    holding = [sys.executable, "-c", READER, str(warehouse.database.path)]
    with (
        subprocess.Popen(holding, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as reader,
        serving(warehouse, "--every", "5s") as service,
    ):
        assert reader.stdout.readline() == "4\n"
        wait_for(service, "/schedule", "Nothing was changed")
        assert "work?name=new" not in service.http.get("/").text
        (texts.parent / "new.txt").write_text(corpus.text("Hillel", 1), encoding="utf-8")
        (texts.parent / "new.txt").rename(texts / "new.txt")
        assert any("Reran 'open'" in line for line in service.process.stdout)
        assert "work?name=new" in service.http.get("/").text
        assert "mean accuracy for new is new" in service.http.get("/schedule").text
        assert corpus.runs(warehouse) == {"open": 2, "closed": 1}
        assert reader.communicate("again\n")[0] == "4\n"  # it still has the snapshot that it opened


def test_a_taken_port_is_named(warehouse):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(ChatDbError, match="--port"):
        warehouse.serve(taken.getsockname()[1])


def test_a_killed_service_loses_nothing_that_it_confirmed(warehouse):
    text = corpus.text("Hillel", 1).encode()
    with serving(warehouse) as service:
        assert "already" in chat_db(warehouse, "serve", "--port", 0).stdout  # and it names the first
        upload = service.http.post("/uploads", files={"files": ("new.txt", text)}).url.path
        endless = service.http.post(
            "/ask/unmask", data=QUICK | {"repeats": 10**7, "name": "endless"}
        ).url.path
        service.http.post("/ask/unmask", data=QUICK | {"name": "waiting"})
        service.http.post(upload)
        wait_for(service, f"{endless}/progress", "Unmasking")
        assert "alef" in service.http.get("/").text
        (worker,) = psutil.Process(service.process.pid).children()
        with socket.create_connection(("127.0.0.1", httpx.URL(service.origin).port)) as halfway:
            head = (
                f"POST /uploads?key={service.key} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 999999\r\n"
            )
            part = '--a\r\nContent-Disposition: form-data; name="files"; filename="half.txt"\r\n\r\n'
            halfway.sendall(
                f"{head}Content-Type: multipart/form-data; boundary=a\r\n\r\n{part}".encode() + text
            )
            service.process.kill()
            service.process.wait()
        deadline = time.monotonic() + 30
        while worker.is_running() and worker.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.1)
    assert corpus.states(warehouse) == {"open": "current", "closed": "current"}

    with serving(warehouse) as again:
        assert again.key == service.key
        wait_for(again, f"{endless}/progress", "Unmasking")
        assert "It was stopped" in again.http.post(f"{endless}/cancel").text
        wait_for(again, "/", "work?name=new")
    assert corpus.runs(warehouse) == {"open": 1, "closed": 1, "waiting": 1}
    assert [path.read_bytes() for path in (warehouse.folder / "uploads").rglob("*.*")] == [text]


def test_the_demo_has_pages_of_its_own_and_takes_no_texts(warehouse, monkeypatch):
    monkeypatch.setattr(run, "STEPS", run.STEPS[-1:])
    tasks.demo(Warehouse(warehouse.folder / "demo"))
    with serving(warehouse) as service:
        page = service.http.get("/demo/study", params={"name": "map"}).text
        assert "This is the demo" in page and 'href="/demo/passages?' in page and "alef" not in page
        assert "Responsa A" not in service.http.get("/").text
        assert service.http.post("/demo/uploads", files={"files": ("a.txt", "שלום")}).url.path.startswith(
            "/uploads/"
        )
        assert httpx.get(f"{service.origin}/demo/", trust_env=False).status_code == 403


def test_a_job_that_was_cut_off_twice_is_given_up_and_a_second_click_adds_none(tmp_path):
    jobs = Jobs(tmp_path, tmp_path / "jobs.json")
    job = jobs.submit("Refreshing", "refresh", "/")
    assert jobs.submit("Refreshing", "refresh", "/") is job
    for attempts, state in ((1, "waiting"), (2, "failed")):
        job.state, job.attempts = "running", attempts
        jobs._save(jobs.all())
        assert [each.state for each in Jobs(tmp_path, tmp_path / "jobs.json").all()] == [state]


def test_no_page_answers_without_the_key_and_no_form_to_another_site(warehouse):
    stranger, owner = client_of(warehouse, with_key=False), client_of(warehouse)
    foreign = [
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "document"},
    ]
    rules = list(owner.application.url_map.iter_rules())
    assert len(rules) > 30
    for rule in rules:
        address = re.sub(r"<(?:any\((\w+).*?|.*?)>", lambda found: found[1] or "1", rule.rule)
        for method in rule.methods & {"GET", "POST"}:
            for key in ({}, {"key": KEY[:-1]}, {"key": "מפתח"}):
                refusal = stranger.open(address, method=method, query_string=key)
                assert (refusal.status_code, "Set-Cookie" in refusal.headers) == (403, False)
        for headers in foreign * ("POST" in rule.methods):
            assert owner.post(address, headers=headers).status_code == 403
    assert "Avraham" in stranger.get("/", query_string={"key": KEY}).text
    assert not owner.application.extensions["chat-db"].jobs.all()


@pytest.mark.skipif(os.name == "nt", reason="Windows guards the profile by other means")
def test_the_browser_is_opened_and_the_key_is_its_owners_alone(tmp_path, monkeypatch):
    warehouse, opened = Warehouse(tmp_path / "my $ warehouse"), tmp_path / "opened"
    monkeypatch.setenv("BROWSER", f"sh -c 'echo \"$0\" > {opened}.new; mv {opened}.new {opened}' %s")
    with serving(warehouse, "--browser", "--every", "never") as service:
        assert "a new, empty warehouse" in service.process.stdout.readline()
        assert "Drop files" in service.http.get("/").text
        assert "double-click" in service.process.stdout.readline()
        again = subprocess.run([launcher.write(warehouse.folder)], capture_output=True, text=True, check=True)
        assert service.address in again.stdout
    private = access.private_folder(warehouse.folder)
    assert opened.read_text().strip() == (private / "open.html").as_uri()
    holders = [path for path in private.iterdir() if service.key in path.read_text()]
    assert {stat.S_IMODE(path.stat().st_mode) for path in holders} == {0o600} and len(holders) == 3
    assert not any(
        service.key.encode() in path.read_bytes() for path in warehouse.folder.iterdir() if path.is_file()
    )
