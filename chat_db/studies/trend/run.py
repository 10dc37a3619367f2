"""Counts the hits in each work, and gives each value of the label its rate."""

import duckdb
import polars as pl

from chat_db.errors import ChatDbError
from chat_db.learners.rates import rates
from chat_db.store.search import PER, Query
from chat_db.store.sqltext import cause
from chat_db.studies.core.corpus import Corpus, id_list
from chat_db.studies.core.findings import Findings
from chat_db.studies.trend import Trend
from chat_db.wording import counted

MAX_VALUES = 2000
TOTALS = pl.col("words", "hits", "possible").sum()


def run(study: Trend, corpus: Corpus, findings: Findings) -> None:
    documents = _counted(study, corpus, findings)
    works = documents.group_by("value", "work", maintain_order=True).agg(TOTALS)
    is_of_single_texts = study.by in ("work", "witness")  # whose rates vary from document to document
    units = (documents if is_of_single_texts else works).partition_by("value", maintain_order=True)
    figures = _rates(units, pl.col("hits"), not is_of_single_texts)
    ceilings = _rates(units, pl.col("hits") + pl.col("possible"), not is_of_single_texts)["high"]
    table = works.group_by("value", maintain_order=True).agg(
        TOTALS, works=pl.len(), works_with_hits=(pl.col("hits") > 0).sum()
    )
    table = table.hstack(figures)
    findings.add("trends", table)
    findings.add("trend_works", works.drop("possible"))
    findings.say(_finding(study, table, ceilings))
    _tell_of_wider(study, corpus, documents, findings)
    if possible := table["possible"].sum():
        findings.note(f"Not counted: {counted(int(possible), 'possible hit')}, in abbreviations.")
    if works["work"].n_unique() == 1 and not is_of_single_texts:
        findings.note("There is one work, so the intervals speak of that work alone.")


def _tell_of_wider(study: Trend, corpus: Corpus, documents: pl.DataFrame, findings: Findings) -> None:
    """A name mostly has a prefix, so its rate as typed could pass for silence."""
    if study.level not in ("word", "form") or (study.prefixes and study.any_spelling):
        return
    asked = Query(study.query, study.level, prefixes=True, any_spelling=True).sql(
        "search_places", among=id_list(documents)
    )
    wider, hits = corpus.query(f"select count(*) {asked} where not editorial").item(), documents["hits"].sum()
    if wider > hits:
        findings.note(f"Its hits are {hits:,} as typed, and {wider:,} with --prefixes and --any-spelling.")
    if wider > 2 * hits:
        findings.say(
            f"With prefixes, full or defective, it has {counted(wider, 'hit')} in place of {hits:,}."
        )


def _rates(units: list[pl.DataFrame], hits: pl.Expr, across_groups: bool) -> pl.DataFrame:
    groups = [
        (each.select(hits).to_series().to_numpy().astype(float), each["words"].to_numpy().astype(float))
        for each in units
    ]
    return pl.DataFrame(rates(groups, across_groups), schema=["rate", "low", "high"], orient="row") * PER


def _counted(study: Trend, corpus: Corpus, findings: Findings) -> pl.DataFrame:
    """Each document's value of the label, in the values' order, with its work, words and hits."""
    documents = corpus.documents if study.by == "witness" else corpus.one_witness_each()
    labelled = documents.filter(pl.col("length") > 0).select(
        "document_id", "work", words="length", value=study.by
    )
    if unlabelled := labelled["value"].null_count():
        findings.note(f"Left out, with no {study.by}: {counted(unlabelled, 'document')}.")
    labelled = _in_ranges(study, labelled.drop_nulls("value").sort("value", "work"))
    if not 0 < labelled["value"].n_unique() <= MAX_VALUES:
        raise ChatDbError(
            f"A trend takes 1 to {MAX_VALUES:,} values of '{study.by}', and it has {labelled['value'].n_unique():,}."
        )
    asked = Query(study.query, study.level, study.prefixes, study.any_spelling)
    try:
        places = corpus.query(asked.sql("search_places", possible="null", among=id_list(labelled)))
    except duckdb.InvalidInputException as error:
        raise ChatDbError(cause(error)) from error
    for note in places["note"].drop_nulls().head(1):
        findings.note(note)
    hits = (
        places.filter(~pl.col("editorial"))
        .group_by("document_id")
        .agg(hits=(~pl.col("possible")).sum(), possible=pl.col("possible").sum())
    )
    found = labelled.join(hits, on="document_id", how="left", maintain_order="left")
    return found.with_columns(pl.col("words", "hits", "possible").fill_null(0).cast(pl.Int64))


def _in_ranges(study: Trend, documents: pl.DataFrame) -> pl.DataFrame:
    value = pl.col("value")
    if not study.step:
        return documents.with_columns(value.cast(pl.String))
    if not documents["value"].dtype.is_numeric():
        raise ChatDbError(
            f"--step needs numbers, and '{study.by}' has text. Correct its labels, or leave --step out."
        )
    start = (value // study.step * study.step).cast(pl.Int64)
    return documents.with_columns(value=pl.format("{} to {}", start, start + study.step - 1))


def _finding(study: Trend, table: pl.DataFrame, ceilings: pl.Series) -> str:
    def described(row: dict) -> str:
        figures = f"{row['rate']:.2f} (95% interval {row['low']:.2f} to {row['high']:.2f})"
        spread = f", in {row['works_with_hits']:,} of {counted(row['works'], 'work')}" * (study.by != "work")
        return f"{figures} for {row['value']}{spread}"

    if not table["hits"].sum():
        return f"There is no sure hit of {study.query} as typed in {table['words'].sum():,} words."
    ranked = table.sort("rate", descending=True, maintain_order=True)
    highest, lowest = ranked.row(0, named=True), ranked.row(-1, named=True)
    opening = f"In 10,000 words, the rate of {study.query} is"
    if len(table) == 1:
        return f"{opening} {described(highest)}."
    return f"{opening} highest at {described(highest)}; and lowest at {described(lowest)}. {_verdict(table, ceilings)}"


def _verdict(table: pl.DataFrame, ceilings: pl.Series) -> str:
    """`ceilings` are the upper ends of the intervals if every possible hit is a hit."""
    above = table.row(table["low"].arg_max() or 0, named=True)
    below = table.with_columns(high=pl.max_horizontal("high", ceilings)).sort("high").row(0, named=True)
    if above["low"] > below["high"]:
        return f"The intervals for {above['value']} and {below['value']} lie apart."
    if (table["high"] < above["low"]).any():
        return "The intervals overlap once the possible hits count, so the difference may be one of abbreviating."
    return "All the intervals overlap, so these texts show no clear difference."
