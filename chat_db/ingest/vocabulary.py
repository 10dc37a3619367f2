"""Numbers the distinct forms, and runs the linguistics once for each."""

import polars as pl

from chat_db.hebrew.lexicon import Lexicon
from chat_db.store import schema
from chat_db.store.schema import Connection
from chat_db.store.tables import append, overwrite

CHUNK = 100_000  # forms analysed at a time, which bounds the memory


def is_current(connection: Connection, lexicon: Lexicon) -> bool:
    """Whether the stored words, affixes and stems are those that this lexicon gives."""
    return schema.settings(connection).get("lexicon") == lexicon.fingerprint


class Vocabulary:
    """The forms of a warehouse that is being written. Their numbers run from 0 without a gap."""

    def __init__(self, connection: Connection, lexicon: Lexicon) -> None:
        self._connection = connection
        self._lexicon = lexicon
        self._known = connection.sql("select form, form_id from store.forms order by form_id").pl()
        if not is_current(connection, lexicon):
            connection.execute("delete from store.forms; delete from store.words; delete from store.analyses")
            overwrite(connection, "store.affixes", lexicon.affixes())
            schema.set_setting(connection, "lexicon", lexicon.fingerprint)
            self._analyse(self._known)

    def numbers(self, forms: pl.Series) -> pl.Series:
        """The number of each form. New ones are analysed and stored."""
        found = forms.to_frame("form").join(self._known, on="form", how="left", maintain_order="left")
        new = found.filter(pl.col("form_id").is_null()).select(pl.col("form").unique().sort())
        if new.is_empty():
            return found["form_id"]
        new = new.with_columns(form_id=pl.int_range(pl.len(), dtype=pl.Int32) + len(self._known))
        self._known = pl.concat([self._known, new])
        self._analyse(new)
        added = found.join(new, on="form", how="left", maintain_order="left")["form_id_right"]
        return found["form_id"].fill_null(added)

    def _analyse(self, forms: pl.DataFrame) -> None:
        for chunk in forms.iter_slices(CHUNK):
            words = chunk.join(self._lexicon.analyse(chunk["form"]), on="form").sort("form_id", "part")
            whole = words.group_by("form_id", maintain_order=True).agg(
                pl.col("form", "stem").first(), pl.col("word")
            )
            append(self._connection, "store.forms", whole.with_columns(pl.col("word").list.join(" ")))
            append(self._connection, "store.words", words.drop("form", "stem"))

    def digest_documents(self) -> None:
        """Fills store.analyses for the documents that lack a row."""
        self._connection.execute("insert into store.analyses from store.pending_analyses")
