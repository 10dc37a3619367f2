"""Numbers the distinct forms, and runs the linguistics once for each."""

import polars as pl

from chat_db.hebrew.lexicon import Lexicon
from chat_db.store import schema
from chat_db.store.schema import Connection
from chat_db.store.tables import append, incoming, overwrite

CHUNK = 80_000  # forms analysed at a time: enough to repay the fixed cost, and a bound on the memory

_INSERT_FORMS = """
    insert into store.forms
    select form_id, form, word, stem,
        md5_number_lower(concat(form, word, kinds)) >> 44,
        md5_number_lower(concat(form, affixes)) >> 44,
        md5_number_lower(concat(form, stem)) >> 44
    from incoming
"""


def _whole(words: pl.DataFrame) -> pl.DataFrame:
    """A row per form, from the rows of its words."""
    parts = words.with_columns(kinds="kind", affixes=pl.concat_str("prefix", "suffix", ignore_nulls=True))
    joined = ("word", "kinds", "affixes")
    forms = parts.group_by("form_id", maintain_order=True).agg(pl.col("form", "stem").first(), *joined)
    return forms.with_columns(pl.col(joined).list.join(" "))


def is_current(connection: Connection, lexicon: Lexicon) -> bool:
    """Whether the stored words, affixes and stems are those that this lexicon gives."""
    return schema.settings(connection).get("lexicon") == lexicon.fingerprint


class Vocabulary:
    """The forms of a warehouse that is being written. Their numbers run from 0 without a gap."""

    def __init__(self, connection: Connection, lexicon: Lexicon) -> None:
        self._connection = connection
        self._lexicon = lexicon
        self._known = connection.sql("select form, form_id from store.forms order by form_id").pl()
        self._analysed = len(self._known)
        if not is_current(connection, lexicon):
            connection.execute("delete from store.forms; delete from store.words; delete from store.analyses")
            overwrite(connection, "store.affixes", lexicon.affixes())
            schema.set_setting(connection, "lexicon", lexicon.fingerprint)
            self._analysed = 0

    def numbers(self, forms: pl.Series) -> pl.Series:
        """The number of each form."""
        found = forms.to_frame("form").join(self._known, on="form", how="left", maintain_order="left")
        new = found.filter(pl.col("form_id").is_null()).select(pl.col("form").unique().sort())
        if new.is_empty():
            return found["form_id"]
        new = new.with_columns(form_id=pl.int_range(pl.len(), dtype=pl.Int32) + len(self._known))
        self._known = pl.concat([self._known, new])
        if len(self._known) - self._analysed >= CHUNK:
            self._analyse()
        added = found.join(new, on="form", how="left", maintain_order="left")["form_id_right"]
        return found["form_id"].fill_null(added)

    def _analyse(self) -> None:
        waiting, self._analysed = self._known.slice(self._analysed), len(self._known)
        for chunk in waiting.iter_slices(2 * CHUNK):
            words = chunk.join(self._lexicon.analyse(chunk["form"]), on="form").sort("form_id", "part")
            with incoming(self._connection, _whole(words)):
                self._connection.execute(_INSERT_FORMS)
            append(self._connection, "store.words", words.drop("form", "stem"))

    def finish(self) -> None:
        """Analyses the forms that are still waiting, and fills store.analyses."""
        self._analyse()
        self._connection.execute("insert into store.analyses from store.pending_analyses")
