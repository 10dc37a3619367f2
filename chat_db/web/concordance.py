"""A concordance that can be paged through, however common its term.

The `concordance` macro finds the hits once, without context. Context is fetched only for the page shown.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

import polars as pl

from chat_db.api import Api, literal

WIDTH = 7
GAP = "…"

# The grammatical patterns that `verify` shows: words as they are, and affixes around a gap, which stands
# for any word but a function word.
_PATTERN = """\
with hits as (
    select document_id, position, lead(position, {last}) over reading as last_position
    from families.masked_words
    window reading as (partition by document_id order by position, part)
    qualify {fits}
)
select document_id, work, witness, passage, position, last_position
from hits join documents using (document_id)
order by work, witness, ordinal, position"""


@dataclass(frozen=True)
class Hits:
    places: pl.DataFrame  # document_id, work, position, length: in reading order
    works: pl.DataFrame  # work, hits, rate (in 10,000 words): the most hits first


def query(term: str, level: str, width: int = WIDTH) -> str:
    """The SQL that finds a term, in reading order."""
    if GAP not in term:
        return f"from concordance({literal(term)}, level := {literal(level)}, width := {width})"
    pieces = term.split()
    fits = " and ".join(
        f"lead({'feature' if GAP in each else 'word'} = {literal(each)}, {step}) over reading"
        for step, each in enumerate(pieces)
    )
    return _PATTERN.format(fits=fits, last=len(pieces) - 1)


def _length(term: str) -> str:
    """The number of tokens in a hit. For a plain word DuckDB is spared putting the hits together."""
    if GAP in term:
        return "(last_position - position + 1)"
    return "1" if re.fullmatch("[-_]?[א-ת]+[-_]?", term) else "len(string_split(hit, ' '))"


@lru_cache(maxsize=4)
def find(warehouse: Api, stamp: object, term: str, level: str, seconds: float) -> Hits:
    hits = f"select document_id, position, {_length(term)}::smallint as length from ({query(term, level, width=0)})"
    found = warehouse.query(hits, seconds=seconds)
    labels = warehouse.query("select document_id, work from documents")
    sizes = warehouse.query("select work, words from works")
    labels = labels.with_columns(pl.col("work").cast(pl.Enum(sizes["work"])))
    places = found.join(labels, on="document_id", maintain_order="left")
    counts = places.group_by("work").len("hits").with_columns(pl.col("work").cast(pl.String))
    works = counts.join(sizes, on="work").select(
        "work", "hits", rate=pl.col("hits") / pl.col("words") * 10_000
    )
    return Hits(places, works.sort("hits", "work", descending=[True, False]))


def lines(warehouse: Api, places: pl.DataFrame) -> list[dict]:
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
    tokens = warehouse.query(f"select document_id, position, form from tokens where {chosen} and ({near})")
    labels = warehouse.query(f"select document_id, witness, passage from documents where {chosen}")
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
