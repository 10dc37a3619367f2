"""Models that have not seen some authors, for the benchmarks of authorship."""

import argparse
import pickle
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

from chat_db import Warehouse, digests, training
from chat_db.progress import Progress
from chat_db.store.inputs import Inputs
from chat_db.studies.authorship.model import Model
from chat_db.studies.authorship.quotations import Quotations
from chat_db.studies.authorship.training import Training
from chat_db.studies.authorship.training.known import KnownWorks
from chat_db.studies.core.corpus import Corpus
from chat_db.studies.core.findings import Findings
from chat_db.studies.core.study import Study
from chat_db.threads import algebra_on_one_core

T = TypeVar("T")
ROOT = Path(__file__).resolve().parents[1]
TRAINING = Training(rounds=12, seed=0)
Lines = Iterator[str]


@contextmanager
def corpus_of(warehouse: Warehouse, inputs: Inputs | None = None) -> Iterator[Corpus]:
    with warehouse.database.read() as connection:
        yield Corpus(connection, inputs or Inputs(), Progress())


def studied(warehouse: Warehouse, study: Study, model: Model) -> Findings:
    findings = Findings()
    with corpus_of(warehouse, study.inputs()) as corpus:
        import_module(f"{type(study).__module__}.run").run(study, corpus, findings, model)
    return findings


class Folds:
    """Keeps its warehouses and models in a folder, so that a second run is quick. Empty it when the code changes."""

    def __init__(self, shared: Path, scratch: Path) -> None:
        self.corpora, self.scratch = shared / "corpora", scratch

    def _kept(self, name: str, make: Callable[[], T]) -> T:
        path = self.scratch / f"{name}.pickle"
        if not path.exists():
            path.write_bytes(pickle.dumps(make()))
        return pickle.loads(path.read_bytes())

    def warehouse(self, name: str, *paths: Path, **labels: str) -> Warehouse:
        warehouse = Warehouse(self.scratch / f"{name}-warehouse")
        warehouse.ingest(*paths or [self.corpora / name], labels=labels)
        return warehouse

    @cached_property
    def training(self) -> Warehouse:
        warehouse = Warehouse(self.scratch / "training-warehouse")
        if not warehouse.database.path.exists():
            training.ingest_corpora(self.corpora, warehouse, self.scratch)
        return warehouse

    def library(self, pattern: str) -> list[Path]:
        self.training.catch_up()  # the library is unpacked with it
        return sorted((self.scratch / "library").glob(f"**/{pattern}/Hebrew/*.json"))

    @cached_property
    def _read(self) -> tuple[KnownWorks, Quotations]:
        return self._kept("known", lambda: training.read_known(self.training))

    @property
    def known(self) -> KnownWorks:
        return self._read[0]

    def without(self, authors: Iterable[str]) -> Model:
        """All of it is learned anew without these authors."""
        unseen = sorted(set(authors))
        name = f"without-{digests.of_text(repr(unseen))}"
        return self._kept(name, lambda: TRAINING.model(self.known.without(unseen), self._read[1]))


def main(benchmark: Callable[[Folds], Any], sections: str, description: str | None) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("shared", nargs="?", type=Path, default=ROOT.parent / "shared")
    parser.add_argument("--only", default=sections, help="some of: %(default)s")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the models for another run")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, algebra_on_one_core():
        folds = Folds(arguments.shared, arguments.keep or Path(scratch))
        for section in arguments.only.split(","):
            print(f"\n{section}")
            for line in getattr(benchmark(folds), section)():
                print(f"  {line}", flush=True)
