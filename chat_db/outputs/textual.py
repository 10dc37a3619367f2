"""Draws where two works run parallel, and the unrooted tree of witnesses."""

from typing import Any

import numpy as np
import polars as pl
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from chat_db.outputs import lettering
from chat_db.outputs.plots import DARK_GREY, GREY, PALETTE, passage_ticks
from chat_db.outputs.spots import MOST, Canvas
from chat_db.studies.core.exhibits import Dots, Unrooted
from chat_db.studies.core.synopses import DIRECT, FORMULA, QUOTATION

LOOKS: dict[str, tuple[str, str, Any]] = {
    FORMULA: ("stock formula", GREY, "s"),
    QUOTATION: ("both quote a source", PALETTE[4], "^"),
    DIRECT: ("direct", PALETTE[0], "o"),
}
AS_PICTURE = 3000  # dots, beyond which an SVG holds them as one picture


def _area(words: np.ndarray | int) -> np.ndarray:
    return np.clip(np.power(words, 1.3) / 2.5, 5, 130)


def dots(figure: Canvas, chart: Dots) -> None:
    figure.set_size_inches(10, 8.6)
    axis, marks = figure.subplots(), list[Line2D]()
    for kind, (name, colour, shape) in LOOKS.items():
        if len(own := chart.frame.filter(kind=kind)):
            starts, sizes = own.select("x", "y").to_numpy(), own.select("width", "height").to_numpy()
            style: dict[str, Any] = {"color": colour, "rasterized": len(chart.frame) > AS_PICTURE}
            x, y = (starts + sizes / 2).T
            axis.scatter(x, y, _area(own["words"].to_numpy()), marker=shape, alpha=0.65, linewidth=0, **style)
            is_long = (sizes / chart.lengths).max(axis=1) > 0.005
            axis.add_collection(
                LineCollection(list(np.stack([starts, starts + sizes], axis=1)[is_long]), **style)
            )
            marks.insert(
                0, Line2D([], [], color=colour, marker=shape, linestyle="", label=f"{name}: {len(own):,}")
            )
    for dot in (
        chart.frame.sort("words", descending=True).head(MOST).reverse().to_dicts()
    ):  # the longest on top
        middle = dot["x"] + dot["width"] / 2, dot["y"] + dot["height"] / 2
        figure.mark_point(axis, *middle, f"{dot['words']} words, {LOOKS[dot['kind']][0]}", dot["lead"])
    for words in (10, 50):
        size = float(np.sqrt(_area(words)))
        marks.append(
            Line2D([], [], color=DARK_GREY, marker="o", markersize=size, mew=0, ls="", label=f"{words} words")
        )
    for side, work, length, passages in zip(
        (axis.xaxis, axis.yaxis), chart.works, chart.lengths, chart.passages, strict=True
    ):
        has_passages = passage_ticks(side, passages, length)
        side.set_label_text(f"{lettering.name(work, 80)}, by {'passage' if has_passages else 'word'}")
        if not has_passages:
            side.set_major_locator(MaxNLocator(integer=True))
            side.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axis.set(xlim=(0, chart.lengths[0]), ylim=(0, chart.lengths[1]))
    axis.grid()
    figure.legend(handles=marks, loc="outside lower center", ncols=5, fontsize=9)


def _equal_angles(
    branches: pl.DataFrame,
) -> list[tuple[frozenset[str], np.ndarray, np.ndarray, float, float | None]]:
    """Each branch's leaves, ends, direction and support. A branch has a share of the circle for each of its leaves."""
    leaves = frozenset(branches["witnesses"].explode())
    sides = {
        frozenset(names): (length, support)
        for names, length, support in branches.select("witnesses", "length", "support").rows()
    }
    # Smaller sides are nested or apart, so the tree can be drawn outwards from its middle.
    order, drawn = sorted(sides, key=lambda side: (-len(side), sorted(side))), []
    spots, free = {leaves: np.zeros(2)}, {leaves: 0.3}
    for side in order:
        parent = min((each for each in spots if side < each), key=len)
        wedge = 2 * np.pi * len(side) / len(leaves)
        free[side], angle = free[parent], free[parent] + wedge / 2
        free[parent] += wedge
        spots[side] = spots[parent] + sides[side][0] * np.array([np.cos(angle), np.sin(angle)])
        drawn.append((side, spots[parent], spots[side], angle, sides[side][1]))
    return drawn


def _free_spot(near: np.ndarray, taken: np.ndarray, radius: float) -> np.ndarray:
    """The point of a circle that is furthest from all that is drawn."""
    angles = np.linspace(0, 2 * np.pi, 48, endpoint=False)
    spots = near + radius * np.column_stack([np.cos(angles), np.sin(angles)])
    return spots[np.linalg.norm(spots[:, None] - taken, axis=2).min(axis=1).argmax()]


def unrooted(figure: Canvas, chart: Unrooted) -> None:
    drawn = _equal_angles(chart.frame)
    leads = {frozenset(names): lead for names, lead in chart.frame.select("witnesses", "lead").rows()}
    is_crowded = len(drawn) > 30
    figure.set_size_inches((11, 10) if is_crowded else (8.5, 6.5))
    axis, ends = figure.subplots(), np.array([each[2] for each in drawn])
    reach = max(np.ptp(ends, axis=0).max(), 0.004)
    taken = np.vstack([np.linspace(start, end, 40) for _, start, end, *_ in drawn])
    for side, start, end, angle, support in drawn:
        is_faint, way = support is not None and support < chart.firm, np.array([np.cos(angle), np.sin(angle)])
        axis.plot(
            *np.transpose([start, end]),
            color=DARK_GREY if support is None else PALETTE[1],
            linestyle=(0, (1, 1)) if is_faint else "-",
        )
        if support is not None:
            middle = (start + end) / 2
            spot = _free_spot(middle, taken, reach / (25 if is_crowded else 11))
            taken = np.vstack([taken, spot])
            leader = {"arrowstyle": "-", "color": PALETTE[1], "linewidth": 0.5, "shrinkA": 0, "shrinkB": 0}
            axis.annotate(
                f"{support:.0%}", tuple(middle), tuple(spot), arrowprops=leader,
                ha="center", va="center", fontsize=9, color=PALETTE[1],
            )  # fmt: skip
            continue
        axis.plot(*end, "o", color=PALETTE[0])
        text = axis.annotate(
            lettering.name(min(side), 30), tuple(end), 8 * way, textcoords="offset points",
            ha="left" if way[0] >= 0 else "right", va="center", rotation_mode="anchor",
            rotation=((np.degrees(angle) + 90) % 180 - 90) * is_crowded, fontsize=9 if is_crowded else 11,
        )  # fmt: skip
        figure.mark_text(text, leads[side])
    scale = 10 ** np.floor(np.log10(reach / 3))
    left, bottom = ends[:, 0].min(), ends[:, 1].min() - reach / 8
    axis.plot([left, left + scale], [bottom] * 2, color="black", marker="|")
    axis.annotate(
        f"one variant in {1 / scale:,.0f} places",
        (left + scale, bottom),
        (8, 0),
        textcoords="offset points",
        va="center",
        fontsize=9,
    )
    axis.set_aspect("equal", "datalim")
    axis.margins(0.12)
    axis.axis("off")
    figure.supxlabel(
        f"A percentage is the branch's support, and under {chart.firm:.0%} it is dotted. The tree has no root.",
        fontsize=9,
    )
