"""The verdict on a composite work as a whole, from those on its stretches."""

import polars as pl

from chat_db.studies.authorship.judge import NOT_JUDGED
from chat_db.studies.authorship.stretches import Stretch, prevailing
from chat_db.studies.core.findings import UNDECIDED, Findings


def add(findings: Findings, work: str, stretches: list[Stretch]) -> None:
    """It is the weakest of those that hold for nearly all of the work, or else there is none."""
    names = [each.name for each in stretches]
    judged = findings.tables["verdicts"].filter(pl.col("questioned").is_in(names))
    for _, own in judged.group_by("candidate", maintain_order=True):
        answer, caution = prevailing(stretches, own["verdict"].to_list())
        if answer == UNDECIDED:
            caution = NOT_JUDGED + caution
            row = own.head(1).with_columns(probability=0.5, verdict=pl.lit(UNDECIDED))
        else:
            row = own.filter(verdict=answer).sort((pl.col("probability") - 0.5).abs()).head(1)
        words = pl.lit(own["questioned_words"].sum(), own.schema["questioned_words"])
        findings.add("verdicts", row, questioned=work, questioned_words=words, caution=caution)
