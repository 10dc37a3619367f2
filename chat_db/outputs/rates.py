"""Draws rates with their intervals: along an axis of numbers, or a row to each name."""

import numpy as np
import polars as pl
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from chat_db.outputs.plots import DARK_GREY, MAX_ROWS, PALETTE, left_to_right, short
from chat_db.studies.core.exhibits import Rates

HEADROOM = 2.5  # times the highest rate; an interval that reaches further runs off the chart


def rates(figure: Figure, chart: Rates) -> None:
    ends = chart.frame["label"].str.split(" to ").list.eval(pl.element().cast(pl.Float64, strict=False))
    is_numeric = not ends.explode().has_nulls()
    frame = chart.frame if is_numeric else chart.frame.sort("rate", descending=True).head(MAX_ROWS)
    places = ends.list.mean().to_numpy() if is_numeric else np.arange(len(frame))
    figure.set_size_inches(9, 5.4 if is_numeric else 2.1 + 0.34 * len(frame))
    axis = figure.subplots()
    rate, low, high = (frame[name].to_numpy() for name in ("rate", "low", "high"))
    points, reach = frame["points"].explode().to_numpy(), [rate - low, high - rate]
    if len(points) > len(frame):
        spots = np.repeat(places, frame["points"].list.len())
        x, y = (spots, points) if is_numeric else (points, spots)
        axis.scatter(x, y, s=22, facecolors="none", edgecolors=DARK_GREY, label="a work", clip_on=False)
    x, y, errors = (places, rate, (reach, None)) if is_numeric else (rate, places, (None, reach))
    axis.errorbar(
        x, y, errors[0], errors[1], "D", color=PALETTE[0], capsize=3, label="rate, with 95% interval"
    )
    highest = max(points.max(), rate.max())
    top = 1.04 * max(highest, min(high.max(), HEADROOM * highest or np.inf))
    if is_numeric:
        axis.set(xlabel=chart.x_label, ylabel=chart.y_label, ylim=(-0.02 * top, top))
        axis.xaxis.set_major_locator(MaxNLocator(integer=True))
        if frame["label"].str.contains(" to ").all() and len(frame) <= 12:
            axis.set_xticks(places, frame["label"].str.replace(" to ", "–").to_list())
    else:
        cut = f" (the highest {MAX_ROWS} of {len(chart.frame)})" if len(chart.frame) > MAX_ROWS else ""
        axis.set_yticks(places, [left_to_right(short(label, 56)) for label in frame["label"]])
        axis.set(xlabel=chart.y_label + cut, xlim=(-0.02 * top, top), ylim=(len(frame) - 0.4, -0.6))
    axis.grid(axis="y" if is_numeric else "x")
    figure.legend(loc="outside lower center", ncols=2)
