"""Stores what SQL needs to read a query as the texts were read, in any DuckDB client."""

import polars as pl

from chat_db.hebrew import abbreviations, spelling
from chat_db.hebrew.affixes import CLITICS
from chat_db.hebrew.lexicon import Lexicon
from chat_db.hebrew.tokeniser import query_rules
from chat_db.store.sqltext import Connection
from chat_db.store.tables import overwrite


def save(connection: Connection, lexicon: Lexicon) -> None:
    rules = pl.DataFrame(query_rules(), schema=["pattern", "replacement"], orient="row")
    overwrite(connection, "store.query_rules", rules.with_row_index("step"))
    overwrite(connection, "store.particles", pl.DataFrame({"letters": CLITICS}))
    said = lexicon.corrections
    listed = spelling.listed(said.spellings) | abbreviations.listed(said.abbreviations)
    overwrite(connection, "store.listed", pl.DataFrame({"form": list(listed), "word": list(listed.values())}))
