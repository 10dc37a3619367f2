"""Corpus analysis for Hebrew-Aramaic rabbinic texts. Start with `chat_db.Warehouse`."""

from typing import TYPE_CHECKING

from chat_db.errors import ChatDbError

if TYPE_CHECKING:
    from chat_db.warehouse import Warehouse

__all__ = ["ChatDbError", "Warehouse"]


def __getattr__(name: str) -> object:
    """Imports DuckDB and polars only on first use, so that `chat-db --help` is quick."""
    if name == "Warehouse":
        from chat_db.warehouse import Warehouse

        return Warehouse
    raise AttributeError(f"module 'chat_db' has no attribute '{name}'")
