from datetime import datetime, timedelta

import pytest

from chat_db import ChatDbError
from chat_db.service import triggers
from chat_db.service.schedule import Schedule


def firings(line, count=3):
    trigger, times = triggers.cron(line), [datetime(2026, 6, 1, 12).astimezone()]  # a Monday
    for _ in range(count):
        times.append(trigger.get_next_fire_time(None, times[-1] + timedelta(seconds=1)))
    return [f"{time:%a %d %H:%M}" for time in times[1:]]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("30 2 * * 0", ["Sun 07 02:30", "Sun 14 02:30", "Sun 21 02:30"]),
        ("30 2 * * 7", ["Sun 07 02:30", "Sun 14 02:30", "Sun 21 02:30"]),
        ("0 3 * * 1", ["Mon 08 03:00", "Mon 15 03:00", "Mon 22 03:00"]),
        ("0 3 * * 5-7", ["Fri 05 03:00", "Sat 06 03:00", "Sun 07 03:00"]),
        ("0 3 * * SUN-tue", ["Tue 02 03:00", "Sun 07 03:00", "Mon 08 03:00"]),
        ("0 3 * * */3", ["Wed 03 03:00", "Sat 06 03:00", "Sun 07 03:00"]),
        ("0 3 10 * 5", ["Fri 05 03:00", "Wed 10 03:00", "Fri 12 03:00"]),
        ("*/20 * * * *", ["Mon 01 12:20", "Mon 01 12:40", "Mon 01 13:00"]),
        ("@daily", ["Tue 02 00:00", "Wed 03 00:00", "Thu 04 00:00"]),
    ],
)
def test_a_cron_line_means_what_it_means_to_cron(line, expected):
    assert firings(line) == expected


@pytest.mark.parametrize(
    ("text", "seconds"), [("90s", 90), ("30m", 1800), ("1.5 hours", 5400), ("2D", 172800)]
)
def test_intervals(text, seconds):
    assert triggers.interval(text).interval_length == seconds


@pytest.mark.parametrize(
    ("every", "cron", "cause"),
    [
        ("5", None, "such as 30m"),
        ("0h", None, "such as 30m"),
        ("1 month", None, "such as 30m"),
        (None, "0 3 * *", "4 fields"),
        (None, "61 3 * * *", "no cron line"),
        (None, "0 3 * * 8", "no weekday"),
        (None, "0 3 31 2 *", "never comes"),
        ("1h", "0 3 * * *", "not both"),
    ],
)
def test_a_bad_schedule_is_refused(tmp_path, every, cron, cause):
    with pytest.raises(ChatDbError, match=cause):
        Schedule(tmp_path, every, cron)
