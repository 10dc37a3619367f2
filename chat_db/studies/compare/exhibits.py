"""The tables and charts of `compare`."""

from collections.abc import Iterator

import numpy as np

from chat_db.learners.distances import FIRM, ward_tree
from chat_db.studies.compare import DELTAS, Compare
from chat_db.studies.compare.run import MAX_LEAVES, neighbours
from chat_db.studies.core.exhibits import Exhibit, Map, Table, Tree, lead
from chat_db.studies.core.findings import Tables, metric


def exhibits(study: Compare, tables: Tables) -> Iterator[Exhibit]:
    places = tables["map_places"].select("x", "y", lead("texts", name="work"), label="work", group="label")
    shares, count = metric(tables, "variance_share"), metric(tables, "features")[""]
    basis = f"{DELTAS[study.distance]} on {count:,.0f} {' and '.join(study.features)}"
    axes = f"First axis ({shares['x']:.0%} of the variance)", f"Second axis ({shares['y']:.0%})"
    names = {"work": "work", "label": f"its {study.colour}", "other_work": "nearest", "distance": "distance"}
    nearest = neighbours(tables).select(list(names)).rename(names)
    if len(places) <= MAX_LEAVES:
        apart = np.zeros((len(places), len(places)))
        apart[~np.eye(len(places), dtype=bool)] = tables["distances"]["distance"]
        joins = ward_tree(apart).tolist()
        title, axis = (
            f"Works joined by likeness of style: {basis}",
            "Distance at which branches join (Ward's method: ward.D, as in stylo)",
        )
        yield Tree(
            "tree",
            title,
            places.select("label", "group", "lead"),
            joins,
            axis,
            study.colour,
            tables["branches"]["support"].to_list(),
            FIRM,
        )
    yield Map("map", f"A map of the works: {basis}", places, *axes, study.colour)
    yield Table("Each work and its nearest neighbour", nearest, rows_in_terminal=40)
