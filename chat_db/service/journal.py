"""What the last refreshes did. It lies beside the database, so that an idle refresh leaves that untouched."""

import json
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from chat_db.files import replacing

FILE = ".refreshes.json"
KEPT = 30


@dataclass(frozen=True)
class Entry:
    changes: list[str] = field(default_factory=list)  # a detail of the line before it is indented
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    ended: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))

    @property
    def ended_at(self) -> datetime:
        return datetime.fromisoformat(self.ended)


def read(folder: Path) -> list[Entry]:
    """The entries, the latest first. A journal that is missing or damaged is an empty one."""
    try:
        return [Entry(**entry) for entry in json.loads((folder / FILE).read_bytes())]
    except (OSError, ValueError, TypeError):
        return []


def add(folder: Path, entry: Entry) -> None:
    """Records a refresh. Idle ones with the same problems take each other's place."""
    earlier = read(folder)
    if earlier and not earlier[0].changes and earlier[0].problems in ([], entry.problems):
        earlier.pop(0)
    entries = [asdict(each) for each in [entry, *earlier][:KEPT]]
    with replacing(folder / FILE) as draft:
        draft.write_text(json.dumps(entries, ensure_ascii=False, indent=1), "utf-8", "backslashreplace")
