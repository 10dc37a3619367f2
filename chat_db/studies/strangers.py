"""Decides whether an unlabelled work, or a stretch of it, is by none of the candidates."""

import numpy as np
import polars as pl

from chat_db.learners.data import commonest
from chat_db.learners.novelty import CHUNK, Nearness, Neighbourhood
from chat_db.studies.corpus import Corpus

FAMILIES = ["function-words", "affixes"]
PIECE = 100  # words; pieces are pooled into chunks, across documents
MIN_WORDS = 2 * CHUNK
STRETCH = 6  # chunks
TOP = 500


class Strangers:
    """Built from documents with a `label`, null where unknown, and a `group` that is held out whole."""

    def __init__(self, corpus: Corpus, documents: pl.DataFrame, classes: list[str]) -> None:
        matrix = corpus.matrix(documents, FAMILIES, PIECE)
        self._pieces = matrix.samples.join(
            documents.select("document_id", "label", "group"), on="document_id", maintain_order="left"
        ).with_row_index("row")
        self._counts = matrix.counts[
            :, commonest(matrix.data, self._pieces["label"].is_not_null().to_numpy() * 1.0, TOP)
        ]
        long_enough = pl.col("length").sum().over("label", "work") >= MIN_WORDS
        known = self._pieces.drop_nulls("label").with_columns(unit=pl.when(long_enough).then("work"))
        units = [
            unit
            for unit in known.partition_by("label", "unit", maintain_order=True)
            if unit["length"].sum() >= MIN_WORDS
        ]
        self._labels = np.array([classes.index(unit["label"][0]) for unit in units])
        self._groups = np.array([unit["group"][0] for unit in units])
        self._known = [self._chunks(unit)[0] for unit in units]
        complete = len(set(self._labels)) == len(classes) and self._counts.shape[1] > 0
        self._neighbourhood = Neighbourhood(self._known, self._labels) if complete else None

    def _chunks(self, pieces: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """Square roots of the frequencies in equal chunks of the text, and the chunk of each piece."""
        lengths = pieces["length"].to_numpy()
        count = max(round(lengths.sum() / CHUNK), 1)
        chunk = np.unique((lengths.cumsum() - lengths / 2) * count // lengths.sum(), return_inverse=True)[1]
        starts = np.flatnonzero(np.diff(chunk, prepend=-1))
        counts = np.add.reduceat(self._counts[pieces["row"].to_numpy()].toarray(), starts)
        return np.sqrt(counts / np.add.reduceat(lengths, starts)[:, None]), chunk

    def classes_are_hands(self) -> bool:
        """False for a label such as community, whose own works would mostly be taken for strangers."""
        if not self._neighbourhood:
            return True
        foreign = [
            self._neighbourhood.place(chunks, among).foreign
            for chunks, label, group in zip(self._known, self._labels, self._groups, strict=True)
            if label in self._labels[among := self._groups != group] and len(set(self._labels[among])) > 1
        ]
        return not foreign or bool(np.mean(foreign) < 0.5)

    def judge(self, work: str, samples: pl.DataFrame) -> tuple[Nearness | None, np.ndarray]:
        """How near the work's unlabelled text is, or None if it is too short, and which samples are foreign."""
        pieces = self._pieces.filter(pl.col("label").is_null(), work=work)
        if not self._neighbourhood or pieces["length"].sum() < MIN_WORDS:
            return None, np.zeros(len(samples), bool)
        chunks, chunk_of_piece = self._chunks(pieces)
        whole = self._neighbourhood.place(chunks)
        stretch_of_chunk = np.arange(len(chunks)) * max(len(chunks) // STRETCH, 1) // len(chunks)
        stretches = [
            self._neighbourhood.place(chunks[stretch_of_chunk == each])
            for each in np.unique(stretch_of_chunk)
        ]
        foreign = np.array(
            [not each.belongs if whole.foreign else each.clearly_foreign for each in stretches]
        )
        middles = samples["length"].cum_sum().to_numpy() - samples["length"].to_numpy() / 2
        piece_of_sample = np.searchsorted(pieces["length"].cum_sum().to_numpy(), middles)
        return whole, foreign[stretch_of_chunk[chunk_of_piece[piece_of_sample]]]
