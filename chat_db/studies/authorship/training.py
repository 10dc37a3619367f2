"""Learns the verifier's models from works of known authors."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import polars as pl

from chat_db.errors import ChatDbError
from chat_db.learners.seams import trials as splices
from chat_db.learners.verifier import background, trials
from chat_db.learners.verifier.background import Background, Known
from chat_db.learners.verifier.calibration import Calibration, fit
from chat_db.learners.verifier.comparison import EVIDENCE
from chat_db.learners.verifier.counts import FAMILIES, SAMPLE_SIZE
from chat_db.learners.verifier.quotations import Quotations
from chat_db.readers import grids
from chat_db.readers.names import tidy
from chat_db.store.database import Database
from chat_db.store.inputs import Inputs
from chat_db.studies.authorship import models, texts, tokens
from chat_db.studies.core.corpus import Corpus, spans

WORKS = models.FOLDER / "training_works.csv"
MIN_AUTHORS, MIN_REPEATED = 10, 5
MIN_WORDS = 3000
RUNNING_WORDS = 240_000  # of a work
# By Sefaria's categories. Isaiah is a known answer, from which nothing may learn.
BIBLE = "regexp_matches(category, '^Tana[ck]h / (Torah|Prophets|Writings)$') and work <> 'Isaiah'"
TALMUD = "regexp_matches(category, '^(Mishnah|Talmud / Bavli) / Seder [A-Za-z]+$')"


def _read_labels(path: Path) -> pl.DataFrame:
    try:
        rows = grids.read(path.read_bytes(), "work", path)
    except ChatDbError as error:
        raise ChatDbError(f"{path}: {error}") from error
    if not rows or "author" not in rows[0].columns:
        raise ChatDbError(f"{path} needs the columns work and author, and may have genre and school.")
    cells = [{name: tidy(cell) for name, cell in row.cells.items()} for row in rows]
    return pl.DataFrame(cells, dict.fromkeys(["work", "author", "genre", "school"], pl.String))


def _one_author_each(labels: pl.DataFrame, without: list[str]) -> pl.DataFrame:
    for name in without:
        if name not in labels["author"]:
            raise ChatDbError(f"--without: no training work has the author '{name}'.")
    kinds = [
        (pl.col(name).first() if name in labels.columns else pl.lit(None)).cast(pl.String).alias(name)
        for name in ("author", "genre", "school")
    ]
    return (
        labels.filter(pl.col("author").n_unique().over("work") == 1)
        .group_by("work", maintain_order=True)
        .agg(kinds)
        .filter(~pl.col("author").is_in(without))
    )


@contextmanager
def _labelled(
    database: Database, labels: Path | None, without: list[str]
) -> Iterator[tuple[Corpus, pl.DataFrame, pl.DataFrame]]:
    """The spans and labels of the works in a table of labels, or else of those that the warehouse labels."""
    listed = _read_labels(labels) if labels else None
    with database.read() as connection, database.progress.task("Counting", 0):
        inputs = Inputs() if listed is None else Inputs(named=listed["work"].drop_nulls().to_list())
        corpus = Corpus(connection, inputs, database.progress)
        documents = corpus.one_witness_each().filter(pl.col("length").sum().over("work") >= MIN_WORDS)
        known = _one_author_each(documents if listed is None else listed, without)
        known = known.join(documents, on="work", how="semi", maintain_order="left")
        authors = known["author"].value_counts()
        repeated = len(authors.filter(pl.col("count") > 1))
        if len(authors) < MIN_AUTHORS or repeated < MIN_REPEATED:
            raise ChatDbError(
                f"Training needs works of {MIN_WORDS:,} words by {MIN_AUTHORS} authors, {MIN_REPEATED} of "
                f"them with two works or more. There are {len(authors)} and {repeated}."
            )
        yield (
            corpus,
            spans(documents.join(known, on="work", how="semi", maintain_order="left"), "work"),
            known,
        )


def running_works(
    database: Database, labels: Path, quotations: Quotations
) -> tuple[list[Known], dict[str, pl.Series]]:
    """As `seams` reads them: from the start on, and not in excerpts. With their columns' features."""
    with _labelled(database, labels, []) as (corpus, whole, known):
        whole = whole.filter((pl.col("length").cum_sum() - pl.col("length")).over("work") < RUNNING_WORDS)
        units = known.join(whole.unique("work"), "work", maintain_order="left")["unit"].to_list()
        own = tokens.unquoted(corpus, whole, quotations, scraps=False)
        counted, features = tokens.counted(corpus, own, units, FAMILIES, SAMPLE_SIZE, None)
    return [Known(text, *row[1:]) for text, row in zip(counted, known.rows(), strict=True)], features


def known_works(
    database: Database, labels: Path | None, without: list[str], quotations: Quotations
) -> tuple[list[Known], dict[str, pl.Series]]:
    """As `verify` reads them, with their columns' features."""
    with _labelled(database, labels, without) as (corpus, whole, known):
        read = texts.read(corpus, whole, quotations)
    order = [read.works.index(work) for work in known["work"]]
    works = [
        Known(read.texts[each], *row[1:])
        for at, (each, row) in enumerate(zip(order, known.rows(), strict=True))
        if not read.copies[each, order[:at]].any() and len(read.texts[each].lengths) > 1
    ]
    return works, read.features


def calibrate(
    works: list[Known],
    known: Background | None,
    rounds: int,
    seed: int,
    source: str,
    advance: Callable[[float], None],
) -> Calibration:
    authors = sorted({work.author for work in works})
    cells = fit(trials.stage(works, known, rounds, seed, advance))
    source = source or f"{len(works)} works by {len(authors)} authors"
    return Calibration(source=source, authors=authors, evidence=EVIDENCE, cells=cells)


def train_calibration(
    database: Database,
    output: Path,
    labels: Path | None,
    without: list[str],
    rounds: int,
    seed: int,
    source: str,
) -> str:
    """For the shipped background. Says what it wrote."""
    if output.is_dir() or not output.parent.is_dir():
        raise ChatDbError(f"{output} cannot be written. Name a file in a folder that exists.")
    works, features = known_works(database, labels, without, models.quotations())
    with database.progress.task("Staging cases with known answers", rounds) as advance:
        learned = calibrate(works, models.background().over(features), rounds, seed, source, advance)
    models.save_calibration(learned, output)
    return f"Wrote {output}: calibration {models.digest(learned)}, learned on {learned.source}."


def _source(database: Database, where: str) -> np.ndarray:
    with database.read() as connection:
        if "category" not in connection.sql("from documents").columns:
            raise ChatDbError(
                "The warehouse needs Sefaria's Bible, Mishnah and Talmud, to know their quotations."
            )
        corpus = Corpus(connection, Inputs(where), database.progress)
        return tokens.hashed_words(corpus, spans(corpus.documents))["hash"].to_numpy()


def train_background(
    database: Database, folder: Path, labels: Path, rounds: int, seed: int, source: str
) -> str:
    """Writes all four models. The calibration is learned on authors that its backgrounds had not seen."""
    if not folder.is_dir():
        raise ChatDbError(f"{folder} is no folder. Name one that exists.")
    quotations = Quotations.of(_source(database, BIBLE), _source(database, TALMUD))
    works, features = known_works(database, labels, [], quotations)
    with database.progress.task("Staging cases with known answers", rounds) as advance:
        learned = calibrate(works, None, rounds, seed, source, advance)
    known = models.NamedBackground.of(background.fit(works), features)
    running, features = running_works(database, labels, quotations)
    with database.progress.task("Learning what is normal within one author", 0):
        seams = splices.learn(running, known.over(features), known.abbreviated, seed)
    models.save(quotations, folder / models.QUOTATIONS)
    known.save(folder / models.BACKGROUND)
    models.save(seams, folder / models.SEAMS)
    models.save_calibration(learned, folder / models.CALIBRATION)
    return f"Wrote a background and calibration {models.digest(learned)} into {folder}, learned on {learned.source}."
