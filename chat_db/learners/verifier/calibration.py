"""Turns evidence into a probability: small logistic models for a grid of lengths."""

from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Self

import numpy as np
from pydantic import BaseModel, ConfigDict, model_validator
from scipy.optimize import minimize
from scipy.special import expit, logit

from chat_db.learners.verifier.comparison import EVIDENCE, Evidence

LENGTHS = [250, 1000, 3000, 9000, 27_000]
SUREST = [0.95, 0.98, 0.995, 0.999, 0.999]  # when the shorter text has each of those
AMONG_WORKS = 0  # in place of the second length, where an author's spread is known
CELLS = [*combinations_with_replacement(LENGTHS, 2), *((length, AMONG_WORKS) for length in LENGTHS)]
RIDGE = 0.001
MIN_KNOWN = 0.25  # of a cell's trials; a measure that fewer have gets no weight there
MIN_TRIALS = 10  # of each answer
SAME, DIFFERENT = 0.9, 0.1


class Cell(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    at: tuple[int, int]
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
        """What each piece of evidence adds to the log odds of one author, all shrunk alike to stay within SUREST."""
        weights = np.array([cell.weights for cell in self.cells])
        neutral = np.array([cell.neutral for cell in self.cells])
        parts = shares(evidence) @ np.nan_to_num(weights * (evidence.values - neutral))
        total, bound = parts.sum(), _between(min(evidence.lengths)) @ logit(SUREST)
        return parts * (bound * np.tanh(total / bound) / total if total else 1)


def verdict(probability: float) -> str:
    return "same" if probability >= SAME else "different" if probability <= DIFFERENT else "undecided"


_KNOTS, _UPPER = np.log(LENGTHS), np.triu_indices(len(LENGTHS))


def _between(length: int) -> np.ndarray:
    place = np.interp(np.log(max(length, 1)), _KNOTS, range(len(LENGTHS)))
    return np.maximum(1 - np.abs(np.arange(len(LENGTHS)) - place), 0)


def shares(evidence: Evidence) -> np.ndarray:
    """The share of each cell in a case that lies between them."""
    first, second = map(_between, evidence.lengths)
    both = np.outer(first, second)
    folded = (both + both.T - np.diag(both.diagonal()))[_UPPER]
    return np.append(folded * (not evidence.has_spread), first * evidence.has_spread)


@dataclass(frozen=True)
class Trial:
    """The evidence on a case whose truth is known."""

    evidence: Evidence
    same: bool
    weight: float


def fit(trials: list[Trial]) -> list[Cell]:
    """Where no author has enough works to show a spread, his works together are weighed as one long text."""
    values = np.array([trial.evidence.values for trial in trials])
    same = np.array([trial.same for trial in trials])
    weights = np.array([trial.weight * shares(trial.evidence) for trial in trials])
    cells: dict[tuple[int, int], Cell] = {}
    for at, own in zip(CELLS, weights.T, strict=True):
        if min((own[same] > 0).sum(), (own[~same] > 0).sum()) >= MIN_TRIALS:
            cells[at] = _fit_cell(at, values[own > 0], same[own > 0], own[own > 0])
        elif at[1] == AMONG_WORKS:
            cells[at] = cells[at[0], LENGTHS[-1]].model_copy(update={"at": at})
        else:
            cells[at] = Cell(at=at, weights=[0.0] * len(EVIDENCE), neutral=[0.0] * len(EVIDENCE))
    return list(cells.values())


def _fit_cell(at: tuple[int, int], values: np.ndarray, same: np.ndarray, weights: np.ndarray) -> Cell:
    """Both classes weigh the same, which makes the odds even. No evidence may count against its sense."""
    width = values.shape[1]
    weights = weights / np.where(same, weights[same].sum(), weights[~same].sum()) / 2
    known = weights[:, None] * ~np.isnan(values)
    total = np.maximum(known.sum(axis=0), 1e-12)
    mean = (known * np.nan_to_num(values)).sum(axis=0) / total
    scale = np.sqrt((known * np.nan_to_num(values - mean) ** 2).sum(axis=0) / total) + 1e-9
    scores = np.nan_to_num((values - mean) / scale) * (total > MIN_KNOWN)
    inputs = np.column_stack([scores, np.ones(len(scores))])
    penalty = np.append(np.full(width, RIDGE), 0)

    def loss(model: np.ndarray) -> tuple[float, np.ndarray]:
        odds = inputs @ model
        cost = weights @ np.logaddexp(0, np.where(same, -odds, odds)) + penalty @ model**2 / 2
        return cost, inputs.T @ (weights * (expit(odds) - same)) + penalty * model

    model = minimize(loss, np.zeros(width + 1), jac=True, bounds=[(0, None)] * width + [(None, None)]).x
    slopes, intercept = model[:-1], model[-1]
    # The intercept becomes an equal shift of the measures that are never missing, so that the parts add up.
    carriers = (total > 0.999) & (slopes > 0)
    shift = intercept / max(slopes @ carriers, 1e-9)
    neutral = mean - shift * scale * carriers
    return Cell(at=at, weights=np.round(slopes / scale, 4).tolist(), neutral=np.round(neutral, 4).tolist())
