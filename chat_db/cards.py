"""A model's card: what it was learned from, under which analysis, and how well it does on unseen texts."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from chat_db.files import save_whole


@dataclass(frozen=True)
class Card:
    """It has no date, so that the same training writes the same card.

    Attributes:
        command: That which makes the model and this card.
        inputs: The checksum of each thing that it was learned from.
        analysis: A digest of what chat-db's own analysis gave the training. Under another, it must be learned again.
        files: The checksum of each of its files.
        figures: Measured on texts that were held out.
        works: Those that it was learned from, with their labels.
    """

    command: str
    credit: str
    seed: int
    inputs: dict[str, str]
    analysis: str
    files: dict[str, str]
    figures: dict[str, Any]
    works: list[Any]

    @staticmethod
    def beside(model: Path) -> Path:
        """Where the card of a model in one file lies."""
        return model.with_suffix(".card.json")

    @classmethod
    def read(cls, path: Path) -> "Card":
        return cls(**json.loads(path.read_bytes()))

    def write(self, path: Path) -> None:
        text = json.dumps(asdict(self), ensure_ascii=False, indent=1) + "\n"
        save_whole(lambda draft: draft.write_text(text, encoding="utf-8", newline="\n"), path)


def checksums(paths: Iterable[Path]) -> dict[str, str]:
    """By name. They are the same on Windows, where git may change the line ends."""
    contents = ((path.name, path.read_bytes().replace(b"\r\n", b"\n")) for path in paths)
    return {name: hashlib.sha256(content).hexdigest()[:16] for name, content in contents}
