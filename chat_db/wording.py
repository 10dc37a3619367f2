"""Pieces of the sentences that chat-db writes."""

from collections.abc import Sequence

OPENS, CLOSES = "\u2068", "\u2069"


def isolated(name: str) -> str:
    """For a chart: a name that keeps its own direction within a line, so that a geresh stays at its end."""
    return f"{OPENS}{name}{CLOSES}"


def listing(names: Sequence[str]) -> str:
    """A, B and C."""
    shown = names if len(names) <= 8 else [*names[:6], f"{len(names) - 6} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
