"""Bytes to text."""

from charset_normalizer import from_bytes

from chat_db.errors import ChatDbError

ENCODINGS = ["utf_8", "utf_16", "cp1255"]


def decode(data: bytes) -> str:
    """The text of a file in UTF-8, UTF-16 or windows-1255, with `\\n` for its line ends."""
    return with_encoding(data)[0]


def with_encoding(data: bytes) -> tuple[str, str]:
    # Hebrew is valid in only one of the three, so the detector's measure of noise is turned down. It counts
    # points and markup as noise: it refused short texts, and took UTF-8 with one Hebrew word for cp1255.
    match = from_bytes(
        data, steps=1, chunk_size=1, threshold=100, cp_isolation=ENCODINGS, preemptive_behaviour=False
    ).best()
    if match is None:
        line = data.decode(errors="replace").partition("\ufffd")[0].count("\n") + 1
        raise ChatDbError(
            f"It is not text in UTF-8, UTF-16 or windows-1255, or it is damaged: line {line:,} is the first that "
            "is not UTF-8. Open it in an editor or a spreadsheet, and save it as UTF-8."
        )
    return _without_returns(str(match).lstrip("\ufeff")), match.encoding


def _without_returns(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def unify_line_ends(text: str) -> str:
    """Prose with `\\n` also for page breaks and Unicode's line ends, which end no row of a table."""
    text = _without_returns(text)
    for end in "\v\f\x85\u2028\u2029":
        if end in text:
            text = text.replace(end, "\n")
    return text
