"""Draws each kind of chart. Colours are safe for colour-blind readers, and never the only cue."""

from collections.abc import Iterable
from itertools import cycle

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from chat_db.studies.core.exhibits import Bars, Curves, Grid, Shares, Strips

PALETTE = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#332288", "#000000"]
MARKERS = "osD^vPX<>"
GREY, DARK_GREY = "#c4c4c4", "#5c5c5c"
NAMED_CURVES = 8
MAX_ROWS = 40


def left_to_right(text: str) -> str:
    """Keeps the parts of an English line in order when it opens with a Hebrew name."""
    return "\u200e" + text


def short(name: object, width: int = 38) -> str:
    text = str(name)
    return text if len(text) <= width else text[: width - 13] + "…" + text[-12:]


def colours(names: Iterable[str]) -> dict[str, str]:
    return dict(zip(dict.fromkeys(names), cycle(PALETTE), strict=False))


def _spread(heights: list[float], gap: float, top: float) -> np.ndarray:
    """Heights for labels: near those given, but at least `gap` apart and no higher than `top`."""
    order = np.argsort(heights)
    placed = np.array(heights)[order]
    for _ in range(200):
        crowding = np.maximum(gap - np.diff(placed), 0) / 2
        placed += np.append(0, crowding) - np.append(crowding, 0)
        placed = np.minimum(placed, top)
    return placed[np.argsort(order)]


def curves(figure: Figure, chart: Curves) -> None:
    panels = chart.frame.partition_by("panel", maintain_order=True)
    names = chart.frame["series"].unique(maintain_order=True).to_list()
    named = list(dict.fromkeys(chart.highlight + names))[:NAMED_CURVES]
    colour = colours(chart.highlight or named)
    figure.set_size_inches(11.5 if len(panels) > 1 else 8.5, 5.4)
    axes = figure.subplots(1, len(panels), sharey=True, squeeze=False, width_ratios=[3, 2][: len(panels)])[0]
    floor = min(chart.chance or 1.0, *chart.frame["y"]) - 0.03
    for axis, panel in zip(axes, panels, strict=True):
        ends = {}
        for (name,), line in panel.group_by("series", maintain_order=True):
            style = {"color": GREY, "linewidth": 0.8, "zorder": 1}
            if name in named:
                style = {
                    "color": colour.get(name, DARK_GREY),
                    "linewidth": 2.4 if name in colour else 1.1,
                    "marker": MARKERS[named.index(name)],
                    "markersize": 5.5 if name in colour else 4,
                    "zorder": 3 if name in colour else 2,
                }
                ends[name] = line["x"][-1], line["y"][-1]
            axis.plot(line["x"], line["y"], **style)
        if chart.chance is not None:
            axis.axhline(chart.chance, color=DARK_GREY, linestyle=":", linewidth=1)
            axis.text(
                0.01, chart.chance + 0.004, "chance", transform=axis.get_yaxis_transform(), color=DARK_GREY
            )
        axis.set(title=panel["panel"][0], xlabel=chart.x_label, ylim=(floor, 1.015))
        axis.xaxis.set_major_locator(MaxNLocator(integer=True))
        axis.grid(axis="y")
        if axis is axes[0]:
            heights = _spread([y for _, y in ends.values()], (1 - floor) * 0.05, 1.0)
            for (name, end), height in zip(ends.items(), heights, strict=True):
                axis.annotate(
                    short(name),
                    end,
                    xytext=(1.02, height),
                    textcoords=axis.get_yaxis_transform(),
                    va="center",
                    color=colour.get(name, DARK_GREY),
                    fontweight="bold" if name in chart.highlight else "normal",
                    arrowprops={"arrowstyle": "-", "color": GREY, "relpos": (0, 0.5), "shrinkB": 4},
                )
    if len(names) > len(named):
        axes[0].set_title(f"{axes[0].get_title()} ({len(names) - len(named)} more in light grey)")
    axes[0].set_ylabel(chart.y_label)
    axes[0].yaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def _rows(figure: Figure, labels: list[str], x_label: str) -> Axes:
    """Axes from 0 to 1, with a row for each label from the top down."""
    figure.set_size_inches(9, 1.9 + 0.34 * len(labels))
    axis = figure.subplots()
    axis.set_yticks(range(len(labels)), [left_to_right(short(label, 56)) for label in labels])
    axis.set(xlim=(0, 1), ylim=(len(labels) - 0.4, -0.6), xlabel=x_label)
    axis.tick_params(axis="y", length=0)
    axis.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return axis


def legend(figure: Figure, colour: dict[str, str]) -> None:
    patches = [Patch(color=each) for each in colour.values()]
    figure.legend(
        patches, [short(name, 28) for name in colour], loc="outside lower center", ncols=min(len(colour), 4)
    )


def bars(figure: Figure, chart: Bars) -> None:
    frame = chart.frame.head(MAX_ROWS)
    cut = f" (first {MAX_ROWS} of {len(chart.frame)})" if len(chart.frame) > MAX_ROWS else ""
    axis = _rows(figure, frame["label"].to_list(), chart.x_label + cut)
    groups = frame.get_column("group", default=pl.Series([""] * len(frame)))
    colour = colours(groups)
    axis.barh(range(len(frame)), frame["value"], height=0.62, color=[colour[each] for each in groups])
    for row, bar in enumerate(frame.iter_rows(named=True)):
        if bar.get("low") is not None:
            axis.plot([bar["low"], bar["high"]], [row, row], color="black", linewidth=1.2, marker="|")
        axis.text(1.015, row, f"{bar['value']:.1%}", va="center")
    for name, place in chart.marks.items():
        axis.axvline(place, color="black", linestyle=":", linewidth=1.2)
        axis.text(
            place, 1.01, name, transform=axis.get_xaxis_transform(), ha="center", va="bottom", fontsize=9
        )
    axis.grid(axis="x")
    if len(colour) > 1:
        legend(figure, colour)


def shares(figure: Figure, chart: Shares) -> None:
    labels = chart.frame["label"].unique(maintain_order=True).head(MAX_ROWS).to_list()
    frame = chart.frame.filter(pl.col("label").is_in(labels))
    axis = _rows(figure, labels, chart.x_label)
    colour = colours(frame["part"].unique().sort())
    begins = pl.col("value").cum_sum().over("label") - pl.col("value")
    for label, part, value, left in frame.select("label", "part", "value", left=begins).iter_rows():
        row = labels.index(label)
        axis.barh(row, value, left=left, height=0.78, color=colour[part], edgecolor="white")
        if value >= 0.08:
            text = left_to_right(f"{short(part, 24)}\u200e {value:.0%}") if value >= 0.45 else f"{value:.0%}"
            axis.text(left + value / 2, row, text, ha="center", va="center", color="white", fontsize=9)
    legend(figure, colour)


def grid(figure: Figure, chart: Grid) -> None:
    rows = chart.frame["row"].unique(maintain_order=True).to_list()
    columns = chart.frame["column"].unique(maintain_order=True).to_list()
    small = max(len(rows), len(columns)) > 14
    cell = min(0.3, 14 / max(len(rows), len(columns))) if small else 0.62
    figure.set_size_inches(max(7, 3.6 + cell * len(columns)), 2.9 + cell * len(rows))
    axis = figure.subplots()
    shades = np.full((len(rows), len(columns)), np.nan)
    for row, column, shade, text in chart.frame.select("row", "column", "shade", "text").iter_rows():
        place = rows.index(row), columns.index(column)
        shades[place] = shade
        if text and cell >= 0.3:
            ink = "white" if shade > 0.55 else "black"
            axis.text(*place[::-1], text, ha="center", va="center", color=ink, fontsize=7 if small else 10)
    axis.pcolormesh(
        range(len(columns)), range(len(rows)), shades, cmap="Blues", vmin=0, vmax=1, shading="nearest"
    )
    size = min(10, cell * 30) if small else 10
    axis.set_xticks(
        range(len(columns)),
        map(short, columns),
        rotation=45,
        ha="right",
        rotation_mode="anchor",
        fontsize=size,
    )
    axis.set_yticks(range(len(rows)), map(short, rows), fontsize=size)
    axis.set(xlabel=chart.x_label, ylabel=chart.y_label, ylim=(len(rows) - 0.5, -0.5))
    axis.tick_params(length=0)
    axis.spines[:].set_visible(False)


def strips(figure: Figure, chart: Strips) -> None:
    works = chart.frame.partition_by("work", maintain_order=True)
    classes = chart.frame["class"].value_counts().sort("count", "class", descending=[True, False])["class"]
    colour = colours(name for name in classes if name not in chart.neutral)
    colour |= zip(chart.neutral, (GREY, DARK_GREY), strict=False)
    lanes = [[name for name in colour if name in work["class"]] for work in works]
    heights = [1.0 + 0.32 * len(each) for each in lanes]
    figure.set_size_inches(10.5, 0.8 + sum(heights))
    axes = figure.subplots(len(works), squeeze=False, height_ratios=[len(each) + 0.6 for each in lanes])[:, 0]
    for axis, work, names in zip(axes, works, lanes, strict=True):
        for lane, name in enumerate(names):
            own = work.filter(pl.col("class") == name)
            tall = 0.1 + 0.75 * own["score"].fill_null(1).to_numpy()
            spans = [(place - 0.5, place + 0.5) for place in own["place"]]
            axis.fill_between(
                np.repeat(np.ravel(spans), 2),
                lane + 0.42,
                lane + 0.42 - np.outer(tall, [0, 1, 1, 0]).ravel(),
                color=colour[name],
                linewidth=0,
            )
        counts = work["class"].value_counts()
        share = {name: count / len(work) for name, count in counts.iter_rows()}
        axis.set_yticks(
            range(len(names)), [left_to_right(f"{short(n)}\u200e ({share[n]:.0%})") for n in names]
        )
        axis.set(xlim=(0.5, len(work) + 0.5), ylim=(len(names) - 0.4, -0.6))
        axis.set_title(short(work["work"][0], 70), loc="left")
        if not passage_ticks(axis.xaxis, work, len(work)):
            axis.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axis.tick_params(axis="y", length=0)
    axes[-1].set_xlabel("Passage, or else sample, along the work; a taller mark is surer")


def passage_ticks(axis: Axis, work: pl.DataFrame, length: int) -> bool:
    """As many of the passages as fit, each at its first place; False if there are none to show."""
    starts = work.drop_nulls("passage").filter(pl.col("passage").ne_missing(pl.col("passage").shift()))
    if len(starts) < 2:
        return False
    names = [short(each, 22) for each in starts["passage"]]
    room, kept = length * (max(map(len, names)) + 3) / 110, [0]  # the axis is about 110 letters wide
    for at, place in enumerate(starts["place"]):
        kept += [at] * (place - starts["place"][kept[-1]] >= room and at > 0)
    axis.set_ticks(starts["place"].gather(kept), [left_to_right(names[at]) for at in kept], fontsize=9)
    return True
