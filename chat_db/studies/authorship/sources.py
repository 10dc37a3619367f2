"""Finds the work of the warehouse from which a stretch is taken word for word."""

import polars as pl

from chat_db.studies.authorship import tokens
from chat_db.studies.authorship.texts import excerpts
from chat_db.studies.core.corpus import SPAN, SPANS, Corpus, id_list, spans

EXCERPTS, EXCERPT_SIZE = 20, 100
DOCUMENTS, MAX_WORDS = 100, 1_000_000  # that are aligned
TAKEN = 0.5  # of the stretch
_RUNS = """
    select document_id,
        hash(form_id, lead(form_id, 1) over along, lead(form_id, 2) over along, lead(form_id, 3) over along)
        as run
    from {} window along as (partition by document_id order by position)
"""


def _shares(corpus: Corpus, stretch: pl.DataFrame) -> tuple[dict[str, float], float]:
    """How much of it each other work has, and all together.

    Some excerpts are aligned with the documents that have most of their runs of four forms.
    """
    others = corpus.documents.filter(
        pl.col("work").replace(corpus.work_of) != corpus.title(stretch["work"][0])
    )
    if others.is_empty():
        return {}, 0
    probes = excerpts(corpus, stretch, EXCERPTS, EXCERPT_SIZE).with_columns(unit=pl.lit(0, pl.Int64))
    query = f"""
        with own as (
            select tokens.* from store.tokens as tokens inner join store.listed_spans({SPANS}) as probes
                on tokens.document_id = probes.document_id and position between first_position and last_position
        ), met as (
            from store.tokens
            where form_id in (select form_id from own) and document_id in (select unnest({id_list(others)}))
        )
        select document_id from ({_RUNS.format("met")}) where run in (select run from ({_RUNS.format("own")}))
        group by all order by count(distinct run) desc, document_id limit {DOCUMENTS}
    """
    near = corpus.query(query, probes).join(others, "document_id", maintain_order="left")
    near = spans(near.filter(pl.col("length").cum_sum() - pl.col("length") < MAX_WORDS), "work")
    both = tokens.of_spans(pl.concat([probes.select(SPAN), near.select(SPAN)], how="vertical_relaxed"))
    found, total = tokens.elsewhere(corpus, both).filter(unit=0), len(both.filter(unit=0))
    works, counts = (
        dict(near.select("unit", "work").rows()),
        found["other_unit"].value_counts().sort("other_unit"),
    )
    return {works[unit]: count / total for unit, count in counts.rows()}, found.n_unique(tokens.PLACE) / total


def of(corpus: Corpus, insertion: pl.DataFrame, around: pl.DataFrame) -> str | None:
    """None also if the text around it is in other works too, which may then all have it from this one."""
    shares = _shares(corpus, insertion)[0]
    if max(shares.values(), default=0) < TAKEN or _shares(corpus, around)[1] >= TAKEN:
        return None
    return max(shares, key=shares.__getitem__)
