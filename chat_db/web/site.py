"""What every page can reach: the warehouse, the schedule, the console, and the addresses of other pages."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from flask import current_app, render_template, request, url_for

from chat_db import templating
from chat_db.api import Api
from chat_db.errors import ChatDbError
from chat_db.templating.bidi import is_hebrew
from chat_db.templating.cells import Links

if TYPE_CHECKING:
    from chat_db.service.console import Console
    from chat_db.service.schedule import Schedule

# The concordance of the families that are not of words
LEVELS = {"forms": "form", "variants": "form", "stems": "stem", "affixes": "affix", "char-ngrams": "letters"}
LEVELS["letters"] = "form"  # of `scribes`, which names them as queries
GAP = "…"  # in a grammatical pattern, it stands for any word but a function word


@dataclass(frozen=True)
class Site:
    warehouse: Api  # read-only: pages open and close the file all the time, which drops the lock of a write
    schedule: "Schedule"
    console: "Console"


def site() -> Site:
    return current_app.extensions["chat-db"]


def render_results(template: str, **context: object) -> str:
    """A page that shows words or results, under a warning if the correction files are ahead of the warehouse."""
    warehouse = site().warehouse
    names = warehouse.query(templating.NAMES)["name"].to_list()
    try:
        reason = warehouse.outdated()
        warning = reason and f"{reason} These pages show that only after the next refresh."
    except ChatDbError as error:
        warning = str(error)
    return render_template(template, names=names, warning=warning, **context)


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
            last = row.get(column.replace("document_id", "last_position"))
            if isinstance(position, int) and isinstance(last, int):
                length = last - position + 1
            return document_address(value, position if isinstance(position, int) else None, length)
        if column == "parallel" and isinstance(value, int) and isinstance(row.get("run_id"), int):
            return url_for("synopses.parallel", run=row["run_id"], number=value)
        if column == "passage" and isinstance(row.get("document_id"), int):
            return self.of("document_id", row["document_id"], row, family)
        level = {"form": "form", "word": "word", "collocate": "word", "stem": "stem"}.get(column)
        if column in ("feature", "features") and (family := row.get("family") or family):
            level = LEVELS.get(str(family), "word")
        if not (level and isinstance(value, str) and (is_hebrew(value) or GAP in value)):
            return None
        return url_for("search.concordance", term=value, level="pattern" if GAP in value else level)

    def within(self, feature: str, scope: dict[str, str]) -> str | None:
        arguments: dict[str, Any] = {name: value for name, value in scope.items() if value}
        return url_for("search.concordance", term=feature, **arguments)


def document_address(document_id: int, position: int | None = None, length: int | None = None) -> str:
    anchor = "hit" if position else None
    return url_for("texts.document", document_id=document_id, at=position, length=length, _anchor=anchor)
