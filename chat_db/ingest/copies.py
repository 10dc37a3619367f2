"""Of two files that are nearly the same text in one work and witness, only one counts."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from chat_db.ingest import labels, overlaps
from chat_db.ingest.sources import Source, digest, folder_of_pages
from chat_db.store.sqltext import Connection

COPY = 0.6  # of the longer file's runs of five words, which a change of one word in ten leaves
EXCERPT = 0.9  # of the shorter file's
OWN_PASSAGES = 0.1  # of a file's words; with more in passages that the other lacks, it is no copy
_NAMED_AS_A_COPY = re.compile(
    r"(?<![^\W_])(?:old|older|copy|backup|bak|ישן|עותק|גיבוי)(?![^\W_])|~$", re.IGNORECASE
)


def find(connection: Connection, known: dict[int, Source]) -> list[tuple[Source, Source]]:
    """Each file to leave out, with the one that counts."""
    if not (rivals := [*_same_pages(known), *_same_texts(connection, known)]):
        return []
    documents = labels.build(connection, known).select("source_id", "work", "witness", "passage", "length")
    places = documents.rows_by_key("source_id")
    left: dict[int, int] = {}
    for loser, winner in rivals:
        if _gives_way(loser, winner, places.get(loser.source_id, []), places.get(winner.source_id, [])):
            left.setdefault(loser.source_id, winner.source_id)
    found = []
    for number in list(left):
        chain = [number]
        while chain[-1] in left and left[chain[-1]] not in chain:
            chain.append(left[chain[-1]])
        left.pop(chain[-1], None)  # it counts, even where likeness goes round in a ring
        found += [(known[number], known[chain[-1]])] if len(chain) > 1 else []
    return found


def _same_texts(connection: Connection, known: dict[int, Source]) -> Iterator[tuple[Source, Source]]:
    """An excerpt gives way to the whole, and a copy to the one of better standing."""
    for pair in overlaps.pairs(connection):
        shorter, longer = known[pair.shorter], known[pair.longer]
        if pair.of_shorter >= EXCERPT and pair.of_longer < overlaps.SAME_FILE:
            yield shorter, longer
        elif pair.of_longer >= COPY:
            yield min(shorter, longer, key=_standing), max(shorter, longer, key=_standing)


def _same_pages(known: dict[int, Source]) -> Iterator[tuple[Source, Source]]:
    """A page that was exported twice. PAGE says more of its regions than ALTO."""
    pages = defaultdict(list)
    for source in known.values():
        if source.is_page and not source.copy_of:
            pages[folder_of_pages(source.address), Path(source.address).stem].append(source)
    for twins in pages.values():
        *others, best = sorted(
            twins, key=lambda each: (Path(each.address).parent.name.lower() != "alto", each.address)
        )
        yield from ((other, best) for other in others)


def _gives_way(loser: Source, winner: Source, own: list[tuple], others: list[tuple]) -> bool:
    """Not if it is of another work, witness or passage. The rows are documents: those three, and a length."""
    passages = {each.given["passage"] for each in (loser, winner) if "passage" in each.given}
    if not own or len(passages) > 1 or not {row[:2] for row in own} <= {row[:2] for row in others}:
        return False
    names = {row[:3] for row in others}
    alone, words = sum(row[3] for row in own if row[:3] not in names), sum(row[3] for row in own)
    return (
        alone == words or alone <= OWN_PASSAGES * words
    )  # passages that are all named otherwise tell nothing


def is_named_so(address: str) -> bool:
    path = Path(address)
    return any(_NAMED_AS_A_COPY.search(name) for name in (path.name, path.parent.name))


def _standing(source: Source) -> tuple[int, bool, float, int, str]:
    changed = 0.0
    with suppress(OSError):
        changed = Path(source.address).stat().st_mtime
    return len(source.given), not is_named_so(source.address), changed, -len(source.address), source.address


def copy_state(copy: Source, other: Source) -> str:
    """Changes with whatever could give the copy another standing."""
    return digest(
        repr([(each.content_digest, each.labels, each.copy_of) for each in (copy, other)]).encode()
    )[:16]


def note(copy: Source, other: Source) -> str:
    return (
        f"{copy.address} nearly repeats {other.address} in the same work, and is left out. To count "
        "both, give it its own `work` or `witness`; to count it instead, `chat-db remove` the other file."
    )
