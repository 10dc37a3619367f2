"""What readers are given and what they return. They know files and nothing of SQL."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path


@dataclass(frozen=True)
class ReadOptions:
    """How to split and label files. Saved with each ingested path, so plain JSON values only."""

    labels: dict[str, str] = field(default_factory=dict)  # given to every file; metadata.csv wins
    folder_labels: list[str] = field(default_factory=list)  # the label that each folder level gives
    stylo_names: bool = False  # Author_Title.txt
    split: str | None = None  # "headings", "none", or what a line that opens a document starts with
    drop_brackets: bool = False
    all_versions: bool = False  # every Hebrew version of a Sefaria work, each as a witness


@dataclass(frozen=True)
class SourceFile:
    """One file to read, on disk or inside an archive."""

    path: Path  # absolute
    members: tuple[str, ...] = ()  # the way into the archive at `path`, outermost first
    labels: dict[str, str] = field(default_factory=dict)  # from metadata, options and names
    size: int = 0
    stamp: str = ""  # cheap to get, and differs whenever the content may have changed
    blanks: tuple[str, ...] | None = (
        None  # the columns that its row of metadata leaves empty; None without a row
    )
    schema: "SourceFile | None" = None  # names the sections of a work from Sefaria

    @cached_property
    def address(self) -> str:
        return str(self.path.joinpath(*self.members))

    @property
    def name(self) -> str:
        return self.members[-1].rpartition("/")[2] if self.members else self.path.name


@dataclass(frozen=True)
class Problem:
    """Something that was not read, or not as its owner meant it: where, why, and what to do."""

    address: str
    cause: str


@dataclass
class Listing:
    """Everything under the paths given. Each file is in `files`, `problems` or `notes`."""

    files: list[SourceFile] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)  # these set the exit status
    notes: list[str] = field(default_factory=list)  # choices made for the user
    passed_over: dict[str, str] = field(default_factory=dict)  # why notes leave a file out, by its address


@dataclass(frozen=True)
class Document:
    """A responsum, passage, chapter or whole plain file, as text without markup."""

    text: str
    passage: str | None = None
    labels: dict[str, str] = field(default_factory=dict)  # a table row's own columns; these win


@dataclass(frozen=True)
class Book:
    """The content of one file."""

    documents: list[Document]
    labels: dict[str, str] = field(default_factory=dict)  # what the file says of itself; these yield
    expansions: list[tuple[int, str, str]] = field(default_factory=list)  # document index, abbr, expan
    notes: list[str] = field(default_factory=list)  # what the user should know of how it was read
    is_page: bool = False  # one of a folder of pages, which together are a work
