"""What every page can reach: the warehouse, the schedule, the console, and the addresses of other pages."""

from dataclasses import dataclass
from typing import Any

from flask import current_app, request, url_for

from chat_db.outputs.bidi import is_hebrew
from chat_db.outputs.cells import Links
from chat_db.service.schedule import Schedule
from chat_db.store.database import Database
from chat_db.web.concordance import GAP
from chat_db.web.console import Console

LEVELS = {
    "forms": "form",
    "variants": "form",
    "words": "word",
    "function-words": "word",
    "word-ngrams": "word",
    "stems": "stem",
    "affixes": "affix",
    "char-ngrams": "letters",
}


@dataclass(frozen=True)
class Site:
    database: Database
    schedule: Schedule
    console: Console


def site() -> Site:
    return current_app.extensions["chat-db"]


@dataclass(frozen=True)
class Pages:
    """One page of a long list."""

    number: int
    size: int
    total: int

    @classmethod
    def asked(cls, size: int, total: int, default: int = 1) -> "Pages":
        last = cls(1, size, total).last
        return cls(min(max(request.args.get("page", default, type=int), 1), last), size, total)

    @property
    def last(self) -> int:
        return max(1, -(-self.total // self.size))

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size


class PageLinks(Links):
    """Leads from a feature to its concordance, and from a document's number to its text."""

    def of(self, column: str, value: Any, row: dict[str, Any], family: str | None) -> str | None:
        if column in ("document_id", "other_document_id") and isinstance(value, int) and value > 0:
            position = row.get(column.replace("document_id", "position"))
            length = len(row["hit"].split()) if isinstance(row.get("hit"), str) else None
            return document_address(value, position if isinstance(position, int) else None, length)
        if column == "passage" and isinstance(row.get("document_id"), int):
            return self.of("document_id", row["document_id"], row, family)
        level = {"form": "form", "word": "word", "collocate": "word", "stem": "stem"}.get(column)
        if column in ("feature", "features"):
            level = LEVELS.get(str(row.get("family") or family))
        is_term = level and isinstance(value, str) and (is_hebrew(value) or GAP in value)
        return url_for("texts.concordance", term=value, level=level) if is_term else None


def document_address(document_id: int, position: int | None = None, length: int | None = None) -> str:
    anchor = "hit" if position else None
    return url_for("texts.document", document_id=document_id, at=position, length=length, _anchor=anchor)
