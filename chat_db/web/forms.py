"""A question's form: what there is to pick, and the study that a filled one asks for."""

import json
import math
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl
from werkzeug.datastructures import FileStorage, MultiDict

from chat_db.api import TEXT, Api, Option, Question, identifier, literal
from chat_db.errors import ChatDbError

MOST_VALUES = 2000  # of a label, for it to be picked from
_TEXTS = rf"{TEXT}(?:, {TEXT})*"
_CONDITION = rf"""((?:"[^"]*")+|\w+) (?:in \(({_TEXTS})\)|is null|([<>]=) (\S+))"""


@dataclass(frozen=True)
class Picks:
    """What the corpus offers."""

    warehouse: Api

    @cached_property
    def documents(self) -> pl.DataFrame:
        return self.warehouse.query("select * exclude (document_id, ordinal, length, file) from store.labels")

    @cached_property
    def works(self) -> dict[str, dict[str, Any]]:
        rows = self.warehouse.query("from works order by author nulls first, work").to_dicts()
        return {row["work"]: row for row in rows}

    @cached_property
    def labels(self) -> dict[str, pl.Series]:
        """The values of each label that has any. A null among them stands for the texts without it."""
        found = {each.name: each.unique().sort(nulls_last=True) for each in self.documents.drop("passage")}
        return {name: values for name, values in found.items() if values.count()}

    @property
    def filters(self) -> dict[str, pl.Series]:
        return {name: own for name, own in self.labels.items() if 1 < len(own) <= MOST_VALUES}

    def conditions(self, form: MultiDict[str, str]) -> list[str]:
        """In SQL, one for each label by which texts were picked."""
        return [each for name, values in self.filters.items() for each in _conditions(name, values, form)]

    def names(self, takes: str) -> list[str]:
        own = (
            self.labels.get("author" if takes == "author" else "witness", pl.Series()).drop_nulls().to_list()
        )
        works = [name for name, work in self.works.items() if not work["witnesses"] and name not in own]
        return own if takes == "author" else own + works

    def parted(self, name: str) -> tuple[str, str, str]:
        """A work, and the passages at the ends of its part."""
        work = max((each for each in self.works if f"{name}@".startswith(f"{each}@")), key=len, default=name)
        first, dots, last = name[len(work) + 1 :].partition("..")
        return work, first, last if dots else first


def options_of(
    question: Question, form: MultiDict[str, str], files: MultiDict[str, FileStorage]
) -> dict[str, Any]:
    """As they were filled in. One that was left empty is not there."""
    found = {}
    for option in question.options:
        values = [each for each in form.getlist(option.name) + _parts(option, form) if each.strip()]
        if option.takes == "file":
            values = _contents(option, form, files)
        if values:
            found[option.name] = True if option.takes == "flag" else values if option.many else values[0]
    return found


def _parts(option: Option, form: MultiDict[str, str]) -> list[str]:
    rows = zip(*(form.getlist(f"{option.name}.{each}") for each in ("work", "from", "to")), strict=False)
    return [work + f"@{first}..{last}" * bool(first or last) for work, first, last in rows if work]


def _contents(option: Option, form: MultiDict[str, str], files: MultiDict[str, FileStorage]) -> list[Any]:
    """A file's content, or that which the study has. The form names no path on this computer."""
    sent = files.get(option.name)
    try:
        content = json.loads((sent.read() if sent and sent.filename else form.get(option.name)) or "{}")
    except ValueError:
        content = None
    if not isinstance(content, dict):
        raise ChatDbError(f"The {option.name} is no file of that kind. {option.help}")
    return [content] if content else []


def require(question: Question, options: dict[str, Any]) -> None:
    for option in question.options:
        if option.name not in options and (option.required or (option.many and option.default)):
            raise ChatDbError(f"Nothing is chosen for “{option.prompt or option.name}”.")


def narrowed(
    question: Question, options: dict[str, Any], form: MultiDict[str, str], picks: Picks
) -> dict[str, Any]:
    """With the picked texts in its `where`. A work that the question names is never left out as a whole."""
    if not (where := " and ".join(picks.conditions(form))):
        return options
    named = [options.get(each.name, []) for each in question.options if each.takes in ("work", "fragment")]
    works = {picks.parted(name)[0] for each in named for name in ([each] if isinstance(each, str) else each)}
    kept = picks.warehouse.query(f"select distinct work from store.labels where {where}")["work"]
    if lost := sorted((works & picks.works.keys()) - set(kept)):
        where = f"{where} or work in ({', '.join(map(literal, lost))})"
    return options | {"where": f"({options['where']}) and ({where})" if "where" in options else where}


def unpicked(where: str | None, picks: Picks) -> tuple[str | None, MultiDict[str, str]]:
    """Undoes `narrowed`: the SQL that was typed, and the ticks. What the ticks would not give again stays SQL."""
    whole = where or ""
    pieces = [(whole[1 : at.start()], whole[at.end() : -1]) for at in re.finditer(r"\) and \(", whole)]
    for typed, picked in [(None, whole), *pieces]:
        picked = re.sub(rf" or work in \({_TEXTS}\)$", "", picked)
        ticks = MultiDict[str, str]()
        for column, texts, sign, number in re.findall(_CONDITION, picked):
            label = column[1:-1].replace('""', '"') if column[0] == '"' else column
            if sign:
                ticks.add(f"{'least' if sign == '>=' else 'most'} {label}", number)
            for text in re.findall(TEXT, texts or "''") if not sign else []:
                ticks.add(f"only {label}", text[1:-1].replace("''", "'"))
        if " and ".join(picks.conditions(ticks)) == picked:
            return typed, ticks
    return where, MultiDict()


def _conditions(label: str, values: pl.Series, form: MultiDict[str, str]) -> list[str]:
    column = label if label in ("work", "author", "witness") else identifier(label)
    if values.dtype.is_numeric():
        ends = {
            sign: form.get(f"{end} {label}", type=float) for end, sign in (("least", ">="), ("most", "<="))
        }
        return [
            f"{column} {sign} {end:.15g}"
            for sign, end in ends.items()
            if end is not None and math.isfinite(end)
        ]
    ticked = form.getlist(f"only {label}")
    either = [f"{column} in ({', '.join(map(literal, filter(None, ticked)))})"] * any(ticked)
    either += [f"{column} is null"] * ("" in ticked)
    return either if len(either) < 2 else [f"({' or '.join(either)})"]
