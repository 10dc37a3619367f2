"""Reads and tokenises files in batches, on other threads than the one that writes."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np
import polars as pl

from chat_db import readers
from chat_db.errors import ChatDbError
from chat_db.hebrew.context.features import hashed
from chat_db.hebrew.tokeniser import encode
from chat_db.ingest.sources import MAX_DOCUMENTS, digest
from chat_db.readers.model import Book, Problem, ReadOptions, SourceFile
from chat_db.threads import ahead

BATCH_BYTES = 24_000_000  # the larger, the fewer times a form is met anew
SHINGLE = 5  # forms in a run of the sketch
SKETCH_RATE = 128  # one run in so many is kept
SKETCH_LEAST = 32  # and at least so many

Job = tuple[SourceFile, ReadOptions]


@dataclass
class Prepared:
    """One file, tokenised."""

    file: SourceFile
    options: ReadOptions
    book: Book
    content_digest: str
    forms_digest: str
    lengths: list[int]  # per document
    digests: list[str]
    tokens: pl.DataFrame  # position, code (an index into the batch's forms), editorial
    sketch: np.ndarray


@dataclass
class Batch:
    files: list[Prepared]
    forms: pl.Series
    problems: list[Problem]
    size: int = 0
    blank: list[tuple[str, str]] = field(default_factory=list)  # the address of each empty page, with a note


def _sketch(hashes: np.ndarray) -> np.ndarray:
    """The lowest hashes of the text's runs of words. Two copies of a text draw the same sample."""
    runs = np.zeros(max(len(hashes) - SHINGLE + 1, 0), np.uint64)
    for step in range(SHINGLE):
        runs = (runs + hashes[step : step + len(runs)]) * np.uint64(0x9E3779B97F4A7C15)
    shingles = (runs >> np.uint64(1)).astype(np.int64)
    low = np.unique(shingles[shingles < 2**63 // SKETCH_RATE])
    return low if len(low) >= SKETCH_LEAST else np.unique(shingles)[:SKETCH_LEAST]


def _prepare(jobs: list[Job]) -> Batch:
    books, problems, blank = [], [], []
    for file, options in jobs:
        try:
            data = readers.load(file)
            book = readers.read(file, data, options)
            if len(book.documents) > MAX_DOCUMENTS:
                raise ChatDbError(
                    f"It has more than {MAX_DOCUMENTS:,} documents. Split it into several files."
                )
            if book.documents:
                books.append((file, options, book, digest(data)))
            else:
                blank += [(file.address, note) for note in book.notes]
        except ChatDbError as error:
            problems.append(Problem(file.address, str(error)))
    return replace(tokenised(books, problems), size=sum(file.size for file, _ in jobs), blank=blank)


def tokenised(books: list[tuple[SourceFile, ReadOptions, Book, str]], problems: list[Problem]) -> Batch:
    """Each book comes with the digest of its file."""
    texts = pl.Series([each.text for _, _, book, _ in books for each in book.documents], dtype=pl.String)
    encoded = encode(texts)
    forms, bounds = encoded.forms, encoded.bounds.tolist()
    hashes = hashed(forms).take(encoded.codes)
    marked = hashes + encoded.editorial
    tokens = pl.DataFrame(
        {"position": encoded.positions, "editorial": encoded.editorial, "code": encoded.codes}
    )

    prepared, first = [], 0
    for file, options, book, content_digest in books:
        edges = bounds[first : first + len(book.documents) + 1]
        first += len(book.documents)
        whole = slice(edges[0], edges[-1])
        if whole.start == whole.stop:
            problems.append(Problem(file.address, "It has no Hebrew words."))
            continue
        witnesses = dict.fromkeys(str(each.labels.get("witness") or "") for each in book.documents)
        prepared.append(
            Prepared(
                file,
                options,
                book,
                content_digest,
                forms_digest=digest(hashes[whole].tobytes() + "".join(witnesses).encode()),
                lengths=np.diff(edges).tolist(),
                digests=[digest(marked[a:b].tobytes())[:16] for a, b in pairwise(edges)],
                tokens=tokens[whole],
                sketch=_sketch(hashes[whole]),
            )
        )
    return Batch(prepared, forms, problems)


def _grouped(jobs: list[Job]) -> Iterator[list[Job]]:
    group: list[Job] = []
    size = 0
    for job in jobs:
        if group and size + job[0].size > BATCH_BYTES:
            yield group
            group, size = [], 0
        group.append(job)
        size += job[0].size
    if group:
        yield group


def batches(jobs: list[Job]) -> Generator[Batch, None, None]:
    """The files in order. Only a few batches are in memory at a time."""
    return ahead(_prepare, zip(_grouped(jobs)))
