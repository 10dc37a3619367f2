"""Results to stdout, progress to stderr. Users' text is never read as markup or control codes."""

import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from typing import TYPE_CHECKING

import typer
from rich import box
from rich.console import Console
from rich.progress import Progress as ProgressBar
from rich.table import Table as RichTable
from rich.text import Text

from chat_db.progress import Progress

if TYPE_CHECKING:
    import polars as pl

    from chat_db.ingest.report import IngestReport
    from chat_db.studies.core.runs import Result

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
TABLE_ROWS = 2000


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


def say(text: str = "", *, err: bool = False) -> None:
    typer.echo(_CONTROL.sub(" ", text), err=err)


class TerminalProgress(Progress):
    """A bar on a terminal, and elsewhere a line now and then."""

    def say(self, message: str) -> None:
        say(message, err=True)

    @contextmanager
    def task(self, title: str, total: float) -> Iterator[Callable[[float], None]]:
        if sys.stderr.isatty():
            with ProgressBar(console=Console(stderr=True), transient=True) as bar:
                task = bar.add_task(title.replace("[", r"\["), total=total or None)
                yield lambda amount: bar.advance(task, amount)
            return
        self.say(f"{title}...")
        done, last = 0.0, time.monotonic()

        def advance(amount: float) -> None:
            nonlocal done, last
            done += amount
            if total and time.monotonic() - last > 10:
                last = time.monotonic()
                self.say(f"{title}... {done / total:.0%}")

        yield advance


def _cell(value: object, digits: str) -> str:
    if isinstance(value, float):
        return format(value, digits)
    if isinstance(value, list):
        return ", ".join(_cell(each, digits) for each in value)
    return "" if value is None else _CONTROL.sub(" ", str(value))


def show_table(
    frame: "pl.DataFrame", title: str = "", rows: int | None = None, digits: str = ".3f", further: int = 0
) -> None:
    table = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name, kind in frame.schema.items():
        table.add_column(Text(name), justify="right" if kind.is_numeric() else "left", overflow="fold")
    for row in frame.slice(0, rows).iter_rows():
        table.add_row(*(Text(_cell(value, digits)) for value in row))
    if title:
        say(f"\n{title}\n")
    console = Console(width=None if sys.stdout.isatty() else 10_000)
    with console.capture() as drawn:
        console.print(table)
    typer.echo("\n".join(line.rstrip() for line in drawn.get().splitlines()))
    if further := further + len(frame) - table.row_count:
        say(f"... and {further:,} more rows")


def show_rows(frames: "Iterable[pl.DataFrame]", format: Format) -> None:
    """Prints the batches of a result as they come."""
    from chat_db.outputs.text import flat, for_json

    batches = iter(frames)
    first = next(batches)
    if format == Format.json:
        sys.stdout.write(for_json(first).write_json()[:-1])
        for frame in batches:
            sys.stdout.write("," + for_json(frame).write_json()[1:-1])
        typer.echo("]")
    elif format == Format.csv:
        sys.stdout.write(flat(first).write_csv() if first.width else "")
        for frame in batches:
            sys.stdout.write(flat(frame).write_csv(include_header=False))
    else:
        further = sum(map(len, batches))
        if first.width:
            show_table(first, rows=TABLE_ROWS, digits=".6g", further=further)


def show_ingest(report: "IngestReport", rows: int | None = 40) -> None:
    """Shows what was read, and exits with status 1 if anything was not."""
    if len(report.works):
        show_table(report.works, rows=rows)
        say()
    say(report.summary())
    for note in report.notes:
        say(f"Note: {note}")
    for problem in report.problems:
        say(f"Problem: {problem.address}: {problem.cause}", err=True)
    if report.problems:
        raise typer.Exit(1)


def show_result(result: "Result") -> None:
    say(result.finding)
    for exhibit in result.exhibits():
        if rows := getattr(exhibit, "rows_in_terminal", 0):
            show_table(exhibit.frame, exhibit.title, rows)
    say()
    for note in result.notes:
        say(f"Note: {note}")
    for chart in result.charts:
        if chart.suffix == ".png":
            say(f"Chart: {chart} (and .svg)")
    say(f"Saved as study '{result.name}'.")
