"""Files to documents: `find` lists and labels them, `load` gets their bytes, `read` their text."""

from chat_db.readers.formats import read
from chat_db.readers.listing import Above, find
from chat_db.readers.storage import load

__all__ = ["Above", "find", "load", "read"]
