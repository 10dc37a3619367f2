"""Digests of chat-db's own code and data. They tell what an upgrade has outdated."""

import hashlib
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent
SQL_FOLDER = PACKAGE / "sql" if (PACKAGE / "sql").is_dir() else PACKAGE.parent / "sql"  # wheel, checkout
LEARNING_LIBRARIES = ["numpy", "scipy", "scikit-learn"]
_ENDINGS = {".py", ".sql", ".json", ".txt", ".npz"}


def of_text(text: str, length: int = 16) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:length]


@cache
def of_code(*places: str | Path) -> str:
    """Of files and folders of the package. It is the same on Windows, where git may change the line ends."""
    digest = hashlib.sha256()
    for place in (PACKAGE / each for each in places):
        for path in sorted([place, *place.rglob("*")], key=Path.as_posix):
            if path.suffix in _ENDINGS:
                digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]


def reading() -> str:
    """Of all that turns a file into tokens."""
    return of_code("decoding.py", "readers", "hebrew/tokeniser.py", "ingest/prepare.py", "ingest/writer.py")


@cache
def method(kind: str = "") -> str:
    """Of all that turns tokens into the results of one kind of study, or of any kind."""
    from importlib.metadata import version

    shared = (
        SQL_FOLDER,
        "learners",
        "studies/core",
        "studies/authorship",
        "studies/reuse",
        "hebrew/affixes.py",
    )
    code = of_code(*shared) + of_code(f"studies/{kind}")
    return of_text(code + " ".join(map(version, LEARNING_LIBRARIES)))
