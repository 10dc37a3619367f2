"""Notices from the files' sketches that one holds much of another's text."""

import numpy as np

from chat_db.store.sqltext import Connection

MIN_SHARED = 3  # runs of the sketch, about 400 words
SAME_TEXT = 0.4  # of the shorter file's runs; two editions that share 89% of their forms share 56% of them
SAME_FILE = 0.8  # of the longer file's runs


def describe(connection: Connection, source_ids: list[int]) -> list[str]:
    """A sentence for each new file that repeats another, unless the two are witnesses of one work."""
    rows = connection.execute(
        """
        with files as (
            select source_id, min(work) as work, min(witness) as witness, min(file) as file
            from store.labels join store.sections using (document_id) group by all
        ),
        sizes as (select source_id, count(*) as size from store.sketches group by all),
        new as (select unnest($new::bigint[]) as source_id),
        shared as (
            select a.source_id as one, b.source_id as other, count(*) as runs
            from store.sketches as a join store.sketches as b using (shingle)
            where a.source_id in (from new) and (b.source_id < a.source_id or b.source_id not in (from new))
            group by all
        )
        select a.work, a.file, b.work, b.file, runs / least(x.size, y.size) as share
        from shared
        join files as a on one = a.source_id join sizes as x on one = x.source_id
        join files as b on other = b.source_id join sizes as y on other = y.source_id
        where runs >= $least and share >= $share
            and not (a.work = b.work and a.witness is distinct from b.witness)
        order by share desc, a.file, b.file
        """,
        {"new": source_ids, "least": MIN_SHARED, "share": SAME_TEXT},
    ).fetchall()
    return [
        f"'{work}' ({file}) and '{other}' ({other_file}) are largely the same text: about {share:.0%} of the "
        "shorter. If they are one work, remove one, or label them as two witnesses of it."
        for work, file, other, other_file, share in rows
    ]


def earlier_self(connection: Connection, sketch: np.ndarray, source_ids: list[int]) -> int | None:
    """Which of these sources has nearly the same text as the sketch, if any."""
    rows = connection.execute(
        """
        select source_id, count(*) filter (shingle in (select unnest($sketch::bigint[]))) as runs
        from store.sketches where source_id in (select unnest($sources))
        group by all having runs >= $least and runs >= $share * greatest(count(*), len($sketch))
        order by runs desc, source_id
        """,
        {"sketch": sketch.tolist(), "sources": source_ids, "least": MIN_SHARED, "share": SAME_FILE},
    ).fetchall()
    return rows[0][0] if rows else None
