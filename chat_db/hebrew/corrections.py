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
from chat_db.readers.amending import unguarded
from chat_db.readers.grids import MissingColumnError
from chat_db.readers.names import tidy
from chat_db.readers.storage import explained

_WORD = re.compile("[א-ת]+(?:[\"'][א-ת]+)*'?")
_MARKS = str.maketrans(dict.fromkeys("״“”„″", '"') | dict.fromkeys("׳‘’′`", "'") | {"־": "-"})
_ANSWERS = dict.fromkeys(("", "yes", "y", "true", "1", "כן"), True)
_ANSWERS |= dict.fromkeys(("no", "n", "false", "0", "לא"), False)


# The further columns of abbreviations.csv
_SCOPE = ("work", "witness", "passage", "occurrence", "position", "document_id")


class BadRowError(ChatDbError):
    def __init__(self, row: "Row", fault: object) -> None:
        super().__init__(f"{row.source}: {fault}. Correct or delete the row.")
        self.fault = str(fault)


@dataclass(frozen=True)
class Row:
    name: str  # of its kind of file
    path: Path
    line: int
    cells: list[str]  # of that kind's columns, spelled as forms are
    scope: dict[str, str]

    @property
    def source(self) -> str:
        return f"{self.path}, line {self.line}"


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
    document_id: int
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


def expansion_of(abbreviation: str, cell: str) -> str:
    """What a row with this cell reads it as."""
    return _expansion(abbreviation, _clean(cell))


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


def columns(name: str) -> tuple[str, ...]:
    return _FILES[name][0]


def write_templates(folder: Path) -> None:
    """Create each missing correction file with only its header, in the encoding that Excel opens."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in _FILES:
        path = folder / f"{name}.csv"
        if not path.exists():
            path.write_text(",".join(columns(name)) + "\n", encoding="utf-8-sig")


def read_corrections(folder: Path) -> Corrections:
    """The corrections in a folder. A missing file corrects nothing."""
    found = {
        name: [row for path in paths for row in rows(path, name)] for name, paths in files(folder).items()
    }
    said = {name: _read(found[name], _FILES[name][1]) for name in _FILES}
    return Corrections(**said, overrules=_overrules(found["abbreviations"]))


def files(folder: Path) -> dict[str, list[Path]]:
    """Those of each kind of correction, under any name that they are saved as."""
    found = [
        (path, saved[1].lower()) for path in _tables(folder) if (saved := _SAVED_AS.fullmatch(path.name))
    ]
    return {name: [path for path, kind in found if kind == name] for name in _FILES}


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


def _read(found: list[Row], parse: Callable[..., Any]) -> dict[str, Any]:
    entries: dict[str, Any] = {}
    firsts: dict[str, Row] = {}

    def place(key: str, seen_from: Row) -> str:
        row = firsts[key]
        return f"line {row.line}" if row.path == seen_from.path else f"line {row.line} of {row.path.name}"

    for row in found:
        if parse is _expansion and any(row.scope.values()):
            continue
        key, *cells = row.cells
        try:
            value = parse(_word(key), *cells)
            if entries.setdefault(key, value) != value:
                raise ValueError(f"{place(key, row)} says something else of '{key}'")
        except ValueError as fault:
            raise BadRowError(row, fault) from None
        firsts.setdefault(key, row)
    for key, word in entries.items() if parse is _spelling else ():
        if entries.get(word, word) != word:
            row = firsts[key]
            chain = (
                f"'{word}' is itself respelled on {place(word, row)}, and both need the one final spelling"
            )
            raise BadRowError(row, chain)
    return entries


def _count(column: str, cell: str) -> int:
    if cell and not re.fullmatch(r"[1-9][0-9]{0,8}(\.0+)?|[1-9][0-9]{14}", cell):
        raise ValueError(f"the {column} '{cell}' is not a whole number from 1 on")
    return int(cell.partition(".")[0] or 0)


def _overrules(found: list[Row]) -> list[Overrule]:
    overrules: dict[tuple, Overrule] = {}
    for row in (row for row in found if any(row.scope.values())):
        (short, expansion), (work, witness, passage, *_) = row.cells, row.scope.values()
        try:
            if not work:
                raise ValueError("it names a place but no `work`")
            occurrence, position, document_id = (_count(column, row.scope[column]) for column in _SCOPE[3:])
            place = work, witness, passage, occurrence, position, document_id
            new = Overrule(_word(short), _expansion(short, expansion), *place, row.source)
            if (other := overrules.setdefault((short, *place), new)).expansion != new.expansion:
                raise ValueError(f"{other.source} says something else of '{short}' in that place")
        except ValueError as fault:
            raise BadRowError(row, fault) from None
    return list(overrules.values())


def rows(path: Path, name: str) -> Iterator[Row]:
    """Those under the header, but for remarks."""
    wanted = columns(name)
    try:
        with explained():
            data = path.read_bytes()
        found = (
            grids.read(data, wanted[0], path) if re.search(rb"[^\s,;\xef\xbb\xbf\xff\xfe\0]", data) else []
        )
        if found and not set(wanted) - {"content"} <= set(found[0].columns):
            raise MissingColumnError(wanted[0], [])
    except MissingColumnError:
        raise ChatDbError(
            f"{path}, line 1: the header is missing. Make the first row: {','.join(wanted)}"
        ) from None
    except ChatDbError as problem:
        raise ChatDbError(f"{path}: {problem}") from None
    for row in found:
        written = {column: unguarded(cell.strip()) for column, cell in row.cells.items()}
        cells = [_clean(written.get(column, "")) for column in wanted]
        if any(cells) and not cells[0].startswith("#"):
            scope = {column: tidy(written.get(column, "")) for column in _SCOPE}
            yield Row(name, path, row.number, cells, scope)


def _clean(cell: str) -> str:
    """A cell spelled as the tokeniser spells forms: no points or invisible marks, plain quotes."""
    letters = unicodedata.normalize("NFKD", cell.translate(_MARKS))
    visible = "".join(each for each in letters if unicodedata.category(each) not in ("Mn", "Cf"))
    return visible.replace("''", '"').strip()
