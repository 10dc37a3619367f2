"""The commands that train the model of authorship. They stand above the warehouse, since they make warehouses."""

import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from chat_db import digests
from chat_db.cards import Card, checksums
from chat_db.errors import ChatDbError
from chat_db.hebrew import wordlists
from chat_db.store.inputs import Inputs
from chat_db.studies.authorship import model, texts
from chat_db.studies.authorship.quotations import Quotations
from chat_db.studies.authorship.training import Training, evaluation, reading
from chat_db.studies.authorship.training.known import KnownWorks
from chat_db.studies.core.corpus import Corpus, spans
from chat_db.threads import algebra_on_one_core
from chat_db.warehouse import Warehouse

__all__ = ["Training", "analysis", "train_background", "train_calibration"]

CORPORA = ["library", "reference", "authors", "school"]
CREDIT = (
    "Texts of Sefaria, Dicta's library (CC BY-SA 4.0), Project Ben-Yehuda, UvLekhtekha BaDerekh and Torat Emet. Their "
    "authors, dates, communities and genres are model-labelled."
)
# What printed books have and the word lists do not
_PRINTED = """וְכֵן אָמְרוּ (ברכות דף ב' ע"א) דמאי [צ"ל מאי] טעמא, עי' סי' קכ"ג {כלומר} וכו' עכ״ל; ואני־אומר כן׃"""


@contextmanager
def _corpus(warehouse: Warehouse) -> Iterator[Corpus]:
    warehouse.catch_up()
    with warehouse.database.read() as connection:
        yield Corpus(connection, Inputs(), warehouse.database.progress)


def analysis(quotations: Quotations) -> str:
    """A digest of the models of words, and of what `verify` counts in a text that is made of all the word lists.

    So it changes with what the analysis gives, and not with how its code is written.
    """
    lists = [" ".join(wordlists.lines(path.stem)) for path in sorted(wordlists.DATA.glob("*.txt"))]
    with tempfile.TemporaryDirectory() as scratch:
        probe, warehouse = Path(scratch, "probe.parquet"), Warehouse(Path(scratch, "warehouse"))
        pl.DataFrame({"work": "probe", "text": [_PRINTED, *lists]}).write_parquet(probe)
        warehouse.ingest(probe)
        with _corpus(warehouse) as corpus:
            read = texts.read(corpus, spans(corpus.documents, "work"), quotations)
    (text,) = read.texts
    counts = read.features.with_columns(count=(text.lengths @ text.frequencies).round().astype(int))
    models = checksums(sorted(wordlists.DATA.glob("*.npz")))
    return digests.of_text(repr([counts.sort("family", "feature").rows(), models]))


def train_calibration(
    warehouse: Warehouse, output: Path, labels: Path | None, without: list[str], training: Training
) -> str:
    """For the shipped reference. Says what it wrote."""
    if output.is_dir() or not output.parent.is_dir():
        raise ChatDbError(f"{output} cannot be written. Name a file in a folder that exists.")
    shipped, progress = model.shipped(), warehouse.database.progress
    with _corpus(warehouse) as corpus, progress.task("Counting", 0):
        documents = reading.labelled(corpus, reading.read_labels(labels) if labels else None, not labels)
        for name in without:
            if name not in documents["author"]:
                raise ChatDbError(f"--without: no training work has the author '{name}'.")
        known = reading.known_works(
            corpus, documents.filter(~pl.col("author").is_in(without)), shipped.quotations
        )
    with progress.task("Staging cases with known answers", 0), algebra_on_one_core():
        learned = training.recalibration(known, shipped.verifier)
    model.save_calibration(learned, output)
    return f"Wrote {output}: calibration {model.digest(learned)}, learned on {learned.source}."


def ingest_corpora(corpora: Path, warehouse: Warehouse, scratch: Path) -> None:
    """Each gets its name as the label `corpus`. Archives are unpacked into `scratch`."""
    for name in CORPORA:
        folder, archive = corpora / name, corpora / f"{name}.tar.xz"
        if not folder.is_dir():
            if not archive.is_file():
                raise ChatDbError(f"{corpora} has neither a folder {name} nor {archive.name}.")
            with tarfile.open(archive) as packed:
                packed.extractall(scratch, filter="data")
            folder = scratch / name
        # The library has some works of the others too, and they must not become one text.
        warehouse.ingest(folder, labels={"corpus": name} | ({} if name == "library" else {"witness": name}))


def read_known(warehouse: Warehouse, labels: Path | None = None) -> tuple[KnownWorks, Quotations]:
    with _corpus(warehouse) as corpus, corpus.progress.task("Counting", 0):
        quotations = reading.quotations(corpus)
        documents = reading.labelled(corpus, reading.read_labels(labels or reading.WORKS), not labels)
        known = reading.known_works(corpus, documents, quotations)
        return reading.with_pieces(known, corpus, documents, quotations), quotations


def train_background(
    warehouse: Warehouse, corpora: Path | None, folder: Path | None, labels: Path | None, training: Training
) -> str:
    """Writes the model and its card, from a folder of corpora or else from the warehouse. Says what it wrote."""
    folder, progress = folder or model.SHIPPED, warehouse.database.progress
    if not folder.is_dir():
        raise ChatDbError(f"{folder} is no folder. Name one that exists.")
    with tempfile.TemporaryDirectory() as scratch:
        if corpora:
            warehouse = Warehouse(Path(scratch, "warehouse"), progress)
            ingest_corpora(corpora, warehouse, Path(scratch))
        known, quotations = read_known(warehouse, labels)
    with algebra_on_one_core():
        with progress.task("Learning", 0):
            learned = training.model(known.without([]), quotations)
        figures = evaluation.figures(known, training, progress)
    learned.save(folder)
    Card(
        f"chat-db train background {'CORPORA ' if corpora else ''}--rounds {training.rounds}",
        CREDIT if corpora else training.source,
        training.seed,
        known.checksums() | checksums([labels or reading.WORKS, reading.AUTHORS]),
        analysis(quotations),
        checksums(folder / name for name in model.FILES),
        figures,
        [work.labels for work in known.without([]).works],
    ).write(folder / model.CARD)
    calibration = learned.calibration
    return f"Wrote a model with calibration {model.digest(calibration)} into {folder}, learned on {calibration.source}."
