"""Keeps store.word_counts complete. It is what `store.recount` gives for words and their pairs."""

import numpy as np
import polars as pl

from chat_db.store.sqltext import Connection
from chat_db.store.tables import append, incoming
from chat_db.threads import ahead

BATCH_TOKENS = 2_000_000
TABLES = ["store.word_counts", "store.counted"]  # a document whose words change must be deleted from these
_COMMON = 2**12  # so many words are two thirds of a text
_NONE = 2**31 - 1  # follows the last word of a document


class _Expansions:
    """The numbers of the words that each form stands for. Words that have none get one, the commonest first."""

    def __init__(self, connection: Connection) -> None:
        connection.execute("""
            update store.distinct_words as known set kind = words.kind
            from store.words where known.word = words.word and known.kind <> words.kind;
            insert into store.distinct_words
            select
                (select count(*) from store.distinct_words) + row_number() over (order by sum(seen) desc) - 1,
                word,
                any_value(kind)
            from store.words
            anti join store.distinct_words using (word)
            left join (
                select form_id, count(*) as seen from store.tokens tablesample 5% (system, 0) group by form_id
            ) using (form_id)
            group by word
        """)
        rows = connection.sql(
            "select form_id, word_id from store.words join store.distinct_words using (word) order by form_id, part"
        ).fetchnumpy()
        self._word_ids = np.asarray(rows["word_id"], np.int32)
        self._sizes = np.append(np.bincount(rows["form_id"]), 0).astype(np.int32)  # the form -1 has no word
        self._starts = self._sizes.cumsum(dtype=np.int32) - self._sizes

    def of(self, forms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The words of some tokens, and for each token how many words have come by its end."""
        sizes = self._sizes.take(forms)
        ends = sizes.cumsum(dtype=np.int32)
        places = np.repeat(self._starts.take(forms) + sizes - ends, sizes)
        return self._word_ids.take(places + np.arange(len(places), dtype=np.int32)), ends


def _forms(connection: Connection, documents: pl.DataFrame) -> np.ndarray:
    """Of the documents' tokens in their order, with -1 for an editorial one."""
    with incoming(connection, documents.with_columns(start=pl.col("length").cum_sum() - pl.col("length"))):
        rows = connection.sql("""
            select start + position - 1 as place, form_id from store.tokens join incoming using (document_id)
            where not editorial
        """).fetchnumpy()
    forms = np.full(int(documents["length"].sum()), -1, np.int32)
    forms[rows["place"]] = rows["form_id"]
    return forms


def _rows(ids: np.ndarray, words: np.ndarray, totals: np.ndarray) -> pl.DataFrame:
    """A word and the next are packed into one integer, so that sorting a document counts both."""
    ends = totals.cumsum()
    keys = np.column_stack([np.roll(words, -1), words]).astype("<i4", copy=False).view("<i8").ravel()
    keys[ends - 1] |= _NONE
    for start, end in zip((ends - totals).tolist(), ends.tolist(), strict=True):
        keys[start:end].sort()
    next_ids, word_ids = keys.view("<i4").reshape(-1, 2).T
    opens_word = np.append(True, word_ids[1:] != word_ids[:-1])
    opens_word[ends[:-1]] = True
    firsts = np.flatnonzero(opens_word | np.append(True, keys[1:] != keys[:-1]))
    word_ids, next_ids, word_counts = word_ids[firsts], next_ids[firsts], np.zeros(len(firsts), np.int32)
    word_counts[opens_word[firsts]] = np.diff(np.flatnonzero(opens_word), append=len(keys))
    pair_counts, is_last = np.diff(firsts, append=len(keys)).astype(np.int32), next_ids == _NONE
    next_ids[is_last], pair_counts[is_last] = word_ids[is_last], 0
    rows = {
        "document_id": ids.repeat(np.diff(firsts.searchsorted(ends), prepend=0)),
        "word_id": word_ids,
        "word_count": word_counts,
        "next_id": next_ids,
        "pair_count": pair_counts,
    }
    # DuckDB gives a number the bits of the largest near it, so small ones are put together.
    sizes = (
        word_counts.clip(max=2).astype(np.uint8) << 2
        | np.uint8(2) * (word_ids < _COMMON)
        | (next_ids < _COMMON)
    )
    order = sizes.argsort(kind="stable")
    return pl.DataFrame({name: column[order] for name, column in rows.items()})


def _counted(documents: pl.DataFrame, forms: np.ndarray, expansions: _Expansions) -> dict[str, pl.DataFrame]:
    """The documents' rows in each table."""
    words, ends = expansions.of(forms)
    ids = documents["document_id"].to_numpy()
    totals = np.diff(np.append(0, ends)[documents["length"].cum_sum().to_numpy()], prepend=0)
    rows = _rows(ids[totals > 0], words, totals[totals > 0]) if len(words) else pl.DataFrame()
    counted = pl.DataFrame({"document_id": ids, "words": totals, "pairs": (totals - 1).clip(0)})
    return {"store.word_counts": rows, "store.counted": counted}


def complete(connection: Connection) -> None:
    """Counts the documents that are not counted."""
    pending = connection.sql(
        "select document_id, length from store.sections anti join store.counted using (document_id) order by 1"
    ).pl()
    if pending.is_empty():
        return
    expansions = _Expansions(connection)
    batch = pl.col("length").cast(pl.Int64).cum_sum() // BATCH_TOKENS
    batches = (
        (documents, _forms(connection, documents), expansions)
        for _, documents in pending.group_by(batch, maintain_order=True)
    )
    for tables in ahead(_counted, batches):
        for table, rows in tables.items():
            append(connection, table, rows)
