"""The Python API. Each command of `chat-db` is one method here.

Methods import what they need when called, so that a query loads no learning or chart library.
"""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from chat_db.progress import Progress
from chat_db.store import query
from chat_db.store.database import Database
from chat_db.studies import study_class

if TYPE_CHECKING:
    from chat_db.ingest.report import IngestReport
    from chat_db.studies.runs import Result


class Warehouse:
    """A warehouse folder: the one given, or `CHAT_DB_WAREHOUSE`, or `./warehouse`.

    It holds no connection, so it always sees the latest state. Methods raise `ChatDbError`.
    """

    def __init__(self, folder: str | Path | None = None, progress: Progress | None = None) -> None:
        self.database = Database(Path(folder or os.environ.get("CHAT_DB_WAREHOUSE") or "warehouse"), progress)
        self.folder = self.database.folder

    def ingest(
        self, *paths: str | Path, dry_run: bool = False, restore: bool = False, **options: Any
    ) -> "IngestReport":
        """Adds or updates files and folders. The options are the fields of `ReadOptions`.

        A file that cannot be read does not stop the others: look at the report's `problems`.
        """
        from chat_db.ingest import preview, sync
        from chat_db.readers.model import ReadOptions

        chosen = ReadOptions(**options)
        given = None if chosen == ReadOptions() else chosen
        if dry_run:
            return preview.preview(self.database, [Path(path) for path in paths], given)
        return sync.ingest(self.database, [Path(path) for path in paths], given, restore)

    def remove(self, *works: str) -> pl.DataFrame:
        """Takes out works, or the files at paths, until they are asked for again."""
        from chat_db.ingest.remove import remove

        return remove(self.database, list(works))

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
    ) -> "IngestReport":
        """Downloads books from Sefaria into the warehouse folder, and ingests them."""
        from chat_db.sefaria import Catalogue

        books = Catalogue(self.folder, catalogue, update)
        with self.database.progress.downloads() as show:
            paths = books.download(list(titles), category, version, show)
        return self.ingest(*paths, labels={"author": author} if author else {})

    def sql(self, statement: str) -> pl.DataFrame:
        """Runs SQL. It may also create and change tables and views of your own."""
        self._apply_corrections()
        return query.run(self.database, statement)

    def study(self, kind: str, name: str | None = None, **options: Any) -> "Result":
        """Runs a study, stores its results, and saves it for `refresh`."""
        from chat_db.studies import runs

        study = study_class(kind).parse(options)
        self._apply_corrections()
        return runs.run(self.database, study, name)

    def unmask(self, work: str, **options: Any) -> "Result":
        """Unmasking curves of a work against the others."""
        return self.study("unmask", work=work, **options)

    def classify(self, label: str, **options: Any) -> "Result":
        """Cross-validates a label, then labels the documents that lack it."""
        return self.study("classify", label=label, **options)

    def triangulate(self, first: str, second: str, third: str, **options: Any) -> "Result":
        """Which of three works, if any, lies between the others."""
        return self.study("triangulate", works=[first, second, third], **options)

    def scribes(self, **options: Any) -> "Result":
        """Tells witnesses apart by their spelling, and assigns fragments to them."""
        return self.study("scribes", **options)

    def verify(self, work: str | None = None, **options: Any) -> "Result":
        """Same author or not, as a probability."""
        return self.study("verify", work=work, **options)

    def compare(self, **options: Any) -> "Result":
        """Distances between works, with a tree and a map."""
        return self.study("compare", **options)

    def result(self, study: str, run_id: int | None = None) -> "Result":
        """A study's latest stored run, or an earlier one."""
        from chat_db.studies import runs

        with self.database.read() as connection:
            return runs.load(connection, study, run_id)

    def save_charts(self, result: "Result", folder: str | Path | None = None) -> list[Path]:
        """Draws a result's charts as PNG and SVG, by default in the warehouse's `charts` folder."""
        from chat_db.outputs.charts import save_charts

        return save_charts(result, Path(folder or self.folder / "charts"))

    def _apply_corrections(self) -> None:
        """No answer is given from words and stems that the correction files have outdated."""
        from chat_db.hebrew.lexicon import Lexicon
        from chat_db.ingest import vocabulary

        with self.database.read() as connection:
            current = vocabulary.is_current(connection, Lexicon.load(self.folder))
        if not current:
            self.database.progress.say("Applying changed corrections or word lists to all texts...")
            self.ingest()
