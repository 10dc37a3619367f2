"""Spans as one running text for the aligner, and its parallels as places in the warehouse."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from chat_db.errors import ChatDbError
from chat_db.learners.alignment.finder import Parallels, Text, weights
from chat_db.learners.alignment.keys import keys
from chat_db.studies.core.corpus import SPANS, TOKENS_A_QUERY, Corpus, id_list

MAX_WORDS = 60_000_000
CENSORED = "גוי"  # stands for any word that censors exchanged
_WORDS = f"""
    select unit::integer as span, position, words.rowid::integer as entry
    from store.tokens as tokens
    inner join store.listed_spans({SPANS}) as chosen
        on tokens.document_id = chosen.document_id and position between first_position and last_position
    inner join store.words as words on tokens.form_id = words.form_id
    where not editorial and tokens.document_id in (select unnest({{}}))
    order by span, position, part
"""


@dataclass(frozen=True)
class Running:
    """The words of some spans, in their order. The spans of a unit must follow each other."""

    spans: pl.DataFrame
    text: Text
    positions: np.ndarray  # of each word's token
    entries: np.ndarray  # each word's row in the vocabulary
    vocabulary: pl.Series

    @classmethod
    def of(cls, corpus: Corpus, spans: pl.DataFrame) -> "Running":
        sizes = (pl.col("last_position") - pl.col("first_position") + 1).cast(pl.Int64)
        if (total := spans.select(sizes.sum()).item()) > MAX_WORDS:
            raise ChatDbError(
                f"At most {MAX_WORDS:,} words can be aligned at once, and these are {total:,}. Choose with --where."
            )
        numbered = spans.with_columns(unit=pl.int_range(pl.len()), part=sizes.cum_sum() // TOKENS_A_QUERY)
        parts = numbered.partition_by("part") or [numbered]
        words = pl.concat(corpus.query(_WORDS.format(id_list(part)), part) for part in parts)
        counts = np.bincount(words["entry"])
        used = pl.DataFrame({"entry": np.flatnonzero(counts)})
        lexicon = used.join(
            corpus.query("select rowid as entry, word, prefix, kind from store.words"),
            "entry",
            maintain_order="left",
        )
        entries = ((counts > 0).cumsum(dtype=np.int32) - 1)[words["entry"].to_numpy()]
        text = Text(
            keys(
                lexicon["word"].set(lexicon["kind"] == "censored", CENSORED),
                lexicon["prefix"],
                counts[counts > 0],
            )[entries],
            weights(lexicon["word"].rank("dense").to_numpy().astype(np.int32)[entries]),
            np.append(0, np.bincount(words["span"], minlength=len(spans)).cumsum()),
            spans["unit"].rle_id().to_numpy().astype(np.int32),
        )
        return cls(spans, text, words["position"].to_numpy(), entries, lexicon["word"])

    def places(self, found: Parallels, *labels: str) -> pl.DataFrame:
        """A row for each parallel. The columns of its later side start with other_."""
        columns: dict[str, pl.Series | np.ndarray] = {}
        for side, name in enumerate(["", "other_"]):
            first, last = found.boxes[:, side]
            own = self.spans.select(*labels, "document_id")[self.text.spans[first]]
            columns |= {name + each.name: each for each in own}
            columns |= {
                f"{name}position": self.positions[first],
                f"{name}last_position": self.positions[last],
            }
        return pl.DataFrame(columns | {"words": found.words, "similarity": found.similarity})


def both_ways(pairs: pl.DataFrame) -> pl.DataFrame:
    """The rows, and the same with each column exchanged for its other_."""
    others = {name: name.removeprefix("other_") for name in pairs.columns if name.startswith("other_")}
    return pl.concat(
        [pairs, pairs.rename(others | {own: name for name, own in others.items()})], how="diagonal"
    )
