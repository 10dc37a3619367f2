"""Sefaria's JSON: nested lists of strings, under nested objects in a complex work."""

from collections.abc import Iterator
from typing import Any

import orjson

from chat_db.decoding import decode, unify_line_ends
from chat_db.errors import ChatDbError
from chat_db.readers import limits, sefaria_sections
from chat_db.readers.markup import strip_markup
from chat_db.readers.model import Book, Document, ReadOptions
from chat_db.readers.versions import is_translation


def read(data: bytes, options: ReadOptions) -> Book:
    try:
        work = orjson.loads(decode(data))
    except orjson.JSONDecodeError as error:
        raise ChatDbError(
            f"It is not valid JSON (line {error.lineno}: {error.msg}). If it was cut short, download it "
            "again; if it has one record to a line, end its name with .jsonl."
        ) from None
    if not isinstance(work, dict) or not isinstance(work.get("text"), list | dict):
        raise ChatDbError(
            "It is JSON, but not a text from Sefaria, which has its sections under 'text'. "
            "Save a table of texts as JSON Lines (.jsonl) or CSV."
        )
    if is_translation(str(work.get("actualLanguage") or work.get("language") or ""), _version(work)):
        raise ChatDbError("It is a translation, not the Hebrew text. Take the work's Hebrew version.")
    categories = _strings_of(work.get("categories"))
    names = _strings_of(work.get("sectionNames"))
    documents = [
        document
        for titles, node, sections in _leaves(work["text"], work.get("schema"), ())
        for document in _documents(
            sections, titles, _strings_of(node.get("sectionNames")) or names, categories
        )
    ]
    labels = sefaria_sections.labels(
        options,
        work=work.get("title"),
        version=_version(work),
        licence=work.get("license"),
        category=" / ".join(categories),
    )
    return Book(documents, labels)


def _version(work: dict[str, Any]) -> str:
    return str(work.get("versionTitle") or "")


def _strings_of(value: Any) -> list[str]:
    return [str(each) for each in value] if isinstance(value, list) else []


def _leaves(
    text: Any, schema: Any, titles: tuple[str, ...]
) -> Iterator[tuple[tuple[str, ...], dict[str, Any], Any]]:
    """The titles, schema and sections of each part of a work, in the schema's order."""
    _check_depth(len(titles))
    schema = schema if isinstance(schema, dict) else {}
    if not isinstance(text, dict):
        yield titles, schema, text
        return
    children = schema.get("nodes")
    nodes = {}
    for node in children if isinstance(children, list) else []:
        if isinstance(node, dict):
            title = str(node.get("enTitle") or "")
            nodes[title if title in text else str(node.get("key") or "default")] = node
    for key in [key for key in nodes if key in text] + [key for key in text if key not in nodes]:
        yield from _leaves(text[key], nodes.get(key), (*titles, "" if key == "default" else key.strip()))


def _documents(
    sections: Any, titles: tuple[str, ...], names: list[str], categories: list[str]
) -> Iterator[Document]:
    names = names or _unstated_names(sections, titles, categories)
    for numbers, section in _sections(sections, names[: sefaria_sections.document_depth(names)]):
        strings: list[str] = []
        _gather(section, strings, 0)
        if strings:
            yield Document(unify_line_ends("\n".join(strings)), sefaria_sections.passage(titles, numbers))


def _unstated_names(sections: Any, titles: tuple[str, ...], categories: list[str]) -> list[str]:
    """A complex work does not name its levels, but its category tells the two that matter."""
    names = [""] * _depth(sections, 0)
    if len(names) > 1 and "Responsa" in categories:
        names[-2] = "Teshuva"
    elif len(names) > 1 and "Bavli" in categories and not any(titles) and not any(sections[:2]):
        names[0] = "Daf"
    return names


def _depth(node: Any, above: int) -> int:
    _check_depth(above)
    if not isinstance(node, list):
        return above
    return max((_depth(child, above + 1) for child in node if isinstance(child, list)), default=above + 1)


def _sections(node: Any, names: list[str]) -> Iterator[tuple[tuple[str, ...], Any]]:
    if not names or not isinstance(node, list):
        yield (), node
        return
    _check_depth(len(names))
    for index, child in enumerate(node):
        number = f"{index // 2 + 1}{'ab'[index % 2]}" if names[0].lower() == "daf" else str(index + 1)
        for numbers, section in _sections(child, names[1:]):
            yield (number, *numbers), section


def _gather(node: Any, strings: list[str], depth: int) -> None:
    _check_depth(depth)
    children = node if isinstance(node, list) else node.values() if isinstance(node, dict) else [node]
    for child in children:
        if not child:
            continue
        if isinstance(child, str):
            strings.append(strip_markup(child) if "<" in child or "&" in child else child)
        elif isinstance(child, list | dict):
            _gather(child, strings, depth + 1)


def _check_depth(depth: int) -> None:
    if depth > limits.SECTION_DEPTH:
        raise ChatDbError(
            f"Its sections nest deeper than the limit of {limits.SECTION_DEPTH} levels. Download it again."
        )
