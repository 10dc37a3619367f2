"""Ctrl-C. None of these commands would ever end by itself."""

import signal
import subprocess
import sys
import threading

import pytest

from chat_db.cli import stopping
from chat_db.store.database import interrupt_queries
from tests.support import works

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="a test cannot press Ctrl-C there")

ENDLESS = "select count(*) from range(9000000000000000000) as each (i) where hash(i) = 3"
# Presses Ctrl-C once the command has been in a function for a moment.
SCRIPT = """
import signal, sys, threading, time, traceback
def press(function):
    main = threading.main_thread().ident
    while function not in [frame.name for frame in traceback.extract_stack(sys._current_frames()[main])]:
        time.sleep(0.02)
    time.sleep(0.5)
    signal.pthread_kill(main, signal.SIGINT)
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Thread(target=press, args=[sys.argv.pop(1)], daemon=True).start()
from chat_db.cli import main
"""
HASHING = """
import hashlib
from chat_db.api import Api
def status(_): hashlib.pbkdf2_hmac("sha512", b"", b"", 2**31 - 1)
Api.status = status
"""


def stopped(warehouse, function, *arguments, script=SCRIPT):
    command = [sys.executable, "-c", f"{script}\nmain()", function, "-w", warehouse.folder, *arguments]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=60)
    assert (done.returncode, done.stderr.split(".")[0].strip()) == (stopping.STATUS, "Stopped"), done.stderr


def test_a_write_and_an_export_stop_and_leave_nothing(small, texts):
    before = set(small.folder.parent.rglob("*")), small.database.path.read_bytes()
    stopped(small, "_answer", "sql", f"create table mine as {ENDLESS}")
    stopped(small, "to_frames", "export", ENDLESS, "-o", texts / "rows.csv")
    assert (set(small.folder.parent.rglob("*")), small.database.path.read_bytes()) == before


def test_an_error_while_it_clears_up_is_not_shown(small):
    failing = (
        "from chat_db.api import Api\ndef status(_):\n try: time.sleep(99)\n finally: time.sleep(0.2); 1 / 0"
    )
    stopped(small, "status", "status", script=f"{SCRIPT}{failing}\nApi.status = status")


def test_compiled_code_that_does_not_return_is_not_waited_for(small):
    stopped(small, "status", "status", script=SCRIPT + HASHING)
    assert works(small) == ["first", "second"]


def test_an_interrupted_query_is_no_error_that_a_refresh_would_pass_over(small):
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt), small.database.read() as connection:
            threading.Timer(0.3, lambda: (signal.raise_signal(signal.SIGINT), interrupt_queries())).start()
            connection.sql(ENDLESS.replace("0" * 18, "0" * 9)).pl()
    finally:
        signal.signal(signal.SIGINT, earlier)
