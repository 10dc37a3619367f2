"""The addresses that cells, charts and messages lead to."""

import re
from functools import cached_property
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

from flask import request, url_for
from markupsafe import Markup

from chat_db.templating.bidi import is_hebrew
from chat_db.templating.cells import Links
from chat_db.web.site import site

if TYPE_CHECKING:
    from chat_db.store.freshness import SavedStudy

# The concordance of the families that are not of words
LEVELS = {"forms": "form", "variants": "form", "stems": "stem", "affixes": "affix", "char-ngrams": "letters"}
LEVELS["letters"] = "form"  # of `scribes`, which names them as queries
GAP = "…"  # in a grammatical pattern, it stands for any word but a function word
NAMING = ("work", "other_work", "candidate", "questioned", "stretch", "nearest", "witness")  # columns
_NAMES = (
    "select unnest([work, author, witness]) from store.labels union select stretch from history.stretches"
)
_COMMANDS = {  # in a message: the words for it on a page, and the page
    "chat-db refresh": ("Refresh", "schedule.schedule"),
    "chat-db ingest FOLDER": ("Add texts", "uploads.add"),
    "chat-db fetch": ("Fetch", "uploads.add"),
    "chat-db remove": ("Remove", "texts.corpus"),
    "ingest --restore": ("Restore", "texts.corpus"),
    "chat-db search": ("the concordance", "search.concordance"),
    "chat-db serve": ("The reader", "texts.corpus"),
}


class PageLinks(Links):
    """For one page, and the study that it shows, if any."""

    def __init__(self, study: "SavedStudy | None" = None) -> None:
        self._study: dict[str, Any] = {"name": study.name, "run": study.run_id} if study else {}

    @cached_property
    def _names(self) -> set[str]:
        return set(site().warehouse.query(_NAMES).to_series().drop_nulls())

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
        if column in NAMING and isinstance(value, str):
            return self._texts(value)
        level = {"form": "form", "word": "word", "collocate": "word", "stem": "stem"}.get(column)
        if column in ("feature", "features") and (family := row.get("family") or family):
            level = LEVELS.get(str(family), "word")
        if not (level and isinstance(value, str) and (is_hebrew(value) or GAP in value)):
            return None
        return self._search(value, level=level)

    def to(self, lead: dict[str, Any]) -> str | None:
        given = {name: value for name, value in lead.items() if value not in (None, "")}
        match given.pop("to"):
            case "texts":
                return self._texts(**given)
            case "place":
                return self.of("document_id", given["document_id"], given, None)
            case "parallel":
                return url_for("synopses.parallel", run=self._study["run"], number=given["parallel"])
            case "search":
                return self._search(**given, **{"study": self._study["name"]} if "label" in given else {})
            case page:
                return url_for(f"passages.{page}", **self._study, **given)

    def _texts(self, name: str | list[str], witness: list[str] | None = None) -> str | None:
        names = [name] if isinstance(name, str) else name
        if all(each in self._names or each.rpartition("@")[0] in self._names for each in names):
            return url_for("passages.texts", name=names, witness=witness, run=self._study.get("run"))
        return None

    def _search(self, term: str, family: str = "", level: str = "", **arguments: Any) -> str:
        level = "pattern" if GAP in term else level or LEVELS.get(family, "word")
        return url_for("search.concordance", term=term, level=level, **arguments)


def document_address(document_id: int, position: int | None = None, length: int | None = None) -> str:
    anchor = "hit" if position else None
    return url_for("texts.document", document_id=document_id, at=position, length=length, _anchor=anchor)


def here(**changed: object) -> str:
    """This page's address, with some of its arguments changed."""
    arguments = request.args.to_dict(flat=False) | changed | {"key": None}
    kept = urlencode({name: value for name, value in arguments.items() if value is not None}, doseq=True)
    return request.script_root + request.path + f"?{kept}" * bool(kept)


def reworded(command: str) -> Markup | None:
    """A link to the page that does what a message would have typed in a terminal."""
    link = Markup('<a href="{}">{}</a>')
    if command in _COMMANDS:
        words, page = _COMMANDS[command]
        return link.format(url_for(page), words)
    if query := re.fullmatch('chat-db sql "(.+)"', command):
        return link.format(url_for("console.console", query=query[1]), "This query")
    if (kind := command.removeprefix("chat-db ")) != command and kind in site().warehouse.questions():
        return link.format(url_for("questions.form", kind=kind), kind)
    return None
