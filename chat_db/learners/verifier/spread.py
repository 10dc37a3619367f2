"""Whether a text lies among an author's works: as near to them as each of them is to the rest.

In each array the text comes first, and then three or more works. An answer is in standard deviations of his own
works, and higher is further out.
"""

import numpy as np
from scipy.stats import median_abs_deviation

from chat_db.learners.verifier.residuals import stretched, units

WORDS = 200  # the most widespread function words
MAX_SQUARE = 25  # of one word
USUAL_SAMPLES = 60  # one author's works differ about as much as chance moves a text of so many samples
USUAL_DEVIATION = 0.11  # of their logarithmic distances from the rest
PRIOR_WORKS = 4  # those two usual figures count as so many works
SPURIOUS = 2.5  # a work that lies so far out may not be his, and does not set his spread


def _shrunk(variance: np.ndarray | float, works: int, usual: np.ndarray | float) -> np.ndarray:
    return np.asarray(((works - 1) * variance + PRIOR_WORKS * usual) / (works - 1 + PRIOR_WORKS))


def _deviations(distances: np.ndarray, own: np.ndarray) -> np.ndarray:
    """From the median of his own, which a few spurious works do not move."""
    variance = median_abs_deviation(distances[own], scale="normal") ** 2
    return (distances - np.median(distances[own])) / np.sqrt(_shrunk(variance, own.sum(), USUAL_DEVIATION**2))


def in_words(
    levels: np.ndarray, variances: np.ndarray, samples: np.ndarray, usual: np.ndarray
) -> tuple[float, np.ndarray]:
    """By his habits in each word; and the text's squared difference in each, over what one more work would have."""
    own = np.arange(len(levels)) > 0

    def squares(text: int) -> np.ndarray:
        works = own & (np.arange(len(levels)) != text)
        shares = samples[works] / (samples[works] + USUAL_SAMPLES / 2)
        shares /= shares.sum()
        within = 0.9 * variances[works].mean(axis=0) + 0.1 * usual  # never 0, though he lacks a word
        mean, overlap = shares @ levels[works], shares @ shares
        seen = shares @ (levels[works] - mean) ** 2 / (1 - overlap) - within * (shares @ (1 / samples[works]))
        between = _shrunk(np.maximum(seen, 0), works.sum(), within / USUAL_SAMPLES)
        chance = (within + variances[text]) / 2 / samples[text] + within * (shares**2 @ (1 / samples[works]))
        return np.minimum((levels[text] - mean) ** 2 / (between * (1 + overlap) + chance), MAX_SQUARE)

    every = np.array([squares(text) for text in range(len(levels))])
    return float(_deviations(np.log(every.mean(axis=1) + 1e-9), own)[0]), every[0]


def in_likeness(remainders: np.ndarray, samples: np.ndarray) -> float:
    """By the likeness of each remainder to the mean of his others. Chance lowers that of a short text."""
    remainders, reliability = units(remainders), np.sqrt(samples / (samples + USUAL_SAMPLES))
    own = works = np.arange(len(samples)) > 0
    for _ in range(3):
        weighted = remainders * (reliability * own)[:, None]
        cosines = (units(weighted.sum(axis=0) - weighted) * remainders).sum(axis=1)
        deviations = _deviations(-stretched(cosines / reliability), own)
        if (works & (deviations < SPURIOUS)).sum() >= 3:
            own = works & (deviations < SPURIOUS)
    return float(deviations[0])
