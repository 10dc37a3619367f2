"""What is known of Hebrew prose before any question is asked: how features vary, and the styles of known authors."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from chat_db.learners.verifier.counts import FUNCTION_WORDS, PAIRS, TOPICS, WORDS, Text, Usage

STYLE_FAMILIES = [FUNCTION_WORDS, WORDS, PAIRS]
TOP, TOP_TOPICS = 1500, 4000  # features of a family
AMPLE_SAMPLES = 60  # a shorter work teaches less
BOUND = 2  # standard deviations, beyond which a feature counts little more: planted words cannot decide
STEADIEST = 0.15  # added to the share of a feature's variance that lies within authors
_FLOOR = 1e-5  # of a variance


@dataclass(frozen=True)
class Known:
    """A work whose author is known. Authors of one school are the hardest to tell apart."""

    text: Text
    author: str
    genre: str | None = None
    school: str | None = None


@dataclass(frozen=True, eq=False)
class Background:
    """A text is described by its *scores*: the features of STYLE_FAMILIES, each against these figures.

    Attributes:
        columns: Each family's features, the most widespread first, as columns of the texts; -1 if they lack one.
        levels, rates: Each feature's means over the known works.
        between_works, between_samples: The variance of its level among those works, and within one of them.
        weights: Higher for a feature that is steady within an author.
        topics: The mean square root of each topic word's level.
        styles: The scores of both halves of each known work.
        shares: How much each of those counts.
        authors: The author of each.
    """

    columns: dict[str, np.ndarray]
    levels: np.ndarray
    rates: np.ndarray
    between_works: np.ndarray
    between_samples: np.ndarray
    weights: np.ndarray
    topics: np.ndarray
    styles: np.ndarray
    shares: np.ndarray
    authors: np.ndarray

    @cached_property
    def places(self) -> dict[str, slice]:
        """Where each family lies among the scores."""
        ends = np.cumsum([0, *(len(self.columns[family]) for family in STYLE_FAMILIES)])
        return {family: slice(ends[at], ends[at + 1]) for at, family in enumerate(STYLE_FAMILIES)}

    def rate(self, family: str, column: int) -> float:
        """NaN for a feature that is not among its own."""
        known = np.flatnonzero(self.columns[family] == column)
        return (
            float(self.rates[self.places[family]][known[0]])
            if len(known) and family in self.places
            else np.nan
        )

    def usage(self, text: Text) -> Usage:
        return _usage(text, self.columns)

    def scores(self, levels: np.ndarray, samples: float) -> np.ndarray:
        """Bounded z-scores. In a short text, the features that chance moves most count least."""
        variance = self.between_works + self.between_samples / samples
        bounded = np.tanh((levels - self.levels) / np.sqrt(variance) / BOUND)
        return (bounded * self.weights * np.sqrt(self.between_works / variance)).astype(np.float32)

    def subject(self, text: Text) -> np.ndarray:
        return np.sqrt(text.usage[TOPICS].at(self.columns[TOPICS]).levels) - self.topics


def _usage(text: Text, columns: dict[str, np.ndarray]) -> Usage:
    parts = [vars(text.usage[family].at(columns[family])).values() for family in STYLE_FAMILIES]
    return Usage(*map(np.concatenate, zip(*parts, strict=True)))


def _widespread(texts: list[Text], shares: np.ndarray, family: str) -> np.ndarray:
    used = [text.usage[family] for text in texts]
    spread = np.bincount(
        np.concatenate([each.columns for each in used]),
        np.concatenate([share * np.sqrt(each.levels) for share, each in zip(shares, used, strict=True)]),
    )
    count = min(TOP_TOPICS if family == TOPICS else TOP, np.count_nonzero(spread))
    return np.argsort(-spread.round(12), kind="stable")[:count]


def _within_authors(levels: np.ndarray, authors: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """The variance of each feature among the works of one author."""
    together = authors[:, None] == authors
    works = together.sum(axis=1)
    squares = (levels - together @ levels / works[:, None]) ** 2 * (works / np.maximum(works - 1, 1))[:, None]
    return np.average(squares, axis=0, weights=shares * (works > 1))


def fit(works: list[Known]) -> Background:
    """A prolific author counts as the square root of the number of his works."""
    texts, authors = [work.text for work in works], np.array([work.author for work in works])
    counts = Counter(authors)
    shares = np.array(
        [min(work.text.samples / AMPLE_SAMPLES, 1) / counts[work.author] ** 0.5 for work in works]
    )
    shares /= shares.sum()
    columns = {family: _widespread(texts, shares, family) for family in [*STYLE_FAMILIES, TOPICS]}
    used = [_usage(text, columns) for text in texts]
    levels = np.array([each.levels for each in used])
    between_works = shares @ (levels - shares @ levels) ** 2 + _FLOOR
    within_authors = _within_authors(levels, authors, shares) + _FLOOR
    background = Background(
        columns,
        levels=shares @ levels,
        rates=shares @ [each.rates for each in used],
        between_works=between_works,
        between_samples=shares @ [each.variances for each in used] + _FLOOR,
        weights=(within_authors / between_works + STEADIEST) ** -0.5,
        topics=shares @ [np.sqrt(text.usage[TOPICS].at(columns[TOPICS]).levels) for text in texts],
        styles=np.empty(0),
        shares=np.repeat(shares, 2) / 2,
        authors=np.repeat(authors, 2),
    )
    halves = [half for text in texts for half in text.halves]
    styles = [background.scores(background.usage(half).levels, half.samples) for half in halves]
    return replace(background, styles=np.array(styles))
