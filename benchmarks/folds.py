"""Backgrounds and calibrations that have not seen some authors, for the benchmarks of authorship."""

import tarfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from unittest.mock import patch

import polars as pl

from chat_db import Warehouse, digests
from chat_db.learners.seams import trials
from chat_db.learners.verifier import background
from chat_db.learners.verifier.background import Known
from chat_db.studies.authorship import models, training

GROUPS = 6
ROUNDS = 16
LEARNING_SEAMS = [f"learners/seams/{name}.py" for name in ("contrast", "model", "trials")]


class Folds:
    """Keeps its warehouses and models in a folder, so that a second run is quick."""

    def __init__(self, shared: Path, scratch: Path) -> None:
        self.corpora, self.scratch = shared / "corpora", scratch
        models.quotations()  # of no author, and so read once from the package
        listed = pl.read_csv(training.WORKS).fill_null("")
        counts = Counter(listed["author"])
        kinds = {
            author: (min(counts[author], 2), school, genre) for _, author, genre, school in listed.rows()
        }
        dealt = sorted(kinds, key=lambda author: (kinds[author], author))
        self.groups = {author: place % GROUPS for place, author in enumerate(dealt)}

    @cached_property
    def library(self) -> Path:
        if not (self.scratch / "library").exists():
            with tarfile.open(self.corpora / "library.tar.xz") as archive:
                archive.extractall(self.scratch, filter="data")
        return self.scratch / "library"

    def warehouse(self, name: str, *paths: Path, **labels: str) -> Warehouse:
        warehouse = Warehouse(self.scratch / f"{name}-warehouse")
        warehouse.ingest(*paths or [self.corpora / name], labels=labels)
        return warehouse

    @cached_property
    def training(self) -> Warehouse:
        warehouse = self.warehouse("training", self.library)
        warehouse.ingest(self.corpora / "school", self.corpora / "authors")
        return warehouse

    @cached_property
    def known(self) -> tuple[list[Known], dict[str, pl.Series]]:
        return training.known_works(self.training.database, training.WORKS, [], models.quotations())

    @cached_property
    def running(self) -> tuple[list[Known], dict[str, pl.Series]]:
        return training.running_works(self.training.database, training.WORKS, models.quotations())

    def of_pair(self, first: str, second: str) -> frozenset[str]:
        """The authors of two groups: those of these two, and the next one if they share a group."""
        one, other = self.groups[first], self.groups[second]
        chosen = one, other if other != one else (one + 1) % GROUPS
        return frozenset(author for author, group in self.groups.items() if group in chosen)

    @contextmanager
    def without(self, authors: Iterable[str], seams: bool = False) -> Iterator[None]:
        """Within it, studies use models that were learned anew without these authors; that of seams only if asked."""
        unseen = set(authors)
        folder = (
            self.scratch
            / f"without-{digests.of_text(repr(sorted(unseen)) + digests.of_code('learners/verifier'))}"
        )
        folder.mkdir(exist_ok=True)

        def others(works: list[Known]) -> list[Known]:
            return [work for work in works if work.author not in unseen]

        name = f"seams-{digests.of_code(*LEARNING_SEAMS)}.npz"
        with patch.multiple(models, FOLDER=folder, SEAMS=name):
            if not (folder / models.BACKGROUND).exists():
                learned = background.fit(others(self.known[0]))
                models.NamedBackground.of(learned, self.known[1]).save(folder / models.BACKGROUND)
            assert not unseen & set(models.background().background.authors)
            if not (folder / models.CALIBRATION).exists():
                calibration = training.calibrate(others(self.known[0]), None, ROUNDS, 0, "", lambda _: None)
                models.save_calibration(calibration, folder / models.CALIBRATION)
            if seams and not (folder / name).exists():
                known, (works, features) = models.background(), self.running
                model = trials.learn(others(works), known.over(features), known.abbreviated, 0)
                models.save(model, folder / name)
            yield
