"""Draws a work from end to end: its hands, its seams, and the words that change at them."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter, StrMethodFormatter

from chat_db.outputs import lettering
from chat_db.outputs.plots import DARK_GREY, colours, passage_ticks
from chat_db.outputs.spots import Canvas
from chat_db.studies.core.exhibits import Along


def along(figure: Canvas, chart: Along) -> None:
    length = chart.frame["last"][-1]
    heights = [0.35, 1.7, *[0.22 * len(chart.rows)] * bool(len(chart.rows))]
    figure.set_size_inches(10.5, 1.5 + sum(heights) + 0.4 * bool(len(chart.rows)))
    band, chances, *rest = axes = figure.subplots(len(heights), sharex=True, height_ratios=heights)
    colour = colours(chart.frame["group"])
    for first, last, hand, lead in chart.frame.select("first", "last", "group", "lead").iter_rows():
        figure.mark_area(band, (first - 1, last), (0, 1), f"Hand {hand}", lead)
        band.axvspan(first - 1, last, facecolor=colour[hand], edgecolor="white")
        if last - first > length / 70:
            band.text((first + last) / 2, 0.45, hand, color="white", weight="bold", ha="center", va="center")
    band.set(xlim=(0, length), ylim=(0, 1))
    band.set_yticks([0.5], ["Hand"])
    band.tick_params(length=0)
    band.spines[:].set_visible(False)
    _chances(chances, chart)
    for place, probability, lead in chart.marks.select("place", "probability", "lead").rows():
        figure.mark_point(
            chances, place, probability, f"A seam, with a probability of {probability:.0%}", lead
        )
    for axis in rest:
        _words(axis, chart, length)
        for row, (word, lead) in enumerate(chart.rows.select("label", "lead").rows()):
            figure.mark_row(axis, row, word, lead)
    if passage_ticks(axes[-1].xaxis, chart.passages, length):
        axes[-1].set_xlabel("Passage")
    else:
        axes[-1].xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        axes[-1].set_xlabel("Word")


def _chances(axis: Axes, chart: Along) -> None:
    found, weak = chart.marks.drop_nulls("low"), chart.marks.filter(chart.marks["low"].is_null())
    for marks, face, label in (
        (found, "black", "seam, with its range"),
        (weak, "white", "too weak for a seam"),
    ):
        if len(marks):
            axis.vlines(marks["place"], 0, marks["probability"], color=DARK_GREY, linewidth=1)
            axis.plot(
                marks["place"], marks["probability"], "o", color="black", mfc=face, clip_on=False, label=label
            )
    axis.hlines(
        found["probability"], found["low"], found["high"], color="black", linewidth=2.5, clip_on=False
    )
    if chart.lines:
        axis.vlines(chart.lines, 0, 1, color="#d55e00", linestyle="--", label="the printer's habits change")
    axis.axhline(chart.threshold, color=DARK_GREY, linestyle=":", linewidth=1)
    axis.set(ylim=(0, 1.04), yticks=[0, 0.5, 1], ylabel="Probability\nof a seam")
    axis.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    if len(chart.marks) or chart.lines:
        axis.figure.legend(loc="outside lower center", ncols=3, fontsize=9)
    if not len(chart.marks):
        axis.text(0.5, 0.2, "No place comes near.", transform=axis.transAxes, ha="center", color=DARK_GREY)


def _words(axis: Axes, chart: Along, length: int) -> None:
    rates = np.array(chart.rows["values"].to_list(), float)
    shades = rates / np.maximum(
        np.nanquantile(rates, 0.97, axis=1, keepdims=True), np.nanmax(rates, 1)[:, None] / 4
    )
    axis.set_facecolor("#eeeeee")
    edges = np.linspace(0, length, rates.shape[1] + 1)
    axis.pcolormesh(edges, np.arange(len(rates) + 1) - 0.5, shades, cmap="Blues", vmin=0, vmax=1)
    axis.vlines(chart.frame["first"][1:], -0.5, len(rates) - 0.5, color="black", linewidth=1)
    axis.set_yticks(range(len(rates)), map(lettering.name, chart.rows["label"]))
    axis.set_ylim(len(rates) - 0.5, -0.5)
    axis.tick_params(axis="y", length=0)
    axis.set_title("The words that change: darker is more often, and grey is all quotation", loc="left")
