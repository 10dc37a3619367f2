"""The warehouse as the service sees it."""

from collections.abc import Iterator
from contextlib import contextmanager

from chat_db.errors import ChatDbError
from chat_db.store.database import Database


class Snapshots(Database):
    """A database that never writes, not even to upgrade its schema.

    Pages open and close the file all the time, and under POSIX that would drop the lock of a write.
    """

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        raise ChatDbError(
            "Another release of chat-db has changed this warehouse. Stop `chat-db serve` and start it again."
        )
        yield


def stamp(database: Database) -> tuple[int, int, int]:
    """Differs for each snapshot, so it can key what is remembered of one."""
    database.require()
    file = database.path.stat()
    return file.st_ino, file.st_mtime_ns, file.st_size
