"""Studies join the warehouse's views to the learners. To add one, write its file and name it here."""

from importlib import import_module
from typing import TYPE_CHECKING

from chat_db.errors import ChatDbError, did_you_mean

if TYPE_CHECKING:
    from chat_db.studies.base import Study

KINDS = ["unmask", "classify", "triangulate", "scribes", "verify", "compare"]


def study_class(kind: str) -> "type[Study]":
    """The class of a kind of study. Its module, and the learners with it, are imported only now."""
    if kind not in KINDS:
        raise ChatDbError(f"There is no kind of study '{kind}'. {did_you_mean(kind, KINDS)}")
    return getattr(import_module(f"chat_db.studies.{kind}"), kind.title())
