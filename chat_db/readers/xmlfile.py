"""An XML file is read by what its root says that it is."""

from chat_db.errors import ChatDbError
from chat_db.readers import ocr, tei
from chat_db.readers.checks import WIKITEXT
from chat_db.readers.model import Book, ReadOptions
from chat_db.readers.xmltree import name, parse_xml


def read(data: bytes, options: ReadOptions) -> Book:
    root = parse_xml(data)
    kind = name(root).lower()
    if kind.startswith("tei"):
        return tei.parse(root, options)
    if kind in ("alto", "pcgts"):
        return ocr.parse(root)
    if kind == "mediawiki":
        raise ChatDbError(WIKITEXT)
    raise ChatDbError("It is XML, but not TEI, ALTO or PAGE. Save its text as one of these or as plain text.")
