"""Runs `chat-db refresh` on a schedule.

Each refresh is a child process: the serving process has to stay a reader, because closing any of its
connections would drop the lock that a write holds. A crash then costs one refresh and not the service.
"""

import re
import subprocess
import sys
import threading
from datetime import UTC, datetime, timedelta
from pathlib import Path

from croniter import CroniterBadDateError, CroniterError, croniter

from chat_db.errors import ChatDbError
from chat_db.service import journal

UNITS = {"seconds": 1, "minutes": 60, "hours": 3600, "days": 86400, "weeks": 604800}
LONGEST_SHIFT = timedelta(hours=2)  # by which clocks go back
TICK = 0.5  # seconds between looks at the clock, which jumps when the computer has slept


def interval(text: str) -> timedelta:
    parts = re.fullmatch(r"(\d{1,4}(?:\.\d+)?) ?([a-z]+)", text.strip().lower())
    seconds = [float(parts[1]) * size for unit, size in UNITS.items() if parts and unit.startswith(parts[2])]
    if not seconds or seconds[0] < 1:
        raise ChatDbError(f"--every takes an interval such as 30m, 1h or 2d, or never; not '{text}'.")
    return timedelta(seconds=seconds[0])


def next_by_cron(line: str, now: datetime) -> datetime:
    """As in cron, a time that comes twice when the clocks go back counts once, unless its minute or hour is `*`."""
    try:
        if not line.strip().startswith("@") and len(line.split()) != 5:
            raise CroniterError(f"it has {len(line.split())} fields")
        plain = re.sub(r"\b(\w+)-\1\b(/\d+)?", r"\1", line.strip())  # croniter takes 3-3 for all hours
        repeats = re.match(r"(\S+\s+)?\*|@hourly", plain.lower())
        start = now.astimezone().replace(tzinfo=None) - LONGEST_SHIFT
        wall = croniter(plain, start, implement_cron_bug=True)
        again = []
        while (time := wall.get_next(datetime).astimezone()) <= now:
            again.append(wall.get_current(datetime).replace(fold=1).astimezone())
    except CroniterBadDateError as error:
        raise ChatDbError(f"The cron line '{line}' names a day that never comes.") from error
    except CroniterError as error:
        raise ChatDbError(
            f"'{line}' is no cron line: {error}. It takes minute, hour, day, month and weekday: "
            '"30 2 * * 0" is 2:30 on Sundays.'
        ) from error
    return min([time, *(each for each in again if repeats and each > now)])


class Schedule:
    """An interval begins with a refresh at once; a cron line waits for its time. A missed one is made up for, once."""

    def __init__(self, folder: Path, every: str | None = None, cron: str | None = None) -> None:
        if every is not None and cron is not None:
            raise ChatDbError("Give --every or --cron, not both.")
        self.folder, self._cron = folder, cron
        self.running_since: datetime | None = None
        self.next_run: datetime | None = None
        self.crash: str | None = None  # why the last refresh ended without an entry in the journal
        self._child: subprocess.Popen[bytes] | None = None
        self._stopped, self._guard = threading.Event(), threading.Lock()
        if cron is not None:
            self.description = f"by the cron line {cron}"
            self.next_run = next_by_cron(cron, datetime.now(UTC))
        elif every == "never":
            self.description = "only when asked"
        else:
            every = "1h" if every is None else every
            self.description, self._interval = f"every {every}", interval(every)
            self.next_run = datetime.now(UTC)

    def start(self) -> None:
        threading.Thread(target=self._keep_time, daemon=True).start()

    def _keep_time(self) -> None:
        while self.next_run and not self._stopped.wait(TICK):
            if (now := datetime.now(UTC)) >= self.next_run:
                self.next_run = next_by_cron(self._cron, now) if self._cron else now + self._interval
                self.refresh()

    def stop(self) -> None:
        """Ends the schedule and any refresh, which leaves the warehouse as it was last published."""
        with self._guard:
            self._stopped.set()
            child = self._child
        if child:
            child.terminate()
            child.wait()

    def refresh(self) -> None:
        """Starts a refresh, unless one is running, and returns at once. Its output is the service's log."""
        with self._guard:
            if self._child or self._stopped.is_set():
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
