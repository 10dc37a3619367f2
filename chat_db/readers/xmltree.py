"""XML to a tree, without reaching outside the file."""

import re
from typing import TypeAlias

from lxml import etree

from chat_db.decoding import decode
from chat_db.errors import ChatDbError

Element: TypeAlias = etree._Element
XML = "{http://www.w3.org/XML/1998/namespace}"  # of xml:id and xml:lang


def parse_xml(data: bytes) -> Element:
    """The root element. Entities that the file defines itself are expanded, and no others."""
    # The declaration is dropped: an editor that saves in another encoding leaves it as it was.
    text = re.sub(r"\A\s*<\?xml\s[^>]*\?>", "", decode(data))
    parser = etree.XMLParser(
        resolve_entities="internal",
        no_network=True,
        load_dtd=False,
        collect_ids=False,  # real files repeat an xml:id
        remove_comments=True,
        remove_pis=True,
    )
    try:
        return etree.fromstring(text.encode(errors="replace"), parser)
    except etree.XMLSyntaxError as error:
        if "entity" in error.msg.lower() and "EntityRef" not in error.msg:
            raise ChatDbError(
                f"It uses an entity that is defined outside the file, nowhere, or too large ({error.msg}). "
                "Put the characters themselves in its place."
            ) from None
        raise ChatDbError(f"It is not well-formed XML ({error.msg}). Correct it in an XML editor.") from None


def name(element: Element) -> str:
    """An element's name without its namespace."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""
