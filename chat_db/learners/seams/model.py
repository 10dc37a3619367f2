"""The odds that two stretches are by two hands, from what is normal within one author at their lengths."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from chat_db.learners.seams.contrast import Side, gaps
from chat_db.learners.verifier.comparison import GENRE, LIKENESSES, Candidate, Comparison, Pair, Style
from chat_db.learners.verifier.residuals import stretched

USUAL_CASES = 50  # by which a feature's own figures are drawn towards those of all
LENGTHS = [10, 20, 40, 80]  # of the shorter stretch, in samples
UNLISTED = 0.02  # of the seams, lie in works that go by one author's name; they must not flatten the model
RIDGE = 0.0001
PARTS = 3  # of the cases; each is fitted with feature weights from the others


@dataclass(frozen=True)
class Measures:
    """Of one pair of stretches or, stacked, of several."""

    gaps: np.ndarray  # in each of the background's features
    presences: np.ndarray
    likenesses: np.ndarray  # the verifier's, and its allowance for genre
    samples: np.ndarray  # of each stretch

    @classmethod
    def of(cls, comparison: Comparison, first: Style, second: Style) -> "Measures":
        sides = [Side(each.usage.levels, each.usage.variances, each.text.samples) for each in (first, second)]
        alike = Pair(comparison, first, Candidate(second, [])).likenesses
        genre = np.log(min(alike[GENRE], 1) + 0.3)  # a first step apart is allowed the most
        likenesses = np.append(stretched(np.array([alike[name] for name in LIKENESSES])), genre)
        drifts = [
            np.subtract(*(comparison.background.usage(half).levels for half in text.halves)) ** 2
            * text.samples
            / 4
            for text in (first.text, second.text)
        ]
        gap, presence = np.array(gaps(sides[0], sides[1], np.mean(drifts, axis=0)), np.float32)
        return cls(gap, presence, likenesses, np.array([each.samples for each in sides]))

    @classmethod
    def stacked(cls, several: list["Measures"]) -> "Measures":
        return cls(*map(np.array, zip(*(vars(each).values() for each in several), strict=True)))

    def terms(self, telling: np.ndarray, usual: np.ndarray) -> np.ndarray:
        """The contrast in each family against what is usual, and the likenesses; each also by the lengths."""
        expected = self.presences @ (telling * usual[:, None]) + 1e-3
        measures = np.hstack(
            [np.log((self.gaps * self.presences) @ telling / expected + 0.01), self.likenesses]
        )
        shortness = np.log((10 / self.samples).sum(axis=-1, keepdims=True))  # 0 at twenty samples each
        length = np.log(self.samples.sum(axis=-1, keepdims=True))
        return np.hstack([measures, measures * shortness, shortness, shortness**2, length])


@dataclass(frozen=True, eq=False)
class SeamModel:
    """It goes with one background, whose features it has.

    Attributes:
        telling: Per feature and family, how much wider its gap is at a seam than at a change of subject.
        usual: Each feature's gap at the likeliest places within one author.
        slopes, intercept: Of a logistic model on the terms.
    """

    telling: np.ndarray
    usual: np.ndarray
    slopes: np.ndarray
    intercept: float

    def log_odds(self, measures: Measures) -> float:
        return float(measures.terms(self.telling, self.usual) @ self.slopes + self.intercept)


def _feature_weights(
    cases: Measures, seams: np.ndarray, others: np.ndarray, families: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    def mean(rows: np.ndarray) -> np.ndarray:
        sums, counts = (
            (cases.gaps[rows] * cases.presences[rows]).sum(axis=0),
            cases.presences[rows].sum(axis=0),
        )
        return (sums + USUAL_CASES * (sums.sum() + 1) / (counts.sum() + 1)) / (counts + USUAL_CASES)

    usual = mean(others)
    telling = np.maximum(mean(seams) / usual - 1, 0) ** 2
    return (telling[:, None] * families).astype(np.float32), usual.astype(np.float32)


def _even(weights: np.ndarray, are_seams: np.ndarray, shorter: np.ndarray) -> np.ndarray:
    """At each length both answers weigh the same, so that the model gives a likelihood ratio."""
    lengths = np.digitize(shorter, LENGTHS)
    groups = 2 * lengths + are_seams
    weights = weights / np.bincount(groups, weights)[groups] * np.sqrt(np.bincount(lengths)[lengths])
    return weights / weights.sum()


def _logistic(values: np.ndarray, are_seams: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, float]:
    mean, scale = values.mean(axis=0), values.std(axis=0) + 1e-9
    inputs = np.column_stack([(values - mean) / scale, np.ones(len(values))])
    penalty = np.append(np.full(len(mean), RIDGE), 0)

    def loss(model: np.ndarray) -> tuple[float, np.ndarray]:
        seam = expit(inputs @ model)
        likelihood = np.where(are_seams, seam, 1 - (1 - UNLISTED) * seam) + 1e-12
        slope = np.where(are_seams, -1, 1 - UNLISTED) * seam * (1 - seam) / likelihood
        return penalty @ model**2 / 2 - weights @ np.log(likelihood), inputs.T @ (
            weights * slope
        ) + penalty * model

    model = minimize(loss, np.zeros(len(penalty)), jac=True).x
    slopes = model[:-1] / scale
    return slopes, float(model[-1] - slopes @ mean)


def fit(
    cases: Measures, are_seams: np.ndarray, weights: np.ndarray, authors: np.ndarray, families: np.ndarray
) -> SeamModel:
    """`authors` has two numbers for each case, and `families` says for each feature which it is of."""
    terms = []
    for part in range(PARTS):
        rest = (authors % PARTS != part).all(axis=1)
        terms.append(cases.terms(*_feature_weights(cases, rest & are_seams, rest & ~are_seams, families)))
    values = np.array(terms)[authors[:, 0] % PARTS, np.arange(len(authors))]
    slopes, intercept = _logistic(values, are_seams, _even(weights, are_seams, cases.samples.min(axis=1)))
    return SeamModel(*_feature_weights(cases, are_seams, ~are_seams, families), slopes, intercept)
