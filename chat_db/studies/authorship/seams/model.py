"""The odds that two stretches are by two hands, from what is normal within one author at their lengths."""

from dataclasses import dataclass, replace

import numpy as np

from chat_db.studies.authorship.seams.contrast import Side, gaps
from chat_db.studies.authorship.style.counts import Text, Usage
from chat_db.studies.authorship.style.evidence import Pair
from chat_db.studies.authorship.style.reference import Reference

CONTRASTED = 1500  # of the reference's words, and of its pairs
USUAL_CASES = 50  # by which a feature's own figures are drawn towards those of all
LENGTHS = [10, 20, 40, 80]  # of the shorter stretch, in samples
RIDGE = 0.0001
PARTS = 3  # of the cases; each is fitted with feature weights from the others


def contrasted(reference: Reference) -> np.ndarray:
    """The columns in which two stretches are contrasted."""
    columns = np.arange(len(reference.features))
    return np.append(columns[reference.words][:CONTRASTED], columns[reference.pairs][:CONTRASTED])


@dataclass(frozen=True)
class Measures:
    """Of some pairs of stretches, a row for each."""

    gaps: np.ndarray  # in each contrasted feature
    presences: np.ndarray
    likenesses: np.ndarray  # the verifier's, and its allowance for genre
    samples: np.ndarray  # of each stretch

    @classmethod
    def of(cls, reference: Reference, stretches: list[tuple[Text, Text]]) -> "Measures":
        columns, wholes, drifts = contrasted(reference), [], []
        for text in (text for both in stretches for text in both):
            early, late = text[: len(text) // 2].usage, text[len(text) // 2 :].usage
            wholes.append(Usage.pooled([early, late]))
            drifts.append((early.levels - late.levels)[columns] ** 2 * wholes[-1].samples / 4)
        styles, rows = reference.styles(wholes), []
        for at in range(0, len(styles), 2):
            first, second = (
                Side(each.levels[columns], each.variances[columns], each.samples)
                for each in wholes[at : at + 2]
            )
            pair = Pair.of(reference, styles[at], styles[at + 1])
            likenesses = [each.scaled for each in pair.likenesses.values()]
            gap, presence = gaps(first, second, (drifts[at] + drifts[at + 1]) / 2)
            rows.append((gap, presence, likenesses, [first.samples, second.samples]))
        return cls(*(np.array(each, np.float32) for each in zip(*rows, strict=True)))

    @classmethod
    def stacked(cls, several: list["Measures"]) -> "Measures":
        return cls(*map(np.concatenate, zip(*(vars(each).values() for each in several), strict=True)))

    def without_likenesses(self) -> "Measures":
        return replace(self, likenesses=np.zeros_like(self.likenesses))

    def terms(self, feature_weights: np.ndarray, usual_gaps: np.ndarray) -> np.ndarray:
        """The contrast in words and in pairs against what is usual, and the likenesses; each also by the lengths."""
        expected = self.presences @ (feature_weights * usual_gaps[:, None]) + 1e-3
        contrasts = np.log((self.gaps * self.presences) @ feature_weights / expected + 0.01)
        measures = np.hstack([contrasts, self.likenesses])
        shortness = np.log((10 / self.samples).sum(axis=1, keepdims=True))  # 0 at twenty samples each
        length = np.log(self.samples.sum(axis=1, keepdims=True))
        return np.hstack([measures, measures * shortness, shortness, shortness**2, length])


@dataclass(frozen=True, eq=False)
class SeamModel:
    """It goes with one reference, whose features it has.

    Attributes:
        feature_weights: How much wider each feature's gap is at a seam than at a change of subject. Those of the words
            are in the first column, and those of the pairs in the second.
        usual_gaps: Each feature's gap at the likeliest places within one author.
        slopes, intercepts: Of two logistic models on the terms. The second does without the likenesses.
    """

    feature_weights: np.ndarray
    usual_gaps: np.ndarray
    slopes: np.ndarray
    intercepts: np.ndarray

    def log_odds(self, measures: Measures, is_known_kind: bool) -> np.ndarray:
        """In a kind of text that the reference lacks, any two stretches are alike."""
        measures, at = (measures, 0) if is_known_kind else (measures.without_likenesses(), 1)
        return measures.terms(self.feature_weights, self.usual_gaps) @ self.slopes[at] + self.intercepts[at]


def _feature_weights(
    cases: Measures, seams: np.ndarray, others: np.ndarray, is_word: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    def mean_gaps(rows: np.ndarray) -> np.ndarray:
        sums = (cases.gaps[rows] * cases.presences[rows]).sum(axis=0)
        counts = cases.presences[rows].sum(axis=0)
        return (sums + USUAL_CASES * (sums.sum() + 1) / (counts.sum() + 1)) / (counts + USUAL_CASES)

    usual = mean_gaps(others)
    weights = np.maximum(mean_gaps(seams) / usual - 1, 0) ** 3
    return weights[:, None] * np.column_stack([is_word, ~is_word]), usual


def _balanced(weights: np.ndarray, are_seams: np.ndarray, shorter: np.ndarray) -> np.ndarray:
    """At each length both answers weigh the same, so that the model gives a likelihood ratio."""
    lengths = np.digitize(shorter, LENGTHS)
    groups = 2 * lengths + are_seams
    weights = weights / np.bincount(groups, weights)[groups] * np.sqrt(np.bincount(lengths)[lengths])
    return weights / weights.sum()


def _logistic(values: np.ndarray, are_seams: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, float]:
    from sklearn.linear_model import LogisticRegression

    mean, scale = values.mean(axis=0), values.std(axis=0) + 1e-9
    model = LogisticRegression(C=1 / RIDGE, solver="newton-cholesky", tol=1e-8)
    model.fit((values - mean) / scale, are_seams, weights)
    slopes = model.coef_[0] / scale
    return slopes, float(model.intercept_[0] - slopes @ mean)


def fit(reference: Reference, cases: Measures, authors: np.ndarray, weights: np.ndarray) -> SeamModel:
    """`authors` has a number for the author of each stretch of each case."""
    are_seams, is_word = authors[:, 0] != authors[:, 1], contrasted(reference) < reference.words.stop
    weights, by_part = _balanced(weights, are_seams, cases.samples.min(axis=1)), []
    for part in range(PARTS):
        rest = (authors % PARTS != part).all(axis=1)
        by_part.append(_feature_weights(cases, rest & are_seams, rest & ~are_seams, is_word))
    models = []
    for measures in (cases, cases.without_likenesses()):
        terms = np.array([measures.terms(*each) for each in by_part], float)
        models.append(_logistic(terms[authors[:, 0] % PARTS, np.arange(len(authors))], are_seams, weights))
    slopes, intercepts = map(np.array, zip(*models, strict=True))
    return SeamModel(*_feature_weights(cases, are_seams, ~are_seams, is_word), slopes, intercepts)
