"""Builds the demo's warehouse and runs its studies."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from chat_db.api import Api
from chat_db.demo import generate
from chat_db.errors import ChatDbError
from chat_db.ingest.roots import is_under
from chat_db.progress import Progress
from chat_db.studies.core.runs import Result

TEXTS = "generated-texts"
_BOOKS = "collection = 'books'"


@dataclass(frozen=True)
class Step:
    name: str
    kind: str
    options: dict[str, Any]
    planted: str


STEPS = [
    Step(
        "pseudonym",
        "unmask",
        {"work": generate.PSEUDONYMOUS, "where": _BOOKS},
        f"{generate.ITS_AUTHOR} wrote the {generate.PSEUDONYMOUS}, and hides behind three stock phrases.",
    ),
    Step(
        "verdict",
        "verify",
        {"work": generate.PSEUDONYMOUS, "where": _BOOKS},
        "The same question, answered with a probability.",
    ),
    Step(
        "authors",
        "classify",
        {"label": "author", "where": _BOOKS, "sample_size": 500},
        f"Two works have no author's name. The {generate.STRANGER} is by none of the six authors.",
    ),
    Step(
        "communities",
        "classify",
        {
            "label": "community",
            "where": f"{_BOOKS} and author is not null",
            "features": ["stems"],
            "learner": "ann",
        },
        "The authors of East and West are fond of different verbs.",
    ),
    Step(
        "strata",
        "triangulate",
        {"works": list(generate.STRATA)},
        f"The {generate.MIDDLE} is half Hebrew and half Aramaic.",
    ),
    Step(
        "hands",
        "seams",
        {"work": generate.COMPOSITE},
        f"Sections {generate.INSERTED[0]} to {generate.INSERTED[-1]} of the {generate.COMPOSITE} are by a second hand.",
    ),
    Step("manuscripts", "scribes", {}, f"The fragment is by the scribe of {generate.ITS_WITNESS}."),
    Step(
        "collation",
        "collate",
        {"work": "Tractates"},
        "The witnesses differ in spelling alone, and the fragment, which has no label, is a copy of 2.3.",
    ),
    Step(
        "borrowing",
        "parallels",
        {"work": generate.ANTHOLOGY, "where": "collection in ('books', 'anthology')"},
        f"The {generate.ANTHOLOGY} takes three passages from {generate.ITS_SOURCE}, and changes a word in four.",
    ),
    Step("map", "compare", {"where": _BOOKS}, "Each author wrote a book of responsa and one of novellae."),
]


def _is_free(folder: Path) -> bool:
    """Whether a folder has no warehouse, or one that holds only the demo's texts."""
    warehouse = Api(folder)
    if not warehouse.database.path.exists():
        return True
    with warehouse.database.read() as connection:
        files = [row[0] for row in connection.execute("select address from store.sources").fetchall()]
    return bool(files) and all(is_under(file, warehouse.folder / TEXTS) for file in files)


def build(folder: str | Path | None = None, progress: Progress | None = None) -> Api:
    """The demo's warehouse: in the folder if one is named and free, and otherwise in `demo` inside it."""
    base = Api(folder).folder
    is_own = folder is not None and _is_free(base)
    return fill(Api(base if is_own else base / "demo", progress))


def fill(warehouse: Api) -> Api:
    if not _is_free(warehouse.folder):
        raise ChatDbError(
            f"{warehouse.folder} holds texts of your own. Name an empty folder: chat-db -w DIR demo"
        )
    generate.write_corpus(warehouse.folder / TEXTS)
    if problems := warehouse.ingest(warehouse.folder / TEXTS, restore=True).problems:
        raise ChatDbError(f"{problems[0].address}: {problems[0].cause}")
    return warehouse


def studies(warehouse: Api) -> Iterator[tuple[Step, Result]]:
    for step in STEPS:
        yield step, warehouse.study(step.kind, step.name, charts=True, **step.options)
