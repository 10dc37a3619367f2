"""Draws rates with their intervals: along an axis of numbers, or a row to each name."""

import numpy as np
import polars as pl
from matplotlib.ticker import MaxNLocator

from chat_db.outputs import lettering
from chat_db.outputs.plots import DARK_GREY, MAX_ROWS, PALETTE, named_rows
from chat_db.outputs.spots import Canvas
from chat_db.studies.core.exhibits import Rates

HEADROOM = 2.5  # times the highest rate; an interval that reaches further runs off the chart


def rates(figure: Canvas, chart: Rates) -> None:
    ends = chart.frame["label"].str.split(" to ").list.eval(pl.element().cast(pl.Float64, strict=False))
    is_numeric = not ends.explode().has_nulls()
    frame = chart.frame if is_numeric else chart.frame.sort("rate", descending=True).head(MAX_ROWS)
    places = ends.list.mean().to_numpy() if is_numeric else np.arange(len(frame))
    figure.set_size_inches(9, 5.4)
    axis = figure.subplots() if is_numeric else named_rows(figure, frame["label"])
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
    for place, row in zip(places.tolist(), frame.to_dicts(), strict=True):
        works = (
            zip(row["work"], row["points"], row["point_leads"], strict=True)
            if len(points) > len(frame)
            else []
        )
        for name, value, lead in [*works, (row["label"], row["rate"], row["lead"])]:
            along, up = (place, value) if is_numeric else (value, place)
            figure.mark_point(axis, along, up, f"{lettering.name(name)}: {value:.2f}", lead)
    highest = max(points.max(), rate.max())
    top = 1.04 * max(highest, min(high.max(), HEADROOM * highest or np.inf))
    if is_numeric:
        axis.set(xlabel=chart.x_label, ylabel=chart.y_label, ylim=(-0.02 * top, top))
        axis.xaxis.set_major_locator(MaxNLocator(integer=True))
        if frame["label"].str.contains(" to ").all() and len(frame) <= 12:
            axis.set_xticks(places, frame["label"].str.replace(" to ", "–").to_list())
    else:
        cut = f" (the highest {MAX_ROWS} of {len(chart.frame)})" if len(chart.frame) > MAX_ROWS else ""
        axis.set(xlabel=chart.y_label + cut, xlim=(-0.02 * top, top))
    axis.grid(axis="y" if is_numeric else "x")
    figure.legend(loc="outside lower center", ncols=2)
