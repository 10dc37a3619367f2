"""The Python API. Each command of `chat-db` is one method here.

What needs a chart or network library is imported when it is called, so that a query loads none.
"""

import os
from collections.abc import Callable
from inspect import Parameter, Signature
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_origin

import polars as pl

from chat_db.files import write_all
from chat_db.ingest import preview, sync, upkeep
from chat_db.ingest.remove import remove
from chat_db.ingest.report import IngestReport
from chat_db.outputs import provenance
from chat_db.outputs.export import Export, export
from chat_db.progress import Progress
from chat_db.readers.model import ReadOptions
from chat_db.service import publishing, study_files
from chat_db.service.console import Console, Limits
from chat_db.service.refresh import RefreshReport, refresh
from chat_db.service.status import Status, status
from chat_db.store import filters, freshness, query
from chat_db.store.database import Database
from chat_db.store.search import LEVELS as LEVELS  # of a search
from chat_db.store.search import Hits as Hits
from chat_db.store.search import Query
from chat_db.store.sqltext import identifier as identifier
from chat_db.store.sqltext import literal as literal  # for callers who write users' text into SQL
from chat_db.studies import KINDS, study_class
from chat_db.studies.core import runs
from chat_db.studies.core.runs import Result

if TYPE_CHECKING:
    from chat_db.outputs.report import Report, Section
    from chat_db.service.schedule import Schedule
    from chat_db.studies.core.exhibits import Synopsis


class Api:
    """Besides the methods here, it has one for each kind of study."""

    def __init__(
        self, folder: str | Path | None = None, progress: Progress | None = None, read_only: bool = False
    ) -> None:
        folder = Path(folder or os.environ.get("CHAT_DB_WAREHOUSE") or "warehouse")
        self.database = Database(folder, progress, read_only)
        self.folder = self.database.folder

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
        if report.changed and query.run(self.database, "select count(*) from store.studies").item():
            report.notes.append("Saved studies keep their earlier results until `chat-db refresh`.")
        return report

    def remove(self, *works: str) -> pl.DataFrame:
        """Takes out works, parts, or the files at paths, until they are asked for again."""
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
        self.catch_up()
        frame = query.run(self.database, statement)
        with self.database.read() as connection:
            unknown = (
                filters.unknown_values(connection, statement) if frame.width and frame.is_empty() else []
            )
            for warning in unknown + provenance.stale_behind(connection, statement, frame):
                self.database.progress.say(f"Warning: {warning}")
        return frame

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

    def study(self, kind: str, name: str | None = None, charts: bool = False, **options: Any) -> Result:
        """Runs a study, stores its results, and saves it for `refresh`. Charts that it has are drawn anew."""
        study = study_class(kind).parse(options)
        self.catch_up()
        return publishing.run(self.database, study, name, charts)

    def result(self, study: str, run_id: int | None = None) -> Result:
        """A study's latest stored run, or an earlier one. If the latest is stale, its first note says so."""
        self.catch_up()
        with self.database.read() as connection:
            result = runs.load(connection, study, run_id)
            (saved,) = freshness.check(connection, study)
        if saved.due and saved.run_id == result.run["run_id"]:
            result.notes.insert(0, f"This result is stale. {saved.warning}")
        return result

    def parallel(self, study: str, number: int) -> "Synopsis":
        """One parallel of a study, word under word. Its `frame` has a row for each place and side."""
        from chat_db.studies.parallels.exhibits import one

        with self.database.read() as connection:
            return one(connection, study, number)

    def save_charts(self, result: Result, folder: str | Path | None = None) -> list[Path]:
        """Draws a result's charts as PNG and SVG, by default in the warehouse's `charts` folder."""
        from chat_db.outputs.charts import pictures

        return write_all(Path(folder or self.folder / "charts"), pictures(result.name, result.exhibits()))

    def refresh(self, everything: bool = False) -> RefreshReport:
        """Takes in changed files, and reruns the studies that they touch, or all.

        A missing file or a failing study does not stop the rest: look at the report's `problems`.
        """
        return refresh(self.database, everything)

    def status(self) -> Status:
        """The corpus, what waits for a refresh, the studies' freshness and the last errors."""
        return status(self.database)

    def studies(self) -> pl.DataFrame:
        """The saved studies, each with its state and finding."""
        self.catch_up()
        return freshness.as_frame(self.saved_studies())

    def saved_studies(self) -> list[freshness.SavedStudy]:
        with self.database.read() as connection:
            return freshness.check(connection)

    def remove_studies(self, *names: str) -> pl.DataFrame:
        """Deletes studies, with all their runs and charts."""
        return publishing.remove(self.database, list(names))

    def save_studies(self, path: str | Path, *names: str, force: bool = False) -> list[str]:
        """Writes the named studies, or all, to a TOML file."""
        return study_files.save(self.database, Path(path).expanduser(), list(names), force)

    def load_studies(self, path: str | Path, replace: bool = False) -> pl.DataFrame:
        """Saves the studies of a TOML file. The next refresh runs them."""
        self.catch_up()
        return study_files.load(self.database, Path(path).expanduser(), replace)

    def export(
        self, source: str, path: str | Path | None = None, format: str | None = None, force: bool = False
    ) -> Export:
        """Writes a study, a table or view, or a query as xlsx, csv, plain-csv, parquet or jsonl.

        The synopsis of `collate` or `parallels` can be docx, and a collation tei.
        """
        self.catch_up()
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

        self.catch_up()
        return report(self.database, study, _path(path), _path(charts), force)

    def section(self, study: str) -> "Section":
        """What a report shows of one study, with its pictures and its tables as files."""
        from chat_db.outputs.report import sections

        return sections(self.database, study)[0]

    def schedule(self, every: str | None = None, cron: str | None = None) -> "Schedule":
        """Refreshes in the background, once it is started."""
        from chat_db.service.schedule import Schedule

        return Schedule(self.folder, every, cron)

    def console(self, seconds: float = 30, megabytes: int = 2000) -> Console:
        """Runs queries that can only read, within these limits, and describes what there is to ask."""
        return Console(self.folder, Limits(seconds, megabytes))

    def stamp(self) -> object:
        """A value that changes with every write."""
        return self.database.stamp()

    def outdated(self) -> str | None:
        """Why the stored tokens and words are not what they would be now, if they are not."""
        with self.database.read() as connection:
            return upkeep.outdated(connection, self.folder)

    def catch_up(self) -> None:
        """Applies changed corrections, word lists and readers to the stored texts. Answers do so first."""
        if reason := self.outdated():
            self.database.progress.say(f"{reason} Bringing all texts up to date...")
            for note in self.ingest().unmatched:
                self.database.progress.say(note)


def _study_method(kind: str) -> Callable[..., Result]:
    """A method with the study's options for its parameters."""
    study = study_class(kind)
    parameters = [Parameter("self", Parameter.POSITIONAL_OR_KEYWORD)]
    for name, field in study.options().items():
        place: Any = Parameter.POSITIONAL_OR_KEYWORD if name == study.argument else Parameter.KEYWORD_ONLY
        default, annotation = Parameter.empty if field.is_required() else field.default, field.annotation
        if name == study.argument and get_origin(annotation) is list:
            place, annotation = Parameter.VAR_POSITIONAL, str
        parameters.append(Parameter(name, place, default=default, annotation=annotation))
    parameters.append(Parameter("name", Parameter.KEYWORD_ONLY, default=None, annotation=str | None))
    signature = Signature(sorted(parameters, key=lambda each: each.kind), return_annotation=Result)

    def method(self: Api, *arguments: Any, **options: Any) -> Result:
        _, *named = signature.bind_partial(self, *arguments).arguments.items()
        return self.study(kind, **dict(named), **options)

    helps = [f"{name}: {field.description}" for name, field in study.options().items()]
    method.__name__, method.__doc__ = kind, "\n".join([str(study.__doc__).splitlines()[0], "", *helps])
    method.__signature__ = signature  # type: ignore[attr-defined]
    return method


for _kind in KINDS:
    setattr(Api, _kind, _study_method(_kind))


def _path(given: str | Path | None) -> Path | None:
    return None if given is None else Path(given).expanduser()
