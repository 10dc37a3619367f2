"""The search page. The hits are found once, and text is fetched only for the lines shown."""

import re
from functools import lru_cache
from typing import Any

import polars as pl
from flask import Blueprint, render_template, request

from chat_db.api import LEVELS, Api, Hits, identifier, literal, with_plain_quotes
from chat_db.errors import ChatDbError, did_you_mean
from chat_db.web import stretch
from chat_db.web.site import Pages, render_results, site

pages = Blueprint("search", __name__)

LINES_A_PAGE = 50
WIDTH = 7
_NUMBER = r"-?[0-9]{1,15}(?:\.[0-9]{1,9})?"


@lru_cache(maxsize=4)
def _find(warehouse: Api, stamp: object, term: str, **options: Any) -> Hits:
    return warehouse.search(term, **options)


def _folded(name: str) -> str:
    return with_plain_quotes(name).casefold()


def _of_study(name: str | None) -> str | None:
    """The filter of a saved study."""
    return name and site().warehouse.saved_studies(name)[0].options.get("where")


def _filter(labels: pl.DataFrame, label: str, value: str) -> str | None:
    """The page takes no SQL, as a link from another site could bring it."""
    if not value:
        return None
    if label not in labels.columns:
        raise ChatDbError(f"There is no label '{label}'. {did_you_mean(label, labels.columns)}")
    if not labels.schema[label].is_numeric():
        column = (
            site()
            .warehouse.query(f"select distinct {identifier(label)} from store.labels order by 1")
            .to_series()
        )
        known = column.drop_nulls().to_list()
        typed = [value] if value in known else [each.strip() for each in value.split("|")]
        meant = [
            name
            for each in typed
            for name in [name for name in known if _folded(name) == _folded(each)] or [each]
        ]
        return f"{identifier(label)} in ({', '.join(map(literal, meant))})"
    if not (ends := re.fullmatch(rf"({_NUMBER})? *(\.\.)? *({_NUMBER})?", value)) or (
        ends[3] and not ends[2]
    ):
        raise ChatDbError(f"The label {label} takes a number, or a range such as 1200..1500.")
    return (
        f"{identifier(label)} between {ends[1] or '-1e99'} and {(ends[3] or '1e99') if ends[2] else ends[1]}"
    )


@pages.get("/concordance")
def concordance() -> str | tuple[str, int]:
    given = request.args
    term = " ".join(given.get("term", "").split())
    options = {
        "level": given.get("level", "word"),
        "prefixes": bool(given.get("prefixes")),
        "any_spelling": bool(given.get("any_spelling")),
        "in_work": given.get("in_work", "").strip() or None,
    }
    warehouse = site().warehouse
    titles = warehouse.query("select work from works order by work")["work"].to_list()
    labels = warehouse.query(
        "select * exclude (document_id, ordinal, length, file) from store.labels limit 0"
    )
    form = {"term": term, "levels": LEVELS, "titles": titles, "labels": labels.columns, **options}
    if not term:
        return render_template("concordance.html", **form)
    try:
        if (work := given.get("work")) and work not in titles:
            raise ChatDbError(f"There is no work '{work}'. {did_you_mean(work, titles)}")
        where = _filter(labels, given.get("label", ""), given.get("value", "").strip())
        if narrowing := _of_study(given.get("study")):
            where = f"({narrowing}\n) and {where or 'true'}"
        hits = _find(
            warehouse, warehouse.stamp(), term, **options, where=where, seconds=site().console.limits.seconds
        )
        side = stretch.asked(given, hits)
    except ChatDbError as error:
        return render_template("concordance.html", **form, problem=str(error)), 400
    chosen = {name: given[name] for name in ("work", "witness") if given.get(name)}
    sure, doubtful = (
        each.filter(pl.sql_expr(side.condition if side else "true"), **chosen)
        for each in (hits.places, hits.possible)
    )
    possible = bool(given.get("possible")) or (sure.is_empty() and len(doubtful) > 0)
    places = doubtful if possible else sure
    paging = Pages.asked(LINES_A_PAGE, len(places))
    conditions = [f"{name} = {literal(value)}" for name, value in chosen.items()] + (
        [side.condition] if side else []
    )
    return render_results(
        "concordance.html",
        **form,
        hits=hits,
        chosen=chosen,
        side=side,
        narrowing=narrowing,
        possible=possible,
        totals=(len(sure), len(doubtful)),
        lines=hits.lines(places.slice(paging.offset, paging.size), WIDTH).to_dicts(),
        counts=hits.counts("work", "witness").filter(pl.col("hits") + pl.col("possible") > 0).to_dicts(),
        paging=paging,
        query=hits.query.sql(possible="true" * possible, width=str(WIDTH))
        + f"\nwhere {' and '.join(conditions)}" * bool(conditions),
    )
