"""Runs each console query in a process of its own, and cuts it off by time, memory and rows."""

import json
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import polars as pl
import psutil

from chat_db.errors import ChatDbError
from chat_db.outputs import formats
from chat_db.store import reference
from chat_db.store.database import Database

AT_ONCE = 2
ADVICE = "Narrow it, or run it with `chat-db sql` or `chat-db export`, which have no such limit."


@dataclass(frozen=True)
class Limits:
    seconds: float = 30
    megabytes: int = 2000
    rows: int = 1000  # on the page
    download_rows: int = 1_000_000

    def out_of_memory(self) -> ChatDbError:
        return ChatDbError(
            f"The query was stopped because it needs more than {self.megabytes:,} MB of memory. {ADVICE}"
        )


@dataclass(frozen=True)
class Answer:
    frame: pl.DataFrame
    is_cut: bool  # whether the query has more rows than these
    warnings: list[str]  # of stale results


class Console:
    def __init__(self, folder: Path, limits: Limits) -> None:
        self.folder, self.limits = folder, limits
        self._places = threading.Semaphore(AT_ONCE)

    def ask(self, query: str) -> Answer:
        content, warnings = self._run(query, None)
        frame = pl.read_ipc(content)
        return Answer(frame.head(self.limits.rows), len(frame) > self.limits.rows, warnings)

    def download(self, query: str, format: str) -> tuple[str, bytes]:
        """The name and the content of an exported file."""
        format = formats.choose(None, format)
        content, stale = self._run(query, format)
        return f"{'STALE-' if stale else ''}query.{formats.ENDINGS[format]}", content

    def schema(self) -> dict[str, list[reference.Described]]:
        with Database(self.folder, read_only=True).read() as connection:
            return reference.described(connection)

    def _run(self, query: str, format: str | None) -> tuple[bytes, list[str]]:
        if not self._places.acquire(blocking=False):
            raise ChatDbError(f"{AT_ONCE} queries are running already. Try again when one has ended.")
        try:
            with tempfile.TemporaryDirectory(prefix="chat-db-") as name:
                exchange = Path(name)
                job = {
                    "folder": str(self.folder),
                    "query": query,
                    "format": format,
                    "limits": vars(self.limits),
                }
                (exchange / "job.json").write_text(json.dumps(job))
                self._watch([sys.executable, "-P", "-m", "chat_db.service.sandbox", name])
                outcome = json.loads((exchange / "outcome.json").read_text())
                if "error" in outcome:
                    raise ChatDbError(outcome["error"])
                return (exchange / "rows").read_bytes(), outcome["warnings"]
        finally:
            self._places.release()

    def _watch(self, command: list[str]) -> None:
        deadline = time.monotonic() + self.limits.seconds
        with psutil.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as child:
            try:
                while child.poll() is None:
                    if time.monotonic() > deadline:
                        raise ChatDbError(
                            f"The query was stopped after {self.limits.seconds:g} seconds. {ADVICE}"
                        )
                    with suppress(psutil.NoSuchProcess):
                        if child.memory_info().rss > self.limits.megabytes * 10**6:
                            raise self.limits.out_of_memory()
                    time.sleep(0.02)
            finally:
                with suppress(psutil.NoSuchProcess):
                    child.kill()
        if child.returncode:
            raise ChatDbError(
                f"The query broke off with status {child.returncode}, and changed nothing. {ADVICE}"
            )
