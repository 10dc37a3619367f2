"""Sefaria's catalogue: search it by title or category, and download Hebrew texts from it."""

import os
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import quote, urljoin, urlsplit

import httpx
import orjson
import polars as pl
from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_exponential

from chat_db.digests import of_text
from chat_db.errors import ChatDbError, did_you_mean
from chat_db.files import write_all
from chat_db.readers import limits
from chat_db.readers.names import some
from chat_db.readers.versions import is_translation

DEFAULT_URL = "https://raw.githubusercontent.com/Sefaria/Sefaria-Export/master/books.json"
TIMEOUT = httpx.Timeout(30, connect=10)  # seconds of silence
LONGEST_DOWNLOAD = 1800  # seconds
ATTEMPTS = 3
FIRST_WAIT = 0.5  # seconds; it doubles

Progress = Callable[[str, int, int], None]  # what is being downloaded, bytes so far, bytes in all or 0


@dataclass(frozen=True)
class _Entry:
    title: str
    version: str
    categories: tuple[str, ...]
    url: str


class Catalogue:
    """The list of Sefaria's Hebrew texts. It is downloaded once and kept in the warehouse folder."""

    def __init__(self, folder: Path, url: str | None = None, refresh: bool = False) -> None:
        self.folder = folder / "sefaria"
        self.url = url or os.environ.get("CHAT_DB_CATALOGUE_URL") or DEFAULT_URL
        self._refresh = refresh

    def search(self, text: str = "", category: str | None = None) -> pl.DataFrame:
        """One row per version whose title has every word of `text`: title, version, categories."""
        found = [entry for entry in self._in_category(category) if _has_words(entry.title, text)]
        rows = [(entry.title, entry.version, " / ".join(entry.categories)) for entry in found]
        schema = dict.fromkeys(["title", "version", "categories"], pl.String)
        return pl.DataFrame(rows, schema, orient="row").sort("title", "version")

    def download(
        self,
        titles: list[str],
        category: str | None = None,
        version: str | None = None,
        progress: Progress | None = None,
    ) -> list[Path]:
        """One version of each title, or of every work in the category if no title is given.

        A work always goes to the same file, so fetching another version of it replaces the first.
        Every name is checked before anything is downloaded.
        """
        if not titles and not category:
            raise ChatDbError("Name a title or a category to fetch. Search the catalogue to find one.")
        works: dict[str, list[_Entry]] = {}
        for entry in self._in_category(category):
            works.setdefault(entry.title, []).append(entry)
        wanted = dict.fromkeys(_title(title, list(works), category) for title in titles) or works
        chosen = [_version(works[title], version) for title in wanted]
        with _client() as client:
            return [self._download(client, entry, progress) for entry in chosen]

    def _download(self, client: httpx.Client, entry: _Entry, progress: Progress | None) -> Path:
        data = _get(client, entry.url, entry.title, progress)
        work = _json(data)
        if not isinstance(work, dict) or not isinstance(work.get("text"), list | dict):
            raise ChatDbError(f"What came for {entry.title} is not a text from Sefaria. Try again later.")
        path = self.folder / f"{_file_name(entry.title)}.json"
        _save(path, data)
        return path

    def _in_category(self, category: str | None) -> list[_Entry]:
        """The entries under a category's name, or under a path of names such as `Responsa/Rishonim`."""
        if not category:
            return self._entries
        wanted = {_folded(part) for part in category.split("/") if part.strip()}
        paths = {entry.categories for entry in self._entries}
        fitting = {path for path in paths if wanted <= set(map(_folded, path))}
        if not fitting or not wanted:
            known = {name for path in paths for name in path}
            raise ChatDbError(f"The catalogue has no category '{category}'. {did_you_mean(category, known)}")
        return [entry for entry in self._entries if entry.categories in fitting]

    @cached_property
    def _entries(self) -> list[_Entry]:
        # The leading dot keeps it from being taken for a text when the folder is ingested.
        cache = self.folder / f".catalogue-{of_text(self.url, 8)}.json"
        if not self._refresh and cache.is_file() and (entries := self._parse(cache.read_bytes())):
            return entries
        with _client() as client:
            data = _get(client, self.url, "the catalogue", None)
        if not (entries := self._parse(data)):
            raise ChatDbError(f"{self.url} is no catalogue with Hebrew 'books'. Check the address.")
        _save(cache, data)
        return entries

    def _parse(self, data: bytes) -> list[_Entry]:
        catalogue = _json(data)
        books = catalogue.get("books") if isinstance(catalogue, dict) else None
        entries = []
        for book in books if isinstance(books, list) else []:
            if not isinstance(book, dict) or not book.get("title") or not book.get("json_url"):
                continue
            version, categories = str(book.get("versionTitle") or ""), book.get("categories")
            if not is_translation(str(book.get("language")), version):
                names = tuple(map(str, categories)) if isinstance(categories, list) else ()
                entries.append(_Entry(str(book["title"]), version, names, self._address(book["json_url"])))
        return entries

    def _address(self, url: object) -> str:
        """The catalogue leaves its addresses unescaped, and a `?` or `#` in one is part of a title."""
        text = str(url)
        if text.endswith(".json") and re.search("[?#]", text):
            text = quote(text, safe="/:%,@")
        return text if "://" in text else urljoin(self.url, text)


def _folded(name: str) -> str:
    return " ".join(re.findall(r"\w+", re.sub("['’\"]", "", name.casefold())))


def _has_words(title: str, text: str) -> bool:
    folded = _folded(title)
    return all(word in folded for word in _folded(text).split())


def _title(wanted: str, titles: list[str], category: str | None) -> str:
    if wanted in titles:
        return wanted
    same = [title for title in titles if _folded(title) == _folded(wanted)]
    if len(same) == 1:
        return same[0]
    near = [f"'{title}'" for title in sorted(titles, key=len) if _has_words(title, wanted)]
    advice = f"Did you mean {some(near, 10)}?" if near else did_you_mean(wanted, titles)
    if re.search("[א-ת]", wanted):
        advice = "Its titles are in Latin letters, as on Sefaria's site."
    where = f" under {category}" if category else ""
    raise ChatDbError(f"The catalogue has no Hebrew text titled '{wanted}'{where}. {advice}")


def _version(entries: list[_Entry], wanted: str | None) -> _Entry:
    """The version asked for; else the only edition; else `merged`, which has every section."""
    editions = sorted(
        (entry for entry in entries if entry.version != "merged"), key=lambda each: each.version
    )
    if wanted:
        for entry in sorted(entries, key=lambda each: each.version != wanted):
            if _folded(entry.version) == _folded(wanted):
                return entry
        names = ", ".join(f"'{entry.version}'" for entry in entries)
        raise ChatDbError(f"{entries[0].title} has no Hebrew version '{wanted}'. It has {names}.")
    if len(editions) == 1:  # the same text as `merged`, and it states its licence
        return editions[0]
    return next((entry for entry in entries if entry.version == "merged"), None) or editions[0]


def _client() -> httpx.Client:
    return httpx.Client(timeout=TIMEOUT, follow_redirects=True, headers={"User-Agent": "chat-db"})


def _get(client: httpx.Client, url: str, what: str, progress: Progress | None) -> bytes:
    retrying = Retrying(
        retry=retry_if_exception(_may_pass),
        stop=stop_after_attempt(ATTEMPTS),
        wait=wait_exponential(FIRST_WAIT),
        reraise=True,
    )
    try:
        return retrying(_get_once, client, url, what, progress)
    except httpx.HTTPStatusError as error:
        status = error.response.status_code
        advice = "Try again later." if _may_pass(error) else "Check the address, or update the catalogue."
        raise ChatDbError(f"Could not download {what}: {url} answered {status}. {advice}") from None
    except (httpx.InvalidURL, httpx.UnsupportedProtocol, ValueError):
        raise ChatDbError(f"Could not download {what}: '{url}' is no http or https address.") from None
    except httpx.HTTPError as error:
        fault = "did not answer in time" if isinstance(error, httpx.TimeoutException) else "broke off"
        fault = "cannot be reached" if isinstance(error, httpx.ConnectError | httpx.ProxyError) else fault
        raise ChatDbError(
            f"Could not download {what}: {urlsplit(url).netloc} {fault}. Check the network and try again."
        ) from None


def _get_once(client: httpx.Client, url: str, what: str, progress: Progress | None) -> bytes:
    deadline = time.monotonic() + LONGEST_DOWNLOAD
    data = bytearray()
    with client.stream("GET", url) as response:
        response.raise_for_status()
        total = int(response.headers.get("Content-Length", 0))
        for chunk in response.iter_bytes():
            data += chunk
            if max(total, len(data)) > limits.FILE_BYTES:
                raise ChatDbError(
                    f"Could not download {what}: it is over the limit of {limits.FILE_BYTES // limits.MB} MB."
                )
            if time.monotonic() > deadline:
                raise ChatDbError(f"Could not download {what}: the connection is too slow. Try again later.")
            if progress:
                progress(what, response.num_bytes_downloaded, total)
    return bytes(data)


def _may_pass(error: BaseException) -> bool:
    if isinstance(error, httpx.HTTPStatusError):
        return error.response.status_code in (408, 429) or error.response.is_server_error
    return isinstance(error, httpx.TransportError) and not isinstance(error, httpx.UnsupportedProtocol)


def _json(data: bytes) -> object:
    try:
        return orjson.loads(data)
    except orjson.JSONDecodeError:
        return None


def _file_name(title: str) -> str:
    """A name that every system allows. The digest keeps apart titles that differ in case or marks alone."""
    return f"{re.sub('[^A-Za-z0-9]+', '-', title).strip('-')[:80]}-{of_text(title, 8)}"


def _save(path: Path, data: bytes) -> None:
    try:
        write_all(path.parent, {path.name: data})
    except OSError as error:
        raise ChatDbError(f"Could not save {path}: {error.strerror}. Check the disk and folder.") from None
