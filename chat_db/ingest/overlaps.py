"""Notices from the files' sketches that one holds much of another's text."""

from typing import NamedTuple

import numpy as np

from chat_db.store.sqltext import Connection

MIN_SHARED = 3  # runs of the sketch
SAME_FILE = 0.8  # of the longer file's runs
SAME_WORK = 0.1  # what even a thorough revision leaves


class Pair(NamedTuple):
    shorter: int
    longer: int
    of_shorter: float  # the share of its runs that the other has
    of_longer: float


def pairs(connection: Connection) -> list[Pair]:
    return list(
        map(Pair._make, connection.execute("from store.overlapping order by 4 desc, 1, 2").fetchall())
    )


def describe(connection: Connection, files: list[str]) -> list[str]:
    """One sentence on all that these new files repeat."""
    rows = connection.execute(
        """
        select work, file, other_work, other_file, share from overlapping_files
        where file in (select unnest($1::varchar[])) or other_file in (select unnest($1::varchar[]))
        order by share desc, file, other_file
        """,
        [files],
    ).fetchall()
    if not rows:
        return []
    work, file, other, other_file, share = rows[0]
    advice = "are one work, remove one, or label them as two witnesses of it."
    if len(rows) == 1:
        both = f"'{work}' ({file}) and '{other}' ({other_file})"
        return [f"{both} are largely the same text: about {share:.0%} of the shorter. If they {advice}"]
    return [
        f"In {len(rows):,} pairs of files, one has much of the other's text, as '{other}' has about {share:.0%} "
        f"of '{work}'. `chat-db sql \"from overlapping_files\"` lists them. If two {advice}"
    ]


def earlier_self(
    connection: Connection, sketch: np.ndarray, source_ids: list[int], share: float
) -> int | None:
    """Which of these sources has that share of its runs in common with the sketch, if any."""
    rows = connection.execute(
        """
        select source_id, count(*) filter (shingle in (select unnest($sketch::bigint[]))) as runs
        from store.sketches where source_id in (select unnest($sources))
        group by all having runs >= $least and runs >= $share * greatest(count(*), len($sketch))
        order by runs desc, source_id
        """,
        {"sketch": sketch.tolist(), "sources": source_ids, "least": MIN_SHARED, "share": share},
    ).fetchall()
    return rows[0][0] if rows else None
