"""Whether a text belongs to any of the known classes at all. A classifier cannot say: it always picks one.

A text by a known author lies near a work of that author, and much nearer than either lies to any other class.
Its remoteness is the geometric mean of the two: the distance, and the distance relative to those others.
"""

from dataclasses import dataclass

import numpy as np

SAMPLE_SIZE = 500
BELONGS = 0.13  # docs/experiments.md has the error rates at these two
FOREIGN = 0.17


@dataclass(frozen=True)
class Remoteness:
    label: int  # the class of the nearest work
    value: float
    low: float  # two standard errors down and up
    high: float

    @property
    def belongs(self) -> bool:
        return self.value <= BELONGS and self.high <= FOREIGN

    @property
    def foreign(self) -> bool:
        return self.value > FOREIGN and self.low > BELONGS

    @property
    def clearly_foreign(self) -> bool:
        """The stricter test for one section among many, which a single subject can make unusual."""
        return self.low > 1.5 * FOREIGN


class KnownWorks:
    """The known works and their classes. A work is the square roots of the frequencies in its samples."""

    def __init__(self, works: list[np.ndarray], labels: np.ndarray) -> None:
        self.labels = labels
        self._means = np.array([work.mean(axis=0) for work in works])
        within = np.mean([work.var(axis=0, ddof=1) for work in works], axis=0)
        self._scale = np.maximum(within, 1 / (4 * SAMPLE_SIZE))  # no less than chance gives a common word
        self._noise = np.array([self._noise_of(work) for work in works])
        self.distances = np.array([self._distances(work) for work in works])

    def _noise_of(self, samples: np.ndarray) -> float:
        return float((samples.var(axis=0, ddof=1) / self._scale).mean() / len(samples))

    def _distances(self, samples: np.ndarray) -> np.ndarray:
        """Mean squared differences from each work, less what sampling alone would give."""
        squares = ((self._means - samples.mean(axis=0)) ** 2 / self._scale).mean(axis=1)
        return squares - self._noise - self._noise_of(samples)

    def remoteness(self, samples: np.ndarray, among: np.ndarray | None = None) -> Remoteness:
        """How near a text is to the works, or to those of a mask. They must be of two classes or more."""
        usable = np.ones(len(self.labels), bool) if among is None else among
        distances = np.where(usable, self._distances(samples), np.inf)
        nearest = int(distances.argmin())
        others = usable & (self.labels != self.labels[nearest])
        noise = self._noise[nearest] + self._noise_of(samples)
        independent = len(self._scale) / 2  # affixes and words rise and fall together
        distance = max(distances[nearest], 0)
        error = np.sqrt((2 * noise**2 + 4 * noise * distance) / independent)
        apart = np.maximum(
            [distances[others].min(), self.distances[nearest, others].min()], max(error, 1e-12)
        )
        to_other_classes = np.sqrt(apart.prod())  # the geometric mean of the text's and the nearest work's
        figures = np.array([distance, distance - 2 * error, distance + 2 * error]) / np.sqrt(to_other_classes)
        return Remoteness(int(self.labels[nearest]), *figures.tolist())
