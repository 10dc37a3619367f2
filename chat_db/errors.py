"""The error that a user can act on, and the words that help them do so."""

from collections.abc import Iterable
from difflib import get_close_matches


class ChatDbError(Exception):
    """A problem with the input or the surroundings. The message names the cause and the fix."""


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest of the known names, or lists some if none is near."""
    by_folded = {each.casefold(): each for each in sorted(known)}
    wanted = name.casefold().strip()
    near = get_close_matches(wanted, by_folded, n=3, cutoff=0.7)
    near += [each for each in by_folded if wanted and wanted in each and each not in near]
    if near:
        return "Did you mean " + " or ".join(f"'{by_folded[each]}'" for each in near[:4]) + "?"
    if not by_folded:
        return "There are none yet."
    names = list(by_folded.values())
    return "Choose from: " + ", ".join(names[:12]) + (", ..." if len(names) > 12 else ".")
