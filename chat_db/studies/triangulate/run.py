"""Lets each pair of works sort the passages of the third, and decides whether one lies between."""

from itertools import combinations

import numpy as np
import polars as pl

from chat_db.learners.accuracy import wilson
from chat_db.learners.classifier import SampleClassifier
from chat_db.learners.triangle import BalancedVote
from chat_db.learners.validation import assign_folds
from chat_db.studies.core import holdout
from chat_db.studies.core.corpus import Corpus, Matrix, spans
from chat_db.studies.core.curves import MIN_SAMPLES
from chat_db.studies.core.experiment import Experiment
from chat_db.studies.core.findings import UNDECIDED, Findings, metric
from chat_db.studies.triangulate import WITH_AFFIXES, Triangulate, relations
from chat_db.wording import listing

MARGIN = 0.2  # of the way between two works; nearer than that to one, the third is with it and not between


def run(study: Triangulate, corpus: Corpus, findings: Findings) -> None:
    needed = MIN_SAMPLES * study.sample_size
    documents = corpus.long_enough(needed, study.works, "triangulate")
    matrix = corpus.matrix(spans(documents), [*study.features, "affixes"], study.sample_size)
    plain, pairs = ", ".join(study.features).replace("function-words", "words"), []
    findings.note(study.limits)
    with corpus.progress.task("Learning each pair", 4) as advance:
        for pair in combinations(sorted(study.works), 2):
            _learn_pair(matrix.of(study.features), plain, pair, study.seed, findings)
            pairs.append(_learn_pair(matrix, plain + WITH_AFFIXES, pair, study.seed, findings))
            advance(1)
        relations.of_style(study, corpus, documents, findings)
        relations.of_text(corpus, documents, findings)

    inseparable = [" / ".join(each.classes) for each in pairs if not each.is_learned]
    findings.notes += [f"{pair} cannot be told apart, so no work can lie between." for pair in inseparable]
    tables, said = findings.tables, "None of the three works clearly lies between the others in style."
    for work in study.works:
        votes = (
            tables["attributions"]
            .filter(model=plain + WITH_AFFIXES, candidate=work, answer=work)
            .sort("questioned")
        )
        inside = MARGIN <= (metric(tables, "position")[f"{work}, {plain}{WITH_AFFIXES}"] or 0) <= 1 - MARGIN
        between = not inseparable and len(votes) == 2 and inside and metric(tables, "angle")[work] > 90
        findings.measure("between", work, between)
        if between:
            ends = dict(votes.select("questioned", "share").rows())
            shares = listing([f"{share:.0%} of the passages of {end}" for end, share in ends.items()])
            said = (
                f"{work} lies between {listing(list(ends))} in style: {shares} are nearer to it than to the "
                "remaining work. That does not date it."
            )
    findings.say(said)


def _learn_pair(
    matrix: Matrix, model: str, pair: tuple[str, str], seed: int, findings: Findings
) -> Experiment:
    """Cross-validates the pair, and lets the models of all folds vote on the third work."""
    label = pl.when(pl.col("work").is_in(pair)).then("work")
    samples = matrix.samples.with_columns(label=label, author=None, held=None)
    both = Experiment(f"{' / '.join(pair)}, {model}", samples, matrix.frequencies, findings)
    winnow = SampleClassifier("winnow", relations.TOP, matrix.families, seed)

    def fit(rows: np.ndarray) -> BalancedVote:
        return BalancedVote(winnow).fit(both.X[rows], both.y[rows], both.lengths[rows])

    groups = holdout.protocol(both.known, "work", None).groups
    both.validate(fit, assign_folds(both.y, groups, seed), groups, seed)
    own, models, third = both.validation.scores, both.validation.models, both.unknown["work"][0]
    other = np.mean([each.scores(both.X_unknown) for each in models], axis=0)
    both.add_held_out()
    both.add_pair(model, [0, 1], own)
    both.add_weights(matrix.features, np.mean([each.weights_ for each in models], axis=0))
    findings.add("predictions", both.guesses(other))
    findings.measure("balanced_accuracy", both.model, *both.balanced)
    start, end = own[both.y == 0, 1].mean(), own[both.y == 1, 1].mean()  # a position of 0, and one of 1
    findings.measure(
        "position", f"{third}, {model}", (other[:, 1].mean() - start) / (end - start) if end > start else None
    )
    shares = np.bincount(other.argmax(axis=1), minlength=2) / len(other)
    nearer = pair[shares.argmax()] if wilson(shares.max(), len(other)).low > 0.5 else UNDECIDED
    both.model = model
    both.add_attribution(third, shares, len(other), nearer, "the nearer of the other two")
    return both
