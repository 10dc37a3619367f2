"""The half of the API that fills, corrects and queries the corpus."""

import os
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path
from typing import Any

import polars as pl

from chat_db.hebrew import corrections
from chat_db.ingest import preview, sync, upkeep
from chat_db.ingest import remove as removal
from chat_db.ingest.report import IngestReport
from chat_db.outputs import provenance
from chat_db.progress import Progress
from chat_db.readers.model import ReadOptions
from chat_db.service import correcting, relabelling
from chat_db.service.correcting import Analysis
from chat_db.service.uploads import Uploads
from chat_db.store import query
from chat_db.store.database import Database
from chat_db.store.search import Hits, Query


class Texts:
    def __init__(
        self, folder: str | Path | None = None, progress: Progress | None = None, read_only: bool = False
    ) -> None:
        folder = Path(folder or os.environ.get("CHAT_DB_WAREHOUSE") or "warehouse")
        self.database = Database(folder, progress, read_only)
        self.folder = self.database.folder

    def create(self) -> bool:
        """Starts an empty warehouse. False if there is one already."""
        if is_new := not self.database.path.exists():
            with self.database.write():
                corrections.write_templates(self.folder)
        return is_new

    def ingest(
        self, *paths: str | Path, dry_run: bool = False, restore: bool = False, **options: Any
    ) -> IngestReport:
        """Adds or updates files and folders. The options are the fields of `ReadOptions`.

        A file that cannot be read does not stop the others: look at the report's `problems`.
        """
        chosen = ReadOptions(**options)
        given = None if chosen == ReadOptions() else chosen
        if dry_run:
            return preview.preview(self.database, [Path(path) for path in paths], given)
        report = sync.ingest(self.database, [Path(path) for path in paths], given, restore)
        if report.changed and self.query("select count(*) from store.studies").item():
            report.notes.append("Saved studies keep their earlier results until `chat-db refresh`.")
        return report

    def remove(self, *works: str) -> pl.DataFrame:
        """Takes out works, parts, or the files at paths, until they are asked for again."""
        return removal.remove(self.database, list(works))

    def missing_files(self, work: str) -> list[str]:
        """Those of a work or part that are not on the disk. If it is removed, they cannot bring it back."""
        files = self.query(
            "select distinct file from store.labels semi join documents_of(?) using (document_id)", work
        )
        return sorted(each for each in files["file"] if not removal.is_there(each))

    def removed(self) -> pl.DataFrame:
        """The removed works: `work`, `files`, and `restorable` if those are still there."""
        return removal.removed(self.database)

    def restore(self, *works: str) -> IngestReport:
        """Brings back removed works, by their names in `removed()`."""
        return sync.restore(self.database, list(works))

    def uploads(self) -> Uploads:
        """Takes files into the warehouse folder, shows how they would be read, and adds them."""
        return Uploads(self.database)

    def labels(self) -> pl.DataFrame:
        """One row per text and label: its `values` in the text's documents, and whether it was `edited`.

        A text is a `given_work` and `given_witness`, as its files name it. One without `words` is left out as a copy.
        """
        return relabelling.table(self.database)

    def relabel(self, *changes: relabelling.Change) -> IngestReport:
        """Sets labels in label_edits.csv. A change is a given work, its given witness or None, a label and a value."""
        return relabelling.relabel(self.database, changes)

    def analysis(self, document_id: int, position: int) -> Analysis:
        """How a token is read, and the corrections that speak of it."""
        return correcting.analysis(self.database, document_id, position)

    def correct(
        self,
        document_id: int,
        position: int,
        reading: str | None = None,
        scope: str = "everywhere",
        stem: str | None = None,
        affixes: tuple[str, str] | None = None,
        content: bool | None = None,
    ) -> IngestReport:
        """Writes what is given of a token to the correction files, and applies them.

        The reading of an abbreviation may have the scope `here` or `work`. All else holds wherever the form stands.
        """
        token = self.analysis(document_id, position)
        correcting.correct(self.database, token, reading, scope, stem, affixes, content)
        return self.ingest()

    def undo_correction(self, document_id: int, position: int, key: str) -> IngestReport:
        """Deletes the row of one of the corrections that `analysis` lists, by its `key`."""
        correcting.undo(self.database, self.analysis(document_id, position), key)
        return self.ingest()

    def search_catalogue(
        self, text: str = "", category: str | None = None, catalogue: str | None = None, update: bool = False
    ) -> pl.DataFrame:
        """The Hebrew books of Sefaria's catalogue that match."""
        from chat_db.sefaria import Catalogue

        return Catalogue(self.folder, catalogue, update).search(text, category)

    def fetch(
        self,
        *titles: str,
        category: str | None = None,
        version: str | None = None,
        author: str | None = None,
        catalogue: str | None = None,
        update: bool = False,
    ) -> IngestReport:
        """Downloads books from Sefaria into the warehouse folder, and ingests them.

        A book that fails does not stop the others: look at the report's `problems`.
        """
        from chat_db.sefaria import Catalogue

        books = Catalogue(self.folder, catalogue, update)
        with self.database.progress.downloads() as show:
            paths, problems = books.download(list(titles), category, version, show)
        report = self.ingest(*paths, labels={"author": author} if author else {}) if paths else IngestReport()
        report.problems += problems
        return report

    def sql(self, statement: str) -> pl.DataFrame:
        """Runs SQL, and tells `progress` if it read stale results. It may also make tables and views of your own."""
        (frame,) = self._answer(statement, in_batches=False)
        return frame

    def sql_batches(self, statement: str) -> Generator[pl.DataFrame, None, None]:
        """The rows of `sql` in one frame or more, for a result larger than the memory. It runs as they are read."""
        return self._answer(statement, in_batches=True)

    def _answer(self, statement: str, in_batches: bool) -> Generator[pl.DataFrame, None, None]:
        self.catch_up()
        rows = provenance.Watched(query.run(self.database, statement, in_batches))
        with suppress(GeneratorExit):  # whoever reads only the first rows is warned too
            yield from rows
        if rows.digest.is_empty() or self.database.remembered(upkeep.standing).has_runs:
            with self.database.read() as connection:
                for warning in provenance.of_answer(connection, statement, rows.digest):
                    self.database.progress.say(f"Warning: {warning}")

    def query(self, statement: str, *parameters: object, seconds: float | None = None) -> pl.DataFrame:
        """Reads the warehouse as it is, with a parameter for each `?`. It is stopped after `seconds`."""
        return query.read(self.database, statement, parameters, seconds)

    def search(
        self,
        query: str,
        level: str = "word",
        prefixes: bool = False,
        any_spelling: bool = False,
        in_work: str | None = None,
        where: str | None = None,
        seconds: float | None = None,
    ) -> Hits:
        """Finds a word or phrase. `lines()` of the result has a row per hit, and `counts("work")` one per work."""
        if not self.database.read_only:
            self.catch_up()
        return Hits(self.database, Query(query, level, prefixes, any_spelling, in_work, where), seconds)

    def stamp(self) -> object:
        """A value that changes with every write."""
        return self.database.stamp()

    def outdated(self) -> str | None:
        """Why the stored tokens and words are not what they would be now, if they are not."""
        return upkeep.outdated(self.database.remembered(upkeep.standing), self.folder)

    def catch_up(self) -> None:
        """Applies changed corrections, word lists and readers to the stored texts. Answers do so first."""
        if reason := self.outdated():
            self.database.progress.say(f"{reason} Bringing all texts up to date...")
            for note in self.ingest().unmatched:
                self.database.progress.say(note)
