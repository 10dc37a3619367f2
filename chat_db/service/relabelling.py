"""The labels of each work and witness, and changes to them. Corrections and studies follow a new name."""

import re
from collections import defaultdict
from collections.abc import Iterable

import polars as pl

from chat_db.errors import ChatDbError, did_you_mean
from chat_db.hebrew import corrections
from chat_db.ingest import label_edits, labels, sources, sync
from chat_db.ingest.label_edits import COLUMNS, FILE, FIXED, Edits, Key, Labels, key_of
from chat_db.ingest.report import IngestReport
from chat_db.readers.amending import amend
from chat_db.readers.labelling import folded
from chat_db.store.database import Database
from chat_db.studies.core import runs

Change = tuple[str, str | None, str, str | None]  # given work, given witness, label, value


def _texts(database: Database) -> tuple[dict[Key, list[Labels]], dict[Key, int], Edits]:
    """The given labels and the words of each text, also of one that is left out as a copy; and the edits in force."""
    with database.read() as connection:
        known = sources.load(connection)
        rows = labels.given(connection, known)
        edits = label_edits.stored(connection)
    stored = {source_id for source_id, *_ in rows}
    given, words = defaultdict(list), defaultdict[Key, int](int)
    for *_, length, each in rows:
        given[key_of(each)].append(each)
        words[key_of(each)] += length
    for source in known.values():
        if source.copy_of in stored and key_of(source.labels) not in words:
            given[key_of(source.labels)].append(source.labels)
    return dict(given), words, edits


def table(database: Database) -> pl.DataFrame:
    given, words, edits = _texts(database)
    rows = []
    for key, own in sorted(given.items()):
        now = [edits.applied(each) for each in own]
        for label in sorted({name for each in [*own, *now] for name in each} - set(FIXED)):
            values = sorted({each.get(label, "") for each in now})
            rows.append((*key, words[key], label, values, label in edits.values.get(key, {})))
    text = pl.String()
    schema = {"given_work": text, "given_witness": text, "words": pl.Int64(), "label": text}
    return pl.DataFrame(rows, schema | {"values": pl.List(text), "edited": pl.Boolean()}, orient="row")


def relabel(database: Database, changes: Iterable[Change]) -> IngestReport:
    with database.exclusive():
        given, _, before = _texts(database)
        written = label_edits.read(database.folder)
        wanted = _checked(changes, given, written)
        added = [
            dict(zip(COLUMNS, [*key, label, value], strict=True))
            for (key, label), value in wanted.items()
            if any(each.get(label, "") != value for each in given[key])
        ]
        dropped = [line for line, about in written.lines.items() if about in wanted]
        amend(database.folder / FILE, COLUMNS, dropped, added)
        after = label_edits.read(database.folder)
        moves = {(key_of(before.applied(own[0])), key_of(after.applied(own[0]))) for own in given.values()}
        _move_overrules(database, moves)
        report = sync.ingest(database, [])
        _move_studies(database, {(old, new) for (old, _), (new, _) in moves})
    return report


def _checked(
    changes: Iterable[Change], given: dict[Key, list[Labels]], edits: Edits
) -> dict[tuple[Key, str], str]:
    """A value that differs from another text's only in case, spaces or marks is spelled like that."""
    wanted = {}
    for work, witness, label, value in changes:
        if (key := (work, witness or "")) not in given:
            hint = did_you_mean(" ".join(key), (" ".join(each).strip() for each in given))
            raise ChatDbError(f"No file is named '{' '.join(key).strip()}'. {hint} Nothing was changed.")
        label, value = label_edits.checked(label, value or "")
        wanted[key, label] = value
    spellings = {
        (label, folded(value)): value
        for key, own in given.items()
        for each in own
        for label, value in edits.applied(each).items()
        if (key, label) not in wanted
    }
    return {
        (key, label): value if label == "witness" else spellings.setdefault((label, folded(value)), value)
        for (key, label), value in wanted.items()
    }


def _move_overrules(database: Database, moves: set[tuple[Key, Key]]) -> None:
    """A row that cannot follow is named by the next ingest."""
    for path in corrections.files(database.folder, "abbreviations"):
        moved = {}
        for row in corrections.rows(path, "abbreviations") if path.suffix.lower() != ".xlsx" else []:
            named, witness = row.scope["work"], row.scope["witness"]
            own = {(old, new) for old, new in moves if _is_of(named, old[0]) and witness in ("", old[1])}
            if len({new[0] for _, new in own}) == 1 and any(old != new for old, new in own):
                old, new = min(own)
                place = {
                    "work": new[0] + named[len(old[0]) :],
                    "witness": new[1] if len(own) == 1 else witness,
                }
                moved[row.line] = row.written | place
        if moved:
            amend(path, corrections.columns("abbreviations"), moved, list(moved.values()))


def _is_of(name: str, work: str) -> bool:
    return bool(re.fullmatch(rf"{re.escape(work)}(@.*)?", name))


def _move_studies(database: Database, moves: set[tuple[str, str]]) -> None:
    """Only where a work has nothing but another name. If it was split or merged, the question is another."""
    renamed = {
        old: new for old, new in moves if old != new and sum(old == a or new == b for a, b in moves) == 1
    }

    def follow(name: str) -> str:
        return next((new + name[len(old) :] for old, new in renamed.items() if _is_of(name, old)), name)

    with database.read() as connection:
        saved = {name: study for name, study in runs.saved(connection).items() if study}
    if moved := {name: each for name, study in saved.items() if (each := study.with_works(follow)) != study}:
        with database.write() as connection:
            for name, study in moved.items():
                runs.save_study(connection, name, study)
