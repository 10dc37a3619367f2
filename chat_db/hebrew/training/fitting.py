"""Learning the weights: the readings that agree with an example are made likely, by AdaGrad."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from chat_db.hebrew.features import ROOT, TABLE_BITS, WORD, cut_features, root_features
from chat_db.hebrew.letters import BITS, Ints, last, pack
from chat_db.hebrew.model import Model
from chat_db.hebrew.readings import UNKNOWN_ROOT, Grammar, Readings, read

Floats = NDArray[np.float64]

_BATCH = 1000
_RATE = 0.15
_NEGLIGIBLE = 0.003  # a gradient too small to be worth applying
_STEPS = 12  # of the stored weights, to one unit of log odds
_SMALLEST = 2  # steps; a smaller weight is dropped, which keeps the file small
# An example often hides its word and its root's habits, so that the grammar learns to do without them.
_HIDE_WORD, _HIDE_ROOT = 0.5, 0.2
_WITHHOLD_ROOT = 0.04  # and now and then its root is taken for one that the inventory lacks
_VOWELS = pack(pl.Series(["ו", "י"]))[0]


def fit(examples: pl.DataFrame, grammar: Grammar, epochs: int, seed: int) -> Model:
    """The model of the examples. The same seed gives the same weights."""
    rng = np.random.default_rng(seed)
    weights, squares = np.zeros(1 << TABLE_BITS), np.ones(1 << TABLE_BITS)
    total = np.zeros(1 << TABLE_BITS)
    for _ in range(epochs):
        for batch in examples[rng.permutation(len(examples))].iter_slices(_BATCH):
            readings = read(*pack(batch["word"]), grammar)
            chance = rng.random(len(batch))
            shown = np.select([chance < _HIDE_ROOT, chance < _HIDE_WORD], [ROOT - 1, ROOT], WORD)
            cut_level = np.minimum(batch["level"].to_numpy(), shown)[readings.word]
            by_cut = np.array([at * (cut_level >= level) for level, at in cut_features(readings)])
            root_level = cut_level[readings.cut]
            by_root = np.array([at * (root_level >= level) for level, at in root_features(readings)])
            scores = weights[by_cut].sum(axis=0)[readings.cut] + weights[by_root].sum(axis=0)
            withheld = _withheld(readings, batch, chance < _WITHHOLD_ROOT)
            scores[withheld] = -np.inf
            gradient = _gradient(
                scores, _agrees(readings, batch, withheld), readings, batch["weight"].to_numpy()
            )
            touched = [
                _add(total, by_root, gradient),
                _add(total, by_cut, np.bincount(readings.cut, gradient).astype(float)),
            ]
            places = np.concatenate(touched)
            step = total[places]
            squares[places] += step**2
            weights[places] += _RATE * step / np.sqrt(squares[places])
            total[places] = weights[0] = 0  # hidden features point at place 0
    steps = np.clip(np.rint(weights * _STEPS), -127, 127)
    return Model(grammar, np.where(abs(steps) < _SMALLEST, 0, steps).astype(np.int8))


def _add(total: Floats, places: Ints, gradient: Floats) -> Ints:
    matters = np.flatnonzero(abs(gradient) > _NEGLIGIBLE)
    touched = places[:, matters].ravel()
    np.add.at(total, touched, np.tile(gradient[matters], len(places)))
    return touched


def _withheld(r: Readings, batch: pl.DataFrame, chosen: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The readings that have the root of a chosen example."""
    roots = pack(batch["root"].fill_null(""))[0] * chosen
    return (r.root == roots[r.word[r.cut]]) & (r.root != UNKNOWN_ROOT)


def _agrees(r: Readings, batch: pl.DataFrame, withheld: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Which readings say what their example does."""
    clitics = np.where(batch["clitics"].is_null(), -1, pack(batch["clitics"].fill_null(""))[0])[r.word]
    cut_agrees = (clitics < 0) | (clitics == r.clitics)
    cut_agrees &= ~batch["whole"].to_numpy()[r.word] | (r.core == r.base)
    word = r.word[r.cut]
    root = pack(batch["root"].fill_null(""))[0][word]
    unknown = r.root == UNKNOWN_ROOT
    root_agrees = np.where(batch["whole"].to_numpy()[word], unknown, (root == 0) | (root == r.root))
    agrees = cut_agrees[r.cut] & root_agrees
    # A root outside the inventory is right as a core that is taken as it stands.
    unmatched = ~np.logical_or.reduceat(agrees & ~withheld, r.starts())[word]
    spelled = (_consonants(r.core)[r.cut] == root) | (r.core[r.cut] == root)
    return (agrees & ~withheld) | (unmatched & unknown & cut_agrees[r.cut] & spelled)


def _consonants(cores: Ints) -> Ints:
    """Packed cores less their inner ו and י."""
    for back in (3, 2, 1):
        before = cores >> (BITS * (back + 1))
        inner = np.isin(last(cores >> (BITS * back), 1), _VOWELS) & (before > 0)
        cores = np.where(inner, (before << (BITS * back)) | last(cores, back), cores)
    return cores


def _gradient(scores: Floats, agrees: NDArray[np.bool_], r: Readings, weight: Floats) -> Floats:
    """Of the log probability of the agreeing readings. An example with none teaches nothing."""
    starts, word = r.starts(), r.word[r.cut]
    odds = np.exp(scores - np.maximum.reduceat(scores, starts)[word])
    right = np.add.reduceat(odds * agrees, starts)
    share = odds * agrees / np.maximum(right, 1e-300)[word] - odds / np.add.reduceat(odds, starts)[word]
    return share * (weight * (right > 0))[word]
