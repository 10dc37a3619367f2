"""Numbers the distinct forms, and runs the linguistics once for each."""

from collections.abc import Callable

import numpy as np
import polars as pl

from chat_db.hebrew.context.features import hashed, hashed_few
from chat_db.hebrew.lexicon import Lexicon
from chat_db.store import counts, schema
from chat_db.store.sqltext import Connection
from chat_db.store.tables import append, incoming, overwrite
from chat_db.threads import pool

CHUNK = 110_000  # forms analysed at a time: enough to repay the fixed cost, and a bound on the memory
_ANALYSES = "from store.forms join store.words using (form_id)"
_SHORTENED = 12  # bits, which leaves a digest twenty
_KEY = pl.concat_str("form", "read_as", separator="\t", ignore_nulls=True)


def _whole(words: pl.DataFrame) -> pl.DataFrame:
    """The rows of store.forms, from the rows of their words."""
    affixes = pl.concat_str("prefix", "suffix", ignore_nulls=True)
    parts = words.select("form_id", "form", "read_as", "stem", "word", "kind", affixes=affixes)
    in_phrase = pl.col("form_id").is_in(words.filter(part=2)["form_id"].implode())
    joined = pl.col("word", "kind", "affixes")
    phrases = (
        parts.filter(in_phrase)
        .group_by("form_id")
        .agg(pl.col("form", "read_as", "stem").first(), joined.str.join(" "))
    )
    forms = pl.concat([parts.filter(~in_phrase), phrases]).sort("form_id")
    return forms.select(
        *("form_id", "form", "read_as", "word", "stem"),
        words_digest=hashed(forms["word"] + forms["kind"]) >> _SHORTENED,
        affixes_digest=hashed_few(forms["affixes"]) >> _SHORTENED,
        stem_digest=hashed_few(forms["stem"].fill_null("")) >> _SHORTENED,
    )


def is_current(settings: dict[str, str], lexicon: Lexicon) -> bool:
    """Whether the stored words, affixes and stems are those that this lexicon gives."""
    return settings.get("lexicon") == lexicon.fingerprint


def forget_words(connection: Connection, documents: pl.DataFrame) -> None:
    """Deletes what was stored of some documents' words, which have changed. It is made anew before the write ends."""
    if len(documents):
        with incoming(connection, documents.select("document_id")):
            for table in ("store.analyses", *counts.TABLES):
                connection.execute(f"delete from {table} where document_id in (from incoming)")


class Vocabulary:
    """The forms of a warehouse that is being written. Their numbers run from 0 without a gap."""

    def __init__(self, connection: Connection, lexicon: Lexicon) -> None:
        self._connection = connection
        self._lexicon = lexicon
        self._known = connection.sql("select form, read_as, form_id from store.forms order by form_id").pl()
        self._numbers = self._known.select(_KEY.alias("key"), "form_id")
        self._analysed = len(self._known)
        stored, wanted = (
            schema.settings(connection).get("lexicon", "").split("-"),
            lexicon.fingerprint.split("-"),
        )
        self.contexts_are_outdated, self._is_renewed = stored[0] != wanted[0], stored[1:2] != wanted[1:2]
        schema.set_setting(connection, "lexicon", lexicon.fingerprint)
        if self._is_renewed:
            connection.execute(f"create temp table earlier_analyses as {_ANALYSES}")
            for table in ("forms", "words", "readings"):
                connection.execute(f"delete from store.{table}")
            overwrite(connection, "store.affixes", lexicon.affixes())
            self._analysed = 0

    @property
    def forms(self) -> pl.Series:
        """In the order of their numbers."""
        return self._known["form"]

    def numbers(self, forms: pl.Series, read_as: pl.Series | None = None) -> pl.Series:
        """The number of each form; or, where `read_as` has a value, of that form analysed as this."""
        wanted = forms.to_frame("form").with_columns(read_as=pl.lit(read_as, pl.String))
        keys = wanted.select(key=_KEY).with_row_index()
        found = self._numbers.join(keys, on="key")  # which hashes the smaller side
        numbers = np.full(len(forms), -1, np.int32)
        numbers[found["index"].to_numpy()] = found["form_id"].to_numpy()
        if (is_new := numbers < 0).any():
            new = wanted.filter(is_new).with_columns(key=_KEY)
            new = new.with_columns(form_id=pl.col("key").rank("dense").cast(pl.Int32) + len(self._known) - 1)
            numbers[is_new] = new["form_id"].to_numpy()
            new = new.unique("form_id").sort("form_id")
            self._known = pl.concat([self._known, new.drop("key")])
            self._numbers = pl.concat([self._numbers, new.select("key", "form_id")])
        return pl.Series("form_id", numbers)

    def _analysed_rows(self, forms: pl.DataFrame) -> dict[str, pl.DataFrame]:
        """Their rows in each table."""
        words = self._lexicon.analyse_as(forms).sort("form_id", "part")
        plain = forms.filter(pl.col("read_as").is_null())
        readings = plain.join(self._lexicon.readings(plain["form"]), on="form").sort(
            "form_id", "reading", "part"
        )
        return {
            "store.forms": _whole(words),
            "store.words": words.drop("form", "read_as", "stem"),
            "store.readings": readings.drop("form", "read_as"),
        }

    def finish(self, meanwhile: Callable[[], None]) -> None:
        """Analyses the new forms, on other threads than `meanwhile`, and then fills store.analyses."""
        with pool() as workers:
            chunks = workers.map(self._analysed_rows, self._known.slice(self._analysed).iter_slices(CHUNK))
            meanwhile()
            for tables in chunks:
                for table, rows in tables.items():
                    append(self._connection, table, rows)
        if self._is_renewed:
            changed = f"select form_id from (from temp.earlier_analyses except all {_ANALYSES})"
            query = f"select distinct document_id from store.tokens where form_id in ({changed})"
            forget_words(self._connection, self._connection.sql(query).pl())
        self._connection.execute("insert into store.analyses from store.pending_analyses")
