"""Labels as they stand in a table's cells."""

import re
from collections import Counter, defaultdict

from chat_db.errors import ChatDbError
from chat_db.readers.checks import GARBLED
from chat_db.readers.grids import Row
from chat_db.readers.names import some, tidy, unpointed

_CASE_MAY_MATTER = ("witness", "passage")  # P and p can be two sigla
_NAMED = ("work", "author", *_CASE_MAY_MATTER)
_LOST = re.compile(r"\?\?\?|\?\?.\?|Ã[\x80-\xbf]")
_NO_AUTHOR = re.compile("unknown|anon(?:ymous|\\.)?|none|לא ידוע|אנונימי|[-–—?]{1,2}", re.IGNORECASE)


def clean(row: Row) -> Row:
    """The row without stray spaces, and without an author who is said to be unknown."""
    cells = {name: tidy(cell) for name, cell in row.cells.items() if tidy(cell)}
    for name, cell in cells.items():
        if ("file" in cells or name in _NAMED) and (_LOST.search(cell) or GARBLED.search(cell)):
            raise ChatDbError(
                f"Row {row.number} has '{cell}': an accent or its Hebrew was lost when the table was saved. "
                "Type it again and save as 'CSV UTF-8' or .xlsx."
            )
    return Row(row.number, without_unknown_author(cells), row.columns)


def without_unknown_author(labels: dict[str, str]) -> dict[str, str]:
    return {
        name: value
        for name, value in labels.items()
        if not (name == "author" and _NO_AUTHOR.fullmatch(value))
    }


def folded(label: str) -> str:
    """The same for labels that differ only in case, spaces or quotation marks."""
    return re.sub("(?<![0-9]) | (?![0-9])", "", unpointed(label)).casefold()


def unify_labels(rows: list[Row]) -> list[str]:
    """Give labels that differ only in case, spaces or quotation marks their commonest spelling; say so."""
    spellings: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    values = Counter((name, cell) for row in rows for name, cell in row.cells.items() if name != "file")
    for (name, cell), count in values.items():
        spellings[name, folded(cell)][cell] = count
    notes, chosen = [], {}
    for (name, _), counts in spellings.items():
        if len(counts) > 1:
            differ = f"the {name} labels {some([repr(cell) for cell in counts])} differ only in case, "
            differ += "spaces or marks"
            if name in _CASE_MAY_MATTER:
                notes.append(f"{differ}. They are kept apart; if they are one, spell them alike.")
            else:
                commonest = counts.most_common(1)[0][0]
                chosen.update({(name, cell): commonest for cell in counts})
                notes.append(f"{differ}. All are read as '{commonest}'.")
    for row in rows if chosen else []:
        row.cells.update(
            {name: chosen[name, cell] for name, cell in row.cells.items() if (name, cell) in chosen}
        )
    return notes
