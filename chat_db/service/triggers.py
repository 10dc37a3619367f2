"""Reads an interval or a cron line as a trigger of the scheduler."""

import re

from apscheduler.triggers.base import BaseTrigger
from apscheduler.triggers.combining import OrTrigger
from apscheduler.triggers.cron import CronTrigger
from apscheduler.triggers.interval import IntervalTrigger

from chat_db.errors import ChatDbError

UNITS = {"seconds": 1, "minutes": 60, "hours": 3600, "days": 86400, "weeks": 604800}
DAYS = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"]
NICKNAMES = {"@hourly": "0 * * * *", "@daily": "0 0 * * *", "@weekly": "0 0 * * 0", "@monthly": "0 0 1 * *"}


def interval(text: str) -> IntervalTrigger:
    parts = re.fullmatch(r"(\d{1,4}(?:\.\d+)?) ?([a-z]+)", text.strip().lower())
    seconds = [float(parts[1]) * size for unit, size in UNITS.items() if parts and unit.startswith(parts[2])]
    if not seconds or seconds[0] < 1:
        raise ChatDbError(f"--every takes an interval such as 30m, 1h or 2d, or never; not '{text}'.")
    return IntervalTrigger(seconds=seconds[0])


def cron(line: str) -> BaseTrigger:
    """A trigger with cron's own meaning, from which APScheduler's reading of such a line differs.

    In cron Sunday is 0 or 7, and a line with both days of the month and weekdays fires on either.
    """
    fields = NICKNAMES.get(line.strip().lower(), line).lower().split()
    try:
        if len(fields) != 5:
            raise ValueError(f"it has {len(fields)} fields")
        minute, hour, day, month, weekday = fields
        clock = {"minute": minute, "hour": hour, "month": month}
        if day.startswith("*") or weekday.startswith("*"):
            return CronTrigger(day=day, day_of_week=_weekdays(weekday), **clock)
        return OrTrigger(
            [CronTrigger(day=day, **clock), CronTrigger(day_of_week=_weekdays(weekday), **clock)]
        )
    except ValueError as error:
        raise ChatDbError(
            f"'{line}' is no cron line: {error}. It takes minute, hour, day, month and weekday: "
            '"30 2 * * 0" is 2:30 on Sundays.'
        ) from error


def _weekdays(field: str) -> str:
    """Cron's weekdays by name, which cannot be misread."""
    for number, name in enumerate(DAYS):
        field = field.replace(name, str(number))
    chosen: set[int] = set()
    for part in field.replace("*", "0-6").split(","):
        span = re.fullmatch(r"([0-7])(?:-([0-7]))?(?:/([1-7]))?", part)
        if not span:
            raise ValueError(f"'{part}' is no weekday")
        first, last = int(span[1]), int(span[2] or (7 if span[3] else span[1]))
        chosen.update(range(first, last + (1 if last >= first else 8), int(span[3] or 1)))
    return ",".join(sorted({DAYS[number % 7] for number in chosen}))
