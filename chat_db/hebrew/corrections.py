"""A scholar's corrections: five CSV files in the warehouse folder, read as spreadsheets save them."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from chat_db.errors import ChatDbError
from chat_db.hebrew.affixes import PREFIXES, SUFFIXES
from chat_db.hebrew.letters import medial
from chat_db.readers import grids
from chat_db.readers.grids import MissingColumnError
from chat_db.readers.names import tidy
from chat_db.readers.storage import explained

_WORD = re.compile("[א-ת]+(?:[\"'][א-ת]+)*'?")
_MARKS = str.maketrans(dict.fromkeys("״“”„″", '"') | dict.fromkeys("׳‘’′`", "'") | {"־": "-"})
_ANSWERS = dict.fromkeys(("", "yes", "y", "true", "1", "כן"), True)
_ANSWERS |= dict.fromkeys(("no", "n", "false", "0", "לא"), False)


_SCOPE = ("work", "witness", "passage", "occurrence", "position")  # further columns of abbreviations.csv


@dataclass(frozen=True)
class Overrule:
    """The reading of an abbreviation in one work, or in a part of it. What is empty or 0 sets no limit."""

    abbreviation: str
    expansion: str
    work: str
    witness: str
    passage: str
    occurrence: int
    position: int
    source: str = field(repr=False)  # its file and line, which may change without outdating anything


@dataclass(frozen=True)
class Corrections:
    """What each file says of a form or word. A word that maps to itself is to be left alone."""

    abbreviations: dict[str, str] = field(default_factory=dict)
    spellings: dict[str, str] = field(default_factory=dict)
    content_words: dict[str, bool] = field(default_factory=dict)
    affix_exceptions: dict[str, tuple[str | None, str | None]] = field(default_factory=dict)
    stems: dict[str, str | None] = field(default_factory=dict)
    overrules: list[Overrule] = field(default_factory=list)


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
# abbreviations.csv.csv is what Windows makes when it hides endings; .txt is Excel's "Unicode Text".
_SAVED_AS = re.compile(rf"({'|'.join(_FILES)})(?:\.csv)?\.(?:csv|tsv|txt|xlsx)", re.IGNORECASE)


def write_templates(folder: Path) -> None:
    """Create each missing correction file with only its header, in the encoding that Excel opens."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, (columns, _) in _FILES.items():
        path = folder / f"{name}.csv"
        if not path.exists():
            path.write_text(",".join(columns) + "\n", encoding="utf-8-sig")


def read_corrections(folder: Path) -> Corrections:
    """The corrections in a folder. A missing file corrects nothing."""
    found = [
        (path, saved[1].lower()) for path in _tables(folder) if (saved := _SAVED_AS.fullmatch(path.name))
    ]
    paths = {name: [path for path, kind in found if kind == name] for name in _FILES}
    said = {name: _read(paths[name], *_FILES[name]) for name in _FILES}
    return Corrections(**said, overrules=_overrules(paths["abbreviations"]))


def strays(folder: Path) -> list[str]:
    """A sentence on each file that is named nearly like a file of corrections, and is not read."""
    return [
        f"{path} is not read. If it holds corrections, move its rows into {near[0]}.csv."
        for path in _tables(folder)
        if not _SAVED_AS.fullmatch(path.name)
        and (near := [name for name in _FILES if name[:-1] in re.sub("[- ]", "_", path.name.lower())])
    ]


def _tables(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("[!.~]*") if path.is_file())


def _read(paths: list[Path], columns: tuple[str, ...], parse: Callable[..., Any]) -> dict[str, Any]:
    entries: dict[str, Any] = {}
    places: dict[str, tuple[Path, int]] = {}

    def place(key: str, seen_from: Path) -> str:
        path, line = places[key]
        return f"line {line}" if path == seen_from else f"line {line} of {path.name}"

    for path in paths:
        for line, (key, *cells), scope in _rows(path, columns):
            if parse is _expansion and any(scope):
                continue
            try:
                value = parse(_word(key), *cells)
                if entries.setdefault(key, value) != value:
                    raise ValueError(f"{place(key, path)} says something else of '{key}'")
            except ValueError as fault:
                raise ChatDbError(f"{path}, line {line}: {fault}. Correct or delete the row.") from None
            places.setdefault(key, (path, line))
    for key, word in entries.items() if parse is _spelling else ():
        if entries.get(word, word) != word:
            path, line = places[key]
            problem = f"'{word}' is itself respelled on {place(word, path)}"
            raise ChatDbError(f"{path}, line {line}: {problem}. Give both the one final spelling.")
    return entries


def _count(column: str, cell: str) -> int:
    if cell and not re.fullmatch(r"[1-9][0-9]{0,8}(\.0+)?", cell):
        raise ValueError(f"the {column} '{cell}' is not a whole number from 1 on")
    return int(cell.partition(".")[0] or 0)


def _overrules(paths: list[Path]) -> list[Overrule]:
    found: dict[tuple, Overrule] = {}
    for path in paths:
        for line, (short, expansion), scope in _rows(path, _FILES["abbreviations"][0]):
            if not any(scope):
                continue
            work, witness, passage, occurrence, position = scope
            source = f"{path}, line {line}"
            try:
                if not work:
                    raise ValueError("it names a place but no `work`")
                place = (
                    work,
                    witness,
                    passage,
                    _count("occurrence", occurrence),
                    _count("position", position),
                )
                row = Overrule(_word(short), _expansion(short, expansion), *place, source)
                if (other := found.setdefault((short, *place), row)).expansion != row.expansion:
                    raise ValueError(f"{other.source} says something else of '{short}' in that place")
            except ValueError as fault:
                raise ChatDbError(f"{source}: {fault}. Correct or delete the row.") from None
    return list(found.values())


def _rows(path: Path, columns: tuple[str, ...]) -> Iterator[tuple[int, list[str], list[str]]]:
    """The line number, the wanted cells and the cells of _SCOPE of each row under the header."""
    try:
        with explained():
            data = path.read_bytes()
        rows = (
            grids.read(data, columns[0], path) if re.search(rb"[^\s,;\xef\xbb\xbf\xff\xfe\0]", data) else []
        )
        if rows and not set(columns) - {"content"} <= set(rows[0].columns):
            raise MissingColumnError(columns[0], [])
    except MissingColumnError:
        raise ChatDbError(
            f"{path}, line 1: the header is missing. Make the first row: {','.join(columns)}"
        ) from None
    except ChatDbError as problem:
        raise ChatDbError(f"{path}: {problem}") from None
    for row in rows:
        wanted = [_clean(row.cells.get(column, "")) for column in columns]
        if any(wanted) and not wanted[0].startswith("#"):
            yield row.number, wanted, [tidy(row.cells.get(column, "")) for column in _SCOPE]


def _clean(cell: str) -> str:
    """A cell spelled as the tokeniser spells forms: no points or invisible marks, plain quotes."""
    letters = unicodedata.normalize("NFKD", cell.translate(_MARKS))
    visible = "".join(each for each in letters if unicodedata.category(each) not in ("Mn", "Cf"))
    return visible.replace("''", '"').strip()
