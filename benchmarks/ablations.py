"""What each part of the verifier earns: the held-out figures of docs/authorship.md when it is taken out.

python benchmarks/ablations.py [SHARED] [--only evidence,settings,texts] [--keep FOLDER]
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations
from unittest.mock import patch

import numpy as np
import polars as pl
from folds import Folds, Lines, main

from chat_db.studies.authorship.style import reference
from chat_db.studies.authorship.style.calibration import Trial, fit
from chat_db.studies.authorship.style.evidence import EVIDENCE, SPREAD
from chat_db.studies.authorship.style.verifier import Verifier
from chat_db.studies.authorship.training import evaluation, known, trials
from chat_db.studies.authorship.training.known import KnownWorks

ROUNDS, CUT = 3, 5000
SETTINGS = {
    "the bound on each feature": (reference, "Z_BOUND", 1000),
    "the weight of steady features": (reference, "WITHIN_SHARE_FLOOR", 1000),
    "three quarters of the features": (known, "FEATURES", 1000),
    "the regression on known authors": (reference, "RIDGE", 1000),
}


def blinded(trial: Trial, name: str | None) -> Trial:
    values = np.where([each == name for each in EVIDENCE], np.nan, trial.evidence.values)
    return replace(trial, evidence=replace(trial.evidence, values=values))


def line(name: str, rows: list[dict]) -> str:
    every = pl.DataFrame(rows)
    whole = every.filter(cut="")
    cases = whole, whole.filter(pl.col("genre") != ""), every.filter(cut=f"{CUT} words each")
    figures = [evaluation.scores(each) for each in cases]
    same = [figures[0][side]["same"] for side in ("one author", "two authors")]
    counts = f"{same[0]} of {whole['same'].sum()} true and {same[1]} of {(~whole['same']).sum()} false pairs the same"
    return f"{name} | {' | '.join(str(each['cllr']) for each in figures)} | {counts}"


class Benchmark:
    """Each line has the Cllr of all pairs, of those in one genre, and of the wide corpus in short cuts."""

    def __init__(self, folds: Folds) -> None:
        self.known = folds.known

    def _judged(
        self, left_out: list[str | None], change: Callable[[KnownWorks], KnownWorks] = lambda works: works
    ) -> Iterator[list[dict]]:
        """For each piece of evidence that is left out, the pairs within each third of the authors."""
        groups, rows = evaluation.groups_of_authors(self.known), [[] for _ in left_out]
        for fold in evaluation.SEAM_FOLDS:
            unseen = {author for author, group in groups.items() if group in fold}
            rest = change(self.known.without(unseen))
            learned = rest.reference()
            staged = trials.staged(rest, learned, ROUNDS, 0)
            pairs = list(combinations([work for work in self.known.works if work.author in unseen], 2))
            for own, name in zip(rows, left_out, strict=True):
                verifier = Verifier(learned, fit([blinded(trial, name) for trial in staged], "", []))
                own += evaluation.judged_pairs(self.known, pairs, verifier, [CUT])
        return iter(rows)

    def evidence(self) -> Lines:
        names = [None, *(name for name in EVIDENCE if name != SPREAD)]
        for name, rows in zip(names, self._judged(names), strict=True):
            yield line(name or "nothing", rows)

    def settings(self) -> Lines:
        for name, setting in SETTINGS.items():
            with patch.object(*setting):
                yield line(name, *self._judged([None]))

    def texts(self) -> Lines:
        def spelled_out(works: KnownWorks) -> KnownWorks:
            family = pl.when(~pl.col("feature").str.contains("['\"]")).then("family")
            return replace(works, features=works.features.with_columns(family))

        def older(works: KnownWorks) -> KnownWorks:
            return replace(
                works, works=[each for each in works.works if each.labels["corpus"] != evaluation.WIDE]
            )

        yield line("features with an abbreviation", *self._judged([None], spelled_out))
        yield line("the wide corpus", *self._judged([None], older))


if __name__ == "__main__":
    main(Benchmark, "evidence,settings,texts", __doc__)
