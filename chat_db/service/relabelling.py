"""The labels of each work and witness, and changes to them. Saved studies follow a new name."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import polars as pl

from chat_db.errors import ChatDbError, did_you_mean
from chat_db.ingest import label_edits, labels, sources, sync
from chat_db.ingest.label_edits import COLUMNS, FILE, FIXED, Edits, Key, Labels, key_of
from chat_db.ingest.report import IngestReport
from chat_db.readers.amending import all_or_nothing, amend
from chat_db.readers.labelling import folded
from chat_db.store import filters
from chat_db.store.database import Database
from chat_db.studies.core import runs
from chat_db.studies.core.questions import Question
from chat_db.studies.core.study import Study

# For what an option takes, the labels that name it
NAMED_BY = {"work": ("work",), "author": ("author",), "fragment": ("work", "witness")}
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
        with all_or_nothing([database.folder / FILE]):
            amend(database.folder / FILE, COLUMNS, dropped, added)
            report = sync.ingest(database, [])
        after = label_edits.read(database.folder)
        pairs = [(before.applied(each), after.applied(each)) for own in given.values() for each in own]
        _move_studies(database, {label: _renamed(pairs, label) for _, label in wanted})
    return report


def _checked(
    changes: Iterable[Change], given: dict[Key, list[Labels]], edits: Edits
) -> dict[tuple[Key, str], str]:
    """A value that differs from another text's only in case, spaces or marks is spelled like that."""
    wanted = {}
    for work, witness, label, value in changes:
        if (key := key_of({"work": work, "witness": witness or ""})) not in given:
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


def _renamed(pairs: list[tuple[Labels, Labels]], label: str) -> dict[str, str]:
    """The values that have nothing but another name. If one was split or merged, a question about it is another."""
    moves = {(old.get(label, ""), new.get(label, "")) for old, new in pairs}
    olds, news = (Counter(side) for side in zip(*moves, strict=True))
    return {old: new for old, new in moves if old and new and old != new and olds[old] == news[new] == 1}


def _move_studies(database: Database, renamed: dict[str, dict[str, str]]) -> None:
    with database.read() as connection:
        saved = {name: study for name, study in runs.saved(connection).items() if study}
    if moved := {
        name: each for name, study in saved.items() if (each := _following(study, renamed)) != study
    }:
        with database.write() as connection:
            for name, study in moved.items():
                runs.save_study(connection, name, study)


def _following(study: Study, renamed: dict[str, dict[str, str]]) -> Study:
    def follow(name: str, labels: tuple[str, ...]) -> str:
        moves = (move for label in labels for move in renamed.get(label, {}).items())
        return next((new + name[len(old) :] for old, new in moves if f"{name}@".startswith(f"{old}@")), name)

    changed: dict[str, object] = {"where": study.where and filters.renamed(study.where, renamed)}
    for option in Question.of(type(study)).options:
        if (labels := NAMED_BY.get(option.takes)) and (value := getattr(study, option.name)):
            changed[option.name] = (
                [follow(each, labels) for each in value] if option.many else follow(value, labels)
            )
    return study.model_copy(update=changed)
