"""The analysis of one token, and corrections to it, which become rows of the correction files."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from chat_db.errors import ChatDbError
from chat_db.hebrew import abbreviations, corrections
from chat_db.hebrew.corrections import Row
from chat_db.ingest import labels, overrules
from chat_db.readers.amending import all_or_nothing, amend
from chat_db.store.database import Database

SCOPES = ["here", "work", "everywhere"]  # the narrowest first
_ANALYSIS = """
    select
        document_id, position, work, form, word, stem, editorial,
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
        )
    from store.tokens join store.forms using (form_id) join store.labels using (document_id)
    where document_id = ? and position = ?
"""


@dataclass(frozen=True)
class Correction:
    row: Row

    @property
    def limits(self) -> dict[str, str]:
        return {
            column: cell
            for column, cell in self.row.scope.items()
            if cell and self.row.name == "abbreviations"
        }

    @property
    def scope(self) -> str:
        is_single = self.limits.keys() & {"position", "occurrence"}
        return "here" if is_single else "work" if self.limits else "everywhere"

    @property
    def key(self) -> str:
        """Tells it from the others, wherever its row has moved."""
        return ",".join([self.row.name, *self.row.cells, *self.row.scope.values()])


@dataclass(frozen=True)
class Analysis:
    document_id: int
    position: int
    work: str
    form: str
    word: str  # several, for some abbreviations
    stem: str | None
    editorial: bool
    parts: list[dict[str, str | None]]  # word, prefix, suffix, kind
    readings: list[str]  # those that an ambiguous abbreviation may have
    corrections: tuple[Correction, ...] = ()  # the scholar's own that speak of it

    @property
    def is_abbreviation(self) -> bool:
        return '"' in self.form or "'" in self.form

    def is_among(self, tokens: pl.DataFrame) -> pl.Series:
        return (tokens["document_id"] == self.document_id) & (tokens["position"] == self.position)


def analysis(database: Database, document_id: int, position: int) -> Analysis:
    said = corrections.read_corrections(database.folder)
    with database.read() as connection:
        if not (found := connection.execute(_ANALYSIS, [document_id, position]).fetchall()):
            raise ChatDbError(f"Document {document_id} has no word {position}. Its text may have changed.")
        token = Analysis(*found[0])
        alike = [each for each in said.overrules if token.form.endswith(each.abbreviation)]
        placed = {
            each.source
            for each, own in overrules.tokens_of(connection, said, alike)
            if token.is_among(own).any()
        }
    bases = abbreviations.look_up(pl.Series([token.form]), said.abbreviations)["base"]
    keys = {token.form, *token.word.split(), *bases}
    own = [
        each
        for each in _written(database.folder)
        if (each.row.cells[0] in keys if each.scope == "everywhere" else each.row.source in placed)
    ]
    return replace(token, corrections=tuple(own))


def _written(folder: Path) -> Iterator[Correction]:
    for name, paths in corrections.files(folder).items():
        for path in paths:
            yield from map(Correction, corrections.rows(path, name))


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
    with _editing(database):
        for name, cells in said.items():
            reach = scope if name == "abbreviations" else "everywhere"
            limits = _limits(database, token, reach)
            narrower = [each for each in token.corrections if SCOPES.index(each.scope) < SCOPES.index(reach)]
            alike = [
                each
                for each in _written(database.folder)
                if (each.row.name, each.row.cells[0]) == (name, cells[0])
            ]
            _drop([each.row for each in alike if each.limits in limits or each in narrower])
            columns = corrections.columns(name)
            row = dict(zip(columns, cells, strict=True))
            amend(database.folder / f"{name}.csv", columns, added=[row | each for each in limits])
        _check(database, token, reading if "abbreviations" in said else None, scope)


def _limits(database: Database, token: Analysis, scope: str) -> list[dict[str, str]]:
    """The further cells of each row. They name a text as its files do, so that no later edit of labels moves them."""
    if scope == "everywhere":
        return [{}]
    with database.read() as connection:
        names = labels.names(connection)
    if scope == "work":
        is_whole = (pl.col("work") == token.work).all().over("given_work")
        texts = names.with_columns(given_witness=pl.when(~is_whole).then("given_witness")).filter(
            work=token.work
        )
        rows = texts.select(work="given_work", witness="given_witness").unique().sort("work", "witness")
        return [{column: cell for column, cell in row.items() if cell} for row in rows.to_dicts()]
    places = names.select("document_id", "passage", work="given_work", witness="given_witness")
    own = places.filter(document_id=token.document_id).drop("document_id").row(0, named=True)
    cells = {column: own[column] for column in ("work", "witness", "passage") if own[column]}
    if len(places.filter(**cells)) > 1:
        cells["document_id"] = str(token.document_id)
    return [cells | {"position": str(token.position)}]


def _check(database: Database, token: Analysis, reading: str | None, scope: str) -> None:
    """A bad row would stop every later command, and one that another row beats would be saved in vain."""
    said = corrections.read_corrections(database.folder)
    if reading is None:
        return
    with database.read() as connection:
        found = overrules.applied(connection, said)
    winners = found.tokens.filter(token.is_among(found.tokens))["read_as"].to_list()
    if winners != [corrections.expansion_of(token.form, reading)] and (winners or scope != "everywhere"):
        raise ChatDbError(
            "Another of your corrections decides this place: undo that first."
            if winners
            else found.unmatched[-1]
        )


def undo(database: Database, token: Analysis, key: str) -> None:
    with _editing(database):
        _drop([each.row for each in token.corrections if each.key == key])


def _drop(rows: list[Row]) -> None:
    for path, name in {(row.path, row.name) for row in rows}:
        amend(path, corrections.columns(name), [row.line for row in rows if row.path == path])


@contextmanager
def _editing(database: Database) -> Iterator[None]:
    with database.exclusive():
        corrections.write_templates(database.folder)
        try:
            with all_or_nothing(
                path for paths in corrections.files(database.folder).values() for path in paths
            ):
                yield
        except ChatDbError as error:
            cause = f"{error.fault}." if isinstance(error, corrections.BadRowError) else str(error)
            raise ChatDbError(f"The correction was not saved. {cause}") from error
