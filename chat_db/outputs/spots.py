"""The places of a chart that lead to passages. They are not drawn: a page lays links over the picture."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox, blended_transform_factory

MOST = 3000  # in a chart; those that are marked first
REACH = 6  # points around a marker


@dataclass(frozen=True)
class Spot:
    left: float  # as shares of the picture
    top: float
    width: float
    height: float
    title: str
    lead: dict[str, Any]  # see exhibits.lead


class Canvas(Figure):
    """A figure that remembers spots. Each is given with its lead, and is left out if that is None."""

    def __init__(self) -> None:
        super().__init__(layout="constrained")
        self._marked: list[tuple[Callable[[], Bbox], str, str]] = []

    def _mark(self, box: Callable[[], Bbox], title: str, lead: str | None) -> None:
        if lead and len(self._marked) < MOST:
            self._marked.append((box, title, lead))

    def mark_area(
        self, axis: Axes, x: Sequence[float], y: Sequence[float], title: str, lead: str | None
    ) -> None:
        self._mark(lambda: Bbox.from_extents(x[0], y[0], x[1], y[1]).transformed(axis.transData), title, lead)

    def mark_point(self, axis: Axes, x: float, y: float, title: str, lead: str | None) -> None:
        point = Bbox.from_bounds(x, y, 0, 0)
        self._mark(lambda: point.transformed(axis.transData).padded(REACH * self.dpi / 72), title, lead)

    def mark_row(self, axis: Axes, row: int, title: str, lead: str | None) -> None:
        """From side to side, with its label."""
        across = blended_transform_factory(self.transFigure, axis.transData)
        self._mark(lambda: Bbox.from_extents(0, row - 0.5, 1, row + 0.5).transformed(across), title, lead)

    def mark_text(self, text: Text, lead: str | None) -> None:
        """Without any arrow of it."""
        self._mark(lambda: Text.get_window_extent(text), text.get_text().replace("\n", " "), lead)

    def spots(self) -> list[Spot]:
        """The largest first, so that none covers a smaller one."""
        self.draw_without_rendering()
        found = []
        for box, title, lead in self._marked:
            own = box().transformed(self.transFigure.inverted())
            found.append(
                Spot(own.xmin, 1 - own.ymax, abs(own.width), abs(own.height), title, json.loads(lead))
            )
        return sorted(found, key=lambda each: -round(each.width * each.height, 4))
