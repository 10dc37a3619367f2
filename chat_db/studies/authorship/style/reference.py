"""The known authors, and a text's style as what they do not explain of it.

A text's standardised levels are regressed on those of the known works. What the regression explains is its genre,
period and school, and the residual is its own.
"""

from collections.abc import Collection
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from chat_db.studies.authorship.style.counts import FAMILIES, Usage

RIDGE = 0.5
Z_BOUND = 2  # standard deviations, beyond which a feature counts little more: planted words cannot decide
WITHIN_SHARE_FLOOR = 0.3  # added to the share of a feature's variance that lies within authors
SUSPECT_WEIGHT = 0.25  # of a known author in a text's regression, from which he may have written it
KIND_WORDS = 1000  # the most widespread, which tell a text's kind
ONE_KIND = 0.78  # the product of two texts' kinds
HORIZON = (
    2100  # a date is estimated as the logarithm of the years before it, since old styles change more slowly
)
_TINY_VARIANCE = 1e-5


def units(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-12)


def cosine(first: np.ndarray, second: np.ndarray) -> float:
    return float(first @ second / np.sqrt((first @ first) * (second @ second) + 1e-24))


def arcsinh_scale(cosines: np.ndarray | float) -> np.ndarray:
    """Logarithmic from 0.1 up. Along it, the log odds of one author are nearly straight."""
    return np.arcsinh(np.divide(cosines, 0.1))


class Author(NamedTuple):
    name: str
    is_collective: bool = False
    died: int | None = None
    community: str | None = None


@dataclass(frozen=True, eq=False)
class Style:
    """A text against the reference.

    Attributes:
        scores: Its bounded and weighted z-scores, of length 1.
        coefficients: The weight of each known work in their regression.
        residual: What that leaves of the scores.
        suspects: The known authors who may have written it, and so must not explain it.
        subject: How far it uses each topic word more than the known works do.
    """

    usage: Usage
    scores: np.ndarray
    coefficients: np.ndarray
    residual: np.ndarray
    suspects: frozenset[str]
    subject: np.ndarray


@dataclass(frozen=True, eq=False)
class Reference:
    """Works of known authors.

    Attributes:
        features: The `family` and `feature` of each column: words, pairs and topic words, the most widespread first.
        rates: Each feature's mean occurrences in a sample.
        sampling_variances: The variance of its square root among the samples of one work.
        levels: Works by features.
        samples: Each work's length.
        authors: Each work's author.
        is_collective: Whether it is a work of many hands, such as a Talmud.
        died: The year in which its author died; NaN if it is not known.
        is_sephardic: 1 for a Sephardic author, 0 for an Ashkenazic one, and otherwise NaN.
        added: The last works, where those were added from a warehouse.
    """

    features: pl.DataFrame
    rates: np.ndarray
    sampling_variances: np.ndarray
    levels: np.ndarray
    samples: np.ndarray
    authors: np.ndarray
    is_collective: np.ndarray
    died: np.ndarray
    is_sephardic: np.ndarray
    added: tuple[Usage, ...] = ()

    @classmethod
    def of(cls, features: pl.DataFrame, works: list[Usage], authors: list[Author]) -> "Reference":
        communities = {"Ashkenazic": 0, "Sephardic": 1}
        return cls(
            features,
            rates=np.mean([each.rates for each in works], axis=0),
            sampling_variances=np.mean([each.variances for each in works], axis=0) + _TINY_VARIANCE,
            levels=np.array([each.levels for each in works], np.float16),
            samples=np.array([each.samples for each in works], np.float32),
            authors=np.array([each.name for each in authors]),
            is_collective=np.array([each.is_collective for each in authors]),
            died=np.array([each.died for each in authors], float),
            is_sephardic=np.array([communities.get(str(each.community)) for each in authors], float),
        )

    def arrays(self) -> dict[str, np.ndarray]:
        """All that is to be stored."""
        own = {each.name: getattr(self, each.name) for each in fields(self) if each.name != "added"}
        return {each.name: np.array(each.to_list()) for each in own.pop("features")} | own

    def including(self, works: list[Usage], authors: list[str]) -> "Reference":
        more = Reference.of(self.features, works, list(map(Author, authors)))
        by_work = ("levels", "samples", "authors", "is_collective", "died", "is_sephardic")
        together = {name: np.concatenate([getattr(self, name), getattr(more, name)]) for name in by_work}
        return Reference(self.features, self.rates, self.sampling_variances, **together, added=tuple(works))

    def _columns(self, family: int) -> slice:
        sizes = [len(self.features.filter(family=each)) for each in FAMILIES]
        return slice(sum(sizes[:family]), sum(sizes[: family + 1]))

    @cached_property
    def words(self) -> slice:
        return self._columns(0)

    @cached_property
    def pairs(self) -> slice:
        return self._columns(1)

    @cached_property
    def topics(self) -> slice:
        return self._columns(2)

    @cached_property
    def _authorship(self) -> tuple[np.ndarray, np.ndarray]:
        """The authors' names, and authors by works: 1 where it is his."""
        names = np.unique(self.authors)
        return names, (names[:, None] == self.authors).astype(np.float32)

    @cached_property
    def _scaling(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each feature's mean, its variance among the works, and a weight that is high if authors keep to a level."""
        levels, members = self.levels[:, : self.pairs.stop].astype(np.float32), self._authorship[1]
        variances = levels.var(axis=0) + _TINY_VARIANCE
        members = members[members.sum(axis=1) > 1]
        counts = members.sum(axis=1, keepdims=True)
        squares = members @ levels**2 - (members @ levels) ** 2 / counts
        within = np.average(squares / (counts - 1), axis=0, weights=np.sqrt(counts[:, 0]))
        weights = ((within + _TINY_VARIANCE) / variances + WITHIN_SHARE_FLOOR) ** -0.5
        return levels.mean(axis=0), variances, weights

    def _scores(self, levels: np.ndarray, samples: np.ndarray) -> np.ndarray:
        """In a short text, the features that chance moves most count least.

        With added works, all texts count as of their length. So few could not explain what length does to the scores.
        """
        if self.added:
            samples = np.full_like(samples, np.median([each.samples for each in self.added]))
        means, variances, weights = self._scaling
        total = variances + self.sampling_variances[: len(means)] / samples[:, None]
        bounded = np.tanh((levels[:, : len(means)] - means) / np.sqrt(total) / Z_BOUND)
        return units(bounded * weights * np.sqrt(variances / total))

    @cached_property
    def _regression(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The known works' scores, the inverse of their ridged Gram matrix, and the product of the two."""
        scores = self._scores(self.levels.astype(np.float32), self.samples)
        inverse = np.linalg.inv((scores @ scores.T).astype(float) + RIDGE * np.eye(len(scores)))
        return scores, inverse, inverse.astype(np.float32) @ scores

    @cached_property
    def _usual_subject(self) -> np.ndarray:
        return np.sqrt(self.levels[:, self.topics].astype(np.float32)).mean(axis=0)

    def styles(self, texts: list[Usage]) -> list[Style]:
        known, _, duals = self._regression
        levels = np.array([each.levels for each in texts])
        scores = self._scores(levels, np.array([each.samples for each in texts], np.float32))
        coefficients = scores @ duals.T
        residuals, suspects = scores - coefficients @ known, map(self._suspects, coefficients)
        subjects = np.sqrt(levels[:, self.topics]) - self._usual_subject
        return list(map(Style, texts, scores, coefficients, residuals, suspects, subjects))

    def _suspects(self, coefficients: np.ndarray) -> frozenset[str]:
        """A commentary is much like the Talmud that it quotes, but is no part of it."""
        names, members = self._authorship
        weights = members @ (coefficients * (self.is_collective == self.reads_as_collective(coefficients)))
        return frozenset([str(names[weights.argmax()])] if weights.max() >= SUSPECT_WEIGHT else [])

    def as_stranger(self, style: Style, author: str) -> Style:
        """The style of a text by this author, such that it fares as if he were not known."""
        (coefficients,), _ = self.without([author], [style])
        return replace(style, suspects=self._suspects(coefficients) | {author})

    def style(self, text: Usage) -> Style:
        return self.styles([text])[0]

    def without(self, authors: Collection[str], styles: list[Style]) -> tuple[np.ndarray, np.ndarray]:
        """The coefficients and residuals of a regression without these authors, by the block form of its inverse."""
        _, inverse, duals = self._regression
        own = np.flatnonzero(sum((self.authors == name for name in authors), np.zeros(len(self.authors))))
        coefficients = np.array([each.coefficients for each in styles])
        restored = np.linalg.solve(inverse[np.ix_(own, own)], coefficients[:, own].T).T
        residuals = np.array([each.residual for each in styles]) + restored.astype(np.float32) @ duals[own]
        return coefficients - restored @ inverse[own], residuals

    @cached_property
    def _origins(self) -> tuple[np.ndarray, np.ndarray]:
        """The mean date and community, and each work's less those. One that is not known is estimated from the rest."""
        scores = self._regression[0]
        gram, origins = scores @ scores.T, np.array([np.log(HORIZON - self.died), self.is_sephardic])
        means = np.zeros(len(origins))
        for at, own in enumerate(origins):
            known = ~np.isnan(own)
            means[at] = own[known].sum() / max(known.sum(), 1)
            own -= means[at]
            ridged = gram[np.ix_(known, known)] + RIDGE * np.eye(known.sum())
            own[~known] = gram[np.ix_(~known, known)] @ np.linalg.solve(ridged, own[known])
        return means, origins

    def origins(self, coefficients: np.ndarray) -> np.ndarray:
        """Estimates for some texts: a row of the logarithms of their ages, and one of `is_sephardic`."""
        means, origins = self._origins
        return means[:, None] + origins @ coefficients.T

    def reads_as_collective(self, coefficients: np.ndarray) -> bool:
        """By the regression's estimate of `is_collective`, which is about 1 for a Talmud and 0 for an author."""
        share = self.is_collective.mean()
        return bool(share + coefficients @ (self.is_collective - share) > 0.5)

    def _kinds(self, levels: np.ndarray, variances: np.ndarray, samples: np.ndarray | float) -> np.ndarray:
        """The levels of the commonest words, scaled so that sampling does not lower a short text's cosines."""
        words = slice(min(KIND_WORDS, self.words.stop))
        levels = levels[..., words].astype(np.float32)
        squares = (levels**2).sum(axis=-1)
        noise = np.minimum(variances[words].sum() / samples, squares / 2)
        return levels / np.sqrt(squares - noise + 1e-12)[..., None]

    def kind(self, text: Usage) -> np.ndarray:
        """The product of two is 1 if they use the commonest words alike, and about 0.85 for two rabbinic authors."""
        return self._kinds(text.levels, text.variances, text.samples)

    @cached_property
    def kinds(self) -> np.ndarray:
        return self._kinds(self.levels, self.sampling_variances, self.samples)

    @cached_property
    def _added_styles(self) -> list[Style]:
        return self.styles(list(self.added))

    def added_near(self, text: Usage) -> dict[str, Style]:
        """Of each added author who wrote the text's kind, his nearest work; the nearest authors first."""
        if not self.added:
            return {}
        nearness, authors = self.kinds[-len(self.added) :] @ self.kind(text), self.authors[-len(self.added) :]
        near: dict[str, Style] = {}
        for at in np.argsort(-nearness, kind="stable")[: (nearness >= ONE_KIND).sum()]:
            near.setdefault(str(authors[at]), self._added_styles[at])
        return near
