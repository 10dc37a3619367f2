"""A folder of texts as one long row of tokens."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from chat_db import readers
from chat_db.errors import ChatDbError
from chat_db.hebrew.context.features import Indexes, Text
from chat_db.hebrew.tokeniser import encode
from chat_db.readers.model import ReadOptions


@dataclass(frozen=True)
class Library:
    text: Text
    forms: pl.Series
    documents: pl.DataFrame  # work, and document: its place in the work, from 1

    @classmethod
    def read(cls, folders: list[Path], is_wanted: Callable[[str], bool]) -> "Library":
        """The works whose title is wanted. Of several files with one title, the first is read."""
        works = {}
        for folder in folders:
            files = readers.find(folder, ReadOptions()).files if folder.exists() else []
            for file in sorted(files, key=lambda each: each.address):
                try:
                    book = readers.read(file, readers.load(file), ReadOptions())
                except ChatDbError as problem:
                    raise ChatDbError(f"{file.address}: {problem}") from None
                title = (book.labels | file.labels).get("work", file.path.stem)
                if is_wanted(title) and title not in works:
                    works[title] = encode(pl.Series([each.text for each in book.documents], dtype=pl.String))
        if not works:
            raise ChatDbError(f"{folders[0]} has no text to learn from. Name a folder of Hebrew works.")
        every = pl.concat(each.forms for each in works.values())
        forms = every.unique().sort()
        ends = np.cumsum([len(each.forms) for each in works.values()])
        numbers = np.split(every.rank("dense").to_numpy() - 1, ends[:-1])
        codes = [own[each.codes] for own, each in zip(numbers, works.values(), strict=True)]
        lengths = [np.diff(each.bounds) for each in works.values()]
        text = Text(
            np.concatenate(codes).astype(np.int32),
            np.concatenate([each.editorial for each in works.values()]),
            np.append(0, np.concatenate(lengths).cumsum()),
        )
        titles = pl.DataFrame({"work": np.repeat(list(works), [len(each) for each in lengths])})
        return cls(text, forms, titles.with_columns(document=pl.int_range(1, pl.len() + 1).over("work")))

    def checksum(self) -> str:
        return hashlib.sha256(" ".join(self.forms).encode() + self.text.codes.tobytes()).hexdigest()[:16]

    def locate(self, places: Indexes) -> pl.DataFrame:
        """The `work`, `document` and `position` of tokens."""
        documents = np.searchsorted(self.text.bounds, places, side="right") - 1
        return self.documents[documents].with_columns(position=places - self.text.bounds[documents] + 1)

    def tokens(self, forms: pl.DataFrame) -> pl.DataFrame:
        """The `place` and `work` of each token that has one of the distinct forms, with the form's row."""
        coded = self.forms.to_frame("form").with_row_index("code").join(forms, on="form")
        is_wanted = np.zeros(len(self.forms), bool)
        is_wanted[coded["code"].to_numpy()] = True
        places = np.flatnonzero(is_wanted[self.text.codes])
        found = self.locate(places).select(
            "work", place=places, code=self.text.codes[places].astype(np.uint32)
        )
        return found.join(coded, on="code", maintain_order="left").drop("code")
