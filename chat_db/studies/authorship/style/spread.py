"""Whether a text lies among an author's works: as near to them as each of them is to the rest."""

import numpy as np

from chat_db.studies.authorship.style.reference import arcsinh_scale, units

USUAL_SAMPLES = 60  # one author's works differ about as much as chance moves a text of so many samples
USUAL_DEVIATION = 0.11  # of their distances from the rest
PRIOR_WORKS = 4  # that usual deviation counts as so many works
_MAD_TO_DEVIATION = 1.4826


def deviations(residuals: np.ndarray, samples: np.ndarray) -> float:
    """How far the first text lies outside the other three or more, in their own standard deviations.

    Each is set against the mean of the others, in which a short work has a smaller share. Their median and its
    deviation are used, which a few spurious works do not move.
    """
    residuals, reliabilities = units(residuals), samples / (samples + USUAL_SAMPLES)
    shares = (1 - np.eye(len(samples))) * reliabilities
    shares[:, 0] = 0
    cosines = (units(shares.astype(np.float32) @ residuals) * residuals).sum(axis=1)
    distance, *own = -arcsinh_scale(cosines / np.sqrt(reliabilities))
    median = np.median(own)
    variance = (_MAD_TO_DEVIATION * np.median(np.abs(own - median))) ** 2
    shrunk = np.average([variance, USUAL_DEVIATION**2], weights=[len(own) - 1, PRIOR_WORKS])
    return float((distance - median) / np.sqrt(shrunk))
