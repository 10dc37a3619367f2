"""What a job can be. Each task takes plain JSON values, and does no harm if it is cut off and begun again."""

import base64
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from chat_db.api import Api, IngestReport
from chat_db.errors import ChatDbError


@dataclass
class Outcome:
    lines: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    study: str | None = None  # whose page shows the rest

    @classmethod
    def of(cls, *reports: IngestReport) -> "Outcome":
        return cls(
            [each.summary() for each in reports if each.changed or each.files],
            list(dict.fromkeys(note for each in reports for note in each.notes)),
            [f"{problem.address}: {problem.cause}" for each in reports for problem in each.problems],
        )


def refresh(warehouse: Api) -> Outcome:
    report = warehouse.refresh()
    return Outcome(report.changes, report.new_notes, report.problems)


def study(
    warehouse: Api, kind: str, options: dict[str, Any], name: str | None, renames: bool = False
) -> Outcome:
    """With `renames`, the study then gets the default name of its new options."""
    name = warehouse.study(kind, name, **options).name
    return Outcome(study=warehouse.rename_study(name) if renames else name)


def remove_study(warehouse: Api, name: str) -> Outcome:
    warehouse.remove_studies(name)
    return Outcome([f"The study '{name}' was removed."])


def load_studies(warehouse: Api, content: str) -> Outcome:
    """The file's bytes are in base 64."""
    with tempfile.TemporaryDirectory(prefix="chat-db-") as folder:
        (path := Path(folder, "studies.toml")).write_bytes(base64.b64decode(content))
        try:
            loaded = warehouse.load_studies(path)
        except ChatDbError as error:
            raise ChatDbError(
                str(error).replace(str(path), "The file", 1).replace(str(path), "it")
            ) from error
    lines = [f"'{name}': {action}. Its inputs: {inputs}." for name, _, action, inputs in loaded.rows()]
    return Outcome(lines, ["`chat-db refresh` runs them."] * (loaded["action"] != "already saved").any())


def fetch(warehouse: Api, titles: dict[str, list[str]], author: str | None) -> Outcome:
    """The titles are under their version, or under the empty text for the usual one."""
    return Outcome.of(
        *(warehouse.fetch(*own, version=each or None, author=author) for each, own in titles.items())
    )


def remove(warehouse: Api, work: str) -> Outcome:
    warehouse.remove(work)
    return Outcome([f"'{work}' was removed. Its file was not touched."])


def correct(
    warehouse: Api, document_id: int, position: int, form: str, changes: dict[str, Any] | str
) -> Outcome:
    """In place of changes, it takes the key of a correction to undo."""
    warehouse.catch_up()
    if warehouse.analysis(document_id, position).form != form:
        raise ChatDbError(
            f"The text has changed, and {form} is no longer at that place. Nothing was corrected."
        )
    if isinstance(changes, str):
        return Outcome(
            ["The correction was undone."], warehouse.undo_correction(document_id, position, changes).notes
        )
    return Outcome(["The correction was saved."], warehouse.correct(document_id, position, **changes).notes)


def demo(warehouse: Api) -> Outcome:
    from chat_db.demo import run

    run.fill(warehouse)
    saved = {each.name for each in warehouse.saved_studies() if not each.due}
    for number, step in enumerate(run.STEPS, 1):
        if step.name not in saved:
            warehouse.database.progress.say(f"Study {number} of {len(run.STEPS)}: {step.kind}")
            warehouse.study(step.kind, step.name, **step.options)
    return Outcome()


TASKS: dict[str, Callable[..., Outcome]] = {
    each.__name__: each for each in (refresh, study, remove_study, load_studies, fetch, remove, correct, demo)
} | {
    "add": lambda warehouse, name, options: Outcome.of(warehouse.uploads().add(name, **options)),
    "restore": lambda warehouse, work: Outcome.of(warehouse.restore(work)),
    "relabel": lambda warehouse, changes: Outcome.of(warehouse.relabel(*changes)),
    "rename": lambda warehouse, name, new: Outcome(study=warehouse.rename_study(name, new)),
}
