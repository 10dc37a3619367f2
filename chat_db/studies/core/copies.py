"""The tokens of some spans as the aligner takes them, and two stretches set word against word."""

from itertools import accumulate, pairwise

import numpy as np
import polars as pl

from chat_db.learners.alignment.collation import ADDITION, OMISSION, Copy, collate
from chat_db.learners.alignment.likeness import Token
from chat_db.store.sqltext import Connection
from chat_db.store.tables import incoming
from chat_db.studies.core.corpus import SPAN, SPANS, id_list

PLACES = [f"{side}{name}" for side in ("", "other_") for name in ("document_id", "position", "last_position")]
ALIGNED = {
    "parallel": pl.Int64,
    "place": pl.Int64,
    "reading": pl.String,
    "other_reading": pl.String,
    "difference": pl.String,
}


def read(connection: Connection, spans: pl.DataFrame) -> pl.DataFrame:
    """A row for each token, in the order of the spans, with the number of its `span`."""
    query = f"""
        select unit as span, variants.document_id, position, form, word
        from variants inner join store.listed_spans({SPANS}) as chosen
            on variants.document_id = chosen.document_id and position between first_position and last_position
        where variants.document_id in (select unnest({id_list(spans)}))
        order by span, position
    """
    with incoming(connection, spans.with_columns(unit=pl.int_range(pl.len())).select(SPAN)):
        return connection.sql(query).pl()


def as_tokens(rows: pl.DataFrame) -> tuple[Token, ...]:
    return tuple(map(Token, rows["form"].to_list(), rows["word"].to_list()))


def by_span(connection: Connection, spans: pl.DataFrame) -> list[tuple[Token, ...]]:
    rows = read(connection, spans)
    tokens, bounds = as_tokens(rows), accumulate(np.bincount(rows["span"], minlength=len(spans)), initial=0)
    return [tokens[start:stop] for start, stop in pairwise(bounds)]


def aligned(connection: Connection, parallels: pl.DataFrame) -> pl.DataFrame:
    """The rows of `parallel_words` for some rows of `parallels`."""
    sides = (
        by_span(connection, parallels.select(names).rename(dict(zip(names, SPAN[1:], strict=True))))
        for names in (PLACES[:3], PLACES[3:])
    )
    rows = []
    for number, *both in zip(parallels["parallel"], *sides, strict=True):
        table = collate([Copy(tokens, is_whole=True) for tokens in both])
        for place, (words, differences) in enumerate(
            zip(table.words.T.tolist(), table.differences.T, strict=True), 1
        ):
            forms = [
                tokens[word].form if word >= 0 else None for tokens, word in zip(both, words, strict=True)
            ]
            difference = differences[1] or differences[0]
            if difference in (ADDITION, OMISSION):
                difference = ADDITION if forms[1] else OMISSION
            rows.append((number, place, *forms, difference))
    return pl.DataFrame(rows, ALIGNED, orient="row")
