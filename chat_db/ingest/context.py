"""Points each token that its context or a scholar decides to the row of store.forms that has its reading."""

import numpy as np
import polars as pl

from chat_db.hebrew.context.decisions import Decider
from chat_db.hebrew.context.features import Indexes, Text
from chat_db.hebrew.corrections import Corrections
from chat_db.ingest import overrules
from chat_db.ingest.vocabulary import Vocabulary, forget_words
from chat_db.store.sqltext import Connection
from chat_db.store.tables import incoming, overwrite

BATCH_TOKENS = 3_000_000
_PLACE = ["document_id", "position"]


class Context:
    """For a warehouse that is being written."""

    def __init__(self, connection: Connection, vocabulary: Vocabulary, corrections: Corrections) -> None:
        self._connection = connection
        self._vocabulary = vocabulary
        self._corrections = corrections
        self._decider = Decider(corrections.abbreviations)
        stored = connection.sql("select document_id from store.sections").pl()
        self._outdated = stored if vocabulary.contexts_are_outdated else stored.clear()

    def form_ids(self, tokens: pl.DataFrame) -> Indexes:
        """Those of whole documents' tokens in their context, from their `form_id` without it."""
        ids = tokens["form_id"].to_numpy(writable=True)
        bounds = np.append((tokens["position"] == 1).arg_true().to_numpy().astype(np.int64), len(ids))
        text = Text(ids, tokens["editorial"].to_numpy(), bounds)
        decided = self._decider.decide(text, self._vocabulary.forms)
        ids[decided["place"].to_numpy()] = self._vocabulary.numbers(decided["form"], decided["read_as"])
        return ids

    def finish(self) -> list[str]:
        """Redoes what is outdated and applies the overrules. Returns a sentence on each that has no token."""
        found = overrules.find(self._connection, self._corrections, self._vocabulary.forms)
        numbers = self._vocabulary.numbers(found.tokens["form"], found.tokens["read_as"])
        wanted = found.tokens.select(*_PLACE, form_id=numbers).sort(_PLACE)
        applied = self._connection.sql("from store.overrules").pl()
        differing = pl.concat([wanted, applied]).unique(keep="none").select("document_id")
        with incoming(self._connection, pl.concat([self._outdated, differing])):
            documents = self._connection.sql(
                "select document_id, length from store.sections semi join incoming using (document_id) order by 1"
            ).pl()
        batches = documents.group_by(pl.col("length").cum_sum() // BATCH_TOKENS, maintain_order=True)
        for _, batch in batches:
            self._redo(batch, wanted)
        if len(differing):
            overwrite(self._connection, "store.overrules", wanted)
        return found.unmatched

    def _redo(self, documents: pl.DataFrame, overruled: pl.DataFrame) -> None:
        with incoming(self._connection, documents):
            tokens = self._connection.sql(
                "from store.tokens semi join incoming using (document_id) order by document_id, position"
            ).pl()
        plain = self._vocabulary.numbers(self._vocabulary.forms).gather(tokens["form_id"])
        changed = (
            tokens.with_columns(decided=self.form_ids(tokens.with_columns(form_id=plain)))
            .join(overruled.rename({"form_id": "overruled"}), on=_PLACE, how="left")
            .select(*_PLACE, "form_id", wanted=pl.coalesce("overruled", "decided"))
            .filter(pl.col("wanted") != pl.col("form_id"))
        )
        if len(changed):
            with incoming(self._connection, changed):
                self._connection.execute("""
                    update store.tokens set form_id = wanted from incoming
                    where tokens.document_id = incoming.document_id and tokens.position = incoming.position
                """)
            forget_words(self._connection, changed)
