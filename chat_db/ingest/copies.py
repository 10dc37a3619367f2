"""Of two files that are nearly the same text in one work and witness, only one counts."""

import re
from contextlib import suppress
from pathlib import Path

from chat_db.ingest import labels, overlaps
from chat_db.ingest.sources import Source, digest
from chat_db.store.sqltext import Connection

COPY = 0.6  # of the longer file's runs of five words, which a change of one word in ten leaves
EXCERPT = 0.9  # of the shorter file's
_NAMED_AS_A_COPY = re.compile(
    r"(?<![^\W_])(?:old|older|copy|backup|bak|ישן|עותק|גיבוי)(?![^\W_])|~$", re.IGNORECASE
)


def find(connection: Connection, known: dict[int, Source]) -> list[tuple[Source, Source]]:
    """Each file to leave out, with the one that counts: the whole before an excerpt, else the newer."""
    pairs = [row for row in overlaps.pairs(connection) if row.of_longer >= COPY or row.of_shorter >= EXCERPT]
    if not pairs:
        return []
    texts = labels.build(connection, known).select("source_id", "work", "witness").unique()
    places = texts.rows_by_key("source_id")
    left: dict[int, int] = {}
    for pair in pairs:
        loser, winner = known[pair.shorter], known[pair.longer]
        if pair.of_longer >= COPY:
            loser, winner = sorted((loser, winner), key=_standing)
        passages = {each.given["passage"] for each in (loser, winner) if "passage" in each.given}
        if len(passages) < 2 and set(places[loser.source_id]) <= set(places[winner.source_id]):
            left.setdefault(loser.source_id, winner.source_id)
    found = []
    for number in list(left):
        chain = [number]
        while chain[-1] in left and left[chain[-1]] not in chain:
            chain.append(left[chain[-1]])
        left.pop(chain[-1], None)  # it counts, even where likeness goes round in a ring
        found += [(known[number], known[chain[-1]])] if len(chain) > 1 else []
    return found


def _standing(source: Source) -> tuple[int, bool, float, int, str]:
    """A file with more labels goes first, and one whose name says that it is a copy last."""
    path, changed = Path(source.address), 0.0
    with suppress(OSError):
        changed = path.stat().st_mtime
    is_copy = any(_NAMED_AS_A_COPY.search(name) for name in (path.name, path.parent.name))
    return len(source.given), not is_copy, changed, -len(source.address), source.address


def copy_state(copy: Source, other: Source) -> str:
    """Changes with whatever could give the copy another standing."""
    return digest(
        repr([(each.content_digest, each.labels, each.copy_of) for each in (copy, other)]).encode()
    )[:16]


def note(copy: Source, other: Source) -> str:
    return (
        f"{copy.address} nearly repeats {other.address} in '{other.labels['work']}', and is left out. To count "
        "both, give it its own `work` or `witness`; to count it instead, `chat-db remove` the other file."
    )
