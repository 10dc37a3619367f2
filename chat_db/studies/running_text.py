"""Works as sequences of words, read from the `words` view and numbered for the learners."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from chat_db.learners.verifier.habits import Vocabulary
from chat_db.learners.verifier.overlap import GAP
from chat_db.studies.corpus import Corpus

MAX_WORDS = 40_000
STRETCHES = 20

_WORDS = """
    with plan as (
        select
            unnest($1::varchar::bigint[]) as document_id,
            unnest($2::varchar::bigint[]) as preceding_tokens,
            unnest($3::varchar::bigint[]) as period,
            unnest($4::varchar::integer[]) as number
    )
    select number, (preceding_tokens + position) * 128 + part as place, word, prefix, suffix, kind
    from words inner join plan using (document_id)
    where (preceding_tokens + position - 1) % period < $5
"""


@dataclass(frozen=True)
class RunningTexts:
    texts: dict[str, np.ndarray]
    vocabulary: Vocabulary
    symbols: list[str]  # the words, and after them how a masked word is shown for each number of affixes

    def spell(self, codes: np.ndarray) -> str:
        """A habit as it is written."""
        return " ".join(self.symbols[code] for code in codes.tolist())


def lengths(documents: pl.DataFrame) -> dict[str, int]:
    return dict(documents.group_by("work", maintain_order=True).agg(pl.col("length").sum()).iter_rows())


def read(corpus: Corpus, documents: pl.DataFrame, limit: int = MAX_WORDS) -> RunningTexts:
    """Each work's words in order. Of a work with more than `limit`, evenly spaced stretches."""
    works = list(lengths(documents))
    stretch = limit // STRETCHES
    length = pl.col("length").cast(pl.Int64)
    plan = documents.select(
        "document_id",
        preceding=(length.cum_sum() - length).over("work"),
        period=(length.sum().over("work") // STRETCHES).clip(lower_bound=1),
        number=pl.col("work").replace_strict(works, range(len(works))),
        length=length,
    )
    begins = pl.col("preceding") % pl.col("period")
    plan = plan.filter((begins < stretch) | (begins + length > pl.col("period"))).drop("length")
    found = corpus.query(_WORDS, *(str(column.to_list()) for column in plan), stretch)
    shown = pl.col("prefix").fill_null("").str.strip_chars("-") + "…"
    shown += pl.col("suffix").fill_null("").str.strip_chars("-")
    entries = (
        found.select("word", "prefix", "suffix", "kind")
        .unique()
        .sort(pl.all())
        .unique("word", keep="first", maintain_order=True)
        .select("word", "kind", mask=shown)
        .with_row_index("code")
    )
    code = pl.when(pl.col("kind") == "censored").then(GAP).otherwise(pl.col("code").cast(pl.Int32))
    coded = found.select("number", "place", "word").join(entries.select("word", code=code), on="word")
    numbers, codes = coded.sort("number", "place").select("number", "code").to_numpy().T
    texts = np.split(codes, np.searchsorted(numbers, np.arange(1, len(works))))
    masks, affixes = np.unique(entries["mask"].to_numpy().astype(str), return_inverse=True)
    kinds = entries["kind"]
    return RunningTexts(
        dict(zip(works, texts, strict=True)),
        Vocabulary((kinds == "function").to_numpy(), (kinds == "content").to_numpy(), affixes),
        entries["word"].to_list() + masks.tolist(),
    )
