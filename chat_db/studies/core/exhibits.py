"""What a study has to show, as data. The terminal, the report and the chart files each render it."""

from dataclasses import dataclass, field
from typing import Any

import polars as pl

from chat_db.wording import CLOSES, OPENS


def lead(to: str, **where: Any) -> pl.Expr:
    """The column `lead`, which says where a row's passages are. The arguments are columns or expressions.

    | to       | takes                                                                 |
    | texts    | name: of works, parts, stretches, authors or witnesses; witness       |
    | place    | document_id, position, last_position                                  |
    | sample   | document_id, sample                                                   |
    | samples  | any of the columns work, model, actual and predicted of `predictions` |
    | parallel | parallel                                                              |
    | search   | term, family, and the other arguments of the concordance              |
    """
    return pl.struct(to=pl.lit(to), **where).struct.json_encode().alias("lead")


def label(pattern: str, *names: str | pl.Expr) -> pl.Expr:
    """A chart's label of several names, each in its own direction."""
    return pl.format(pattern.replace("{}", f"{OPENS}{{}}{CLOSES}"), *names)


@dataclass(frozen=True)
class Table:
    """A table for people. A report links each cell of `feature` or `features` (a list) to its concordance,
    at the level that `family` implies: a column of that name, or else the field."""

    title: str
    frame: pl.DataFrame
    family: str = "words"
    rows_in_terminal: int = 25  # 0 shows it in reports only
    leads: pl.DataFrame = field(
        default_factory=pl.DataFrame
    )  # where the cells of its columns of these names lead


@dataclass(frozen=True)
class Chart:
    """Any frame may also have a `lead` for each row."""

    name: str  # part of its file name
    title: str
    frame: pl.DataFrame


@dataclass(frozen=True)
class Curves(Chart):
    """Lines. Columns: panel, series, x, y, and optionally series_lead. Series are in order of interest."""

    x_label: str = ""
    y_label: str = ""
    highlight: list[str] = field(default_factory=list)
    chance: float | None = None


@dataclass(frozen=True)
class Bars(Chart):
    """Horizontal bars of figures from 0 to 1. Columns: label, value, and optionally low, high, group."""

    x_label: str = ""
    marks: dict[str, float] = field(default_factory=dict)  # named vertical lines


@dataclass(frozen=True)
class Rates(Chart):
    """Figures with intervals. Columns: label, rate, low, high.

    The figures behind each are in the lists work, points and point_leads.
    """

    x_label: str = ""
    y_label: str = ""


@dataclass(frozen=True)
class Shares(Chart):
    """Bars that are divided to a total of 1. Columns: label, part, value."""

    x_label: str = ""


@dataclass(frozen=True)
class Grid(Chart):
    """A shaded matrix. Columns: row, column, shade (0 to 1), text."""

    x_label: str = ""
    y_label: str = ""
    scale: str = ""  # what a shade is a share of
    lightest: float = 0  # the share that a shade of 0 stands for


@dataclass(frozen=True)
class Strips(Chart):
    """The class of each sample along its work. Columns: work, place, passage, class, score."""

    neutral: list[str] = field(default_factory=list)  # the classes to draw in light and in dark grey


@dataclass(frozen=True, kw_only=True)
class Along(Chart):
    """A work by the places of its words. Columns: first, last, group; one row per stretch."""

    marks: pl.DataFrame  # place, probability, and for a seam low and high
    threshold: float
    lines: list[int]  # where the printing changes
    rows: pl.DataFrame  # label, values: a word's rates in equal bins
    passages: pl.DataFrame  # passage, place


@dataclass(frozen=True)
class Tree(Chart):
    """A dendrogram. Columns: label, group; one row per leaf."""

    linkage: list[list[float]] = field(default_factory=list)  # as scipy has it
    x_label: str = ""
    legend: str = ""
    supports: list[float] = field(default_factory=list)  # of each join, if they are known
    firm: float = 0  # a join with less support is drawn faintly


@dataclass(frozen=True)
class Map(Chart):
    """Points in a plane. Columns: label (null for none), group, x, y."""

    x_label: str = ""
    y_label: str = ""
    legend: str = ""
    has_one_scale: bool = True  # on both axes, so that distances can be read


@dataclass(frozen=True)
class Unrooted(Chart):
    """A tree without a root. Columns: witnesses (those on one side), length, support; one row per branch."""

    firm: float = 0  # a branch with less support is drawn faintly


@dataclass(frozen=True, kw_only=True)
class Dots(Chart):
    """Stretches by their places in two works. Columns: x, y, width, height, words, kind."""

    works: list[str]
    lengths: list[int]
    passages: list[pl.DataFrame]  # passage, place


@dataclass(frozen=True)
class Synopsis:
    """Texts word under word, in reading order. A row without a cell at a place has a lacuna there.

    Columns: section, place, row, label, reading, difference, document_id, position.
    """

    title: str
    frame: pl.DataFrame


Exhibit = Table | Chart | Synopsis
