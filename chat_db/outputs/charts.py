"""Turns a study's charts into figures and files."""

import io
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.layout_engine import ConstrainedLayoutEngine

from chat_db.files import file_stem
from chat_db.outputs import along, landscapes, lettering, plots, rates, textual
from chat_db.outputs.spots import Canvas, Spot
from chat_db.studies.core import exhibits
from chat_db.studies.core.exhibits import Chart

DRAWERS: dict[type[Chart], Callable[[Canvas, Any], None]] = {
    exhibits.Curves: plots.curves,
    exhibits.Bars: plots.bars,
    exhibits.Rates: rates.rates,
    exhibits.Shares: plots.shares,
    exhibits.Grid: plots.grid,
    exhibits.Strips: plots.strips,
    exhibits.Along: along.along,
    exhibits.Tree: landscapes.tree,
    exhibits.Map: landscapes.style_map,
    exhibits.Dots: textual.dots,
    exhibits.Unrooted: textual.unrooted,
}

STYLE: dict[Any, Any] = {
    "font.family": "DejaVu Sans",  # ships with matplotlib, and has Hebrew
    "font.size": 10,
    "text.parse_math": False,  # a title with a dollar sign stays text
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10.5,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "svg.hashsalt": "chat-db",
}
_SAVING: dict[str, Any] = {  # ingest knows a chart by its maker
    "svg": {"metadata": {"Date": None, "Creator": "chat-db"}},
    "png": {"metadata": {"Software": "chat-db"}, "pil_kwargs": {"compress_level": 3}},
}
STALE = "STALE: run the study again before you cite this"
_DRAWING = threading.Lock()  # matplotlib's settings are global


@contextmanager
def _drawn(chart: Chart, is_stale: bool) -> Iterator[Canvas]:
    with _DRAWING, matplotlib.rc_context(STYLE):
        figure = Canvas()
        DRAWERS[type(chart)](figure, chart)
        title = lettering.lines(chart.title, int(figure.get_figwidth() * 9))
        figure.set_figheight(figure.get_figheight() + 0.2 * title.count("\n"))
        ink = "#9c3a00" if is_stale else "black"
        figure.suptitle(f"{STALE}\n" * is_stale + title, fontsize=12, fontweight="bold", color=ink)
        ConstrainedLayoutEngine().execute(figure)  # once for all formats
        figure.set_layout_engine(None)
        yield figure


def render(chart: Chart, *formats: str, is_stale: bool = False) -> list[bytes]:
    """The chart as the content of a file in each format: png or svg."""
    with _drawn(chart, is_stale) as figure:
        contents = []
        for format in formats:
            buffer = io.BytesIO()
            figure.savefig(buffer, format=format, dpi=200, **_SAVING[format])
            contents.append(buffer.getvalue())
        return contents


def spots(chart: Chart, is_stale: bool = False) -> list[Spot]:
    with _drawn(chart, is_stale) as figure:
        return figure.spots()


def pictures(study: str, shown: Iterable[object], is_stale: bool = False) -> dict[str, bytes]:
    """The charts among a study's exhibits as PNG and SVG, by the names of their files."""
    return {
        file_name(study, chart, format): content
        for chart in shown
        if isinstance(chart, Chart)
        for format, content in zip(_SAVING, render(chart, *_SAVING, is_stale=is_stale), strict=True)
    }


def file_name(study: str, chart: Chart, format: str) -> str:
    return f"{file_stem(study)}.{chart.name}.{format}"
