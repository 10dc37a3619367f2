"""Text to forms: the scribe's spelling, without points, accents or invisible marks.

The rules are regular expressions that polars runs over many texts at once, and DuckDB over a query. Their engines
have no lookaround, so each rule captures its neighbours and puts them back.
"""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import polars as pl

from chat_db.readers.brackets import MAY_PART_A_WORD, MENDING
from chat_db.readers.names import POINTS

_L = "[א-ת]"
_PRESENTATION = {
    chr(c): "".join(filter(str.isalpha, unicodedata.normalize("NFKD", chr(c)))) or " "
    for c in range(0xFB1D, 0xFB50)
}
_LOOK_ALIKES = {
    **_PRESENTATION,
    **dict.fromkeys("״“”„‟″", '"'),
    **dict.fromkeys("׳‘’‚‛′´`", "'"),
    **dict.fromkeys("‐‑־", "-"),
    **dict.fromkeys([*map(chr, range(0x2000, 0x200B)), "\u00a0", "\u202f"], " "),
    "װ": "וו",
    "ױ": "וי",
    "ײ": "יי",
    "\ufb1f": "יי",
}
# Maqaf, paseq, sof pasuq and inverted nun lie among the points, and part words.
_SILENT = (
    "[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0300-\u036f\ufb1e"
    "\u00ad\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff\x01\x02]+"
)
_PREFIX = "(?:ו?(?:כש|מש|ש|ד)?[בכלמ]?ה?)"
_WORD = f"{_L}+(?:[\"']{_L}+)*'?"
_UNITS = '(?:ט"?[וז]|[יכלמנסעפצ](?:"?[א-ט])?|[א-ט])'
_NUMERAL = f'(?:(?:ת(?:"?[קרשת]){{0,2}}|[קרש])(?:"?{_UNITS})?|{_UNITS})\'?'
# Inside single quotes, these keep their geresh instead of closing the quotation.
_TRUNCATED = f"{_PREFIX}(?:{_L}|כו|גו|גמ|תוס|מתני|פי|סי|אפי|שנ)'"

Rule = tuple[str, str]  # a pattern, and what takes its place

# A dot stands for a geresh in Judeo-Arabic, and at a word's end. On other letters it marks doubt, or is the
# Masorah's, and then so are all in the word.
_DOT, _MARKS = "[\u0307\u05c4]", f"(?:{POINTS}|[\u0300-\u036f])*"
_IN_WORD = f"(?:{_L}{_MARKS})*"
_OTHER_DOT = f"[אבהויל-עק-ש]{_MARKS}(?:\u05c4|\u0307{_MARKS}{_L})"
_DOTS = [
    *[(f"({_OTHER_DOT}{_MARKS}{_IN_WORD}){_DOT}", r"\1"), (f"{_DOT}({_MARKS}{_IN_WORD}{_OTHER_DOT})", r"\1")]
    * 3,
    (f"([גדזחטכךפףצץת]{_MARKS}){_DOT}'?", r"\1'"),
    (f"({_L}{_MARKS})\u0307'?($|[^א-ת\u0591-\u05c7])", r"\1'\2"),
]
_NOTE_MARK = (rf"({_L})\*+({_L})", r"\1\2")
_QUOTES = [
    ("''|\"\"", '"'),
    # Divine names, broken out of reverence; a final letter may be typed as a plain one
    ("א-(לו?[הק](?:י[כה]?[םמ]|י[ךכוה]?|ינו|ותו?|א)?|לי?|דני)($|[^א-ת])", r"א\1\2"),
    # A quotation that opens after a prefix is no abbreviation
    (f'(^|[^א-ת"])({_PREFIX})"({_L}{{3}}|{_L}{{2}}(?: {_L}+){{0,6}}[.,?!]?"(?:$|[^א-ת]))', r"\1\2 \3"),
    # A closing single quote is no geresh
    (f"(^|[^א-ת'\"])'((?:{_TRUNCATED} |{_L}[^'\\s]*[ ]+){{0,30}}{_L}[^'\\s]*)'($|[^א-ת])", r"\1 \2 \3"),
]
_BROKEN_NAMES = [(f'(^|[^א-ת"])({_PREFIX})(?:(י)-(ה)|(ש)-(די))($|[^א-ת-])', r"\1\2\3\4\5\6\7")]

_OPEN, _CLOSE = "\x01", "\x02"
_NUMBER = f"(?:{_NUMERAL}|[0-9]+)"
_SECTION = "(?:סימן|סי'|שאלה|תשובה|פרק|הלכה|סעיף|דף)"
_CUE = f"(?:{_PREFIX}(?:שם|דף|פרק|סימן|לעיל|לקמן|עיין|ראה|עמוד)|{_L}+[\"']{_L}*|[0-9]+)"
_GAP = r"[ ,.:;/|\-–]"
_ANY = f"[א-ת0-9\"']+{_GAP}+"
_TAIL = f"(?:{_GAP}+[א-ת0-9\"']+){{0,6}}{_GAP}*"
_REFERENCE = (
    rf"[(\[{{] ?(?:{_ANY}){{0,6}}{_CUE}{_TAIL}[)\]}}]"
    rf"|[(\[{{] ?(?:{_ANY}){{1,2}}(?:(?:{_ANY}){{0,3}}{_NUMERAL}{_GAP}+)?{_NUMERAL}{_GAP}*[)\]}}]"
    rf"|[({{] ?{_NUMERAL}{_GAP}*[)}}]|\[{_NUMERAL}[.:]\]"
)
_EDITORIAL = [
    _REFERENCE,
    rf"(?m)^[ \t]*(?:{_SECTION}[ \t]+{_NUMBER}(?:[ \t]*[.:)\]]|[ \t\r]*$)|סימן {_NUMBER}\s)",
    rf"\A\s*{_NUMBER}[.)]?[ \t]*\n",
]


@dataclass(frozen=True)
class Tokens:
    """The words of several texts, one after another, as indexes into their distinct forms."""

    forms: pl.Series
    codes: np.ndarray
    editorial: np.ndarray  # bracketed source references and section numbering
    bounds: np.ndarray  # where each text begins, and where the last one ends

    @property
    def positions(self) -> np.ndarray:
        """Each word's place in its text, from 1."""
        starts = np.repeat(self.bounds[:-1].astype(np.int32), np.diff(self.bounds))
        return np.arange(1, len(starts) + 1, dtype=np.int32) - starts


def _numbered(items: pl.Series) -> tuple[pl.Series, np.ndarray]:
    """The distinct items, and the index of each item among them.

    They are told apart by hashes of 64 bits, in half the time. Two would share one in about a billion batches.
    """
    codes = items.hash().to_arrow().dictionary_encode().indices.to_numpy()
    example = np.zeros(int(codes.max()) + 1 if len(codes) else 0, np.uint32)
    example[codes] = np.arange(len(codes), dtype=np.uint32)
    return items.gather(example), codes


def _applied(texts: pl.Series, rules: list[Rule], cue: str = "") -> pl.Series:
    """Slow rules have a cue, and are tried only on the texts that have it."""
    if cue:
        rare = texts.str.contains(cue).arg_true()
        return texts.scatter(rare, _applied(texts.gather(rare), rules)) if len(rare) else texts
    for pattern, replacement in rules:
        texts = texts.str.replace_all(pattern, re.sub(r"\\([0-9])", r"${\1}", replacement))
    return texts


def query_rules() -> list[Rule]:
    """The rules of `_marked` for DuckDB to apply to a query, in which a star is no note mark."""
    by_letters = defaultdict(list)
    for character, letters in _LOOK_ALIKES.items():
        by_letters[letters].append(character)
    look_alikes = [(f"[{''.join(characters)}]", letters) for letters, characters in by_letters.items()]
    return [*_DOTS, (_SILENT, ""), *look_alikes, *MENDING, *_QUOTES, *_BROKEN_NAMES]


def _marked(texts: pl.Series) -> pl.Series:
    """The texts in the scribe's spelling, with the editor's words between _OPEN and _CLOSE."""
    texts = _applied(texts.cast(pl.String).fill_null(""), _DOTS, cue=_DOT).str.replace_all(_SILENT, "")
    texts = texts.str.replace_many(list(_LOOK_ALIKES), list(_LOOK_ALIKES.values()))
    texts = _applied(texts, MENDING, cue=MAY_PART_A_WORD)
    texts = _applied(texts, [_NOTE_MARK, *_QUOTES])
    texts = _applied(texts, _BROKEN_NAMES, cue="י-ה|ש-די")
    for pattern in _EDITORIAL:
        texts = texts.str.replace_all(pattern, f"{_OPEN}$0{_CLOSE}")
    return texts


def encode(texts: pl.Series) -> Tokens:
    """Splitting at spaces is far cheaper than a search, so only the distinct pieces are searched for words."""
    pieces = _marked(texts).str.split(" ")
    distinct, piece_codes = _numbered(pieces.explode(empty_as_null=False))
    inside = distinct.str.extract_all(f"{_WORD}|[{_OPEN}{_CLOSE}]")
    items, item_codes = _numbered(inside.explode(empty_as_null=False))
    sizes = inside.list.len().to_numpy().astype(np.int32)
    counts = sizes[piece_codes]
    ends = np.append(np.int32(0), counts.cumsum(dtype=np.int32))
    shifts = (sizes.cumsum(dtype=np.int32) - sizes)[piece_codes] - ends[:-1]
    codes = item_codes[np.repeat(shifts, counts) + np.arange(ends[-1], dtype=np.int32)]

    steps = (items == _OPEN).to_numpy().astype(np.int8) - (items == _CLOSE).to_numpy()
    marks = np.flatnonzero(steps[codes])
    stretches = np.diff(marks - np.arange(len(marks)), prepend=0, append=len(codes) - len(marks))
    bounds = ends[np.append(0, pieces.list.len().to_numpy().cumsum(dtype=np.int64))]
    return Tokens(
        forms=items.filter(steps == 0).rename("form"),
        codes=((steps == 0).cumsum(dtype=np.int32) - 1)[np.delete(codes, marks)],
        editorial=np.repeat(np.append(0, steps[codes[marks]].cumsum()) > 0, stretches),
        bounds=bounds - np.searchsorted(marks, bounds),
    )


def tokenise(texts: pl.Series) -> pl.DataFrame:
    """One row per word of the texts: `text` (its index), `position` (from 1), `form`, `editorial`."""
    tokens = encode(texts)
    return pl.DataFrame(
        {
            "text": np.repeat(np.arange(len(texts), dtype=np.uint32), np.diff(tokens.bounds)),
            "position": tokens.positions,
            "form": tokens.forms.gather(tokens.codes),
            "editorial": tokens.editorial,
        }
    )


def forms(text: str) -> list[str]:
    """The forms of one text, in order."""
    return tokenise(pl.Series([text]))["form"].to_list()
