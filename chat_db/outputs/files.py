"""Writes a file whole or not at all."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` if the block ends without an error."""
    with tempfile.TemporaryDirectory(prefix=".chat-db-", dir=path.parent) as folder:
        draft = Path(folder, path.name)
        yield draft
        draft.replace(path)
