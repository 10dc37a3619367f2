"""Names files safely, and writes them whole or not at all."""

import hashlib
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from chat_db.errors import ChatDbError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` if the block ends without an error."""
    with tempfile.TemporaryDirectory(prefix=".chat-db-", dir=path.parent) as folder:
        draft = Path(folder, path.name)
        yield draft
        draft.replace(path)


def save_whole(save: Callable[[Path], object], output: Path) -> None:
    """A failure leaves the earlier file whole."""
    try:
        with replacing(output) as draft:
            save(draft)
    except OSError as problem:
        raise ChatDbError(
            f"{output} cannot be written: {problem.strerror}. If it is open, close it."
        ) from None


def write_all(folder: Path, contents: dict[str, bytes]) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in contents.items():
        with replacing(folder / name) as draft:
            draft.write_bytes(content)
    return [folder / name for name in contents]


def file_stem(name: str) -> str:
    """A study's name as a safe file name. Different names never give the same one."""
    safe = re.sub(r"[^\w-]+", "-", name).strip("-").lower()[:60]
    return safe if safe == name else f"{safe}-{_mark(name)}".lstrip("-")


def file_name(name: str, ending: str) -> str:
    """A name that is safe for a file on any system. Long ones that begin alike stay apart."""
    stem = re.sub(r"[^\w-]+", "-", name).strip("-")
    stem = stem if len(stem) <= 100 else f"{stem[:93]}-{_mark(name)}"
    return f"{stem or 'export'}.{ending}"


def _mark(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()[:6]
