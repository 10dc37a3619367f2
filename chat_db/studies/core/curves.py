"""What the studies that draw unmasking curves share."""

import numpy as np
import polars as pl

from chat_db.learners.unmasking import Curve, Side
from chat_db.studies.core.corpus import Matrix
from chat_db.studies.core.findings import Findings

MIN_SAMPLES = 10  # two to a fold
MAX_SAMPLES = 150


def sides(matrix: Matrix, documents: pl.DataFrame) -> dict[str, Side]:
    """Each work's running samples, with the documents that each sample begins and ends in."""
    result = {}
    for (work,), own in documents.group_by("work", maintain_order=True):
        rows = matrix.rows(pl.col("work") == work)
        first, length = matrix.samples[rows].select("first_position", "length").to_numpy().T
        ends = np.column_stack([first, first + length - 1])
        result[work] = Side(
            matrix.frequencies[rows], np.searchsorted(own["length"].cum_sum().to_numpy(), ends)
        )
    return result


def add_curve(findings: Findings, questioned: str, candidate: str, curve: Curve) -> None:
    rows = pl.DataFrame({"accuracy": curve.accuracy, "train_accuracy": curve.train_accuracy})
    findings.add("unmasking_curves", rows.with_row_index("round"), questioned=questioned, candidate=candidate)
