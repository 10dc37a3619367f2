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
from chat_db.learners.verifier import background
from chat_db.learners.verifier.background import Known
from chat_db.studies.authorship import models, training

GROUPS = 6
ROUNDS = 16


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
    def known(self) -> tuple[list[Known], dict[str, pl.Series]]:
        warehouse = self.warehouse("training", self.library)
        warehouse.ingest(self.corpora / "school", self.corpora / "authors")
        return training.known_works(warehouse.database, training.WORKS, [], models.quotations())

    def of_pair(self, first: str, second: str) -> frozenset[str]:
        """The authors of two groups: those of these two, and the next one if they share a group."""
        one, other = self.groups[first], self.groups[second]
        chosen = one, other if other != one else (one + 1) % GROUPS
        return frozenset(author for author, group in self.groups.items() if group in chosen)

    @contextmanager
    def without(self, authors: Iterable[str]) -> Iterator[None]:
        """Within it, every study uses models that were learned anew without these authors."""
        unseen = sorted(set(authors))
        folder = (
            self.scratch / f"without-{digests.of_text(repr(unseen) + digests.of_code('learners/verifier'))}"
        )
        if not (folder / models.CALIBRATION).exists():
            folder.mkdir(exist_ok=True)
            works = [work for work in self.known[0] if work.author not in unseen]
            models.NamedBackground.of(background.fit(works), self.known[1]).save(folder / models.BACKGROUND)
            learned = training.calibrate(works, None, ROUNDS, 0, "", lambda _: None)
            models.save_calibration(learned, folder / models.CALIBRATION)
        with patch.object(models, "FOLDER", folder):
            assert not set(unseen) & {*models.background().background.authors, *models.calibration().authors}
            yield
