"""Draws each kind of chart. Colours are safe for colour-blind readers, and never the only cue."""

from collections.abc import Iterable, Sequence
from itertools import cycle

import numpy as np
import polars as pl
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from chat_db.outputs import lettering
from chat_db.outputs.spots import Canvas
from chat_db.studies.core.exhibits import Bars, Curves, Grid, Shares, Strips

PALETTE = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#332288", "#000000"]
MARKERS = "osD^vPX<>"
GREY, DARK_GREY = "#c4c4c4", "#5c5c5c"
NAMED_CURVES = 8
MAX_ROWS = 40


def colours(names: Iterable[str]) -> dict[str, str]:
    return dict(zip(dict.fromkeys(names), cycle(PALETTE), strict=False))


def _spread(heights: list[float], rooms: list[float], top: float) -> np.ndarray:
    """Heights for labels: near those given, but each with its room, and no higher than `top`."""
    order = np.argsort(heights)
    placed, gaps = np.array(heights)[order], np.convolve(np.array(rooms)[order], [0.5, 0.5])[1:-1]
    for _ in range(200):
        crowding = np.maximum(gaps - np.diff(placed), 0) / 2
        placed += np.append(0, crowding) - np.append(crowding, 0)
        placed = np.minimum(placed, top)
    return placed[np.argsort(order)]


def curves(figure: Canvas, chart: Curves) -> None:
    panels = chart.frame.partition_by("panel", maintain_order=True)
    names = chart.frame["series"].unique(maintain_order=True).to_list()
    named = list(dict.fromkeys(chart.highlight + names))[:NAMED_CURVES]
    colour = colours(chart.highlight or named)
    labels = {name: lettering.name(name, 36) for name in named}
    rooms = {name: 0.05 + lettering.LINE * lettering.height([each]) for name, each in labels.items()}
    tall = max(4.3, sum(rooms.values()))
    figure.set_size_inches(11.5 if len(panels) > 1 else 8.5, 1.1 + tall)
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
                ends[name] = line.row(-1, named=True)
                for point in line.to_dicts():
                    title = f"{lettering.name(name)}, {point['x']}: {point['y']:.0%}"
                    figure.mark_point(axis, point["x"], point["y"], title, point.get("lead"))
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
            heights = _spread(
                [end["y"] for end in ends.values()], [(1 - floor) * rooms[name] / tall for name in ends], 1.0
            )
            for (name, end), height in zip(ends.items(), heights, strict=True):
                text = axis.annotate(
                    labels[name],
                    (end["x"], end["y"]),
                    xytext=(1.02, height),
                    textcoords=axis.get_yaxis_transform(),
                    va="center",
                    color=colour.get(name, DARK_GREY),
                    fontweight="bold" if name in chart.highlight else "normal",
                    arrowprops={"arrowstyle": "-", "color": GREY, "relpos": (0, 0.5), "shrinkB": 4},
                )
                figure.mark_text(text, end.get("series_lead"))
    if len(names) > len(named):
        axes[0].set_title(f"{axes[0].get_title()} ({len(names) - len(named)} more in light grey)")
    axes[0].set_ylabel(chart.y_label)
    axes[0].yaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def named_rows(figure: Canvas, names: Iterable[str]) -> Axes:
    """Axes with a row for each name from the top down."""
    labels = [lettering.name(each, 52) for each in names]
    figure.set_size_inches(9, 2 + max(0.34, 0.08 + lettering.LINE * lettering.height(labels)) * len(labels))
    axis = figure.subplots()
    axis.set_yticks(range(len(labels)), labels)
    axis.set_ylim(len(labels) - 0.4, -0.6)
    return axis


def _rows(figure: Canvas, labels: list[str], x_label: str) -> Axes:
    """With shares from 0 to 1."""
    axis = named_rows(figure, labels)
    axis.set(xlim=(0, 1), xlabel=x_label)
    axis.tick_params(axis="y", length=0)
    axis.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return axis


def legend(figure: Canvas, colour: dict[str, str]) -> None:
    patches = [Patch(color=each) for each in colour.values()]
    add_legend(figure, patches, colour)


def add_legend(
    figure: Canvas, marks: Sequence[Artist], names: Iterable[str], title: str | None = None
) -> None:
    """Below the chart, which grows by it."""
    labels = [lettering.name(each, 30) for each in names]
    column = 0.6 + 9 * lettering.LETTER * lettering.width(labels)
    columns = max(1, min(len(labels), 5, int(figure.get_figwidth() / column)))
    rows = -(-len(labels) // columns) * lettering.height(labels)
    figure.set_figheight(figure.get_figheight() + 0.2 * (rows - 1))
    figure.legend(marks, labels, title=title, loc="outside lower center", ncols=columns, fontsize=9)


def bars(figure: Canvas, chart: Bars) -> None:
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
        figure.mark_row(axis, row, bar["label"], bar.get("lead"))
    for name, place in chart.marks.items():
        axis.axvline(place, color="black", linestyle=":", linewidth=1.2)
        axis.text(
            place, 1.01, name, transform=axis.get_xaxis_transform(), ha="center", va="bottom", fontsize=9
        )
    axis.grid(axis="x")
    if len(colour) > 1:
        legend(figure, colour)


def shares(figure: Canvas, chart: Shares) -> None:
    labels = chart.frame["label"].unique(maintain_order=True).head(MAX_ROWS).to_list()
    frame = chart.frame.filter(pl.col("label").is_in(labels))
    axis = _rows(figure, labels, chart.x_label)
    colour = colours(frame["part"].unique().sort())
    begins = pl.col("value").cum_sum().over("label") - pl.col("value")
    for bar in frame.with_columns(left=begins).to_dicts():
        row, part, value, left = labels.index(bar["label"]), bar["part"], bar["value"], bar["left"]
        named = f"{lettering.name(part)} {value:.0%}"
        figure.mark_area(axis, (left, left + value), (row - 0.4, row + 0.4), named, bar.get("lead"))
        axis.barh(row, value, left=left, height=0.78, color=colour[part], edgecolor="white")
        if value >= 0.08:
            text = named if value >= 0.45 and len(part) <= 55 * value else f"{value:.0%}"
            axis.text(left + value / 2, row, text, ha="center", va="center", color="white", fontsize=9)
    legend(figure, colour)


def grid(figure: Canvas, chart: Grid) -> None:
    rows = chart.frame["row"].unique(maintain_order=True).to_list()
    columns = chart.frame["column"].unique(maintain_order=True).to_list()
    small = max(len(rows), len(columns)) > 14
    cell = min(0.3, 14 / max(len(rows), len(columns))) if small else 0.62
    size = min(10, cell * 30) if small else 10
    down, across = ([lettering.name(each, 90 if small else 40) for each in own] for own in (rows, columns))
    margin = size * lettering.LETTER * lettering.width(down + across)
    figure.set_size_inches(max(7, 2 + margin + cell * len(columns)), 1.6 + 0.7 * margin + cell * len(rows))
    axis = figure.subplots()
    shades = np.full((len(rows), len(columns)), np.nan)
    for each in chart.frame.sort("shade", descending=True).to_dicts():
        y, x = place = rows.index(each["row"]), columns.index(each["column"])
        shades[place] = shade = each["shade"]
        text, share = each["text"], chart.lightest + (1 - chart.lightest) * shade
        if not np.isnan(shade):
            title = f"{lettering.name(each['row'])}, {lettering.name(each['column'])}: {share:.0%}"
            figure.mark_area(axis, (x - 0.5, x + 0.5), (y - 0.5, y + 0.5), title, each.get("lead"))
        if text and (cell >= 0.3 or not text.isdigit()):
            ink = "white" if shade > 0.55 else "black"
            axis.text(
                *place[::-1],
                text,
                ha="center",
                va="center",
                color=ink,
                fontsize=min(7, size) if small else 10,
            )
    mesh = axis.pcolormesh(
        range(len(columns)), range(len(rows)), shades, cmap="Blues", vmin=0, vmax=1, shading="nearest"
    )
    scale = figure.colorbar(mesh, ax=axis, shrink=min(1, 3 / (cell * len(rows))), label=chart.scale)
    ticks = np.linspace(0, 1, 6)
    scale.set_ticks(
        ticks.tolist(), labels=[f"{chart.lightest + (1 - chart.lightest) * at:.0%}" for at in ticks]
    )
    axis.set_xticks(
        range(len(columns)),
        across,
        rotation=45,
        ha="right",
        rotation_mode="anchor",
        fontsize=size,
    )
    axis.set_yticks(range(len(rows)), down, fontsize=size)
    axis.set(xlabel=chart.x_label, ylabel=chart.y_label, ylim=(len(rows) - 0.5, -0.5))
    axis.tick_params(length=0)
    axis.spines[:].set_visible(False)


def strips(figure: Canvas, chart: Strips) -> None:
    works = chart.frame.partition_by("work", maintain_order=True)
    classes = chart.frame["class"].value_counts().sort("count", "class", descending=[True, False])["class"]
    colour = colours(name for name in classes if name not in chart.neutral)
    colour |= zip(chart.neutral, (GREY, DARK_GREY), strict=False)
    lanes = [[name for name in colour if name in work["class"]] for work in works]
    tall = max(0.32, 0.05 + lettering.LINE * lettering.height(lettering.name(each, 36) for each in colour))
    heights = [1.0 + tall * len(each) for each in lanes]
    figure.set_size_inches(10.5, 0.8 + sum(heights))
    axes = figure.subplots(len(works), squeeze=False, height_ratios=[len(each) + 0.6 for each in lanes])[:, 0]
    for axis, work, names in zip(axes, works, lanes, strict=True):
        for lane, name in enumerate(names):
            own = work.filter(pl.col("class") == name)
            sure = 0.1 + 0.75 * own["score"].fill_null(1).to_numpy()
            spans = [(place - 0.5, place + 0.5) for place in own["place"]]
            for span, sample in zip(spans, own.to_dicts(), strict=True):
                title = f"{lettering.name(sample['passage'] or sample['place'])}: {lettering.name(name)}"
                figure.mark_area(axis, span, (lane - 0.45, lane + 0.45), title, sample.get("lead"))
            axis.fill_between(
                np.repeat(np.ravel(spans), 2),
                lane + 0.42,
                lane + 0.42 - np.outer(sure, [0, 1, 1, 0]).ravel(),
                color=colour[name],
                linewidth=0,
            )
        counts = work["class"].value_counts()
        share = {name: count / len(work) for name, count in counts.iter_rows()}
        axis.set_yticks(range(len(names)), [f"{lettering.name(n, 36)} ({share[n]:.0%})" for n in names])
        axis.set(xlim=(0.5, len(work) + 0.5), ylim=(len(names) - 0.4, -0.6))
        axis.set_title(lettering.name(work["work"][0], 80), loc="left")
        if not passage_ticks(axis.xaxis, work, len(work)):
            axis.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axis.tick_params(axis="y", length=0)
    axes[-1].set_xlabel("Passage, or else sample, along the work; a taller mark is surer")


def passage_ticks(axis: Axis, work: pl.DataFrame, length: int) -> bool:
    """As many of the passages as fit, each at its first place; False if there are none to show."""
    starts = work.drop_nulls("passage").filter(pl.col("passage").ne_missing(pl.col("passage").shift()))
    if len(starts) < 2:
        return False
    names = [lettering.name(each, 22) for each in starts["passage"]]
    room, kept = length * (lettering.width(names) + 3) / 110, [0]  # the axis is about 110 letters wide
    for at, place in enumerate(starts["place"]):
        kept += [at] * (place - starts["place"][kept[-1]] >= room and at > 0)
    axis.set_ticks(starts["place"].gather(kept), [names[at] for at in kept], fontsize=9)
    return True
