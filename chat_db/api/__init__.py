"""The Python API. Each command of `chat-db` is one method here.

What needs a chart or network library is imported when it is called, so that a query loads none.
"""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from chat_db.api.study_methods import study_method
from chat_db.api.texts import Texts
from chat_db.files import write_all
from chat_db.hebrew.affixes import PREFIXES, SUFFIXES
from chat_db.ingest.report import IngestReport as IngestReport
from chat_db.outputs.export import Export, export
from chat_db.readers.names import with_plain_quotes as with_plain_quotes
from chat_db.service import publishing, study_files
from chat_db.service.console import Console, Limits
from chat_db.service.correcting import Analysis as Analysis
from chat_db.service.refresh import RefreshReport, refresh
from chat_db.service.status import Status, status
from chat_db.service.uploads import Uploads as Uploads
from chat_db.store import freshness
from chat_db.store.search import LEVELS as LEVELS  # of a search
from chat_db.store.search import Hits as Hits
from chat_db.store.sqltext import TEXT as TEXT
from chat_db.store.sqltext import identifier as identifier
from chat_db.store.sqltext import literal as literal  # for callers who write users' text into SQL
from chat_db.studies import KINDS, study_class
from chat_db.studies.core import runs
from chat_db.studies.core.questions import Option as Option
from chat_db.studies.core.questions import Question
from chat_db.studies.core.runs import Result

if TYPE_CHECKING:
    from chat_db.outputs.report import Report, Section
    from chat_db.studies.core.exhibits import Synopsis

# Those that are counted
AFFIXES = {
    "prefix": [f"{each}-" for each in PREFIXES],
    "suffix": [f"-{each}" for each in SUFFIXES],
}


class Api(Texts):
    """Besides the methods here, it has one for each kind of study."""

    def questions(self) -> dict[str, Question]:
        """Each kind of study with its options, as a form needs them."""
        return {kind: Question.of(study_class(kind)) for kind in KINDS}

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
            return replace(result, is_stale=True)
        return result

    def parallel(self, study: str, number: int) -> "Synopsis":
        """One parallel of a study, word under word. Its `frame` has a row for each place and side."""
        from chat_db.studies.parallels.exhibits import one

        with self.database.read() as connection:
            return one(connection, study, number)

    def save_charts(self, result: Result, folder: str | Path | None = None) -> list[Path]:
        """Draws a result's charts as PNG and SVG, by default in the warehouse's `charts` folder."""
        from chat_db.outputs.charts import pictures

        return write_all(
            Path(folder or self.folder / "charts"), pictures(result.name, result.exhibits(), result.is_stale)
        )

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

    def saved_studies(self, name: str | None = None) -> list[freshness.SavedStudy]:
        """All, or the named one."""
        with self.database.read() as connection:
            return freshness.check(connection, name)

    def rename_study(self, name: str, new: str | None = None) -> str:
        """Gives a study, with its runs and charts, a new name or else its default one. Returns that."""
        return publishing.rename(self.database, name, new)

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

    def console(self, limits: Limits | None = None) -> Console:
        """Runs queries that can only read, within the limits, and describes what there is to ask."""
        return Console(self.folder, limits or Limits())


for _kind in KINDS:
    setattr(Api, _kind, study_method(_kind))


def _path(given: str | Path | None) -> Path | None:
    return None if given is None else Path(given).expanduser()
