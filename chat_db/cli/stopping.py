"""Ctrl-C ends any command within about a second and a half.

Python acts on it only between its own steps, and not inside a query or a learner's compiled code. So a thread is told
of it too, which interrupts the queries and at last ends the process. Any write survives that, as it survives a crash.
"""

import os
import signal
import sys
import threading
import time
from contextlib import suppress
from typing import NoReturn

GRACE = 1.5  # seconds, for the command to clear up after itself
STATUS = 130  # as shells have it
_PRESSED = threading.Event()


def watch() -> None:
    told, telling = os.pipe()
    if os.name != "nt":
        os.set_blocking(telling, False)
    signal.set_wakeup_fd(telling)
    threading.Thread(target=_wait, args=[told], daemon=True).start()


def _wait(told: int) -> None:
    while os.read(told, 1)[0] != signal.SIGINT:
        pass
    _PRESSED.set()
    deadline = time.monotonic() + GRACE
    while time.monotonic() < deadline:
        if interrupt := getattr(sys.modules.get("chat_db.store.database"), "interrupt_queries", None):
            interrupt()
        time.sleep(0.1)
    stop()


def is_cause_of(end: BaseException) -> bool:
    """An interrupted query may fail with any error, and Typer makes an exit of Ctrl-C."""
    if isinstance(end, SystemExit):
        return end.code == STATUS
    return isinstance(end, KeyboardInterrupt) or _PRESSED.is_set()


def stop() -> NoReturn:
    """Without waiting for other threads."""
    shown_cursor = "\x1b[?25h" * (os.name != "nt" and os.isatty(2))  # a progress bar hides it
    with suppress(OSError):
        os.write(2, f"{shown_cursor}\nStopped. What was not finished has not been saved.\n".encode())
    os._exit(STATUS)
