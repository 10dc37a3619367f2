"""Writes a table, a query or a whole study to files, with what is needed to cite it."""

import json
import re
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

import duckdb
import polars as pl

from chat_db.errors import ChatDbError, did_you_mean
from chat_db.files import file_name
from chat_db.outputs import formats, provenance, targets
from chat_db.store import freshness, quoting, schema
from chat_db.store.database import Database
from chat_db.store.query import to_frames, without_last_semicolon
from chat_db.store.relations import result_tables
from chat_db.store.sqltext import Connection, identifier


@dataclass(frozen=True)
class Content:
    """A study's results."""

    name: str
    tables: dict[str, pl.DataFrame]
    about: provenance.About


@dataclass
class _Query:
    name: str  # for a file that is not given one
    text: str
    about: provenance.About = field(default_factory=dict)  # once its rows have been read

    def frames(self, database: Database) -> Generator[pl.DataFrame, None, None]:
        """The warehouse is open only until the last, since on Windows that keeps any write waiting."""
        try:
            with database.read() as connection:
                frames = provenance.Watched(to_frames(select(connection, self.text)))
                yield from frames
                runs = provenance.runs_behind(connection, self.text, frames.digest)
                self.about = provenance.describe(connection, self.text, runs)
        except duckdb.Error as error:
            raise ChatDbError(quoting.explained(error, self.text)) from error


@dataclass(frozen=True)
class Export:
    files: pl.DataFrame  # file, table, rows
    warnings: list[str]


def export(
    database: Database, source: str, path: Path | None = None, format: str | None = None, force: bool = False
) -> Export:
    """Exports the study of that name, or else the table or view, or else the result of that query."""
    format = formats.choose(path, format)
    if path:
        targets.require_free(database, [path], force)  # before a long query, not after
    with database.read() as connection:
        is_study = source in freshness.names(connection)
        found = of_study(connection, source) if is_study else _as_query(connection, source)
    path = path or Path(file_name(found.name, formats.ENDINGS[format]))
    if isinstance(found, _Query):
        rows = _streamed(database, found, path, format, force)
    elif format in ("xlsx", "docx", "tei"):
        rows = _one_file(database, found, path, format, force)
    else:
        rows = _files(database, found, path, format, force)
    files = pl.DataFrame(rows, schema={"file": pl.String, "table": pl.String, "rows": pl.Int64}, orient="row")
    return Export(files, provenance.warnings(found.about))


def of_study(connection: Connection, name: str) -> Content:
    """The tables that a study's last good run filled, as the result views show them."""
    (study,) = freshness.check(connection, name)
    if study.run_id is None:
        raise ChatDbError(f"Study '{name}' has no result. {study.warning} Try `chat-db refresh`.")
    tables = {
        table: connection.sql(
            f"select ?::varchar as study, * from history.{table} where run_id = {study.run_id} order by rowid",
            params=[name],
        ).pl()
        for table in result_tables()
    }
    filled = {table: frame for table, frame in tables.items() if len(frame)}
    return Content(name, filled, provenance.describe(connection, f"study {name}", [study.run_id]))


def _as_query(connection: Connection, source: str) -> _Query:
    present = schema.present(connection)
    name, query = "query", source
    if source.lower() in present:
        name = re.sub(r"\W+", "_", source.lower())
        query = "from " + ".".join(map(identifier, source.split(".", 1)))
    elif not re.match(
        r"(?i)\W*(select|from|with|values|table|pivot|unpivot|describe|summarize|show)\b|\s*(--|/\*)", source
    ):
        hint = did_you_mean(
            source, [*freshness.names(connection), *(each for each in present if "." not in each)]
        )
        raise ChatDbError(f"'{source}' is no study, table, view or query that reads. {hint}")
    return _Query(name, query)


def _streamed(database: Database, query: _Query, path: Path, format: str, force: bool) -> list[tuple]:
    """Writes a query's rows as they come."""
    beside = [] if format == "xlsx" else [_about_file(path)]
    with (
        targets.writing(database, [path, *beside], force) as (draft, *others),
        closing(query.frames(database)) as frames,
    ):
        rows = formats.write(query.name, frames, lambda: query.about, draft, format)
        for each in others:
            _write_about(query.about, each)
    return [(str(path), query.name, rows), *((str(each), None, None) for each in beside)]


def _about_file(path: Path) -> Path:
    return path.with_name(f"{path.name}.about.json")


def _write_about(about: provenance.About, path: Path) -> None:
    path.write_text(json.dumps(about, ensure_ascii=False, indent=2) + "\n", encoding="utf-8")


def select(connection: Connection, query: str) -> duckdb.DuckDBPyRelation:
    """The rows of one statement that only reads."""
    kinds = [statement.type.name for statement in connection.extract_statements(query)]
    if not kinds:
        raise ChatDbError("The query is empty. Try: from works")
    if len(kinds) > 1:
        raise ChatDbError(f"Give one query at a time; this is {len(kinds)}.")
    reads = kinds[0] in ("SELECT", "MULTI")  # a pivot is MULTI
    relation = connection.sql(without_last_semicolon(query)) if reads else None
    if relation is None:
        raise ChatDbError("Only a query that reads can be run here. `chat-db sql` makes tables of your own.")
    return relation


def write_whole(content: Content, path: Path, format: str) -> list[tuple[str, int]]:
    """Writes a workbook, a synopsis for Word or a TEI apparatus. Gives what is in it, with the number of rows."""
    from chat_db.outputs import apparatus, word, workbook
    from chat_db.studies.core import synopses

    synopsis = synopses.of(content.tables)
    shown = [("synopsis", synopsis.frame.n_unique(["section", "place"]))] if synopsis else []
    if format == "xlsx":
        workbook.write(content.tables, content.about, path, synopsis)
        return shown + [(table, len(frame)) for table, frame in content.tables.items()]
    if format == "docx" and synopsis:
        word.write(synopsis, content.about, path)
    elif format == "tei" and synopsis and "collations" in content.tables:
        apparatus.write(content.tables["collations"], content.about, path)
    else:
        raise ChatDbError(
            "Word takes the synopsis of `collate`, or of the parallels that `parallels` found and aligned; TEI only "
            f"the first. '{content.name}' has none: export it as xlsx, csv, parquet or jsonl."
        )
    return shown


def _one_file(database: Database, content: Content, path: Path, format: str, force: bool) -> list[tuple]:
    with targets.writing(database, [path], force) as (draft,):
        return [(str(path), *each) for each in write_whole(content, draft, format)]


def _files(database: Database, content: Content, path: Path, format: str, force: bool) -> list[tuple]:
    """A file for each table, and one that tells of them."""

    def place(table: str) -> Path:
        return path.with_name(f"{path.stem}.{table}.{formats.ENDINGS[format]}")

    about = _about_file(path)
    paths = [place(table) for table in content.tables]
    # An earlier export under this name may have had more tables, which would pass for part of this one.
    leftovers = [place(table) for table in result_tables() if place(table) not in paths]
    targets.require_free(database, leftovers, force)
    with targets.writing(database, [*paths, about], force) as drafts:
        for (table, frame), draft in zip(content.tables.items(), drafts, strict=False):
            formats.write(table, [frame], lambda: content.about, draft, format)
        _write_about(content.about, drafts[-1])
    for leftover in leftovers:
        leftover.unlink(missing_ok=True)
    written = [(str(place(table)), table, len(frame)) for table, frame in content.tables.items()]
    return [*written, (str(about), None, None)]
