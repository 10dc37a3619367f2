"""Studies join the warehouse's views to the learners. Each is a folder: docs/developing.md shows one."""

from importlib import import_module

from chat_db.errors import ChatDbError, did_you_mean
from chat_db.studies.core.study import Study

KINDS = [
    "verify",
    "unmask",
    "classify",
    "compare",
    "seams",
    "triangulate",
    "parallels",
    "trend",
    "scribes",
    "collate",
]


def study_class(kind: str) -> type[Study]:
    if kind not in KINDS:
        raise ChatDbError(f"There is no kind of study '{kind}'. {did_you_mean(kind, KINDS)}")
    return getattr(import_module(f"{__name__}.{kind}"), kind.title())
