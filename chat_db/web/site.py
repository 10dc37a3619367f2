"""What every page can reach: the warehouse, its jobs, the schedule and the console."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from flask import current_app, redirect, render_template, request, url_for
from werkzeug import Response

from chat_db import templating
from chat_db.api import Api, Console, Limits
from chat_db.errors import ChatDbError
from chat_db.jobs.queue import Jobs
from chat_db.jobs.schedule import Schedule
from chat_db.templating.bidi import has_hebrew
from chat_db.web import access

DEMO = "demo"  # its folder in the warehouse's, and its place among the pages


@dataclass(frozen=True)
class Site:
    warehouse: Api  # read-only: pages open and close the file all the time, which drops the lock of a write
    jobs: Jobs
    schedule: Schedule
    console: Console
    private: Path
    is_demo: bool

    @classmethod
    def of(
        cls,
        folder: Path,
        limits: Limits,
        every: str | None = None,
        cron: str | None = None,
        log: Callable[[str], None] = print,
        is_demo: bool = False,
    ) -> "Site":
        warehouse, private = Api(folder, read_only=True), access.private_folder(folder)
        jobs = Jobs(folder, private / "jobs.json", log)
        return cls(warehouse, jobs, Schedule(jobs, every, cron), warehouse.console(limits), private, is_demo)


def site() -> Site:
    return current_app.extensions["chat-db"]


def start(title: str, task: str, then: str, /, **arguments: Any) -> Response:
    """Has a job done, and shows its progress until the page can go on to `then`."""
    job = site().jobs.submit(title, task, then, **arguments)
    if has_hebrew(title):
        job.names = [name for name in site().warehouse.query(templating.NAMES)["name"] if name in title]
    return redirect(url_for("jobs.job", number=job.number), 303)


def render_results(template: str, **context: object) -> str:
    """A page that shows words or results, under a warning if the correction files are ahead of the warehouse."""
    warehouse = site().warehouse
    names = warehouse.query(templating.NAMES)["name"].to_list()
    try:
        reason = warehouse.outdated()
        warning = reason and f"{reason} These pages show that only after the next `chat-db refresh`."
    except ChatDbError as error:
        warning = str(error)
    return render_template(template, names=names, warning=warning, **context)


@dataclass(frozen=True)
class Pages:
    """One page of a long list."""

    number: int
    size: int
    total: int

    @classmethod
    def asked(cls, size: int, total: int, default: int = 1) -> "Pages":
        last = cls(1, size, total).last
        return cls(min(max(request.args.get("page", default, type=int), 1), last), size, total)

    @property
    def last(self) -> int:
        return max(1, -(-self.total // self.size))

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size
