"""Whether a text belongs to any of the known classes at all. A classifier cannot say: it always picks one.

A text by a known hand lies near a work of that hand, and much nearer than either lies to any other class.
Its remoteness is the geometric mean of the two: the distance, and the distance relative to those others.
"""

from dataclasses import dataclass

import numpy as np

CHUNK = 500  # words
BELONGS = 0.15  # docs/experiments.md has the error rates at these two
FOREIGN = 0.20


@dataclass(frozen=True)
class Nearness:
    label: int  # the class of the nearest work
    remoteness: float
    low: float  # two standard errors down and up
    high: float

    @property
    def belongs(self) -> bool:
        return self.remoteness <= BELONGS and self.high <= FOREIGN

    @property
    def foreign(self) -> bool:
        return self.remoteness > FOREIGN and self.low > BELONGS

    @property
    def clearly_foreign(self) -> bool:
        """The stricter test for one stretch among many, which a single subject can make unusual."""
        return self.low > 1.5 * FOREIGN


class Neighbourhood:
    """The known works and their classes. A work is the square roots of the frequencies in its chunks."""

    def __init__(self, works: list[np.ndarray], labels: np.ndarray) -> None:
        self.labels = labels
        self._means = np.array([work.mean(axis=0) for work in works])
        within = np.mean([work.var(axis=0, ddof=1) for work in works], axis=0)
        self._scale = np.maximum(within, 1 / (4 * CHUNK))  # no less than chance gives a common word
        self._noise = np.array([self._noise_of(work) for work in works])
        self.distances = np.array([self._distances(work) for work in works])

    def _noise_of(self, chunks: np.ndarray) -> float:
        return float((chunks.var(axis=0, ddof=1) / self._scale).mean() / len(chunks))

    def _distances(self, chunks: np.ndarray) -> np.ndarray:
        """Mean squared differences from each work, less what sampling alone would give."""
        squares = ((self._means - chunks.mean(axis=0)) ** 2 / self._scale).mean(axis=1)
        return squares - self._noise - self._noise_of(chunks)

    def place(self, chunks: np.ndarray, among: np.ndarray | None = None) -> Nearness:
        """How near a text is to the works, or to those of a mask. They must be of two classes or more."""
        usable = np.ones(len(self.labels), bool) if among is None else among
        distances = np.where(usable, self._distances(chunks), np.inf)
        nearest = int(distances.argmin())
        others = usable & (self.labels != self.labels[nearest])
        noise = self._noise[nearest] + self._noise_of(chunks)
        independent = len(self._scale) / 2  # affixes and words rise and fall together
        distance = max(distances[nearest], 0)
        error = np.sqrt((2 * noise**2 + 4 * noise * distance) / independent)
        apart = np.maximum(
            [distances[others].min(), self.distances[nearest, others].min()], max(error, 1e-12)
        )
        figures = np.array([distance, distance - 2 * error, distance + 2 * error]) / apart.prod() ** 0.25
        return Nearness(int(self.labels[nearest]), *figures.tolist())
