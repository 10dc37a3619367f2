"""From a result to its passages: the texts of a name, and the samples of a study."""

import polars as pl
from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug import Response

from chat_db.web.links import document_address
from chat_db.web.site import Pages, site
from chat_db.web.study_pages import asked_section
from chat_db.web.text_pages import DOCUMENTS_A_PAGE, with_openings

pages = Blueprint("passages", __name__)

_STRETCH = """
    select stretches.work, document_id, position
    from history.stretches as stretches
    left join history.seams as seams
        on (stretches.run_id, stretches.work, first_word) = (seams.run_id, seams.work, word_number)
    where stretch = $1 and stretches.run_id = coalesce($2, stretches.run_id) order by stretches.run_id desc
"""


@pages.get("/passages")
def texts() -> str | Response:
    """A name is a work's or a part's, or else an author's or a witness's. A stretch opens at its first word."""
    query, names, witness = site().warehouse.query, request.args.getlist("name"), request.args.get("witness")
    for work, document_id, position in query(
        _STRETCH, request.args["name"], request.args.get("run", type=int)
    ).rows():
        if len(names) == 1 and work != names[0]:
            first = query(
                "select document_id from documents_of(?) order by ordinal, length desc limit 1", work
            )
            return redirect(document_address(document_id or first.item(), position or 1))
    found = [query("from store.documents_named(?) order by witness, ordinal", name) for name in names]
    if len(found) == 1 and len(found[0]):
        return redirect(url_for("texts.work", name=names[0], witness=witness))
    by_label = "from store.labels where ? in (author, witness) order by work, witness, ordinal"
    documents = pl.concat(
        own if len(own) else query(by_label, name).select(own.columns)
        for name, own in zip(names, found, strict=True)
    )
    if documents.is_empty():
        abort(404, f"No text is named '{names[0]}'. Its work may have been removed or relabelled.")
    paging = Pages.asked(DOCUMENTS_A_PAGE, len(documents))
    works = documents.group_by("work", maintain_order=True).agg(pl.len(), pl.sum("length"))
    shown = with_openings(documents.slice(paging.offset, paging.size))
    return render_template("passages.html", titles=names, works=works.rows(), documents=shown, paging=paging)


@pages.get("/study/samples")
def samples() -> str:
    """Those of some classes or of a work, with the class that each was given."""
    section = asked_section()
    rows = section.result["predictions"] if section.result else abort(404)
    chosen = {
        name: own for name in ("work", "model", "actual", "predicted") if (own := request.args.getlist(name))
    }
    rows = rows.filter(pl.lit(True), *(pl.col(name).is_in(own) for name, own in chosen.items()))
    paging = Pages.asked(DOCUMENTS_A_PAGE, len(rows))
    shown = with_openings(rows.slice(paging.offset, paging.size))
    return render_template("samples.html", section=section, chosen=chosen, samples=shown, paging=paging)


@pages.get("/study/sample")
def sample() -> Response:
    """Opens the reader with the sample marked."""
    query, name = site().warehouse.query, asked_section().saved.name
    document_id, number = (request.args.get(each, 0, type=int) for each in ("document_id", "sample"))
    matrix = "from store.matrices where study = ? and matrix = 'main'"
    size = next(iter(query(f"select size {matrix}", name)["size"]), 1)
    spans = f"(select list_filter(spans, lambda span: span.unit = ?) {matrix})"
    cut = f'from sample_spans({size}, spans := {spans}) where unit = ? and "sample" = ? order by preceding_tokens'
    for span in query(cut, document_id, name, document_id, number).head(1).to_dicts():
        first, last = span["first_position"], span["last_position"]
        return redirect(document_address(span["document_id"], first, last - first + 1))
    return redirect(document_address(document_id))
