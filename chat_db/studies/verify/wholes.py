"""The verdict on a composite work as a whole, from those on its stretches."""

import polars as pl

from chat_db.studies.authorship.judge import NOT_JUDGED
from chat_db.studies.authorship.stretches import PREVAILING, Stretch, prevailing
from chat_db.studies.core.findings import UNDECIDED, Findings


def add(findings: Findings, work: str, stretches: list[Stretch]) -> None:
    """It is the weakest of those that hold for nearly all of the work, or else there is none."""
    names = [each.name for each in stretches]
    judged = findings.tables["verdicts"].filter(pl.col("questioned").is_in(names))
    for _, own in judged.group_by("candidate", maintain_order=True):
        answer = prevailing(stretches, own["verdict"].to_list())
        row = own.filter(verdict=answer or UNDECIDED).sort((pl.col("probability") - 0.5).abs()).head(1)
        if answer in (None, UNDECIDED):
            caution = f"{NOT_JUDGED}its hand changes, so see its stretches"
            row = own.head(1).with_columns(probability=0.5, verdict=pl.lit(UNDECIDED))
        else:
            caution = f"its hand changes, and this holds for {PREVAILING:.0%} of it or more"
        words = pl.lit(own["questioned_words"].sum(), own.schema["questioned_words"])
        findings.add("verdicts", row, questioned=work, questioned_words=words, caution=caution)
