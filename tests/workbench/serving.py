"""The pages for tests: in this process, where a job is done at once, and as the real service."""

import os
import re
import shutil
import subprocess
from contextlib import closing, contextmanager
from dataclasses import asdict

import httpx
import pytest
from lxml import html

from chat_db import ChatDbError
from chat_db.api import Api, Limits
from chat_db.jobs.queue import RUNNING, WAITING
from chat_db.jobs.tasks import TASKS
from chat_db.web.app import create_app
from chat_db.web.site import Site
from tests.support import command

KEY = "0123456789abcdef" * 3
PATIENCE = 240  # seconds; only a failure waits that long


def client_of(warehouse, with_key=True):
    site = Site.of(warehouse.folder, Limits(), "never")
    app = create_app(site, KEY)

    @app.after_request
    def do_the_jobs(response):
        for job in (each for each in site.jobs.all() if each.state == WAITING):
            job.state = RUNNING
            try:
                end = {"outcome": asdict(TASKS[job.task](Api(warehouse.folder), **job.arguments))}
            except ChatDbError as error:
                end = {"error": str(error)}
            site.jobs._end(job, end)
        return response

    client = app.test_client()
    if with_key:
        client.get("/report.css", query_string={"key": KEY})
    return client


def visit(client, address, **arguments):
    response = client.get(address, query_string=arguments or None, follow_redirects=True)
    assert response.status_code == 200, response.text
    return html.fromstring(response.text)


def send(client, address, data=None):
    """The page at which a form ends."""
    return html.fromstring(client.post(address, data=data, follow_redirects=True).text)


def said(page):
    return " ".join(page.text_content().split())


def program(*names):
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    return (pytest.fail if os.environ.get("CHAT_DB_TEST_ALL") else pytest.skip)(
        f"{names[0]} is not on the PATH"
    )


class Service:
    def __init__(self, process):
        self.process = process
        self.address = re.search(r"http://127\.0\.0\.1:\d+/\?key=\w+", process.stdout.readline())[0]
        self.origin, self.key = self.address.split("/?key=")
        self.http = httpx.Client(
            base_url=self.origin, trust_env=False, timeout=PATIENCE, follow_redirects=True
        )
        self.http.get("/report.css", params={"key": self.key}).raise_for_status()


@contextmanager
def serving(warehouse, *options):
    arguments = command(warehouse, "serve", "--port", 0, *options or ["--every", "never"])
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            service = Service(process)
            with closing(service.http):
                yield service
        finally:
            was_running = process.poll() is None
            process.terminate()
        assert process.wait(60) == 0 or not was_running
