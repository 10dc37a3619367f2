"""Tables for formats that have no lists or structs."""

import json

import polars as pl


def flat(frame: pl.DataFrame) -> pl.DataFrame:
    """The frame with each nested value as JSON text."""
    return frame.with_columns(
        pl.Series(
            column.name,
            [
                None if each is None else json.dumps(each, ensure_ascii=False, default=str)
                for each in column.to_list()
            ],
            pl.String,
        )
        for column in frame
        if column.dtype.is_nested()
    )
