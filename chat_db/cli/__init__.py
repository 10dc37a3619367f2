"""The `chat-db` command: a thin layer over `chat_db.Warehouse`."""

import atexit
import gc
import io
import re
import sys
from typing import NoReturn

from chat_db.cli import stopping
from chat_db.errors import ChatDbError


def _fail(end: BaseException) -> NoReturn:
    if isinstance(end, ChatDbError):
        sys.exit(f"Error: {end}")
    if isinstance(end, OSError):
        sys.exit(f"Error: {end.strerror or end}" + (f": {end.filename}" if end.filename else ""))
    raise end


def main() -> None:
    gc.set_threshold(50_000)  # the libraries make many lasting objects, and walking them takes half a second
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Hebrew must get through under cron and on Windows
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if any(re.search("[\udc80-\udcff]", argument) for argument in sys.argv):
        sys.exit("Error: This terminal does not pass Hebrew as UTF-8. Set LC_ALL=C.UTF-8 and try again.")
    stopping.watch()
    try:
        from chat_db.cli.commands import app

        app(prog_name="chat-db")
    except BaseException as end:
        if not stopping.is_cause_of(end):
            _fail(end)
    gc.collect()  # Ctrl-C can strike as a `with` block ends, which then clears up only when it is collected
    stopping.stop()
