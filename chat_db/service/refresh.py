"""Takes in what changed on disk, and reruns exactly the studies that it touches.

It publishes at most two snapshots, one of the corpus and one of all results, and none if nothing changed.
"""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime

import duckdb
import polars as pl

from chat_db.errors import ChatDbError
from chat_db.ingest.report import IngestReport
from chat_db.ingest.sync import rescan
from chat_db.outputs import movement
from chat_db.service import journal, publishing
from chat_db.store import freshness
from chat_db.store.database import Database
from chat_db.store.freshness import SavedStudy
from chat_db.store.sqltext import Connection
from chat_db.studies import study_class
from chat_db.studies.core import runs
from chat_db.studies.core.runs import Result


@dataclass
class Attempt:
    """What became of one saved study."""

    before: SavedStudy
    result: Result | None = None
    error: str | None = None
    moved: list[str] = field(default_factory=list)

    @property
    def is_news(self) -> bool:
        before = self.before
        return bool(self.result) or self.error != before.error or before.due != before.stored_due


@dataclass
class RefreshReport:
    corpus: IngestReport
    attempts: list[Attempt]
    chart_problems: list[str] = field(default_factory=list)
    new_notes: list[str] = field(default_factory=list)  # those that the last refresh did not give

    @property
    def studies(self) -> pl.DataFrame:
        """One row per saved study. Its `outcome` is unchanged, rerun or failed."""
        rows = [
            (
                each.before.name,
                "failed" if each.error else "rerun" if each.result else "unchanged",
                each.moved,
                each.error,
            )
            for each in self.attempts
        ]
        text = pl.String()
        schema = {"study": text, "outcome": text, "moved": pl.List(text), "error": text}
        return pl.DataFrame(rows, schema=schema, orient="row")

    @property
    def changes(self) -> list[str]:
        lines = [self.corpus.summary()] if self.corpus.changed else []
        for each in self.attempts:
            if each.result:
                lines.append(
                    f"{'Reran' if each.before.run_id else 'Ran'} '{each.before.name}': {each.result.finding}"
                )
                lines += [f"  {line}" for line in each.moved]
        return lines

    @property
    def problems(self) -> list[str]:
        failures = [
            f"Study '{each.before.name}' failed: {each.error}"
            + (" Its last good result is kept." if each.before.run_id else "")
            for each in self.attempts
            if each.error
        ]
        return (
            [f"{each.address}: {each.cause}" for each in self.corpus.problems]
            + failures
            + self.chart_problems
        )


def refresh(database: Database, everything: bool = False) -> RefreshReport:
    """Brings corpus and studies up to date. With `everything`, current studies are rerun as well."""
    database.require()
    with database.exclusive():
        try:
            report = _refresh(database, everything)
        except ChatDbError as error:
            with suppress(OSError):  # the error may be a full disk
                journal.add(database.folder, journal.Entry(problems=[str(error)]))
            raise
        told = next(iter(journal.read(database.folder)), journal.Entry()).notes
        report.new_notes = [note for note in report.corpus.notes if note not in told]
        notes = list(dict.fromkeys(report.new_notes + report.corpus.notes))
        journal.add(database.folder, journal.Entry(report.changes, report.problems, notes))
    return report


def _refresh(database: Database, everything: bool) -> RefreshReport:
    corpus = rescan(database)
    with database.read() as connection:
        studies = freshness.check(connection)
    attempts = [_attempt(database, each) if each.due or everything else Attempt(each) for each in studies]
    drawing = publishing.Drawing(database)
    if news := [each for each in attempts if each.is_news]:
        with database.write() as connection:
            for each in news:
                _record(connection, each)
                if each.result:
                    drawing.draw(each.result)
    for each in attempts:
        if not each.result and publishing.has_older_charts(database, each.before):
            with database.read() as connection:
                drawing.draw(runs.load(connection, each.before.name))
    drawing.put_in_place()
    return RefreshReport(corpus, attempts, drawing.problems)


def _attempt(database: Database, study: SavedStudy) -> Attempt:
    if study.fault:
        return Attempt(study, error=study.fault)
    database.progress.say(f"Running '{study.name}'...")
    try:
        definition = study_class(study.kind).parse(study.options)
        return Attempt(study, result=runs.compute(database, definition))
    except Exception as error:  # whatever it is, the other studies go on
        return Attempt(study, error=_cause(error))


def _record(connection: Connection, attempt: Attempt) -> None:
    if attempt.result:
        connection.begin()
        try:
            attempt.result = runs.store(connection, attempt.result, attempt.before.name)
        except (duckdb.IOException, duckdb.FatalException):  # the disk's fault, and not the study's
            raise
        except duckdb.Error as error:
            connection.rollback()
            attempt.result, attempt.error = None, _cause(error)
        else:
            connection.commit()
            attempt.moved = _moved(connection, attempt.before, attempt.result)
            return
    connection.execute(
        "update store.studies set error = ?, failed_at = ? where study = ?",
        [
            attempt.error,
            datetime.now(UTC).replace(tzinfo=None, microsecond=0) if attempt.error else None,
            attempt.before.name,
        ],
    )


def _moved(connection: Connection, before: SavedStudy, result: Result) -> list[str]:
    if before.run_id is None:
        return []
    lines = movement.between(
        movement.outcome(connection, before.run_id), movement.outcome(connection, result.run["run_id"])
    )
    return lines if before.finding == result.finding else [f"Before: {before.finding}", *lines]


def _cause(error: BaseException) -> str:
    return str(error) if isinstance(error, ChatDbError) else f"{type(error).__name__}: {error}"
