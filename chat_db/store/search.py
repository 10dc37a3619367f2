"""A search as the command and the page ask it. The finding is done by the macros of sql/search."""

from dataclasses import dataclass, replace
from functools import cached_property

import polars as pl

from chat_db.errors import ChatDbError, did_you_mean
from chat_db.store import filters, query
from chat_db.store.database import Database
from chat_db.store.sqltext import literal
from chat_db.wording import counted

LEVELS = {
    "word": "word, in any listed spelling",
    "form": "exact spelling",
    "stem": "root",
    "affix": "prefix or suffix",
    "letters": "letters in a word",
    "pattern": "grammatical pattern",
}
PER = 10_000  # words, for a rate
LINE = ["work", "witness", "passage", "before", "hit", "after"]
_PLACE = ["document_id", "position", "last_position"]


@dataclass(frozen=True)
class Query:
    text: str
    level: str = "word"
    prefixes: bool = False
    any_spelling: bool = False
    in_work: str | None = None
    where: str | None = None

    def __post_init__(self) -> None:
        level = self.level.strip().lower().replace("root", "stem")
        if level not in LEVELS:
            raise ChatDbError(f"There is no level '{self.level}'. {did_you_mean(level, LEVELS)}")
        object.__setattr__(self, "level", level)

    def sql(self, macro: str = "search", **further: str) -> str:
        """A call of `search` or `search_places`, with only those arguments that are not the default."""
        arguments = {
            "level": self.level != "word" and literal(self.level),
            "prefixes": self.prefixes and "true",
            "any_spelling": self.any_spelling and "true",
            "in_work": self.in_work and literal(self.in_work),
            "among": self.where and f"(select list(document_id) from documents where ({self.where}\n))",
        }
        named = [f"{name} := {value}" for name, value in (arguments | further).items() if value]
        return f"from {macro}({', '.join([literal(self.text), *named])})"


class Hits:
    """The places of a query's hits, in reading order. Their text is fetched for the lines that are asked for."""

    def __init__(self, database: Database, asked: Query, seconds: float | None = None) -> None:
        self.query, self._database, self._seconds = asked, database, seconds
        with database.read() as connection:
            conditions = [filters.documents(connection, asked.where)] if asked.where else []
            conditions += [f"select document_id from documents_of({literal(asked.in_work)})"] * bool(
                asked.in_work
            )
            filters.check_values(connection, asked.where)
            within = "".join(f" and document_id in ({each})" for each in conditions)
            self.searched = query.limited(connection, f"from store.labels where true{within}", (), seconds)
            if self.searched.is_empty():
                raise ChatDbError(
                    f"The filter `{asked.where}` matches no document." if asked.where else _NO_TEXTS
                )
            found = query.limited(connection, asked.sql("search_places", possible="null"), (), seconds)
        found = found.sort("work", "witness", "ordinal", "position", "last_position", nulls_last=True)
        self.places, self.possible = found.filter(~pl.col("possible")), found.filter("possible")

    def __len__(self) -> int:
        return len(self.places)

    def lines(self, places: pl.DataFrame | None = None, width: int = 6) -> pl.DataFrame:
        """The text of all sure hits, or of some rows of `places` or `possible`."""
        places = self.places if places is None else places
        listed = f"{literal(places.select(_PLACE).write_json())}::json"
        texts = query.read(self._database, f"from printed_lines({listed}, {width:d})", (), self._seconds)
        return places.join(texts, on=_PLACE, maintain_order="left").select(*LINE, *_PLACE)

    def counts(self, *by: str) -> pl.DataFrame:
        """Hits for each value of some columns of `documents`, also where there are none. The most come first."""
        columns = list(dict.fromkeys(name.strip().lower() for name in by or ["work"]))
        for name in set(columns) - set(self.searched.columns):
            raise ChatDbError(
                f"`documents` has no column '{name}'. {did_you_mean(name, self.searched.columns)}"
            )
        keys = self.searched.select("document_id", "length", key=pl.struct(columns))
        for name, places in (("hits", self.places), ("possible", self.possible)):
            keys = keys.join(places.group_by("document_id").len(name), on="document_id", how="left")
        totals = keys.group_by("key").agg(pl.col("hits", "possible", "length").cast(pl.Int64).sum())
        table = totals.sort("hits", "key", descending=[True, False]).select(
            "key", "hits", "possible", words="length", in_10000_words=PER * pl.col("hits") / pl.col("length")
        )
        return pl.DataFrame([*table["key"].struct.unnest().rename(_apart), *table.drop("key")])

    @cached_property
    def wider(self) -> "Hits | None":
        """Where there is no hit, those with prefixes and in other spellings, if there are any."""
        asked = replace(self.query, prefixes=True, any_spelling=True)
        if len(self) or asked == self.query or asked.level not in ("word", "form"):
            return None
        return Hits(self._database, asked, self._seconds) or None

    @property
    def note(self) -> str | None:
        """What was searched in place of a word that is nowhere as typed."""
        return next(iter(pl.concat([self.places["note"].head(1), self.possible["note"].head(1)])), None)

    def summary(self) -> str:
        works = counted(self.searched["work"].n_unique(), "work")
        if len(self):
            return f"{counted(len(self), 'hit')} in {self.places['work'].n_unique():,} of {works}."
        if len(self.possible) or self.wider:
            return f"No hit for certain as typed, in {works}."
        return f"It does not occur in the {works} searched."


_NO_TEXTS = "The warehouse has no documents. Add some with `chat-db ingest FOLDER`."


def _apart(label: str) -> str:
    return f"{label}_label" if label in ("hits", "possible", "words", "in_10000_words") else label
