"""Runs each console query in a process of its own, and cuts it off by time, memory and rows."""

import json
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import polars as pl
import psutil

from chat_db.digests import of_text
from chat_db.errors import ChatDbError
from chat_db.files import file_name
from chat_db.outputs import formats
from chat_db.store import reference
from chat_db.store.database import Database
from chat_db.store.sqltext import TEXT

AT_ONCE = 2
ADVICE = "Narrow it, or run it with `chat-db sql` or `chat-db export`, which have no such limit."


@dataclass(frozen=True)
class Limits:
    seconds: float = 30
    megabytes: int = 2000
    rows: int = 1000  # on the page
    download_rows: int = 1_000_000
    excel_cells: int = 5_000_000  # which take about a minute to write

    def out_of_memory(self) -> ChatDbError:
        return ChatDbError(
            f"The query was stopped because it needs more than {self.megabytes:,} MB of memory. {ADVICE}"
        )


@dataclass(frozen=True)
class Answer:
    frame: pl.DataFrame
    is_cut: bool  # whether the query has more rows than these
    warnings: list[str]  # of stale results


def _name(query: str) -> str:
    """For its file: what it reads, its first texts, and a mark that tells it from a query that begins alike."""
    sql = re.sub(r"--.*", "", query)
    sources = re.findall(r"(?i)\b(?:from|join|describe|summarize|pivot)\s+(?:\w+\.)?(\w+)", sql)
    texts = [each[:30] for each in re.findall(TEXT, sql)]
    return " ".join([*(list(dict.fromkeys(sources))[:2] or ["query"]), *texts[:3], of_text(query, 4)])


class Console:
    def __init__(self, folder: Path, limits: Limits) -> None:
        self.folder, self.limits = folder, limits
        self._places = threading.Semaphore(AT_ONCE)

    def ask(self, query: str, is_abandoned: Callable[[], bool] = bool) -> Answer:
        """It is stopped as soon as `is_abandoned` says so."""
        content, warnings = self._run(query, None, is_abandoned)
        frame = pl.read_ipc(content)
        return Answer(frame.head(self.limits.rows), len(frame) > self.limits.rows, warnings)

    def download(self, query: str, format: str, is_abandoned: Callable[[], bool] = bool) -> tuple[str, bytes]:
        """The name and the content of an exported file."""
        format = formats.choose(None, format)
        content, stale = self._run(query, format, is_abandoned)
        return file_name("STALE " * bool(stale) + _name(query), formats.ENDINGS[format]), content

    def schema(self) -> dict[str, list[reference.Described]]:
        with Database(self.folder, read_only=True).read() as connection:
            return reference.described(connection)

    def _run(
        self, query: str, format: str | None, is_abandoned: Callable[[], bool]
    ) -> tuple[bytes, list[str]]:
        if not self._places.acquire(timeout=2):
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
                self._watch(exchange, is_abandoned)
                outcome = json.loads((exchange / "outcome.json").read_text())
                if "error" in outcome:
                    raise ChatDbError(outcome["error"])
                return (exchange / "rows").read_bytes(), outcome["warnings"]
        finally:
            self._places.release()

    def _watch(self, exchange: Path, is_abandoned: Callable[[], bool]) -> None:
        """The time for writing a file does not count, as the limits on its size bound it."""
        command = [sys.executable, "-P", "-m", "chat_db.service.sandbox", str(exchange)]
        deadline = time.monotonic() + self.limits.seconds
        with psutil.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as child:
            try:
                while child.poll() is None:
                    if is_abandoned():
                        raise ChatDbError("The query was stopped.")
                    if time.monotonic() > deadline and not (exchange / "rows").exists():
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
