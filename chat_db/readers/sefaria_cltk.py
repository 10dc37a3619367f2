"""The `cltk-flat` and `cltk-full` folders of Sefaria's export, whose keys are like `0_Chapter, 3_Paragraph`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from chat_db.readers import sefaria_sections
from chat_db.readers.model import Book, ReadOptions

Steps = tuple[tuple[int, str], ...]


def parse(work: dict[str, Any], options: ReadOptions) -> Book:
    """A step is a level of numbering, and no part's title, if `meta` names it or it comes with several indexes."""
    texts = sorted(_texts(work["text"], ()))
    indexes = defaultdict(set)
    for steps, _ in texts:
        for depth, (index, name) in enumerate(steps):
            indexes[steps[:depth], name].add(index)
    levels = {*str(work["meta"]).split("-"), *(name for (_, name), own in indexes.items() if len(own) > 1)}
    segments = []
    for steps, text in texts:
        first = next((depth for depth, (_, name) in enumerate(steps) if name in levels), len(steps) - 1)
        titles, names = tuple(name for _, name in steps[:first]), [name for _, name in steps[first:]]
        segments.append((titles, names, [sefaria_sections.number(*step) for step in steps[first:]], text))
    return Book(sefaria_sections.documents(segments), sefaria_sections.labels(options, work=work["work"]))


def _texts(node: Any, steps: Steps) -> Iterator[tuple[Steps, str]]:
    if isinstance(node, str):
        yield steps, node
    for key, child in node.items() if isinstance(node, dict) else []:
        own = re.findall(r"([0-9]{1,9})_(.*?)(?:, (?=[0-9]+_)|$)", key)
        yield from _texts(child, (*steps, *((int(index), name) for index, name in own)))
