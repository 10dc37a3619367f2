"""Draws the tree and the map of works. A group has a colour and a shape, so that many stay apart."""

from dataclasses import dataclass
from itertools import product

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.text import Text
from scipy.cluster.hierarchy import dendrogram

from chat_db.outputs import lettering
from chat_db.outputs.plots import DARK_GREY, GREY, PALETTE, add_legend
from chat_db.outputs.spots import Canvas
from chat_db.studies.core.exhibits import Map, Tree

SHAPES = "osD^vPX"  # one fewer than the colours, so that no combination comes twice in 56
MIDDLE_GREY = "#8a8a8a"
MAX_GROUPS = 30
MAX_NAMED = 70
NO_GROUP, SMALL_GROUPS = "(none)", "(others)"


@dataclass(frozen=True)
class Look:
    colour: str
    shape: str


def _looks(frame: pl.DataFrame) -> tuple[list[Look], dict[str, Look]]:
    """Each row's look, and the legend."""
    groups = frame["group"]
    counts = groups.drop_nulls().value_counts().sort("count", "group", descending=[True, False])
    known = {
        name: Look(PALETTE[place % len(PALETTE)], SHAPES[place % len(SHAPES)])
        for place, name in enumerate(counts["group"].head(MAX_GROUPS))
    }
    legend = dict(sorted(known.items()))
    if len(counts) > MAX_GROUPS:
        legend[SMALL_GROUPS] = Look(GREY, "p")
    if groups.has_nulls():
        legend[NO_GROUP] = Look(DARK_GREY, "*")
    looks = [legend[NO_GROUP] if name is None else known.get(name) or legend[SMALL_GROUPS] for name in groups]
    return looks, legend if known else {}


def _size(look: Look) -> float:
    return 10 if look.shape == "*" else 7


def _legend(figure: Canvas, legend: dict[str, Look], title: str) -> None:
    if legend:
        marks = [
            Line2D([], [], color=look.colour, marker=look.shape, markersize=_size(look), linestyle="")
            for look in legend.values()
        ]
        add_legend(figure, marks, legend, title)


def tree(figure: Canvas, chart: Tree) -> None:
    looks, legend = _looks(chart.frame)
    axis = figure.subplots()
    drawn = dendrogram(np.array(chart.linkage), no_plot=True)
    spots = {leaf: (0.0, float(row)) for row, leaf in enumerate(drawn["leaves"])}
    for number, (first, second, height, _) in enumerate(chart.linkage):
        (left, upper), (other_left, lower) = spots[int(first)], spots[int(second)]
        spots[len(looks) + number] = height, (upper + lower) / 2
        support = (
            chart.supports[number] if number < len(chart.supports) - 1 else None
        )  # the root always holds
        is_faint = support is not None and support < chart.firm
        ink, line = (MIDDLE_GREY, (0, (3, 2))) if is_faint else (DARK_GREY, "-")
        axis.plot(
            [left, height, height, other_left],
            [upper, upper, lower, lower],
            color=ink,
            linestyle=line,
            linewidth=1,
        )
        if support is not None:
            box = {"facecolor": "white", "linewidth": 0, "pad": 0.8}
            axis.text(
                height,
                (upper + lower) / 2,
                f"{100 * support:.0f}",
                size=7,
                c=ink,
                ha="center",
                va="center",
                bbox=box,
            )
    labels = []
    for row, leaf in enumerate(drawn["leaves"]):
        look = looks[leaf]
        axis.plot(
            0, row, color=look.colour, marker=look.shape, markersize=_size(look), clip_on=False, zorder=3
        )
        name, group = chart.frame.select("label", "group").row(leaf)
        labels.append(lettering.name(name) + f"  ({lettering.name(group)})" * (group not in (None, name)))
        figure.mark_row(axis, row, name, chart.frame.row(leaf, named=True).get("lead"))
    figure.set_size_inches(
        max(10, 5.5 + 9 * lettering.LETTER * lettering.width(labels)), 2.4 + 0.23 * len(looks)
    )
    axis.set_yticks(range(len(labels)), labels, fontsize=9)
    axis.yaxis.tick_right()
    axis.tick_params(axis="y", length=0, pad=9)
    axis.spines["left"].set_visible(False)
    top = max(row[2] for row in chart.linkage) or 1
    key = f"\nA number is the percentage of resampled trees with that group; dashed is under {chart.firm:.0%}"
    axis.set(
        xlim=(top * 1.03, 0),
        ylim=(len(labels) - 0.3, -0.7),
        xlabel=chart.x_label + key * bool(chart.supports),
    )
    _legend(figure, legend, chart.legend)


def style_map(figure: Canvas, chart: Map) -> None:
    looks, legend = _looks(chart.frame)
    named = chart.frame["label"].count() <= MAX_NAMED
    width = 12.5 if len(looks) > 15 else 9
    figure.set_size_inches(width, 0.72 * width + 0.2)
    axis = figure.subplots()
    points = chart.frame.select("x", "y").to_numpy()
    for look in dict.fromkeys(looks):
        axis.plot(
            *points[[each == look for each in looks]].T,
            color=look.colour,
            marker=look.shape,
            markersize=_size(look) * (1.1 if named else 0.7),
            markeredgecolor="white",
            markeredgewidth=0.4,
            linestyle="",
            zorder=3,
        )
    for point in chart.frame.to_dicts():
        figure.mark_point(axis, point["x"], point["y"], point["label"] or point["group"], point.get("lead"))
    unnamed = "" if named else f"; more than {MAX_NAMED} works are not named"
    axis.set(xlabel=chart.x_label + unnamed, ylabel=chart.y_label)
    axis.margins(0.13)
    if chart.has_one_scale:
        axis.set_aspect("equal", adjustable="datalim")
    _legend(figure, legend, chart.legend)
    if named:
        figure.suptitle(chart.title)  # holds the title's room while the names are placed
        _name_points(figure, axis, points, chart.frame)


def _name_points(figure: Canvas, axis: Axes, points: np.ndarray, frame: pl.DataFrame) -> None:
    """Puts each name at the nearest place that is free of names and points, with a line if that is far."""
    names = frame["label"].to_list()
    texts = [Text(text=lettering.name(name or "", 34), fontsize=8.5, figure=figure) for name in names]
    figure.draw_without_rendering()
    unit = figure.dpi / 72
    spots = axis.transData.transform(points) / unit
    edges = np.array(axis.get_window_extent().extents) / unit
    taken = np.hstack([spots - 4.5, spots + 4.5])
    angles = np.radians([0, 180, 90, 270, *(step for step in range(15, 360, 15) if step % 90)])
    reach, turn = np.array(list(product(range(8, 330, 6), angles))).T
    ways = np.column_stack([np.cos(turn), np.sin(turn)])
    crowding = (np.linalg.norm(spots[:, None] - spots, axis=2) < 45).sum(axis=1)
    lines = np.empty((0, 2))  # points along the lines drawn so far
    for each in (each for each in np.argsort(-crowding, kind="stable") if names[each]):
        half = np.array(texts[each].get_window_extent().size) / unit / 2 + [2, 1]
        anchors = spots[each] + reach[:, None] * ways
        centres = anchors + half * np.clip(ways * 2, -1, 1)
        boxes = np.hstack([centres - half, centres + half])
        paths = spots[each] + np.linspace(0, 1, 14)[:, None, None] * (anchors - spots[each])
        outside = (boxes[:, :2] < edges[:2]).any(axis=1) | (boxes[:, 2:] > edges[2:]).any(axis=1)
        others = np.delete(taken, each, axis=0)
        crossed = np.any([_touching(np.hstack([step, step]), others) for step in paths[1:]], axis=0)
        crossed |= _touching(boxes, np.hstack([lines, lines]))
        best = np.argmin(reach + 60 * crossed + 1e4 * (_touching(boxes, taken) | outside))
        taken = np.vstack([taken, boxes[best]])
        at = {"xy": points[each], "textcoords": "offset points"}
        text = axis.annotate(
            texts[each].get_text(),
            xytext=centres[best] - spots[each],
            ha="center",
            va="center",
            fontsize=8.5,
            **at,
        )
        text.set_in_layout(False)
        figure.mark_text(text, frame.row(int(each), named=True).get("lead"))
        if reach[best] > 8 or crowding[each] > 1:
            line = {"arrowstyle": "-", "color": "#999999", "linewidth": 0.6, "shrinkA": 0, "shrinkB": 0}
            axis.annotate(
                "", xytext=anchors[best] - spots[each], arrowprops=line, zorder=2, **at
            ).set_in_layout(False)
            lines = np.vstack([lines, paths[:, best]])


def _touching(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    a, b = boxes.T[:, :, None], others.T[:, None, :]
    return ((a[0] < b[2]) & (b[0] < a[2]) & (a[1] < b[3]) & (b[1] < a[3])).any(axis=1)
