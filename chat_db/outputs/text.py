"""Tables for formats that have no lists or structs, or only text for a map's keys; and text that XML can hold."""

import json
import re
from collections.abc import Callable
from typing import Any

import polars as pl


def for_xml(text: str) -> str:
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", text)


def by_column(frame: pl.DataFrame, change: Callable[[pl.Series], pl.Series]) -> pl.DataFrame:
    """Each column is changed without its name, since polars takes one like `^a.*$` for a pattern."""
    return pl.DataFrame([change(column.alias("")).alias(column.name) for column in frame])


def flat(frame: pl.DataFrame) -> pl.DataFrame:
    """The frame with each nested value as JSON text."""
    return by_column(for_json(frame), lambda column: _as_json(column) if column.dtype.is_nested() else column)


def _as_json(column: pl.Series) -> pl.Series:
    texts = (
        None if each is None else json.dumps(each, ensure_ascii=False, default=str)
        for each in column.to_list()
    )
    return pl.Series(values=texts, dtype=pl.String)


def for_json(frame: pl.DataFrame) -> pl.DataFrame:
    """The frame with text for the keys of its maps, which polars cannot cast."""

    def rebuilt(column: pl.Series) -> pl.Series:
        kind = _with_text_keys(column.dtype)
        return column if kind == column.dtype else pl.Series(values=_rekeyed(column.to_list()), dtype=kind)

    return by_column(frame, rebuilt)


def _rekeyed(value: Any) -> Any:
    if isinstance(value, dict):
        return {
            str(key).lower() if isinstance(key, bool) else str(key): _rekeyed(value[key]) for key in value
        }
    return [_rekeyed(each) for each in value] if isinstance(value, list) else value


def _with_text_keys(kind: Any) -> Any:
    if isinstance(kind, pl.Map):
        return pl.Map(pl.String, _with_text_keys(kind.value))
    if isinstance(kind, pl.List):
        return pl.List(_with_text_keys(kind.inner))
    if isinstance(kind, pl.Array):
        return pl.Array(_with_text_keys(kind.inner), kind.size)
    if isinstance(kind, pl.Struct):
        return pl.Struct({field.name: _with_text_keys(field.dtype) for field in kind.fields})
    return kind
