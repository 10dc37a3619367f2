"""Text to forms: the scribe's spelling, without points, accents or invisible marks.

The rules are regular expressions that polars runs over many texts at once. Its engine has no
lookaround, so each rule captures its neighbours and puts them back.
"""

import unicodedata

import polars as pl

_L = "[א-ת]"
_PRESENTATION = {chr(c): unicodedata.normalize("NFKD", chr(c)) for c in range(0xFB1D, 0xFB50)}
_LOOK_ALIKES = {
    **_PRESENTATION,
    **dict.fromkeys("״“”„‟″", '"'),
    **dict.fromkeys("׳‘’‚‛′´`", "'"),
    **dict.fromkeys("‐‑־", "-"),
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

_SPELLING_RULES = [
    ("''|\"\"", '"'),
    # A note mark or a restored letter inside a word
    (rf"({_L})\*+({_L})", "$1$2"),
    (rf"({_L})\[({_L}{{1,4}})\]", "$1$2"),
    (rf"\[({_L}{{1,4}})\]({_L})", "$1$2"),
    (rf"({_L})\(({_L}{{1,2}})\)({_L})", "$1$2$3"),
    # Divine names, broken out of reverence
    ("א-(לו?[הק](?:ים|ינו|יך|יו|יכם|יהם|יה|י|ות|ותו|א)?|ל|לי|דני)($|[^א-ת])", "א$1$2"),
    (f'(^|[^א-ת"])({_PREFIX})(?:(י)-(ה)|(ש)-(די))($|[^א-ת-])', "$1$2$3$4$5$6$7"),
    # A quotation that opens after a prefix is no abbreviation
    (f'(^|[^א-ת"])({_PREFIX})"({_L}{{3}}|{_L}{{2}}(?: {_L}+){{0,6}}[.,?!]?"(?:$|[^א-ת]))', "$1$2 $3"),
    # A closing single quote is no geresh
    (
        f"(^|[^א-ת'\"])'((?:{_TRUNCATED} |{_L}[^'\\s]*[ ]+){{0,30}}{_L}[^'\\s]*)'($|[^א-ת])",
        "$1 $2 $3",
    ),
]

_OPEN, _CLOSE = "\x01", "\x02"
_NUMBER = f"(?:{_NUMERAL}|[0-9]+)"
_SECTION = "(?:סימן|סי'|שאלה|תשובה|פרק|הלכה|סעיף|דף)"
_SECTION_NUMBER = (
    rf"(?m)^[ \t]*(?:{_SECTION}[ \t]+{_NUMBER}(?:[ \t]*[.:)\]]|[ \t\r]*$)|סימן {_NUMBER}\s)"
    rf"|\A\s*{_NUMBER}[.)]?[ \t]*\n"
)
_CUE = f"(?:{_PREFIX}(?:שם|דף|פרק|סימן|לעיל|לקמן|עיין|ראה|עמוד)|{_L}+[\"']{_L}*|[0-9]+)"
_GAP = r"[ ,.:;/|\-–]"
_ANY = f"[א-ת0-9\"']+{_GAP}+"
_TAIL = f"(?:{_GAP}+[א-ת0-9\"']+){{0,6}}{_GAP}*"
_REFERENCE = (
    rf"[(\[{{] ?(?:{_ANY}){{0,6}}{_CUE}{_TAIL}[)\]}}]"
    rf"|[(\[{{] ?(?:{_ANY}){{1,6}}{_NUMERAL}{_GAP}*[)\]}}]"
    rf"|[({{] ?{_NUMERAL}{_GAP}*[)}}]|\[{_NUMERAL}[.:]\]"
)


def _plain(text: pl.Expr) -> pl.Expr:
    text = text.str.replace_many(list(_LOOK_ALIKES), list(_LOOK_ALIKES.values()))
    text = text.str.replace_all(_SILENT, "").str.replace_all("[\u00a0\u2000-\u200a\u202f]", " ")
    for pattern, replacement in _SPELLING_RULES:
        text = text.str.replace_all(pattern, replacement)
    return text


def tokenise(texts: pl.Series) -> pl.DataFrame:
    """One row per word of the texts: `text` (its index), `position` (from 1), `form`, `editorial`.

    Editorial words are bracketed source references and section numbering.
    """
    marked = _plain(pl.col("raw"))
    for pattern in (_REFERENCE, _SECTION_NUMBER):
        marked = marked.str.replace_all(pattern, f"{_OPEN}$0{_CLOSE}")
    form = pl.col("form")
    depth = ((form == _OPEN).cast(pl.Int32) - (form == _CLOSE).cast(pl.Int32)).cum_sum()
    row = pl.int_range(pl.len(), dtype=pl.Int32)
    first_row = pl.when(pl.col("text").ne_missing(pl.col("text").shift())).then(row).forward_fill()
    return (
        texts.cast(pl.String)
        .to_frame("raw")
        .select(form=marked.str.extract_all(f"{_WORD}|[{_OPEN}{_CLOSE}]"))
        .with_row_index("text")
        .explode("form")
        .with_columns(editorial=depth > 0)
        .filter(form.str.len_bytes() > 1)
        .select("text", (row - first_row + 1).alias("position"), "form", "editorial")
    )


def forms(text: str) -> list[str]:
    """The forms of one text, in order."""
    return tokenise(pl.Series([text]))["form"].to_list()
