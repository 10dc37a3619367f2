"""The Python API. Each command of `chat-db` is one method here.

Methods import what they need when called, so that a query loads no learning or chart library.
"""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from chat_db.progress import Progress
from chat_db.store import query
from chat_db.store.database import Database
from chat_db.studies import study_class

if TYPE_CHECKING:
    from chat_db.ingest.report import IngestReport
    from chat_db.outputs.export import Export
    from chat_db.outputs.report import Report
    from chat_db.service.refresh import RefreshReport
    from chat_db.service.status import Status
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
        report = sync.ingest(self.database, [Path(path) for path in paths], given, restore)
        if report.changed and query.run(self.database, "select count(*) from store.studies").item():
            report.notes.append("Saved studies keep their earlier results until `chat-db refresh`.")
        return report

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
        from chat_db.service import saved
        from chat_db.studies import runs

        study = study_class(kind).parse(options)
        self._apply_corrections()
        result = runs.run(self.database, study, name)
        saved.delete_charts(self.database, [result.name])  # they show the run before
        return result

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

    def refresh(self, everything: bool = False) -> "RefreshReport":
        """Takes in changed files, and reruns the studies that they touch, or all.

        A missing file or a failing study does not stop the rest: look at the report's `problems`.
        """
        from chat_db.service.refresh import refresh

        return refresh(self.database, everything)

    def status(self) -> "Status":
        """The corpus, what waits for a refresh, the studies' freshness and the last errors."""
        from chat_db.service.status import status

        return status(self.database)

    def studies(self) -> pl.DataFrame:
        """The saved studies, each with its state and finding."""
        from chat_db.service import freshness

        self._apply_corrections()
        with self.database.read() as connection:
            return freshness.as_frame(freshness.check(connection))

    def remove_studies(self, *names: str) -> pl.DataFrame:
        """Deletes studies, with all their runs and charts."""
        from chat_db.service import saved

        return saved.remove(self.database, list(names))

    def save_studies(self, path: str | Path, *names: str, force: bool = False) -> list[str]:
        """Writes the named studies, or all, to a TOML file."""
        from chat_db.service import study_files

        return study_files.save(self.database, Path(path).expanduser(), list(names), force)

    def load_studies(self, path: str | Path, replace: bool = False) -> pl.DataFrame:
        """Saves the studies of a TOML file. The next refresh runs them."""
        from chat_db.service import study_files

        self._apply_corrections()
        return study_files.load(self.database, Path(path).expanduser(), replace)

    def export(
        self, source: str, path: str | Path | None = None, format: str | None = None, force: bool = False
    ) -> "Export":
        """Writes a study, a table or view, or a query as xlsx, csv, plain-csv, parquet or jsonl."""
        from chat_db.outputs.export import export

        self._apply_corrections()
        return export(self.database, source, _path(path), format, force)

    def report(
        self,
        study: str | None = None,
        path: str | Path | None = None,
        charts: str | Path | None = None,
        force: bool = False,
    ) -> "Report":
        """Writes one self-contained HTML file on a study or on all, and their charts into a folder."""
        from chat_db.outputs.report import report

        self._apply_corrections()
        return report(self.database, study, _path(path), _path(charts), force)

    def serve(
        self,
        port: int = 8765,
        every: str | None = None,
        cron: str | None = None,
        query_seconds: float = 30,
        query_memory: int = 2000,
        announce: Callable[[str], None] = print,
    ) -> None:
        """Serves the pages on this computer and refreshes on a schedule, until it is interrupted."""
        from chat_db.service.schedule import Schedule
        from chat_db.web.console import Limits
        from chat_db.web.server import serve

        schedule = Schedule(self.folder, every, cron)
        serve(self.database, port, schedule, Limits(query_seconds, query_memory), announce)

    def _apply_corrections(self) -> None:
        """No answer is given from words and stems that the correction files have outdated."""
        from chat_db.hebrew.lexicon import Lexicon
        from chat_db.ingest import vocabulary

        with self.database.read() as connection:
            current = vocabulary.is_current(connection, Lexicon.load(self.folder))
        if not current:
            self.database.progress.say("Applying changed corrections or word lists to all texts...")
            self.ingest()


def _path(given: str | Path | None) -> Path | None:
    return None if given is None else Path(given).expanduser()
