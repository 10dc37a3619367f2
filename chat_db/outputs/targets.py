"""Writes the files that a user names: never over one unasked, and none unless all are whole."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from chat_db.errors import ChatDbError
from chat_db.files import replacing
from chat_db.store.database import Database


def require_free(database: Database, paths: Sequence[Path], force: bool) -> None:
    for path in paths:
        if path.resolve() == database.path:
            raise ChatDbError(f"{path} is the warehouse itself. Choose another file.")
        if path.is_dir():
            raise ChatDbError(f"{path} is a folder. Name a file in it.")
        if path.exists() and not path.is_file():
            raise ChatDbError(f"{path} is no ordinary file. Choose another.")
        if path.exists() and not force:
            raise ChatDbError(f"{path} exists, and was left as it is. Choose another name, or add --force.")
        if not path.parent.is_dir():
            raise ChatDbError(f"There is no folder {path.parent}. Create it first.")


@contextmanager
def writing(database: Database, paths: Sequence[Path], force: bool) -> Iterator[list[Path]]:
    """Drafts, which take the places of the paths if the block ends without an error."""
    require_free(database, paths, force)
    try:
        with ExitStack() as drafts:
            yield [drafts.enter_context(replacing(path)) for path in paths]
    except OSError as error:
        raise ChatDbError(
            f"Could not write {paths[0]}: {error.strerror or error}."
            + (
                " If it is open in another program, close it there."
                if isinstance(error, PermissionError)
                else ""
            )
        ) from error
