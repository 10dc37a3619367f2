"""The analysis of one token, and corrections to it, which become rows of the correction files."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from chat_db.errors import ChatDbError
from chat_db.files import save_whole
from chat_db.hebrew import corrections
from chat_db.hebrew.corrections import Row
from chat_db.ingest import overrules
from chat_db.readers.amending import amend
from chat_db.store.database import Database

SCOPES = ["here", "work", "everywhere"]  # the narrowest first


@dataclass(frozen=True)
class Analysis:
    form: str
    word: str  # several, for some abbreviations
    stem: str | None
    editorial: bool
    parts: list[dict[str, str | None]]  # word, prefix, suffix, kind
    readings: list[str]  # those that an ambiguous abbreviation may have
    place: dict[str, Any]  # work, witness, passage, position
    corrections: list[Row]  # the scholar's own that speak of it

    @property
    def is_abbreviation(self) -> bool:
        return '"' in self.form or "'" in self.form

    def scope(self, name: str) -> dict[str, str]:
        """The cells that limit a row of abbreviations.csv."""
        cells = {"here": self.place, "work": {"work": self.place["work"]}, "everywhere": {}}[name]
        return {column: cell for column, cell in cells.items() if cell}


def analysis(database: Database, document_id: int, position: int) -> Analysis:
    with database.read() as connection:
        found = connection.execute(
            """
            select
                form, word, stem, editorial,
                (
                    select list(struct_pack(word, prefix, suffix, kind) order by part)
                    from store.words where words.form_id = tokens.form_id
                ),
                (
                    select coalesce(list(text order by reading), []) from (
                        select reading, string_agg(readings.word, ' ' order by part) as text
                        from store.readings join store.forms as plain using (form_id)
                        where plain.form = forms.form group by reading
                    )
                ),
                struct_pack(work, witness, passage, position := position::varchar)
            from store.tokens join store.forms using (form_id) join store.labels using (document_id)
            where document_id = ? and position = ?
            """,
            [document_id, position],
        ).fetchone()
    if not found:
        raise ChatDbError(f"Document {document_id} has no word {position}. Its text may have changed.")
    token = Analysis(*found, corrections=[])  # type: ignore[misc]
    keys, scopes = {token.form, *token.word.split()}, [token.scope(name) for name in SCOPES]
    own = [row for row in _rows(database.folder) if row.cells[0] in keys and _limits(row) in scopes]
    return replace(token, corrections=own)


def _rows(folder: Path) -> Iterator[Row]:
    for name in corrections.NAMES:
        for path in corrections.files(folder, name):
            yield from corrections.rows(path, name)


def _limits(row: Row) -> dict[str, str]:
    return {column: cell for column, cell in row.scope.items() if cell and row.name == "abbreviations"}


def correct(
    database: Database,
    token: Analysis,
    reading: str | None,
    scope: str,
    stem: str | None,
    affixes: tuple[str, str] | None,
    content: bool | None,
) -> None:
    """Writes a row for each thing that is given, in place of any that says otherwise."""
    if scope not in SCOPES:
        raise ChatDbError(f"There is no scope '{scope}'. Choose from: {', '.join(SCOPES)}.")
    word, said = token.word if reading is None else reading.strip() or token.form, {}
    is_expansion = token.is_abbreviation or len(word.split()) > 1
    if reading is not None:
        if scope != "everywhere" and not is_expansion:
            raise ChatDbError(
                "A spelling is corrected everywhere. Only an abbreviation can be read by its place."
            )
        said["abbreviations" if is_expansion else "spellings"] = [token.form, reading]
    if stem is not None:
        said["stems"] = [token.form, stem]
    if affixes is not None:
        said["affix_exceptions"] = [word, *(each.strip("- ") for each in affixes)]
    if content is not None:
        said["content_words"] = [word, "yes" if content else "no"]
    overridden = [token.scope(name) for name in SCOPES[: SCOPES.index(scope) + 1]]
    with _all_or_nothing(database):
        for name, cells in said.items():
            limits = token.scope(scope) if name == "abbreviations" else {}
            rivals = [
                row
                for row in _rows(database.folder)
                if (row.name, row.cells[0]) == (name, cells[0]) and _limits(row) in [limits, *overridden]
            ]
            _drop(rivals)
            columns = corrections.columns(name)
            row = dict(zip(columns, cells, strict=True)) | limits
            amend(database.folder / f"{name}.csv", columns, added=[row])


def undo(database: Database, token: Analysis) -> None:
    with _all_or_nothing(database):
        _drop(token.corrections)


def _drop(rows: list[Row]) -> None:
    for path, name in {(row.path, row.name) for row in rows}:
        amend(path, corrections.columns(name), [row.line for row in rows if row.path == path])


@contextmanager
def _all_or_nothing(database: Database) -> Iterator[None]:
    """Puts the files back if a new row is wrong or finds no token. A bad row would stop every later command."""

    def unmatched() -> list[str]:
        said = corrections.read_corrections(database.folder)
        with database.read() as connection:
            return [each.partition(" is not applied. ")[2] for each in overrules.unmatched(connection, said)]

    with database.exclusive():
        corrections.write_templates(database.folder)
        known = unmatched()
        paths = [path for name in corrections.NAMES for path in corrections.files(database.folder, name)]
        before = {path: path.read_bytes() for path in paths}
        try:
            yield
            for cause in set(unmatched()) - set(known):
                raise ChatDbError(cause)
        except ChatDbError as error:
            for path in (path for path in paths if path.read_bytes() != before[path]):
                save_whole(lambda draft: draft.write_bytes(before[database.folder / draft.name]), path)
            cause = f"{error.fault}." if isinstance(error, corrections.BadRowError) else str(error)
            raise ChatDbError(f"The correction was not saved. {cause}") from error
