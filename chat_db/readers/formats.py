"""Which reader takes which file, and what holds for the text of them all."""

import re
from dataclasses import replace
from importlib import import_module
from pathlib import PurePath

from chat_db.errors import ChatDbError
from chat_db.readers.brackets import as_written, drop_brackets, without_deletions
from chat_db.readers.checks import WIKITEXT, check_garbling, check_hebrew
from chat_db.readers.model import Book, Document, ReadOptions, SourceFile
from chat_db.readers.names import HEBREW, some, tidy
from chat_db.readers.storage import load

# A reader is imported when first needed. It takes the bytes and the options, and returns a Book.
READERS = {
    "": "plain.read",
    ".txt": "plain.read",
    ".text": "plain.read",
    ".md": "markdown.read",
    ".markdown": "markdown.read",
    ".obk": "orayta.read_book",
    ".json": "sefaria_json.read",
    ".xml": "xmlfile.read",
    ".tei": "xmlfile.read",
    ".docx": "word.read",
    ".html": "webpage.read",
    ".htm": "webpage.read",
    ".xhtml": "webpage.read",
    ".csv": "table.read_csv",
    ".tsv": "table.read_csv",
    ".xlsx": "table.read_xlsx",
    ".jsonl": "table.read_json_lines",
    ".ndjson": "table.read_json_lines",
    ".parquet": "table.read_parquet",
}

_PDF = (
    "It is a PDF, and Hebrew taken from a PDF often comes out backwards or broken. "
    "Use the Word or text file that it was made from, or run OCR and save the result as text."
)
_SAVE_AS_DOCX = "It is in a word processor's format that is not read. Open it and save it as .docx."
_UNPACK = "It is an archive, and only .zip is read. Unpack it and ingest the folder."
_PICTURE = "It is a picture, not text. Transcribe it or run OCR, and save the result as text."
PICTURES = (".jpg", ".jpeg", ".jp2", ".png", ".tif", ".tiff", ".gif", ".djvu")
_REFUSALS = {
    ".pdf": _PDF,
    **dict.fromkeys([".doc", ".rtf", ".odt", ".pages"], _SAVE_AS_DOCX),
    **dict.fromkeys([".xls", ".ods", ".numbers"], "It is a spreadsheet that is not read. Save it as .xlsx."),
    **dict.fromkeys([".tar", ".gz", ".tgz", ".xz", ".bz2", ".7z", ".rar"], _UNPACK),
    **dict.fromkeys(PICTURES, _PICTURE),
    **dict.fromkeys([".wiki", ".wikitext", ".mediawiki"], WIKITEXT),
}
_SIGNATURES = {
    b"%PDF-": _PDF,
    b"{\\rtf": _SAVE_AS_DOCX,
    b"\xd0\xcf\x11\xe0": "It is an old Word or Excel file, or has a password. "
    "Open it and save it as .docx or .xlsx, without a password.",
}
_ZIPPED = (".docx", ".xlsx", ".obk")
_ACCENTED = 0.6  # of the words of a verse, at the least
_BIBLE = re.compile(r"Tana[ck]h(?: / (?:Torah|Prophets|Writings))?")


def suffix(name: str) -> str:
    """The ending that tells a file's format. The `.12` of `chapter.12` is none."""
    ending = PurePath(name).suffix.lower().strip()
    return ending if re.fullmatch(r"\.[0-9]?[a-z][a-z0-9]*", ending) else ""


def refusal(name: str) -> str | None:
    """Why a file of this name is not read, if it is not."""
    ending = suffix(name)
    if ending in READERS:
        return None
    return _REFUSALS.get(ending) or (
        f"Files that end in {ending} are not read. If it is text, end its name with .txt; "
        "if not, move it out of the folder."
    )


def read(file: SourceFile, data: bytes, options: ReadOptions) -> Book:
    """The documents of one file. Whatever is wrong with it, the error is a ChatDbError."""
    ending = suffix(file.name)
    if cause := refusal(file.name) or _refusal_by_content(data, ending):
        raise ChatDbError(cause)
    module, function = READERS[ending].split(".")
    extras = [load(file.schema)] if file.schema else []
    try:
        book: Book = getattr(import_module(f"{__package__}.{module}"), function)(data, options, *extras)
    except RecursionError:
        raise ChatDbError("Its content nests too deeply to be read. Save it as plain text.") from None
    if book.is_page and not any(HEBREW.search(each.text) for each in book.documents):
        return Book([], notes=["The page has no Hebrew."], is_page=True)
    return _finished(book, options)


def _is_bible(text: str, labels: dict[str, str]) -> bool:
    """By what Sefaria says of it, or by accents on most of its words."""
    if _BIBLE.fullmatch(labels.get("category", "")) or labels.get("version", "").startswith("Tanach with"):
        return True
    if "category" in labels or "\u0591" not in text:
        return False
    return len(re.findall(r"\S*[\u0591-\u05ae\u05c3]\S*", text)) > _ACCENTED * len(text.split())


def _finished(book: Book, options: ReadOptions) -> Book:
    """The book with the author's words alone, and without documents that have no Hebrew."""
    texts = [without_deletions(each.text) for each in book.documents]
    is_struck = any(len(text) < len(each.text) for text, each in zip(texts, book.documents, strict=True))
    notes = ["What stands in [[ ]] is taken as struck out by the scribe, and left out."] if is_struck else []
    texts = [as_written(text) if _is_bible(text, book.labels) else text for text in texts]
    texts = [(drop_brackets(text) if options.drop_brackets else text).strip() for text in texts]
    notes += check_hebrew([text for text in texts if text]) + check_garbling(book.documents)
    documents: list[Document] = []
    places, foreign = {}, []
    for place, (text, document) in enumerate(zip(texts, book.documents, strict=True)):
        if HEBREW.search(text):
            places[place] = len(documents)
            documents.append(Document(text, document.passage, document.labels))
        elif any(map(str.isalpha, document.text)):
            foreign.append(document.passage or f"'{tidy(document.text[:30])}'")
    notes += [f"No Hebrew text, and so no document, in {some(foreign)}."] if foreign else []
    expansions = [(places[at], short, full) for at, short, full in book.expansions if at in places]
    return replace(book, documents=documents, expansions=expansions, notes=book.notes + notes)


def _refusal_by_content(data: bytes, ending: str) -> str | None:
    if not data:
        return "It is empty. Check that it was saved or downloaded whole."
    if data.startswith(b"PK\x03\x04") and ending not in _ZIPPED:
        return "It is a Word, Excel or zip file under another name. End its name with .docx, .xlsx or .zip."
    return next((cause for signature, cause in _SIGNATURES.items() if data.startswith(signature)), None)
