"""A concordance that can be paged through, however common its term.

The `concordance` macro finds the hits once, without context. Context is fetched only for the page shown.
"""

from dataclasses import dataclass
from functools import lru_cache

import polars as pl

from chat_db.store.database import Database
from chat_db.store.schema import Connection

WIDTH = 7


@dataclass(frozen=True)
class Hits:
    places: pl.DataFrame  # document_id, work, position, length: in reading order
    works: pl.DataFrame  # work, hits, rate (in 10,000 words): the most hits first


@lru_cache(maxsize=4)
def find(database: Database, snapshot: object, term: str, level: str) -> Hits:
    with database.read() as connection:
        found = connection.sql(
            "select document_id, position, len(string_split(hit, ' '))::smallint as length"
            " from concordance(?, level := ?, width := 0)",
            params=[term, level],
        ).pl()
        labels = connection.sql("select document_id, work from store.labels").pl()
        sizes = connection.sql("select work, words from works").pl()
    labels = labels.with_columns(pl.col("work").cast(pl.Enum(sizes["work"])))
    places = found.join(labels, on="document_id", maintain_order="left")
    counts = places.group_by("work").len("hits").with_columns(pl.col("work").cast(pl.String))
    works = counts.join(sizes, on="work").select(
        "work", "hits", rate=pl.col("hits") / pl.col("words") * 10_000
    )
    return Hits(places, works.sort("hits", "work", descending=[True, False]))


def lines(connection: Connection, places: pl.DataFrame) -> list[dict]:
    """Each place with its witness and passage, and its tokens as `before`, `hit` and `after`."""
    if places.is_empty():
        return []
    spans = places.group_by("document_id").agg(
        first=pl.col("position").min() - WIDTH, last=(pl.col("position") + pl.col("length")).max() + WIDTH
    )
    chosen = f"document_id in ({', '.join(map(str, spans['document_id']))})"
    near = " or ".join(
        "(document_id = {} and position between {} and {})".format(*span) for span in spans.iter_rows()
    )
    tokens = connection.sql(
        f"select document_id, position, form from tokens where {chosen} and ({near})"
    ).pl()
    labels = connection.sql(f"select document_id, witness, passage from store.labels where {chosen}").pl()
    forms = {(document, position): form for document, position, form in tokens.iter_rows()}

    def words(document: int, start: int, stop: int) -> str:
        return " ".join(filter(None, (forms.get((document, position)) for position in range(start, stop))))

    found = places.join(labels, on="document_id", maintain_order="left").to_dicts()
    for line in found:
        document, start, stop = line["document_id"], line["position"], line["position"] + line["length"]
        line["before"] = words(document, start - WIDTH, start)
        line["hit"] = words(document, start, stop)
        line["after"] = words(document, stop, stop + WIDTH)
    return found
