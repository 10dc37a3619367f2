"""The tables and charts of `parallels`."""

from collections.abc import Iterator

import polars as pl

from chat_db.errors import ChatDbError
from chat_db.store import freshness
from chat_db.store.sqltext import Connection
from chat_db.studies.core import copies, synopses
from chat_db.studies.core.exhibits import Dots, Exhibit, Synopsis, Table, lead
from chat_db.studies.core.findings import Tables
from chat_db.studies.core.running import both_ways
from chat_db.studies.core.synopses import DIRECT, place
from chat_db.studies.parallels import Parallels
from chat_db.studies.parallels.run import CHARTED, pairs, quoted_sources
from chat_db.wording import isolated

LISTED = 500
ALIGNED = lead("parallel", parallel="parallel")


def exhibits(study: Parallels, tables: Tables) -> Iterator[Exhibit]:
    rows, shared = tables["parallels"], pairs(study, tables["shared_words"])
    names = {"share": "share of work", "other_share": "share of other"}
    shown = shared.select(
        "work", "other_work", "parallels", "words", *names, "quotations", "formulas"
    ).rename(names)
    yield Table(
        "How much each pair shares in direct parallels, and how many are set apart",
        shown,
        rows_in_terminal=15,
    )
    for number, pair in enumerate(shared.head(CHARTED).iter_rows(named=True), 1):
        yield _dots(f"along-{number}", pair, tables)
    longest = rows.head(LISTED).filter(kind=DIRECT)
    openings = (
        tables["parallel_words"]
        .group_by("parallel")
        .agg(opening=pl.col("reading").drop_nulls().head(6).str.join(" "))
    )
    listed = longest.join(openings, "parallel", "left", maintain_order="left").select(
        "parallel", place().alias("in"), place("other_").alias("and in"), "words", "similarity", "opening"
    )
    sides = {
        name: lead("place", **{each: side + each for each in ("document_id", "position", "last_position")})
        for name, side in (("in", ""), ("and in", "other_"))
    }
    leads = longest.select(**sides, parallel=ALIGNED, opening=ALIGNED)
    yield Table("The longest direct parallels", listed, rows_in_terminal=10, leads=leads)
    yield Table("The sources that both sides quote", quoted_sources(rows), rows_in_terminal=5)
    if synopsis := synopses.of(tables):
        yield synopsis


def one(connection: Connection, study: str, number: int) -> Synopsis:
    """Any parallel, aligned from the texts as they are."""
    (saved,) = freshness.check(connection, study)
    if saved.due:
        raise ChatDbError(
            f"Study '{study}' is stale, so its parallels may no longer lie where they did. {saved.warning}"
        )
    row = connection.sql(
        "from history.parallels where run_id = ? and parallel = ?", params=[saved.run_id, number]
    ).pl()
    if row.is_empty():
        raise ChatDbError(f"Study '{study}' has no parallel {number}.")
    return synopses.of_parallels(row, copies.aligned(connection, row))


def _dots(name: str, pair: dict, tables: Tables) -> Dots:
    works = [pair["work"], pair["other_work"]]
    own = tables["parallels"].filter(pl.col("work").is_in(works), pl.col("other_work").is_in(works))
    dots = (
        both_ways(own)
        .filter(work=works[0], other_work=works[1])
        .select(
            "words",
            "kind",
            ALIGNED,
            x="word_number",
            y="other_word_number",
            width=pl.col("last_position") - pl.col("position"),
            height=pl.col("other_last_position") - pl.col("other_position"),
        )
    )
    starts = tables["passage_starts"].rename({"word_number": "place"})
    title = (
        f"Where {isolated(works[0])} repeats itself"
        if works[0] == works[1]
        else f"Where {' and '.join(map(isolated, works))} run parallel"
    )
    return Dots(
        name,
        title,
        dots,
        works=works,
        lengths=[pair["length"], pair["other_length"]],
        passages=[starts.filter(work=each) for each in works],
    )
