"""The parallels that the saved studies found in a document, for the reader to mark."""

import polars as pl

from chat_db.api import Api

_COLUMNS = "run_id, parallel, words, similarity, kind, source"
# A stale study's positions may no longer be those of the text.
_OF_DOCUMENT = f"""
    from (
        select {_COLUMNS}, position, last_position, other_work, other_passage, other_document_id, other_position
        from history.parallels where document_id = $1
        union all
        select {_COLUMNS}, other_position, other_last_position, work, passage, document_id, position
        from history.parallels where other_document_id = $1
    )
    where run_id in (select run_id from studies where not stale) and position <= $3 and last_position >= $2
    qualify rank() over (partition by position, other_document_id, other_position order by run_id desc) = 1
    order by position, kind, words desc, parallel
"""


def on_page(warehouse: Api, document_id: int, first: int, last: int) -> pl.DataFrame:
    """Those that reach into these tokens. Parallels that overlap have one `note`, which ends at `note_position`."""
    found = warehouse.query(_OF_DOCUMENT, document_id, first, last)
    is_new = (pl.col("position") > pl.col("last_position").cum_max().shift()).fill_null(True)
    noted = found.with_columns(note=is_new.cum_sum())
    return noted.with_columns(note_position=pl.col("last_position").max().over("note").clip(upper_bound=last))


def stale_studies(warehouse: Api) -> int:
    return warehouse.query("select count(*) from studies where kind = 'parallels' and stale").item()
