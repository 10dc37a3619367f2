"""A book in one file to its documents, at headings or at lines that start with a pattern."""

import re
from collections import Counter
from dataclasses import dataclass

from chat_db.errors import ChatDbError
from chat_db.readers.model import Book, Document, ReadOptions
from chat_db.readers.names import some, tidy, unpointed

LONGEST_HEADING = 200  # characters; a longer one is a paragraph in a heading's style
_NUMERAL = re.compile("ת{0,4}[קרש]?(?:ט[וז]|[יכךלמםנןסעפףצץ]?[א-ט]?)|[0-9]+")
_NEXT_WORD = re.compile(r"""[ .:\-]*[(\[]?([א-ת"']+|[0-9]+)""")
_ORDINAL = re.compile("ה?(?:ראשו[נן]|שני|שלישי|רביעי|חמישי|שי?שי|שביעי|שמיני|תשיעי|עשירי)[הת]?")
_REORDERED = frozenset({"יה", "יו", "ער", "ערב", "רחצ", "שדמ", "דש", "חרם", "ערה", "עדר"})
_ORNAMENT = " \t*#([-–•"


@dataclass(frozen=True)
class Block:
    """A run of text, or a heading of the given level."""

    text: str
    level: int = 0

    @property
    def is_heading(self) -> bool:
        return self.level > 0 and 0 < len(self.text.strip()) <= LONGEST_HEADING


def split(blocks: list[Block], options: ReadOptions) -> Book:
    """The documents of a text: by default one to a heading, and one in all if there are none."""
    if options.split in (None, "", "headings") and any(block.is_heading for block in blocks):
        return Book(_numbered_apart(_at_headings(blocks)))
    text = "\n".join(block.text for block in blocks)
    if options.split == "headings":
        return Book([Document(text)], notes=["It has no headings, so it is one document."])
    if not options.split or options.split == "none":
        return Book([Document(text)])
    return _at_pattern(text, options.split)


def _at_headings(blocks: list[Block]) -> list[Document]:
    levels = [block.level for block in blocks if block.is_heading]
    title_level = levels[0] if levels[0] < min(levels[1:], default=99) else None
    path: dict[int, str] = {}
    sections: list[tuple[str | None, list[str]]] = [(None, [])]
    for block in blocks:
        if block.is_heading:
            path = {level: name for level, name in path.items() if level < block.level}
            if block.level != title_level:
                path[block.level] = tidy(unpointed(block.text))
            sections.append((", ".join(path.values()) or None, []))
        else:
            sections[-1][1].append(block.text)
    return [Document("\n".join(texts), passage) for passage, texts in sections]


def _at_pattern(text: str, pattern: str) -> Book:
    lines = text.split("\n")
    opening = _compile(pattern)
    found: dict[int, tuple[str, str | None]] = {}
    for index, line in enumerate(lines):
        start = " ".join(unpointed(line.lstrip()[:120]).split())
        if match := opening.match(start) or opening.match(start.lstrip(_ORNAMENT)):
            found[index] = (match[0].strip(), _number(match.string[match.end() :]))
    if not found:
        return Book([Document(text)], notes=[f"No line starts with '{pattern}', so it is one document."])

    # Where the sections are numbered, "סימן לדבר" opens a sentence and no section.
    numbered = {index: f"{word} {number}" for index, (word, number) in found.items() if number}
    notes = []
    if len(numbered) * 2 > len(found):
        starts = numbered
        if others := [str(index + 1) for index in found if index not in numbered]:
            notes.append(f"No number follows '{pattern}' on line {some(others)}, so no document opens there.")
    elif len({word for word, _ in found.values()}) * 2 > len(found) > 1:
        starts = {index: word for index, (word, _) in found.items()}
    else:
        starts = {index: f"{word} {count}" for count, (index, (word, _)) in enumerate(found.items(), 1)}
    edges = [0, *starts, len(lines)]
    passages = [None, *starts.values()]
    documents = [Document("\n".join(lines[edges[i] : edges[i + 1]]), name) for i, name in enumerate(passages)]
    return Book(_numbered_apart(documents), notes=notes)


def _compile(pattern: str) -> re.Pattern[str]:
    wanted = unpointed(pattern).strip()
    if not re.search(r"\w", wanted) and not wanted.startswith(("^", "\\")):
        wanted = re.escape(wanted)  # a row of stars or dashes
    try:
        opening = re.compile(f'(?:{wanted})(?!(?<=[א-ת])"?[א-ת])')
    except re.error as error:
        raise ChatDbError(
            f"The pattern '{pattern}' is no regular expression ({error.msg}). "
            "Put a backslash before a bracket that is meant as itself."
        ) from None
    if opening.match(""):
        raise ChatDbError(f"The pattern '{pattern}' fits every line. Give the word that opens a document.")
    return opening


def _number(rest: str) -> str | None:
    """The number that the rest of a line starts with, in letters, digits or as an ordinal."""
    if not (word := _NEXT_WORD.match(rest)):
        return None
    letters = word[1].replace('"', "").replace("'", "")
    stands_alone = not re.search("[א-ת]", rest[word.end() :])
    is_number = _NUMERAL.fullmatch(letters) or _ORDINAL.fullmatch(letters) or letters in _REORDERED
    return letters if is_number or stands_alone or '"' in word[1] else None


def _numbered_apart(documents: list[Document]) -> list[Document]:
    """The documents that have text, with (2), (3) after a passage's name when it comes again."""
    seen: Counter[str | None] = Counter()
    apart = []
    for document in documents:
        if document.text.strip():
            seen[document.passage] += 1
            count = seen[document.passage]
            again = document.passage and count > 1
            apart.append(Document(document.text, f"{document.passage} ({count})") if again else document)
    return apart
