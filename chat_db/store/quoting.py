"""A geresh or gershayim in an SQL text looks like the end of it. This says how to write what was meant."""

import re

import duckdb

from chat_db.store.sqltext import cause, literal

_LETTER = "[א-ת][\u0591-\u05c7]*"
# Hebrew after an opening mark, up to the last such mark before SQL goes on
_TYPED = re.compile(
    rf"""(?<![\w'"])(['"“”„‘’])"""
    rf"""([-*_% ]*{_LETTER}(?:{_LETTER}|[-*_%|~…0-9 ]|['"](?='? ?[א-ת]))*'*?)"""
    r"""(['"“”‘’])(?!['"])"""
)


def explained(error: duckdb.Error, sql: str) -> str:
    return advice(error, sql) or cause(error)


def advice(error: duckdb.Error, sql: str) -> str | None:
    """If quotation marks are the cause."""
    for found in _TYPED.finditer(sql):
        opening, text, closing = found.groups()
        breaks = opening != "'" or closing != "'" or "'" in text.replace("''", "")
        is_blamed = isinstance(error, duckdb.ParserException) or (
            isinstance(error, duckdb.BinderException) and text in str(error)
        )
        if breaks and is_blamed and _parses_mended(sql):
            return (
                "A text goes in straight single quotes. A geresh in it is typed twice, and gershayim are left as they "
                f"are. Write `{_mended(found)}` in place of `{found[0]}`."
            )
    return None


def _mended(found: re.Match[str]) -> str:
    return literal(found[2].replace("''", "'"))


def _parses_mended(sql: str) -> bool:
    try:
        return bool(duckdb.extract_statements(_TYPED.sub(_mended, sql)))
    except duckdb.Error:
        return False
