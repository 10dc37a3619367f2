"""Refreshes on a schedule."""

import re
import threading
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from croniter import CroniterBadDateError, CroniterError, croniter

from chat_db.errors import ChatDbError
from chat_db.jobs.queue import Jobs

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

    def __init__(self, jobs: Jobs, every: str | None = None, cron: str | None = None) -> None:
        if every is not None and cron is not None:
            raise ChatDbError("Give --every or --cron, not both.")
        self._jobs, self._cron = jobs, cron
        self.next_run: datetime | None = None
        self._stopped = threading.Event()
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
                if not any(each.is_active and each.task == "refresh" for each in self._jobs.all()):
                    with suppress(ChatDbError):  # the disk may have room by the next time
                        self._jobs.submit("Refreshing", "refresh", None)

    def stop(self) -> None:
        self._stopped.set()
