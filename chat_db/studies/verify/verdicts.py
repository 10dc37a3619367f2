"""Judges pairs of texts, and adds their rows of the result tables."""

import polars as pl
from scipy.special import expit

from chat_db.learners.verifier.calibration import Calibration, verdict
from chat_db.learners.verifier.comparison import EVIDENCE, MIN_IMPOSTORS, MIN_OWN_WORDS, Comparison, Evidence
from chat_db.studies.core.curves import add_curve
from chat_db.studies.core.findings import Findings
from chat_db.studies.verify.texts import Texts

AMPLE_WORDS = 5000
AMPLE_IMPOSTORS = 10
MUCH_SHARED = 0.1
NOT_JUDGED = "not judged: "
MARKERS: dict[str, pl.DataType] = dict.fromkeys(["evidence", "feature", "role"], pl.String())
MARKERS |= dict.fromkeys(["questioned_rate", "candidate_rate", "impostor_rate"], pl.Float64())


class Judge:
    def __init__(self, read: Texts, calibration: Calibration, seed: int, findings: Findings) -> None:
        self._read, self._calibration, self._findings = read, calibration, findings
        self._comparison = Comparison(read.texts, read.copies, seed)

    def judge(self, questioned: str, candidate: str, pooled: list[str] | None = None) -> None:
        pair = self._read.works.index(questioned), self._read.works.index(candidate)
        names, shared = {"questioned": questioned, "candidate": candidate}, self._read.shared[pair]
        probability, impostors = 0.5, 0.0
        if self._read.copies[pair]:
            caution = f"{NOT_JUDGED}they are largely one text, which says nothing of who wrote it"
        elif not self._comparison.can_judge(*pair):
            caution = f"{NOT_JUDGED}under {MIN_OWN_WORDS} words are left when shared text is taken out"
        else:
            evidence = self._comparison.evidence(*pair)
            parts = self._calibration.weigh(evidence)
            probability, impostors = expit(parts.sum()), evidence.impostors
            caution = _cautions(evidence, shared)
            measures = pl.DataFrame({"evidence": EVIDENCE, "value": evidence.values, "log_odds": parts})
            self._findings.add("evidence", measures.drop_nans("value"), **names)
            self._findings.add("evidence_words", self._markers(pair, evidence), **names)
            if evidence.curve:
                add_curve(self._findings, questioned, candidate, evidence.curve)
        lengths = self._comparison.lengths[list(pair)]
        row = names | {"probability": probability, "verdict": verdict(probability), "pooled_works": [pooled]}
        row |= {"questioned_words": lengths[0], "candidate_words": lengths[1], "impostors": impostors}
        row |= {"shared_text": shared, "caution": caution or None}
        self._findings.add("verdicts", pl.DataFrame(row).cast({"caution": pl.String}))

    def _markers(self, pair: tuple[int, int], evidence: Evidence) -> pl.DataFrame:
        found, features = self._comparison.markers(*pair, evidence.curve), self._read.features
        rows = [(each.evidence, features[each.family][each.column], each.role, *each.rates) for each in found]
        return pl.DataFrame(rows, MARKERS, orient="row").fill_nan(None)


def _cautions(evidence: Evidence, shared: float) -> str:
    cautions, others = [], "other works to measure against"
    if min(evidence.lengths) < AMPLE_WORDS:
        cautions.append(f"a text is short ({min(evidence.lengths):,} words)")
    if not evidence.impostors:
        cautions.append(f"there are under {MIN_IMPOSTORS} {others}, too few ever to say 'same'")
    elif evidence.impostors < AMPLE_IMPOSTORS:
        cautions.append(f"there are few {others} (worth {evidence.impostors:.1f} impostors)")
    if shared >= MUCH_SHARED:
        cautions.append(f"{shared:.0%} is shared word for word, and was taken out")
    return "; ".join(cautions)
