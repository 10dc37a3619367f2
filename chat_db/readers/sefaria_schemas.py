"""Sefaria's `schemas/<Title>.json`, which alone names the levels of a work that has several parts."""

import re
from typing import Any

import orjson

from chat_db.decoding import decode
from chat_db.errors import ChatDbError

FOLDER = "schemas"
Levels = dict[tuple[str, ...], list[str]]  # by the titles of a part
MISSING = (
    "The levels of its sections have no names, so pages may pass for chapters. `chat-db fetch` takes the schema "
    f"that names them; or put Sefaria's {FOLDER}/<Title>.json in a folder '{FOLDER}' beside or above the file."
)


def file_names(title: str) -> list[str]:
    """With underscores, and then with spaces."""
    name = re.sub(r'[\\/:*?"<>|\x00-\x1f]', "", title).replace(" ", "_") + ".json"
    return list(dict.fromkeys([name, name.replace("_", " ")]))


def levels(data: bytes) -> Levels:
    try:
        return dict(_levels(orjson.loads(decode(data))["schema"], ())) if data else {}
    except (ValueError, KeyError, TypeError, AttributeError, ChatDbError):
        raise ChatDbError(
            f"Its schema in the folder '{FOLDER}' is damaged. Download that again, or delete it."
        ) from None


def _levels(node: dict[str, Any], titles: tuple[str, ...]) -> list[tuple[tuple[str, ...], list[str]]]:
    if "nodes" not in node:
        return [(titles, names(node))]
    parts = (
        (child, "" if child.get("default") else child.get("title") or child["key"]) for child in node["nodes"]
    )
    return [
        each
        for child, title in parts
        for each in _levels(child, (*titles, title.strip()) if title else titles)
    ]


def names(node: dict[str, Any]) -> list[str]:
    """A level that is numbered like the Talmud is a Daf, whatever it is called."""
    stated, kinds = (
        each if isinstance(each, list) else [] for each in map(node.get, ("sectionNames", "addressTypes"))
    )
    return ["Daf" if kinds[at : at + 1] == ["Talmud"] else str(name) for at, name in enumerate(stated)]
