"""Opens the warehouse file for reading, and replaces it whole to write.

A write works on a copy and renames it into place. So readers in other programs neither block it nor
wait for it, and a crash at any point leaves the old file or the new one.
"""

import os
import re
import shutil
import tempfile
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakSet

import duckdb
from filelock import FileLock, Timeout

from chat_db.errors import ChatDbError
from chat_db.progress import Progress
from chat_db.store import counts, freshness, schema, spare
from chat_db.store.sqltext import Connection, literal

T = TypeVar("T")

BRIEF_WAIT = 5.0  # seconds, for another program to let go of the file
QUEUE_WAIT = 1800.0  # seconds, for another chat-db command to end its write
STORAGE = "v1.2.0"  # a layout that DuckDB 1.4 clients open, with all views and macros
_CONNECTIONS: WeakSet[Connection] = WeakSet()
_LISTING = threading.Lock()


def _memory(path: Path) -> str:
    """Beyond this, queries use the disk. Even so, sorting a very large corpus needs more."""
    return "2800MB" if path.exists() and path.stat().st_size > 400e6 else "1400MB"


def attach(path: Path, *, read_only: bool) -> Connection:
    """A connection to the file as it is now.

    It is attached to a private instance, because `duckdb.connect(path)` would hand out the replaced
    file for as long as any connection to that one is open.
    """
    connection = duckdb.connect(
        config={
            "memory_limit": os.environ.get("CHAT_DB_MEMORY") or _memory(path),
            "temp_directory": str(Path(tempfile.gettempdir(), f"chat-db-{uuid.uuid4().hex}")),
            "storage_compatibility_version": STORAGE,
            "python_enable_replacements": False,
            "autoinstall_known_extensions": False,
        }
    )
    try:
        mode = "read_only" if read_only else "recovery_mode no_wal_writes"  # a draft is never recovered
        if not path.exists():
            mode += f", storage_version {literal(STORAGE)}"
        connection.execute(f"attach {literal(str(path))} as chat (type duckdb, {mode}); use chat")
        connection.execute("set enable_progress_bar = false")
    except BaseException:
        connection.close()
        raise
    with _LISTING:
        _CONNECTIONS.add(connection)
    return connection


def interrupt_queries() -> None:
    """Ends all that this process is running. It may be called from any thread."""
    with _LISTING:
        for connection in _CONNECTIONS:
            with suppress(duckdb.ConnectionException):  # it is closed
                connection.interrupt()


@contextmanager
def _interruptible() -> Iterator[None]:
    """DuckDB turns Ctrl-C into an ordinary error, which would pass for the fault of a study."""
    try:
        yield
    except RuntimeError as error:
        if str(error) == "Query interrupted":
            raise KeyboardInterrupt from None
        raise


def _patiently(action: Callable[[], T], is_busy: Callable[[Exception], bool], longer: float = 0) -> T:
    deadline = time.monotonic() + BRIEF_WAIT + longer
    while True:
        try:
            return action()
        except Exception as error:
            if not is_busy(error) or time.monotonic() > deadline:
                raise
            time.sleep(0.1)


def _is_held(error: Exception) -> bool:
    return bool(re.search("Conflicting lock|set lock|another process|file handle conflict", str(error)))


class Database:
    """The DuckDB file of one warehouse folder."""

    def __init__(self, folder: Path, progress: Progress | None = None, read_only: bool = False) -> None:
        self.read_only = read_only
        self.folder = folder.expanduser().resolve()
        self.path = (self.folder / "chat.duckdb").resolve()
        self.progress = progress or Progress()
        self.patience = 0.0  # further seconds that a write waits for readers, on Windows
        self._wal = self.path.with_name(self.path.name + ".wal")
        self._drafts = self.path.with_name(".draft")
        self._draft = self._drafts / "chat.duckdb"
        self._merged_wal = self._drafts / "merged.wal"
        self._answers: dict[object, tuple[object, Any]] = {}
        self._spare = self.path.with_name(".spare")
        self._lock = FileLock(self.path.with_name(".lock"))

    def require(self) -> None:
        if not self.path.exists():
            raise ChatDbError(
                f"There is no warehouse in {self.folder}. Start one with `chat-db serve` or `chat-db ingest FOLDER`, "
                "name another with `chat-db -w DIR`, or try `chat-db demo`."
            )

    def stamp(self) -> tuple[int, int, int]:
        """Differs for each snapshot, so it can key what is remembered of one."""
        self.require()
        file = self.path.stat()
        return file.st_ino, file.st_mtime_ns, file.st_size

    def remembered(self, question: Callable[[Connection], T]) -> T:
        """Its answer, which is sought once for each snapshot. Opening the file takes longer than most queries."""
        stamp = self.stamp()
        if (known := self._answers.get(question)) is None or known[0] != stamp:
            with self.read() as connection:
                known = self._answers[question] = stamp, question(connection)
        return known[1]

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """A read-only connection to the current snapshot, which later writes do not change."""
        self.require()
        if self._merged_wal.exists():
            with self.exclusive():  # a write is ending, or was killed with a scholar's log in its hands
                pass
        with _interruptible(), self._open() as connection:
            if schema.is_current(connection):
                yield connection
                return
        with self.write():  # brings the schema up to this release
            pass
        with _interruptible(), self._open() as connection:
            yield connection

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Keeps other chat-db writers waiting, and clears up after one that was killed. May be nested."""
        if self.read_only:
            raise ChatDbError(
                "This warehouse is open for reading only, and would have to be written. If another release of "
                "chat-db has changed it, stop `chat-db serve` and start it again."
            )
        first = not self._lock.is_locked
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            try:
                self._lock.acquire(timeout=1)
            except Timeout:
                self.progress.say("Waiting for another chat-db command to finish writing...")
                self._lock.acquire(timeout=QUEUE_WAIT)
        except Timeout:
            raise ChatDbError("Another chat-db command is still writing. Nothing was changed.") from None
        except OSError as error:
            raise ChatDbError(f"Cannot write in {self.folder}: {error.strerror}.") from error
        try:
            if first:
                self._discard_draft()
            yield
        finally:
            self._lock.release()

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """A connection to a draft, which replaces the warehouse if the block ends without an error.

        Do not call `read` inside the block: closing a file drops this process's lock on it.
        """
        with _interruptible(), self.exclusive(), ExitStack() as old_file:
            try:
                self._drafts.mkdir()
                if self.path.exists():
                    self._copy(old_file)
                with attach(self._draft, read_only=False) as connection:
                    schema.upgrade(connection)
                    yield connection
                    counts.complete(connection)
                    freshness.record(connection)
                    connection.execute("checkpoint chat")
                self._publish(old_file)
            except (OSError, duckdb.IOException, duckdb.FatalException, duckdb.TransactionException) as error:
                cause = getattr(error, "strerror", None) or str(error).splitlines()[0]
                raise ChatDbError(f"Could not write {self.path}: {cause}. Nothing was changed.") from error
            finally:
                self._discard_draft()

    def _open(self) -> Connection:
        try:
            return _patiently(lambda: attach(self.path, read_only=True), _is_held)
        except duckdb.Error as error:
            if not _is_held(error):
                raise ChatDbError(f"Cannot open {self.path}: {error}") from error
            holder = re.search(r"(?:held|open) in\s+(.*?\(PID \d+\))", str(error))
            raise ChatDbError(
                f"{holder[1] if holder else 'Another connection'} has {self.path} open for writing. "
                "Nothing was changed. Close it there, or open it read-only, and try again."
            ) from error

    def _copy(self, old_file: ExitStack) -> None:
        """Copies the file under a read lock, so that nobody can write what the rename would lose.

        POSIX drops the lock when any handle on the file is closed, so ours stays open with it.
        """
        schema.is_current(old_file.enter_context(self._open()))
        source = old_file.enter_context(self.path.open("rb"))
        spare.take(self._spare, self._draft, self.path)
        spare.copy(source, self._draft)
        if self._wal.exists():
            shutil.copyfile(self._wal, self._draft.with_name("chat.duckdb.wal"))

    def _publish(self, old_file: ExitStack) -> None:
        with self._draft.open("rb+") as draft:
            os.fsync(draft.fileno())
        if self.path.exists():
            shutil.copymode(self.path, self._draft)
            spare.keep(self.path, self._spare)
        if os.name == "nt":  # Windows replaces no file that is open, even by us
            old_file.close()
        if self._wal.exists():  # it is in the draft, and must not be replayed on it again
            self._wal.replace(self._merged_wal)
        try:
            _patiently(
                lambda: self._draft.replace(self.path),
                lambda e: isinstance(e, PermissionError),
                self.patience,
            )
        except PermissionError as error:
            raise ChatDbError(
                f"Cannot replace {self.path}: on Windows, no other program may have it open, even for "
                "reading. Nothing was changed. Close it there and try again."
            ) from error

    def _discard_draft(self) -> None:
        if self._merged_wal.exists() and self._draft.exists() and not self._wal.exists():
            self._merged_wal.replace(self._wal)  # the draft was never published
        shutil.rmtree(self._drafts, ignore_errors=True)
