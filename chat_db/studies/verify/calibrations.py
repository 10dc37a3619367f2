"""The verifier's calibration: read from a file, or learned from the works of known authors."""

from pathlib import Path

import numpy as np
import polars as pl
from pydantic import ValidationError

from chat_db import digests
from chat_db.errors import ChatDbError
from chat_db.files import replacing
from chat_db.learners.verifier import trials
from chat_db.learners.verifier.calibration import Calibration, fit
from chat_db.learners.verifier.comparison import EVIDENCE
from chat_db.store.database import Database
from chat_db.store.inputs import Inputs
from chat_db.studies.core.corpus import Corpus
from chat_db.studies.verify import texts

SHIPPED = Path(__file__).parent / "data" / "calibration.json"
MIN_AUTHORS, MIN_REPEATED = 10, 5
MIN_WORDS = 3000


def load(given: object = SHIPPED) -> Calibration:
    """From a file, or from the content of one."""
    try:
        if isinstance(given, str | Path):
            return Calibration.model_validate_json(Path(given).expanduser().read_bytes())
        return Calibration.model_validate(given)
    except OSError as error:
        raise ChatDbError(f"The calibration {given} cannot be read: {error.strerror}.") from error
    except ValidationError as error:
        named = given if isinstance(given, str | Path) else "That"
        raise ChatDbError(
            f"{named} is no calibration for this version of chat-db. Make one with `chat-db train verifier`."
        ) from error


def digest(calibration: Calibration) -> str:
    return digests.of_text(calibration.model_dump_json(), 8)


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
    output: Path,
    labels: Path | None,
    without: list[str],
    rounds: int,
    seed: int,
    source: str,
) -> str:
    """Learns from a table of labels, or else from the warehouse's own `author` and `genre`. Says what it wrote."""
    if output.is_dir() or not output.parent.is_dir():
        raise ChatDbError(f"{output} cannot be written. Name a file in a folder that exists.")
    listed = _read_labels(labels) if labels else None
    with database.read() as connection:
        inputs = Inputs() if listed is None else Inputs(named=listed["work"].drop_nulls().to_list())
        corpus = Corpus(connection, inputs, database.progress)
        documents = corpus.one_witness_each().filter(pl.col("length").sum().over("work") >= MIN_WORDS)
        known = _known_works(documents if listed is None else listed, without)
        known = known.join(documents, on="work", how="semi", maintain_order="left")
        authors = known["author"].value_counts()
        repeated = len(authors.filter(pl.col("count") > 1))
        if len(authors) < MIN_AUTHORS or repeated < MIN_REPEATED:
            raise ChatDbError(
                f"A calibration needs works of {MIN_WORDS:,} words by {MIN_AUTHORS} authors, {MIN_REPEATED} of "
                f"them with two works or more. There are {len(authors)} and {repeated}."
            )
        read = texts.read(corpus, documents.join(known, on="work", how="semi", maintain_order="left"))
    order = [read.works.index(work) for work in known["work"]]
    works = [
        trials.Known(read.texts[each], author, genre)
        for each, (_, author, genre) in zip(order, known.rows(), strict=True)
    ]
    with database.progress.task("Staging cases with known answers", rounds) as advance:
        cells = fit(trials.stage(works, read.copies[np.ix_(order, order)], rounds, seed, advance))
    source = source or f"{len(works)} works by {len(authors)} authors"
    learned = Calibration(source=source, authors=sorted(authors["author"]), evidence=EVIDENCE, cells=cells)
    with replacing(output) as draft:
        draft.write_text(learned.model_dump_json().replace('{"at"', '\n{"at"') + "\n", encoding="utf-8")
    return f"Wrote {output}: calibration {digest(learned)}, learned on {source}."
