"""Jobs, done one at a time in their order. They are on the disk before they are confirmed, and outlast the service.

Each is a child process: the serving process has to stay a reader, because closing any of its connections would drop
the lock that a write holds. They take turns because on Windows a study's reading would stop another's write.
"""

import json
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from chat_db.errors import ChatDbError
from chat_db.files import save_whole
from chat_db.jobs.tasks import Outcome

KEPT = 40  # that have ended
ATTEMPTS = 2  # so that a job which takes the service down does not do so for ever
WAITING, RUNNING, DONE, FAILED, CANCELLED = "waiting", "running", "done", "failed", "cancelled"


@dataclass
class Job:
    number: int
    title: str
    task: str
    arguments: dict[str, Any]
    then: str | None  # the address to go on to; None for a job of the schedule
    names: list[str] = field(default_factory=list)  # in its title, for a page to keep whole
    state: str = WAITING
    attempts: int = 0
    began: float = 0
    step: str = ""
    share: float | None = None  # of that step
    outcome: Outcome = field(default_factory=Outcome)
    error: str | None = None
    is_seen: bool = False

    @property
    def is_active(self) -> bool:
        return self.state in (WAITING, RUNNING)

    @property
    def seconds(self) -> int:
        return int(time.time() - self.began)

    @property
    def has_news(self) -> bool:
        return bool(self.error or self.outcome.lines or self.outcome.notes or self.outcome.problems)


class Jobs:
    def __init__(self, folder: Path, record: Path, log: Callable[[str], None] = lambda line: None) -> None:
        self._folder, self._record, self._log = folder, record, log
        self._jobs = _load(record)
        self._child: subprocess.Popen[str] | None = None
        self._changed = threading.Condition()
        self._is_stopped = False
        self._thread = threading.Thread(target=self._work, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """A job that is cut off leaves the warehouse as it was last published, and waits for the next start."""
        with self._changed:
            self._is_stopped = True
            for job in (each for each in self._jobs if each.state == RUNNING):
                job.state, job.attempts = WAITING, 0
            self._kill()
        if self._thread.is_alive():
            self._thread.join()

    def all(self) -> list[Job]:
        return list(self._jobs)

    def submit(self, title: str, task: str, then: str | None, /, **arguments: Any) -> Job:
        """A second click gives the job of the first."""
        arguments = json.loads(json.dumps(arguments))
        with self._changed:
            active = [each for each in self._jobs if each.is_active]
            if active and (active[-1].task, active[-1].arguments) == (task, arguments):
                active[-1].then = then or active[-1].then
                return active[-1]
            job = Job(max((each.number for each in self._jobs), default=0) + 1, title, task, arguments, then)
            jobs = [*[each for each in self._jobs if not each.is_active][-KEPT:], *active, job]
            self._save(jobs)
            self._jobs = jobs
            self._changed.notify()
        return job

    def cancel(self, job: Job) -> None:
        with self._changed:
            if job.state == RUNNING:
                self._kill()
            if job.is_active:
                job.state = CANCELLED
                self._save(self._jobs)

    def _kill(self) -> None:
        if self._child:
            self._child.kill()
        self._changed.notify()

    def _save(self, jobs: list[Job]) -> None:
        save_whole(lambda draft: draft.write_text(json.dumps(list(map(asdict, jobs)))), self._record)

    def _next(self) -> Job | None:
        return next((each for each in self._jobs if each.state == WAITING), None)

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._is_stopped or self._next())
                if self._is_stopped or not (job := self._next()):
                    self._try_to_save()
                    return
                job.state, job.attempts, job.began, job.step = RUNNING, job.attempts + 1, time.time(), ""
                self._try_to_save()
            try:
                end = self._run(job)
            except OSError as error:
                end = {"error": f"It could not be started: {error.strerror}."}
            self._end(job, end)

    def _try_to_save(self) -> None:
        with suppress(ChatDbError):  # a full disk must not end the work, whose own write will name it
            self._save(self._jobs)

    def _run(self, job: Job) -> dict[str, Any]:
        """Its last message: an `outcome` or an `error`."""
        command = [sys.executable, "-P", "-m", "chat_db.jobs.worker"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:
            assert child.stdin and child.stdout
            with self._changed:
                self._child = child
                if job.state != RUNNING:
                    child.kill()
            with suppress(OSError), child.stdin:
                json.dump(
                    {"folder": str(self._folder), "task": job.task, "arguments": job.arguments}, child.stdin
                )
            for message in (
                json.loads(line) for line in child.stdout if line.startswith("{") and line.endswith("\n")
            ):
                if "step" not in message:
                    return message
                job.step, job.share = message["step"], message["share"]
        return {
            "error": f"It broke off with status {child.returncode}. The computer may have run out of memory."
        }

    def _end(self, job: Job, end: dict[str, Any]) -> None:
        with self._changed:
            self._child = None
            if "outcome" in end:  # even if it was cancelled at the last moment
                job.state, job.outcome = DONE, Outcome(**end["outcome"])
            elif job.state == RUNNING:
                job.state, job.error = FAILED, end["error"]
            self._try_to_save()
        if job.task == "refresh":
            told = job.outcome.lines + [f"Note: {each}" for each in job.outcome.notes]
            for line in told + [f"Problem: {each}" for each in [*job.outcome.problems, job.error] if each]:
                self._log(line)


def _load(record: Path) -> list[Job]:
    """A record that is missing or damaged is an empty one."""
    try:
        jobs = [
            Job(**each | {"outcome": Outcome(**each["outcome"])}) for each in json.loads(record.read_bytes())
        ]
    except (OSError, ValueError, TypeError, KeyError):
        return []
    for job in jobs:
        job.is_seen = not job.is_active
        if job.state == RUNNING and job.attempts >= ATTEMPTS:
            job.state, job.error = (
                FAILED,
                "The service was cut off twice while it ran, so it was not begun again.",
            )
        elif job.state == RUNNING:
            job.state = WAITING
    return jobs
