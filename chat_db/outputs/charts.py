"""Turns a study's charts into figures and files."""

import io
import textwrap
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from chat_db.outputs import landscapes, plots
from chat_db.outputs.files import file_stem, replacing
from chat_db.studies import exhibits
from chat_db.studies.exhibits import Chart
from chat_db.studies.runs import Result

DRAWERS: dict[type[Chart], Callable[[Figure, Any], None]] = {
    exhibits.Curves: plots.curves,
    exhibits.Bars: plots.bars,
    exhibits.Shares: plots.shares,
    exhibits.Grid: plots.grid,
    exhibits.Strips: plots.strips,
    exhibits.Tree: landscapes.tree,
    exhibits.Map: landscapes.style_map,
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
_SAVING: dict[str, Any] = {"png": {"pil_kwargs": {"compress_level": 3}}, "svg": {"metadata": {"Date": None}}}
_DRAWING = threading.Lock()  # matplotlib's settings are global


def render(chart: Chart, *formats: str) -> list[bytes]:
    """The chart as the content of a file in each format: png or svg."""
    with _DRAWING, matplotlib.rc_context(STYLE):
        figure = Figure(layout="constrained")
        DRAWERS[type(chart)](figure, chart)
        title = textwrap.fill(chart.title, int(figure.get_figwidth() * 9.5))
        figure.suptitle(plots.left_to_right(title), fontsize=12, fontweight="bold")
        ConstrainedLayoutEngine().execute(figure)  # once for all formats
        figure.set_layout_engine(None)
        contents = []
        for format in formats:
            buffer = io.BytesIO()
            figure.savefig(buffer, format=format, dpi=200, **_SAVING[format])
            contents.append(buffer.getvalue())
        return contents


def save_charts(result: Result, folder: Path) -> list[Path]:
    """Writes each chart as PNG and SVG, in place of those of the study's earlier runs."""
    folder.mkdir(parents=True, exist_ok=True)
    written = []
    for chart in result.exhibits():
        if isinstance(chart, Chart):
            for format, content in zip(("png", "svg"), render(chart, "png", "svg"), strict=True):
                written.append(folder / f"{file_stem(result.name)}.{chart.name}.{format}")
                with replacing(written[-1]) as draft:
                    draft.write_bytes(content)
    return written
