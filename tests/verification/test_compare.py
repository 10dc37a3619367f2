from itertools import combinations

import matplotlib
import numpy as np
import polars as pl
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from scipy.spatial.distance import pdist, squareform

from chat_db.errors import ChatDbError
from chat_db.learners.distances import classical_scaling, distances, ward_tree
from chat_db.outputs import charts, landscapes
from chat_db.outputs.spots import Canvas
from chat_db.studies.core.exhibits import Map
from tests.verification.writers import TOPICS, book, stock


@pytest.mark.parametrize("distance", ["cosine", "burrows", "eder"])
def test_each_work_is_nearest_to_its_authors_other(generated, distance):
    result = generated.compare(distance=distance, where="work <> 'anonymous'")
    assert "Of the 8 that share their author with another work, 8 have" in result.finding
    assert len(result["distances"]) == 12 * 11


def test_eders_delta_and_the_tree_are_those_of_stylo():
    """The figures are R's: stylo's weights on `scale`, `dist(method = "manhattan")` and `hclust("ward.D")`."""
    apart = distances(
        np.array([[9, 4, 2, 1], [7, 6, 1, 3], [3, 8, 4, 1], [8, 2, 6, 2], [2, 3, 3, 7]]), "eder"
    )
    assert apart[0] == pytest.approx([0, 2.424673, 4.848827, 2.992236, 4.819419], abs=1e-6)
    assert ward_tree(apart)[:, 2] == pytest.approx([2.424673, 3.994998, 4.072223, 6.583483], abs=1e-6)


def test_burrows_delta_is_what_a_query_of_the_views_gives(generated):
    generated.compare(distance="burrows", features="words", top=1000, name="delta")
    (difference,) = generated.sql("""
        with scores as (
            select work, feature,
                (frequency - avg(frequency) over each) / stddev(frequency) over each as z
            from (
                select work, feature, coalesce(frequency, 0) as frequency
                from documents cross join (select distinct feature from word_frequencies)
                left join word_frequencies using (document_id, feature)
            )
            window each as (partition by feature)
        )
        select avg(abs(a.z - b.z)) - (
            select distance from distances where study = 'delta' and work = '1a' and other_work = '2b'
        )
        from scores a join scores b using (feature) where a.work = '1a' and b.work = '2b'
    """).row(0)
    assert difference == pytest.approx(0, abs=1e-6)


def test_a_work_without_any_feature_is_left_out(tmp_path):
    books = {str(n): (book(n, 0, 600), None) for n in range(3)}
    books |= {name: ((TOPICS * 40)[len(name) :], None) for name in ("list", "other list")}
    result = stock(tmp_path, books).compare()
    assert result["map_places"]["work"].to_list() == ["0", "1", "2"]
    assert "Left out, with no such feature: list and other list." in result.notes


def test_the_map_keeps_distances_that_fit_a_plane():
    points = np.random.default_rng(0).normal(size=(9, 2))
    places, shares = classical_scaling(squareform(pdist(points)))
    assert pdist(places) == pytest.approx(pdist(points)) and shares.sum() == pytest.approx(1)


def test_years_colour_by_ranges_and_the_tree_joins_an_authors_works(generated):
    result = generated.compare(colour="died")
    assert result["map_places"]["label"].n_unique() == 5
    assert result["map_places"].filter(work="1a")["label"].item() == "1200 to 1250"
    tree = result.exhibits()[0]
    names = tree.frame["label"]
    joined = [(names[int(a)], names[int(b)]) for a, b, *_ in tree.linkage if max(a, b) < len(names)]
    assert {("2a", "2b"), ("3a", "3b"), ("4a", "4b")} <= {tuple(sorted(pair)) for pair in joined}
    assert len(generated.save_charts(result)) == 4


def test_an_authors_branch_holds_under_resampling_and_a_chance_one_does_not(generated):
    result = generated.compare()
    support = {
        frozenset(works): share for works, share in result["branches"].select("works", "support").rows()
    }
    authors = [
        frozenset(each) for each in (["1a", "1b", "anonymous"], ["2a", "2b"], ["3a", "3b"], ["4a", "4b"])
    ]
    assert len(support) == 12 and all(support[each] > 0.95 for each in authors)
    assert np.median([share for works, share in support.items() if 3 < len(works) < 13]) < 0.7
    assert b"resampled trees" in charts.render(result.exhibits()[0], "svg")[0]


def test_forty_crowded_names_neither_collide_nor_leave_the_map():
    points = np.random.default_rng(0).normal(size=(40, 2)) * np.repeat([0.05, 1], 20)[:, None]
    labels = [f"Commentary on tractate {number}" for number in range(40)]
    groups = [f"author {number % 21}" for number in range(40)]
    frame = pl.DataFrame({"label": labels, "group": groups, "x": points[:, 0], "y": points[:, 1]})
    with matplotlib.rc_context(charts.STYLE):
        figure = Canvas()
        FigureCanvasAgg(figure)
        landscapes.style_map(figure, Map("map", "A map", frame))
        figure.draw_without_rendering()
        (axis,) = figure.axes
        boxes = [text.get_window_extent() for text in axis.texts if text.get_text()]
    assert len(boxes) == 40
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))
    assert all(axis.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert len({(line.get_color(), line.get_marker()) for line in axis.lines}) == 21


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"colour": "autor"}, "Did you mean 'author'"),
        ({"features": "word"}, "Did you mean 'words'"),
        ({"distance": "manhattan"}, "'cosine', 'burrows' or 'eder'"),
        ({"where": "author = 'writer 1'"}, "For two works, use `chat-db verify`"),
    ],
)
def test_refusals_name_the_cause(generated, options, message):
    with pytest.raises(ChatDbError, match=message):
        generated.compare(**options)
