"""Turns evidence into a probability: small logistic models for a grid of lengths and numbers of impostors."""

from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Self

import numpy as np
from pydantic import BaseModel, ConfigDict, model_validator
from scipy.optimize import minimize
from scipy.special import expit, logit

from chat_db.learners.verifier.comparison import ABSOLUTE, EVIDENCE, SUBJECT, Evidence

LENGTHS = [1000, 3000, 9000, 27_000]
IMPOSTORS = [3, 10, 30]
CELLS = [
    (*lengths, count) for count in [0, *IMPOSTORS] for lengths in combinations_with_replacement(LENGTHS, 2)
]
RIDGE = 0.035
MIN_KNOWN = 0.25  # of a cell's trials; a measure that fewer have gets no weight there
SAME, DIFFERENT = 0.9, 0.1
SUREST = [0.95, 0.99, 0.999]  # at each number of impostors, and at the first three lengths
SUREST_ALONE = 0.85  # without impostors a shared school cannot be told from a shared author


class Cell(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    at: tuple[int, int, int]  # the shorter text, the longer, the impostors
    weights: list[float]
    neutral: list[float]  # the value at which each piece of evidence says nothing


class Calibration(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    source: str
    authors: list[str]
    evidence: list[str]
    cells: list[Cell]

    @model_validator(mode="after")
    def _fits_the_evidence(self) -> Self:
        widths = {len(part) for cell in self.cells for part in (cell.weights, cell.neutral)}
        if (
            self.evidence != EVIDENCE
            or [cell.at for cell in self.cells] != CELLS
            or widths != {len(EVIDENCE)}
        ):
            raise ValueError("it was learned for other evidence than this version gathers")
        return self

    def weigh(self, evidence: Evidence) -> np.ndarray:
        """What each piece of evidence adds to the log odds of one author."""
        weights = np.array([cell.weights for cell in self.cells])
        neutral = np.array([cell.neutral for cell in self.cells])
        parts = shares(evidence.lengths, evidence.impostors) @ np.nan_to_num(
            weights * (evidence.values - neutral)
        )
        total = parts.sum()
        bound = min(
            _between(max(evidence.impostors, 1), IMPOSTORS) @ logit(SUREST),
            _between(min(evidence.lengths), LENGTHS[: len(SUREST)]) @ logit(SUREST),
        )
        if total > 0 and not evidence.impostors:
            bound = logit(SUREST_ALONE)
        return parts * (bound * np.tanh(total / bound) / total if total else 1)


def verdict(probability: float) -> str:
    return "same" if probability >= SAME else "different" if probability <= DIFFERENT else "undecided"


def _between(value: float, knots: list[int]) -> np.ndarray:
    return np.array([np.interp(np.log(value), np.log(knots), unit) for unit in np.eye(len(knots))])


def shares(lengths: tuple[int, int], impostors: float) -> np.ndarray:
    """The share of each cell in a case that lies between them."""
    both = np.outer(*(_between(length, LENGTHS) for length in lengths))
    folded = (both + both.T - np.diag(np.diag(both)))[np.triu_indices(len(LENGTHS))]
    counts = np.append(0, _between(impostors, IMPOSTORS)) if impostors else np.eye(len(IMPOSTORS) + 1)[0]
    return np.outer(counts, folded).ravel()


@dataclass(frozen=True)
class Trial:
    """The evidence on a pair whose truth is known."""

    evidence: Evidence
    same: bool
    weight: float


def fit(trials: list[Trial]) -> list[Cell]:
    values = np.array([trial.evidence.values for trial in trials])
    same = np.array([trial.same for trial in trials])
    weights = np.array([trial.weight for trial in trials])
    # Every trial also teaches the cells without impostors, by its absolute evidence.
    among = np.array([shares(trial.evidence.lengths, trial.evidence.impostors) for trial in trials])
    alone = np.array([shares(trial.evidence.lengths, 0) for trial in trials])
    absolute = np.where(np.isin(EVIDENCE, ABSOLUTE), values, np.nan)
    return [
        _fit_cell(at, values if at[2] else absolute, same, weights * share)
        for at, share in zip(CELLS, np.maximum(among, alone).T, strict=True)
    ]


def _fit_cell(at: tuple[int, int, int], values: np.ndarray, same: np.ndarray, weights: np.ndarray) -> Cell:
    """Both classes weigh the same, which makes the odds even. No evidence may count against its sense."""
    values, same, weights = values[weights > 0], same[weights > 0], weights[weights > 0]
    width = values.shape[1]
    if min(same.sum(), (~same).sum()) < 10:
        return Cell(at=at, weights=[0.0] * width, neutral=[0.0] * width)
    weights = weights / np.where(same, weights[same].sum(), weights[~same].sum()) / 2
    known = weights[:, None] * ~np.isnan(values)
    total = np.maximum(known.sum(axis=0), 1e-12)
    mean = (known * np.nan_to_num(values)).sum(axis=0) / total
    scale = np.sqrt((known * np.nan_to_num(values - mean) ** 2).sum(axis=0) / total) + 1e-9
    scores = np.nan_to_num((values - mean) / scale) * (total > MIN_KNOWN)
    basis = _subject_beyond_style(scores, weights)
    inputs = np.column_stack([scores @ basis, np.ones(len(scores))])
    penalty = np.append(np.full(width, RIDGE), 0)

    def loss(model: np.ndarray) -> tuple[float, np.ndarray]:
        odds = inputs @ model
        cost = weights @ np.logaddexp(0, np.where(same, -odds, odds)) + penalty @ model**2 / 2
        return cost, inputs.T @ (weights * (expit(odds) - same)) + penalty * model

    model = minimize(loss, np.zeros(width + 1), jac=True, bounds=[(0, None)] * width + [(None, None)]).x
    slopes, intercept = basis @ model[:-1], model[-1]
    # The intercept becomes an equal shift of the measures that are never missing, so that the parts add up.
    carriers = (total > 0.999) & (slopes > 0)
    shift = intercept / max(slopes @ carriers, 1e-9)
    neutral = mean - shift * scale * carriers
    return Cell(at=at, weights=np.round(slopes / scale, 4).tolist(), neutral=np.round(neutral, 4).tolist())


def _subject_beyond_style(scores: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """A change of basis: the subject becomes what likeness of style does not foretell of it.

    The two go together so closely that the penalty would otherwise keep the model from parting them.
    """
    basis = np.eye(len(EVIDENCE))
    subject = EVIDENCE.index(SUBJECT)
    mix = scores.any(axis=0) * (1 - basis[subject])
    style = scores @ mix
    slope = (weights @ (style * scores[:, subject])) / max(weights @ style**2, 1e-12)
    beyond = basis[subject] - min(slope, 0) * mix
    basis[:, subject] = beyond / (np.sqrt(weights @ (scores @ beyond) ** 2) or 1)
    return basis
