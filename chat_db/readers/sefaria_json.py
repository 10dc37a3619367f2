"""Sefaria's JSON: nested lists of strings, under nested objects in a complex work."""

from collections.abc import Iterator
from typing import Any

import orjson

from chat_db.decoding import decode, unify_line_ends
from chat_db.errors import ChatDbError
from chat_db.readers import limits, sefaria_cltk, sefaria_schemas, sefaria_sections
from chat_db.readers.markup import strip_markup
from chat_db.readers.model import Book, Document, ReadOptions


def read(data: bytes, options: ReadOptions, schema: bytes = b"") -> Book:
    try:
        work = orjson.loads(decode(data))
    except orjson.JSONDecodeError as error:
        raise ChatDbError(
            f"It is not valid JSON (line {error.lineno}: {error.msg}). If it was cut short, download it "
            "again; if it has one record to a line, end its name with .jsonl."
        ) from None
    if not isinstance(work, dict) or not isinstance(work.get("text"), list | dict):
        raise ChatDbError(
            "It is JSON, but not a text from Sefaria, which has its sections under 'text'. Save a table of texts "
            f"as JSON Lines (.jsonl) or CSV, and Sefaria's schemas in a folder '{sefaria_schemas.FOLDER}'."
        )
    if "work" in work and "meta" in work and isinstance(work["text"], dict):
        return sefaria_cltk.parse(work, options)
    language = str(work.get("actualLanguage") or work.get("language") or "")
    sefaria_sections.check_original(language, _version(work), merged_from(work))
    categories, levels = _strings_of(work.get("categories")), sefaria_schemas.levels(schema)
    documents: list[Document] = []
    notes: list[str] = []
    for titles, node, sections in _leaves(work["text"], work.get("schema"), ()):
        names = (
            levels.get(tuple(filter(None, titles)))
            or sefaria_schemas.names(node)
            or sefaria_schemas.names(work)
        )
        if not names:
            names = _unstated_names(sections, titles, categories)
            notes = [sefaria_schemas.MISSING] if len(names) > 1 and "Teshuva" not in names else notes
        documents += _documents(sections, titles, names)
    labels = sefaria_sections.labels(
        options,
        work=work.get("title"),
        version=_version(work),
        licence=work.get("license"),
        category=" / ".join(categories),
    )
    return Book(documents, labels, notes=notes)


def merged_from(work: dict[str, Any]) -> list[str]:
    """The titles of the versions that a merged file was made from."""
    versions = work.get("versions")
    return (
        [title for each in versions for title in _strings_of(each)[:1]] if isinstance(versions, list) else []
    )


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


def _documents(sections: Any, titles: tuple[str, ...], names: list[str]) -> Iterator[Document]:
    for numbers, section in _sections(sections, names[: sefaria_sections.document_depth(names)]):
        strings: list[str] = []
        _gather(section, strings, 0)
        if strings:
            yield Document(unify_line_ends("\n".join(strings)), sefaria_sections.passage(titles, numbers))


def _unstated_names(sections: Any, titles: tuple[str, ...], categories: list[str]) -> list[str]:
    """A complex work does not name its levels, but without its schema its category tells the two that matter."""
    names = [""] * _depth(sections, 0)
    if len(names) > 1 and "Responsa" in categories:
        names[-2] = "Teshuva"
    elif (
        len(names) > 1 and {"Bavli", "Zohar"} & {*categories} and not any(titles)
    ):  # a book starts on page 2a
        volumes = [each for each in sections if each and isinstance(each, list)]
        if not any(sections[:2]):
            names[0] = "Daf"
        elif len(names) > 2 and "Zohar" in categories and not any(any(each[:2]) for each in volumes):
            names[1] = "Daf"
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
        number = sefaria_sections.number(index, names[0])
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
