"""Sefaria's catalogue: search it by title or category, and download Hebrew texts from it."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import quote, urljoin

import orjson
import polars as pl

from chat_db.digests import of_text
from chat_db.errors import ChatDbError, did_you_mean
from chat_db.files import write_all
from chat_db.readers import sefaria_schemas
from chat_db.readers.model import Problem
from chat_db.readers.names import some
from chat_db.readers.sefaria_json import merged_from
from chat_db.readers.sefaria_sections import is_translation, translations
from chat_db.sefaria.client import Client, NotFoundError, Progress

DEFAULT_URL = "https://raw.githubusercontent.com/Sefaria/Sefaria-Export/master/books.json"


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
    ) -> tuple[list[Path], list[Problem]]:
        """One version of each title, or of every work in the category if no title is given; and those that failed.

        A work always goes to the same file, so fetching another version of it replaces the first.
        Every name is checked before anything is downloaded.
        """
        if not titles and not category:
            raise ChatDbError("Name a title or a category to fetch. Search the catalogue to find one.")
        works: dict[str, list[_Entry]] = {}
        for entry in self._in_category(category):
            works.setdefault(entry.title, []).append(entry)
        named = list(dict.fromkeys(_title(title, list(works), category) for title in titles))
        for title in named:
            _versions(works[title], version)
        paths, problems, waiting = [], [], named or list(works)
        with Client() as client:
            while waiting:
                title = waiting.pop(0)
                try:
                    paths.append(self._download(client, _versions(works[title], version), progress))
                except ChatDbError as error:
                    problems.append(Problem(title, str(error)))
                    if client.has_given_up and waiting:
                        problems.append(
                            Problem(some(waiting), "Not tried, as the server fails. Fetch again later.")
                        )
                        break
        if not paths and len(problems) == 1:
            raise ChatDbError(problems[0].cause)
        return paths, problems

    def _download(self, client: Client, entries: list[_Entry], progress: Progress | None) -> Path:
        """The first of the versions that has no translation merged into it."""
        for entry in entries:
            data = client.get(entry.url, entry.title, progress)
            work = _json(data)
            if not isinstance(work, dict) or not isinstance(work.get("text"), list | dict):
                raise ChatDbError(f"What came for {entry.title} is not a text from Sefaria. Try again later.")
            if not translations(merged_from(work)):
                break
        if isinstance(work["text"], dict):
            self._download_schema(client, entry)
        path = self.folder / f"{_file_name(entry.title)}.json"
        _save(path, data)
        return path

    def _download_schema(self, client: Client, entry: _Entry) -> None:
        """It lies beside the folder `json`. If there is none, ingest says what that means."""
        names = sefaria_schemas.file_names(entry.title)
        base = entry.url.partition("/json/")[0]
        for each in names if base != entry.url else []:
            with suppress(NotFoundError):
                data = client.get(
                    f"{base}/{sefaria_schemas.FOLDER}/{quote(each)}", f"the schema of {entry.title}"
                )
                if isinstance(schema := _json(data), dict) and "schema" in schema:
                    _save(self.folder / sefaria_schemas.FOLDER / names[0], data)
                return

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
        with Client() as client:
            data = client.get(self.url, "the catalogue")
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


def _versions(entries: list[_Entry], wanted: str | None) -> list[_Entry]:
    """The version asked for. Else the only edition, or `merged`, which has every section, before the editions."""
    editions = sorted(
        (entry for entry in entries if entry.version != "merged"), key=lambda each: each.version
    )
    if wanted:
        for entry in sorted(entries, key=lambda each: each.version != wanted):
            if _folded(entry.version) == _folded(wanted):
                return [entry]
        names = ", ".join(f"'{entry.version}'" for entry in entries)
        raise ChatDbError(f"{entries[0].title} has no Hebrew version '{wanted}'. It has {names}.")
    if len(editions) == 1:  # the same text as `merged`, and it states its licence
        return editions
    return [entry for entry in entries if entry.version == "merged"] + editions


def _json(data: bytes) -> Any:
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
