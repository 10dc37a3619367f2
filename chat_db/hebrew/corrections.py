"""A scholar's corrections: five CSV files in the warehouse folder, read as spreadsheets save them."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from chat_db.decoding import decode
from chat_db.errors import ChatDbError
from chat_db.hebrew.affixes import PREFIXES, SUFFIXES
from chat_db.hebrew.letters import medial

_WORD = re.compile("[א-ת]+(?:[\"'][א-ת]+)*'?")
_MARKS = str.maketrans(dict.fromkeys("״“”„″", '"') | dict.fromkeys("׳‘’′`", "'") | {"־": "-"})
_ANSWERS = dict.fromkeys(("", "yes", "y", "true", "1", "כן"), True)
_ANSWERS |= dict.fromkeys(("no", "n", "false", "0", "לא"), False)


@dataclass(frozen=True)
class Corrections:
    """What each file says of a form or word. A word that maps to itself is to be left alone."""

    abbreviations: dict[str, str] = field(default_factory=dict)
    spellings: dict[str, str] = field(default_factory=dict)
    content_words: dict[str, bool] = field(default_factory=dict)
    affix_exceptions: dict[str, tuple[str | None, str | None]] = field(default_factory=dict)
    stems: dict[str, str | None] = field(default_factory=dict)


def _word(cell: str) -> str:
    if not _WORD.fullmatch(cell):
        raise ValueError(f"'{cell}' is not one word in Hebrew letters" if cell else "the word is missing")
    return cell


def _expansion(abbreviation: str, expansion: str) -> str:
    return " ".join(map(_word, expansion.replace("-", " ").split())) or abbreviation


def _spelling(spelling: str, word: str) -> str:
    return _word(word or spelling)


def _is_content(_: str, answer: str) -> bool:
    if answer.lower() not in _ANSWERS:
        raise ValueError(f"'{answer}' is neither yes nor no")
    return _ANSWERS[answer.lower()]


def _affixes(word: str, prefix: str, suffix: str) -> tuple[str | None, str | None]:
    prefix, suffix = prefix.strip("- "), suffix.strip("- ")
    if not word.startswith(prefix) or not word.endswith(suffix):
        raise ValueError(f"'{word}' does not have the prefix '{prefix}' and the suffix '{suffix}'")
    for letters, known, kind in ((prefix, PREFIXES, "prefix"), (suffix, SUFFIXES, "suffix")):
        if letters and letters not in known:
            raise ValueError(f"'{letters}' is not a {kind} that is counted; choose from {' '.join(known)}")
    return (f"{prefix}-" if prefix else None, f"-{suffix}" if suffix else None)


def _stem(_: str, stem: str) -> str | None:
    letters = re.sub("[-.\"' ]", "", stem)  # roots are often written כ-ת-ב or כת"ב
    return medial(_word(letters)) if letters else None


_FILES: dict[str, tuple[tuple[str, ...], Callable[..., Any]]] = {
    "abbreviations": (("abbreviation", "expansion"), _expansion),
    "spellings": (("spelling", "word"), _spelling),
    "content_words": (("word", "content"), _is_content),
    "affix_exceptions": (("word", "prefix", "suffix"), _affixes),
    "stems": (("form", "stem"), _stem),
}


def write_templates(folder: Path) -> None:
    """Create each missing correction file with only its header, in the encoding that Excel opens."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, (columns, _) in _FILES.items():
        path = folder / f"{name}.csv"
        if not path.exists():
            path.write_text(",".join(columns) + "\n", encoding="utf-8-sig")


def read_corrections(folder: Path) -> Corrections:
    """The corrections in a folder. A missing file corrects nothing."""
    paths = {name: folder / f"{name}.csv" for name in _FILES}
    return Corrections(**{name: _read(path, *_FILES[name]) for name, path in paths.items() if path.exists()})


def _read(path: Path, columns: tuple[str, ...], parse: Callable[..., Any]) -> dict[str, Any]:
    entries: dict[str, Any] = {}
    lines: dict[str, int] = {}
    for line, (key, *cells) in _rows(path, columns):
        try:
            value = parse(_word(key), *cells)
            if entries.setdefault(key, value) != value:
                raise ValueError(f"line {lines[key]} says something else of '{key}'")
        except ValueError as fault:
            raise ChatDbError(f"{path}, line {line}: {fault}. Correct or delete the row.") from None
        lines.setdefault(key, line)
    for key, word in entries.items() if parse is _spelling else ():
        if entries.get(word, word) != word:
            problem = f"'{word}' is itself respelled on line {lines[word]}"
            raise ChatDbError(f"{path}, line {lines[key]}: {problem}. Give both the one final spelling.")
    return entries


def _rows(path: Path, columns: tuple[str, ...]) -> Iterator[tuple[int, list[str]]]:
    """The line number and the wanted cells of each row under the header."""
    lines = io.StringIO(_text(path), newline=None).readlines()
    if not any(line.strip(" ,;\t\n") for line in lines):
        return
    start, delimiter, header = _header(path, lines, columns)
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True)
    line = start + 1
    try:
        for row in reader:
            cells = [_clean(cell) for cell in row]
            if any(cells[len(header) :]):
                raise csv.Error(f"there are more cells than the header's {len(header)}")
            named = dict(zip(header, cells, strict=False))
            wanted = [named.get(column, "") for column in columns]
            if any(wanted) and not wanted[0].startswith("#") and wanted[0].lower() != columns[0]:
                yield line, wanted
            line = start + reader.line_num + 1
    except csv.Error as problem:
        raise ChatDbError(f"{path}, line {line}: {problem}. Correct or delete the row.") from None


def _header(path: Path, lines: list[str], columns: tuple[str, ...]) -> tuple[int, str, list[str]]:
    """The header's line number, the delimiter and the column names. Titles may stand above it."""
    for number, line in enumerate(lines[:20], 1):
        for delimiter in ",;\t|":
            names = [_clean(cell).strip("\"'").lower() for cell in line.split(delimiter)]
            if set(columns) <= set(names) or names == ["word"] == [columns[0]]:
                return number, delimiter, names
    raise ChatDbError(f"{path}, line 1: the header is missing. Make the first row: {','.join(columns)}")


def _text(path: Path) -> str:
    try:
        return decode(path.read_bytes())
    except OSError as problem:
        raise ChatDbError(f"{path} cannot be read: {problem.strerror}.") from None
    except ChatDbError as problem:
        raise ChatDbError(f"{path}: {problem}") from None


def _clean(cell: str) -> str:
    """A cell spelled as the tokeniser spells forms: no points or invisible marks, plain quotes."""
    letters = unicodedata.normalize("NFKD", cell.translate(_MARKS))
    visible = "".join(each for each in letters if unicodedata.category(each) not in ("Mn", "Cf"))
    return visible.replace("''", '"').strip()
