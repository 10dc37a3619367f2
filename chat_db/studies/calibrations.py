"""The verifier's calibration: read from a file, or learned from the works of known authors."""

import hashlib
from pathlib import Path

import polars as pl
from pydantic import ValidationError

from chat_db.errors import ChatDbError
from chat_db.learners.verifier import trials
from chat_db.learners.verifier.calibration import Calibration, fit
from chat_db.learners.verifier.panel import EVIDENCE
from chat_db.store.database import Database
from chat_db.studies import running_text
from chat_db.studies.corpus import Corpus
from chat_db.studies.inputs import Inputs

SHIPPED = Path(__file__).parent / "data" / "calibration.json"
MIN_AUTHORS, MIN_REPEATED = 10, 5
MIN_WORDS = 3000
ROUNDS = 2


def load(path: Path = SHIPPED) -> Calibration:
    try:
        return Calibration.model_validate_json(path.read_bytes())
    except OSError as error:
        raise ChatDbError(f"The calibration {path} cannot be read: {error.strerror}.") from error
    except ValidationError as error:
        raise ChatDbError(
            f"{path} is no calibration for this version of chat-db. Make one with `chat-db train verifier`."
        ) from error


def digest(calibration: Calibration) -> str:
    return hashlib.sha256(calibration.model_dump_json().encode()).hexdigest()[:8]


def _read_labels(path: Path) -> pl.DataFrame:
    try:
        labels = pl.read_csv(path.read_bytes(), infer_schema=False)
    except pl.exceptions.PolarsError as error:
        raise ChatDbError(f"{path} is no CSV file in UTF-8.") from error
    if not {"work", "author"} <= set(labels.columns):
        raise ChatDbError(f"{path} needs the columns work and author, and may have genre.")
    return labels


def _known_works(labels: pl.DataFrame, without: list[str]) -> pl.DataFrame:
    """One row for each work that has a single author."""
    for name in without:
        if name not in labels["author"]:
            raise ChatDbError(f"--without: no training work has the author '{name}'.")
    genre = pl.col("genre").first() if "genre" in labels.columns else pl.lit(None, pl.String)
    return (
        labels.filter(pl.col("author").n_unique().over("work") == 1)
        .group_by("work", maintain_order=True)
        .agg(author=pl.col("author").first(), genre=genre)
        .filter(~pl.col("author").is_in(without))
    )


def train(
    database: Database,
    labels: Path | None = None,
    without: list[str] | None = None,
    rounds: int = ROUNDS,
    seed: int = 0,
    source: str = "",
) -> Calibration:
    """Learns from the works in a table of labels, or else from the warehouse's own `author` and `genre`."""
    listed = _read_labels(labels) if labels else None
    with database.read() as connection:
        inputs = Inputs(works=None if listed is None else listed["work"].drop_nulls().to_list())
        corpus = Corpus(connection, inputs, database.progress)
        documents = corpus.one_witness_each().filter(pl.col("length").sum().over("work") >= MIN_WORDS)
        known = _known_works(documents if listed is None else listed, without or [])
        known = known.join(documents, on="work", how="semi", maintain_order="left")
        authors = known["author"].value_counts()
        repeated = len(authors.filter(pl.col("count") > 1))
        if len(authors) < MIN_AUTHORS or repeated < MIN_REPEATED:
            raise ChatDbError(
                f"A calibration needs works of {MIN_WORDS:,} words by {MIN_AUTHORS} authors, {MIN_REPEATED} of "
                f"them with two works or more. There are {len(authors)} and {repeated}."
            )
        read = running_text.read(corpus, documents.join(known, on="work", how="semi", maintain_order="left"))
    works = [trials.Known(read.texts[work], author, genre) for work, author, genre in known.iter_rows()]
    with database.progress.task("Staging cases with known answers", rounds) as advance:
        staged = trials.stage(works, read.vocabulary, rounds, seed, advance)
    return Calibration(
        source=source or f"{len(works)} works by {len(authors)} authors",
        authors=sorted(authors["author"]),
        evidence=EVIDENCE,
        cells=fit([each.trial for each in staged]),
    )
