import time
from datetime import datetime

import pytest

from chat_db import ChatDbError
from chat_db.jobs.schedule import Schedule, interval, next_by_cron


def firings(line, start=datetime(2026, 6, 1, 12), shown="%a %d %H:%M"):  # a Monday
    times = [start.astimezone()]
    for _ in range(3):
        times.append(next_by_cron(line, times[-1]))
    return [format(each, shown) for each in times[1:]]


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the time zone cannot be set")
def test_a_time_that_comes_twice_fires_once_and_one_that_is_skipped_still_fires(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        autumn, spring = (
            firings("30 2 * * *", start, "%d") for start in (datetime(2026, 10, 24), datetime(2026, 3, 28))
        )
        hourly = firings("30 * * * *", datetime(2026, 10, 25, 2), "%H:%M %Z")
    time.tzset()
    assert hourly == ["02:30 CEST", "02:30 CET", "03:30 CET"]
    assert (autumn, spring) == (["24", "25", "26"], ["28", "29", "30"])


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
        ("0 3 * * sat-mon", ["Sat 06 03:00", "Sun 07 03:00", "Mon 08 03:00"]),
        ("0 0 1 jan-dec/3 *", ["Wed 01 00:00", "Thu 01 00:00", "Fri 01 00:00"]),
        ("@yearly", ["Fri 01 00:00", "Sat 01 00:00", "Mon 01 00:00"]),
        ("0 3-3 * * 1-1", ["Mon 08 03:00", "Mon 15 03:00", "Mon 22 03:00"]),
        ("@daily", ["Tue 02 00:00", "Wed 03 00:00", "Thu 04 00:00"]),
    ],
)
def test_a_cron_line_means_what_it_means_to_cron(line, expected):
    assert firings(line) == expected


@pytest.mark.parametrize(
    ("text", "seconds"), [("90s", 90), ("30m", 1800), ("1.5 hours", 5400), ("2D", 172800)]
)
def test_intervals(text, seconds):
    assert interval(text).total_seconds() == seconds


@pytest.mark.parametrize(
    ("every", "cron", "cause"),
    [
        ("5", None, "such as 30m"),
        ("0h", None, "such as 30m"),
        ("1 month", None, "such as 30m"),
        (None, "0 3 * *", "4 fields"),
        (None, "61 3 * * *", "no cron line"),
        (None, "0 3 * * 8", "no cron line"),
        (None, "0 3 31 2 *", "never comes"),
        ("1h", "0 3 * * *", "not both"),
    ],
)
def test_a_bad_schedule_is_refused(every, cron, cause):
    with pytest.raises(ChatDbError, match=cause):
        Schedule(None, every, cron)
