"""What is left of a text's scores when all that known styles explain is taken out: its genre, period and school.

It is a ridge regression on those styles. Authors are left out of it by the block form of the matrix inverse,
without fitting anew.
"""

import numpy as np

from chat_db.learners.verifier.background import Background

RIDGE = 0.0005
HIS_OWN = 0.5  # a match with a known author that 1 in 100 long texts by other authors reaches
HALF_NOISE = 12  # samples, at which chance makes half of a text's remainder


def units(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-12)


def cosine(first: np.ndarray, second: np.ndarray) -> float:
    return float(units(first) @ units(second))


def stretched(cosines: np.ndarray | float) -> np.ndarray:
    """On a scale that is logarithmic from 0.1 up, along which the log odds of one author are nearly straight."""
    return np.arcsinh(np.divide(cosines, 0.1))


class _Authors:
    """Matches a text with each known author: the cosine of what all the other authors leave of the two."""

    def __init__(self, inverse: np.ndarray, authors: np.ndarray) -> None:
        self.inverse, self.authors = inverse, authors
        self.names = np.unique(authors)
        self._members = (authors[:, None] == self.names).astype(float)
        self._remainders = np.zeros_like(inverse)  # of each author's styles, their inner products
        for own in self._members.T > 0:
            self._remainders[np.ix_(own, own)] = np.linalg.inv(inverse[np.ix_(own, own)])
        products = self._remainders - RIDGE * np.eye(len(authors))
        scale = np.maximum(products.diagonal(), 1e-12) ** -0.5
        self._means = self._members * scale[:, None]
        self._means /= np.sqrt(((products @ self._means) * self._means).sum(axis=0)) + 1e-12

    def nearest(self, products: np.ndarray, square: float) -> tuple[str, float]:
        """From a text's inner products with the styles, and with itself."""
        coefficients = self.inverse @ products
        shared = self._remainders @ coefficients
        left = square - coefficients @ products + (shared * coefficients) @ self._members
        matches = shared @ self._means / np.sqrt(np.maximum(left, 1e-12))
        return str(self.names[matches.argmax()]), float(matches.max())


class Regression:
    def __init__(self, background: Background) -> None:
        self._authors = background.authors
        self._styles = (units(background.styles) * np.sqrt(background.shares)[:, None]).astype(np.float32)
        self._products = self._styles.astype(float) @ self._styles.T + RIDGE * np.eye(len(self._styles))
        self._all = _Authors(np.linalg.inv(self._products), self._authors)
        self._duals = (self._all.inverse @ self._styles).astype(np.float32)
        self._without: dict[str, _Authors] = {}

    def suspects(self, scores: np.ndarray, samples: float) -> frozenset[str]:
        """The known author who might have written a text, and so must not explain it.

        If the text is surely his own, then the next one too: so it fares as a text by an unknown author does.
        """
        products, square = self._styles @ scores, float(scores @ scores)
        name, match = self._all.nearest(products, square)
        if match < HIS_OWN * np.sqrt(samples / (samples + HALF_NOISE)):
            return frozenset([name])
        rest = self._authors != name
        if name not in self._without:
            self._without[name] = _Authors(
                np.linalg.inv(self._products[np.ix_(rest, rest)]), self._authors[rest]
            )
        return frozenset([name, self._without[name].nearest(products[rest], square)[0]])

    def fit(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A text's coefficients, and its remainder."""
        coefficients = self._duals @ scores
        return coefficients, scores - coefficients @ self._styles

    def without(
        self, authors: frozenset[str], coefficients: np.ndarray, remainders: np.ndarray
    ) -> np.ndarray:
        """The remainders of some texts if these authors were not known."""
        own = np.flatnonzero(np.logical_or.reduce([self._authors == name for name in authors]))
        restored = np.linalg.solve(self._all.inverse[np.ix_(own, own)], coefficients[:, own].T).T
        return remainders + restored.astype(np.float32) @ self._duals[own]


def beyond(pair: np.ndarray, impostors: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """What further remainders leave of two. One of weight w takes out about that share of what it could."""
    products = (impostors @ impostors.T).astype(float)
    ridge = np.diag(products.diagonal() * (1.1 / weights - 1) + 1e-9)
    return pair - np.linalg.solve(products + ridge, impostors @ pair.T).T @ impostors
