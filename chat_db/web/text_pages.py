"""The corpus by author and work, and the reader."""

from functools import lru_cache
from typing import Any

import polars as pl
from flask import Blueprint, abort, render_template, request, url_for
from werkzeug import Response

from chat_db.api import Api, Uploads
from chat_db.errors import did_you_mean
from chat_db.web import marks
from chat_db.web.reader import Text
from chat_db.web.site import Pages, site, start

pages = Blueprint("texts", __name__)

DOCUMENTS_A_PAGE = 100
WORDS_A_PAGE = 1500
LABELS = "select * exclude (text) from documents where {} order by witness, ordinal"
BUILT_IN = ("document_id", "work", "passage", "ordinal", "length")


@pages.get("/")
def corpus() -> str:
    works = site().warehouse.query("from works order by author nulls last, work")
    authors = [(author, own.to_dicts()) for (author,), own in works.group_by("author", maintain_order=True)]
    return render_template(
        "corpus.html",
        works=works,
        authors=authors,
        removed=site().warehouse.removed().to_dicts(),
        waiting=[each for each in site().warehouse.uploads().all() if not each.options],
        limits=Uploads,
    )


def with_openings(documents: pl.DataFrame) -> list[dict[str, Any]]:
    ids = documents["document_id"].to_list()
    query = f"select document_id, witness, left(text, 240) as opening from documents where document_id in {ids or [0]}"
    openings = site().warehouse.query(query)
    return (
        documents.drop("witness", strict=False)
        .join(openings, "document_id", "left", maintain_order="left")
        .to_dicts()
    )


@pages.post("/work/remove")
def remove() -> Response:
    name = request.form["name"]
    if (
        site().warehouse.query("from store.documents_named(?)", name).is_empty()
    ):  # the API would take it for a path
        abort(404, f"There is no work '{name}'.")
    return start(f"Removing {name}", "remove", url_for(".corpus"), work=name)


@pages.post("/work/restore")
def restore() -> Response:
    return start(
        f"Restoring {request.form['name']}", "restore", url_for(".corpus"), work=request.form["name"]
    )


@pages.get("/work")
def work() -> str:
    name, witness = request.args["name"], request.args.get("witness")
    query = site().warehouse.query
    labels = query(LABELS.format("document_id in (select document_id from store.documents_named(?))"), name)
    if labels.is_empty():
        abort(404, f"There is no work '{name}'. {did_you_mean(name, query('from works')['work'])}")
    chosen = labels.filter(witness=witness) if witness else labels
    paging = Pages.asked(DOCUMENTS_A_PAGE, len(chosen))
    shown = chosen.slice(paging.offset, paging.size).select(
        "document_id", "work", "passage", "ordinal", "length"
    )
    shared = {each.name: each[0] for each in labels if each.name not in BUILT_IN and each.n_unique() == 1}
    return render_template(
        "work.html",
        name=name,
        labels=labels,
        facts=shared,
        witnesses=labels["witness"].drop_nulls().unique(maintain_order=True).to_list(),
        witness=witness,
        documents=with_openings(shown),
        missing=site().warehouse.missing_files(name),
        paging=paging,
    )


@lru_cache(maxsize=2)
def _text(warehouse: Api, stamp: object, document_id: int) -> Text:
    return Text(warehouse, document_id)


@pages.get("/document/<int(max=999999999999999999):document_id>")
def document(document_id: int) -> str:
    warehouse = site().warehouse
    related = warehouse.query(
        LABELS.format(f"work = (select work from documents where document_id = {document_id})")
    )
    if related.is_empty():
        abort(404, f"There is no document {document_id}. Its work may have been removed.")
    labels = related.filter(document_id=document_id).row(0, named=True)
    same_witness = pl.col("witness").eq_missing(labels["witness"])
    neighbours = dict(related.filter(same_witness).select("ordinal", "document_id").iter_rows())
    witnesses = related.filter(
        ~same_witness,
        pl.col("witness").is_not_null(),
        pl.col("passage") == pl.lit(labels["passage"], pl.String),
    )
    text = _text(warehouse, warehouse.stamp(), document_id)
    hit = request.args.get("at", type=int)
    paging = Pages.asked(WORDS_A_PAGE, len(text), default=((hit or 1) - 1) // WORDS_A_PAGE + 1)
    parallels = marks.on_page(warehouse, document_id, paging.offset + 1, paging.offset + paging.size)
    return render_template(
        "document.html",
        labels=labels,
        facts={name: value for name, value in labels.items() if name not in BUILT_IN},
        earlier=neighbours.get(labels["ordinal"] - 1),
        later=neighbours.get(labels["ordinal"] + 1),
        witnesses=witnesses.to_dicts(),
        notes=parallels.sort("note", "kind", -pl.col("words")).partition_by("note"),
        stale=marks.stale_studies(warehouse),
        pieces=text.page(
            paging.offset + 1, paging.size, hit, request.args.get("length", 1, type=int), parallels
        ),
        paging=paging,
    )
