"""Texts from Sefaria's export."""

from chat_db.sefaria.catalogue import Catalogue

__all__ = ["Catalogue"]
