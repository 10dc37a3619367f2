"""Finds what texts share word for word, and takes it out. A text is an array of word numbers."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

GAP = -1  # in place of a word that is no evidence; no phrase runs across it
RUN = 5
COPY_SHARE = 2 / 3


@dataclass(frozen=True)
class Stripped:
    texts: list[np.ndarray]  # with one GAP for each stretch that was taken out
    shared: np.ndarray  # [i, j]: the share of text i that is also in text j
    copies: np.ndarray  # [i, j]: the two are largely one text; true on the diagonal


def _runs(text: np.ndarray) -> np.ndarray:
    """A hash of each run of words."""
    hashes = np.zeros(max(len(text) - RUN + 1, 0), np.uint64)
    for offset in range(RUN):
        words = (text[offset : offset + len(hashes)] + 2).astype(np.uint64)
        hashes = hashes * np.uint64(0x9E3779B97F4A7C15) + words
    return hashes


def strip_shared(texts: list[np.ndarray]) -> Stripped:
    """Takes out of each text every run that another has too, unless that other is a copy of it."""
    runs = [_runs(text) for text in texts]
    sizes = [len(each) for each in runs]
    numbers = np.unique(np.concatenate(runs), return_inverse=True)[1]
    owners = np.repeat(np.arange(len(texts)), sizes)
    shape = len(numbers), len(texts)
    holders = sparse.csr_array((np.ones(len(numbers), bool), (numbers, owners)), shape=shape)
    elsewhere = []
    for text, own in zip(texts, np.split(numbers, np.cumsum(sizes)[:-1]), strict=True):
        covers = sparse.diags_array(
            [1.0] * RUN, offsets=range(0, -RUN, -1), shape=(len(text) + RUN, len(own) + 1), format="csr"
        )[: len(text), : len(own)]
        elsewhere.append((covers @ holders[own]) > 0)  # words by texts
    shared = np.array([each.sum(axis=0) / max(each.shape[0], 1) for each in elsewhere])
    copies = (np.maximum(shared, shared.T) >= COPY_SHARE) | np.eye(len(texts), dtype=bool)
    stripped = []
    for text, found, copy in zip(texts, elsewhere, copies, strict=True):
        gaps = (found @ (~copy).astype(float) > 0) | (text == GAP)
        stripped.append(np.where(gaps, GAP, text)[~(gaps & np.append(True, gaps)[:-1])])
    return Stripped(stripped, shared, copies)
