"""Turns evidence into log odds: a small logistic model for each of several lengths."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from pydantic import BaseModel, ConfigDict, model_validator
from scipy.optimize import minimize
from scipy.special import expit, logit

from chat_db.studies.authorship.style.evidence import EVIDENCE, LIKENESSES, Evidence

SAME, DIFFERENT = 0.9, 0.1
CAP = 0.999  # no probability lies beyond it: the trials are too few to show more
SHORTNESSES = [0.25, 1.5, 3.5]  # of two texts of about 40,000, 4,500 and 1,000 words
RIDGE = 0.0001
MIN_TRIALS = 10  # of each answer, for a spread to be weighed


def verdict(probability: float) -> str:
    if probability >= SAME:
        return "same"
    return "different" if probability <= DIFFERENT else "undecided"


class Logistic(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    weights: list[float]
    neutral: list[float]  # the value at which each piece of evidence says nothing


class Calibration(BaseModel):
    """Each list has a model for each of SHORTNESSES."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    source: str
    authors: list[str]
    evidence: list[str]
    without_spread: list[Logistic]
    with_spread: list[Logistic]

    @model_validator(mode="after")
    def _fits_the_evidence(self) -> Self:
        lists = self.without_spread, self.with_spread
        widths = {len(part) for own in lists for each in own for part in (each.weights, each.neutral)}
        counts = set(map(len, lists))
        if self.evidence != EVIDENCE or widths != {len(EVIDENCE)} or counts != {len(SHORTNESSES)}:
            raise ValueError("it was learned for other evidence than this version gathers")
        return self

    def weigh(self, evidence: Evidence) -> np.ndarray:
        """What each piece of evidence adds to the log odds of one author, all shrunk alike to stay within the cap."""
        models = self.with_spread if evidence.has_spread else self.without_spread
        weights = np.array([each.weights for each in models])
        neutral = np.array([each.neutral for each in models])
        parts = shares(evidence) @ np.nan_to_num(weights * (evidence.values - neutral))
        total, bound = parts.sum(), logit(CAP)
        if total == 0:
            return parts
        return parts * bound * np.tanh(total / bound) / total


def shares(evidence: Evidence) -> np.ndarray:
    """The share of each of SHORTNESSES in a case that lies between them."""
    shortness = np.log1p(20 / np.array(evidence.samples)).sum()
    places = np.arange(len(SHORTNESSES))
    return np.maximum(1 - np.abs(places - np.interp(shortness, SHORTNESSES, places)), 0)


@dataclass(frozen=True)
class Trial:
    """The evidence on a case whose truth is known."""

    evidence: Evidence
    same: bool


def fit(trials: list[Trial], source: str, authors: list[str]) -> Calibration:
    """Where too few trials have a spread, it gets no weight."""
    without_spread = _logistics([each for each in trials if not each.evidence.has_spread])
    spread = [each for each in trials if each.evidence.has_spread]
    same = sum(each.same for each in spread)
    return Calibration(
        source=source,
        authors=authors,
        evidence=EVIDENCE,
        without_spread=without_spread,
        with_spread=_logistics(spread) if min(same, len(spread) - same) >= MIN_TRIALS else without_spread,
    )


def _balanced(same: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """At each length both answers weigh the same, which makes the odds even."""
    groups = 2 * lengths + same
    weights = np.bincount(lengths)[lengths] / np.bincount(groups)[groups]
    return weights / weights.sum()


def _logistics(trials: list[Trial]) -> list[Logistic]:
    """One for each length, fitted together. No evidence may count against its sense."""
    values = np.array([trial.evidence.values for trial in trials])
    same = np.array([trial.same for trial in trials])
    by_length = np.array([shares(trial.evidence) for trial in trials])
    weights = _balanced(same, by_length.argmax(axis=1))
    known = weights[:, None] * ~np.isnan(values)
    total = known.sum(axis=0) + 1e-12
    mean = (known * np.nan_to_num(values)).sum(axis=0) / total
    centred = np.nan_to_num(values - mean)
    scale = np.sqrt((known * centred**2).sum(axis=0) / total) + 1e-9
    terms = np.column_stack([centred / scale, np.ones(len(trials))])
    inputs = (by_length[:, :, None] * terms[:, None, :]).reshape(len(trials), -1)
    is_slope = np.tile(np.arange(len(EVIDENCE) + 1) < len(EVIDENCE), len(SHORTNESSES))

    def loss(model: np.ndarray) -> tuple[float, np.ndarray]:
        odds, penalty = inputs @ model, RIDGE * is_slope * model
        cost = weights @ np.logaddexp(0, np.where(same, -odds, odds)) + penalty @ model / 2
        return cost, inputs.T @ (weights * (expit(odds) - same)) + penalty

    bounds = [(0 if each else None, None) for each in is_slope]
    fitted = minimize(loss, np.zeros(len(is_slope)), jac=True, bounds=bounds, method="L-BFGS-B", tol=1e-12).x
    # The intercept becomes a shift of the likenesses, which are never missing, so that the parts add up.
    is_likeness, models = np.isin(EVIDENCE, LIKENESSES), []
    for *standardised, intercept in fitted.reshape(len(SHORTNESSES), -1):
        slopes = np.divide(standardised, scale)
        neutral = mean - is_likeness * intercept / max(slopes @ is_likeness, 1e-9)
        models.append(Logistic(weights=np.round(slopes, 3).tolist(), neutral=np.round(neutral, 3).tolist()))
    return models
