"""Runs `chat-db refresh` on a schedule.

Each refresh is a child process: the serving process has to stay a reader, because closing any of its
connections would drop the lock that a write holds. A crash then costs one refresh and not the service.
"""

import subprocess
import sys
import threading
from datetime import UTC, datetime
from pathlib import Path

from apscheduler.schedulers.background import BackgroundScheduler

from chat_db.errors import ChatDbError
from chat_db.service import journal, triggers

DEFAULT_INTERVAL = "1h"


class Schedule:
    """An interval begins with a refresh at once; a cron line waits for its time."""

    def __init__(self, folder: Path, every: str | None = None, cron: str | None = None) -> None:
        if every is not None and cron is not None:
            raise ChatDbError("Give --every or --cron, not both.")
        self.folder = folder
        self.running_since: datetime | None = None
        self.crash: str | None = None  # why the last refresh ended without an entry in the journal
        self._child: subprocess.Popen[bytes] | None = None
        self._stopped = False
        self._guard = threading.Lock()
        # A refresh that was missed while the computer slept is made up for, once.
        self._scheduler = BackgroundScheduler(job_defaults={"coalesce": True, "misfire_grace_time": None})
        now = datetime.now(UTC)
        if cron is not None:
            trigger = triggers.cron(cron)
            if trigger.get_next_fire_time(None, now) is None:
                raise ChatDbError(f"The cron line '{cron}' names a day that never comes.")
            self.description = f"by the cron line {cron}"
            self._scheduler.add_job(self.refresh, trigger, id="refresh")
        elif every == "never":
            self.description = "only when asked"
        else:
            every = DEFAULT_INTERVAL if every is None else every
            self.description = f"every {every}"
            self._scheduler.add_job(self.refresh, triggers.interval(every), id="refresh", next_run_time=now)

    @property
    def next_run(self) -> datetime | None:
        return getattr(self._scheduler.get_job("refresh"), "next_run_time", None)

    def start(self) -> None:
        self._scheduler.start()

    def stop(self) -> None:
        """Ends the schedule and any refresh, which leaves the warehouse as it was last published."""
        with self._guard:
            self._stopped = True
            child = self._child
        if self._scheduler.running:
            self._scheduler.shutdown(wait=False)
        if child:
            child.terminate()
            child.wait()

    def refresh(self) -> None:
        """Starts a refresh, unless one is running, and returns at once. Its output is the service's log."""
        with self._guard:
            if self._child or self._stopped:
                return
            before = journal.read(self.folder)
            command = [sys.executable, "-P", "-m", "chat_db", "-w", str(self.folder), "refresh"]
            self._child = subprocess.Popen(command, stdin=subprocess.DEVNULL)
            self.running_since = datetime.now(UTC)
            threading.Thread(target=self._watch, args=(self._child, before), daemon=True).start()

    def _watch(self, child: "subprocess.Popen[bytes]", before: list[journal.Entry]) -> None:
        code = child.wait()
        silent = code != 0 and journal.read(self.folder) == before
        with self._guard:
            self.crash = (
                f"The last refresh broke off with status {code}. See the service's output."
                if silent
                else None
            )
            self._child = self.running_since = None
