"""Writes learned weights, so that a failure leaves the earlier ones whole."""

from collections.abc import Callable
from pathlib import Path

from chat_db.errors import ChatDbError


def save_whole(save: Callable[[Path], None], output: Path) -> None:
    draft = output.with_name(output.name + "~")
    try:
        save(draft)
        draft.replace(output)
    except OSError as problem:
        raise ChatDbError(f"{output} cannot be written: {problem.strerror}. Name another file.") from None
