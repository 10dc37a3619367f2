"""How much input is taken. Past these, a refusal comes before the work."""

from chat_db.errors import ChatDbError

MB = 1_000_000
FILE_BYTES = 500 * MB  # one file, also once unpacked from a zip, .docx, .xlsx or .parquet
METADATA_BYTES = 50 * MB
ARCHIVE_BYTES = 5_000 * MB  # all that one archive unpacks to, with the archives in it
ARCHIVE_FILES = 100_000
ARCHIVE_DEPTH = 3
EXPANSION = 200  # Hebrew text packs to about a fifth of its size
EXPANSION_FROM = 20 * MB  # below this, any expansion is harmless
SECTION_DEPTH = 30
TABLE_CELLS = 20_000_000


def check_size(size: int, limit: int | None = None) -> None:
    limit = limit or FILE_BYTES
    if size > limit:
        raise ChatDbError(
            f"It holds {size / MB:,.0f} MB, over the limit of {limit / MB:,.0f} MB. "
            "Divide it into smaller files."
        )


def check_expansion(packed: int, unpacked: int) -> None:
    if unpacked > max(EXPANSION_FROM, packed * EXPANSION):
        raise ChatDbError(
            f"It would unpack to {unpacked / MB:,.0f} MB, over the limit of {EXPANSION} times its size. "
            "No ordinary text packs so tightly; get a fresh copy."
        )


def check_cells(cells: int) -> None:
    if cells > TABLE_CELLS:
        raise ChatDbError(
            f"Its table spans more than the limit of {TABLE_CELLS:,} cells. "
            "Divide it, or delete stray cells far below or beside it."
        )
