"""Writes learned weights, so that a failure leaves the earlier ones whole."""

from collections.abc import Callable
from pathlib import Path

from chat_db.errors import ChatDbError
from chat_db.files import replacing


def save_whole(save: Callable[[Path], None], output: Path) -> None:
    try:
        with replacing(output) as draft:
            save(draft)
    except OSError as problem:
        raise ChatDbError(f"{output} cannot be written: {problem.strerror}. Name another file.") from None
