"""Judges pairs of a panel, and gives the rows of the result tables."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl
from scipy.special import expit

from chat_db.learners.verifier.calibration import Calibration, verdict
from chat_db.learners.verifier.panel import EVIDENCE, MIN_IMPOSTORS, MIN_OWN_WORDS, Evidence, Panel
from chat_db.studies.base import Tables
from chat_db.studies.running_text import RunningTexts

AMPLE_WORDS = 5000
AMPLE_IMPOSTORS = 10
MUCH_SHARED = 0.1

_PAIR = {"questioned": pl.String, "candidate": pl.String}
_SCHEMAS: dict[str, dict] = {
    "verdicts": {
        "probability": pl.Float64,
        "verdict": pl.String,
        "pooled_works": pl.List(pl.String),
        "questioned_words": pl.Int32,
        "candidate_words": pl.Int32,
        "impostors": pl.Float64,
        "shared_text": pl.Float64,
        "caution": pl.String,
    },
    "evidence": {"evidence": pl.String, "value": pl.Float64, "log_odds": pl.Float64},
    "evidence_words": dict.fromkeys(["evidence", "feature", "role"], pl.String)
    | dict.fromkeys(["questioned_rate", "candidate_rate", "impostor_rate"], pl.Float64),
    "unmasking_curves": {"round": pl.Int32, "accuracy": pl.Float64, "train_accuracy": pl.Float64},
}


@dataclass
class Docket:
    calibration: Calibration
    read: RunningTexts
    rows: dict[str, list[tuple]] = field(default_factory=lambda: {table: [] for table in _SCHEMAS})

    def judge(
        self, panel: Panel, pair: tuple[int, int], names: tuple[str, str], pooled: list[str] | None = None
    ) -> None:
        shared = float(max(panel.shared[pair], panel.shared.T[pair]))
        if panel.can_judge(*pair):
            evidence = panel.evidence(*pair)
            parts = self.calibration.weigh(evidence)
            self._explain(panel, pair, names, evidence, parts)
            probability, impostors = float(expit(parts.sum())), evidence.impostors
            caution = _cautions(evidence, shared)
        else:
            probability, impostors = 0.5, 0.0
            caution = "not judged: " + (
                "they are largely one text, which says nothing of who wrote it"
                if panel.copies[pair]
                else f"under {MIN_OWN_WORDS} words are left when shared text is taken out"
            )
        lengths = panel.lengths[list(pair)].tolist()
        self.rows["verdicts"].append(
            (*names, probability, verdict(probability), pooled, *lengths, impostors, shared, caution)
        )

    def _explain(
        self,
        panel: Panel,
        pair: tuple[int, int],
        names: tuple[str, str],
        evidence: Evidence,
        parts: np.ndarray,
    ) -> None:
        self.rows["evidence"] += [
            (*names, name, value, part)
            for name, value, part in zip(EVIDENCE, evidence.values, parts, strict=True)
            if not np.isnan(value)
        ]
        for habit in panel.habits(*pair, evidence.curve):
            role = "unites" if habit.shared else "parts"
            self.rows["evidence_words"].append(
                (*names, habit.evidence, self.read.spell(habit.codes), role, *habit.rates)
            )
        if curve := evidence.curve:
            self.rows["unmasking_curves"] += [
                (*names, step, *both)
                for step, both in enumerate(zip(curve.accuracy, curve.train_accuracy, strict=True))
            ]

    def tables(self) -> Tables:
        return {
            table: pl.DataFrame(rows, schema=_PAIR | _SCHEMAS[table], orient="row").fill_nan(None)
            for table, rows in self.rows.items()
        }


def _cautions(evidence: Evidence, shared: float) -> str | None:
    cautions = []
    if min(evidence.lengths) < AMPLE_WORDS:
        cautions.append(f"short text ({min(evidence.lengths):,} words)")
    if not evidence.impostors:
        cautions.append(f"under {MIN_IMPOSTORS} other works to measure against, too few ever to say 'same'")
    elif evidence.impostors < AMPLE_IMPOSTORS:
        cautions.append(f"few other works to measure against (worth {evidence.impostors:.1f} impostors)")
    if shared >= MUCH_SHARED:
        cautions.append(f"{shared:.0%} shared word for word, and taken out")
    return "; ".join(cautions) or None
