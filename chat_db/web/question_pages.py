"""The questions that can be asked, and a form for each."""

from typing import Any

from flask import Blueprint, abort, jsonify, render_template, request, url_for
from werkzeug import Response
from werkzeug.datastructures import MultiDict

from chat_db.api import Question
from chat_db.errors import ChatDbError
from chat_db.templating import asked
from chat_db.web import forms, job_pages
from chat_db.web.site import site, start

pages = Blueprint("questions", __name__)


@pages.get("/ask")
def questions() -> str:
    warehouse = site().warehouse
    is_empty = warehouse.query("from store.labels limit 1").is_empty()
    return render_template("questions.html", questions=warehouse.questions().values(), is_empty=is_empty)


@pages.get("/ask/<kind>")
def form(kind: str) -> str:
    """It starts from a job that did not end well, from a study to change, or from a work."""
    question, given = site().warehouse.questions().get(kind) or abort(404), request.args
    if number := given.get("job", type=int):
        arguments = job_pages.numbered(number).arguments
        name, saved = arguments.get("name"), [each.name for each in site().warehouse.saved_studies()]
        return _form(question, arguments.get("options", {}), name if name in saved else None, name=name)
    if "change" in given:
        (changed,) = site().warehouse.saved_studies(given["change"])
        return _form(question, changed.options, changed.name)
    first = next((each for each in question.options if each.takes == "work" and "work" in given), None)
    return _form(question, {first.name: [given["work"]] if first.many else given["work"]} if first else {})


def _form(question: Question, options: dict[str, Any], changing: str | None = None, **context: object) -> str:
    values = {each.name: each.default for each in question.options} | options
    picks, ticks = forms.Picks(site().warehouse), MultiDict(request.form)
    if not ticks:
        values["where"], ticks = forms.unpicked(values["where"], picks)
    return render_template(
        "question.html",
        question=question,
        values=values,
        picks=picks,
        ticks=ticks,
        changing=changing,
        **context,
    )


@pages.post("/ask/<kind>")
def run(kind: str) -> Response | tuple[str, int]:
    warehouse, form = site().warehouse, request.form
    question, options = warehouse.questions().get(kind) or abort(404), {}
    name, replaced = form.get("name", "").strip() or None, form.get("replace")
    try:
        options = forms.options_of(question, form, request.files)
        forms.require(question, options)
        study = question.study.parse(forms.narrowed(question, options, form, forms.Picks(warehouse)))
        saved = {each.name: each for each in warehouse.saved_studies()}
        if name in saved and not replaced:
            raise ChatDbError(
                f"There is a study '{name}' already. Choose another name, or open it and change it."
            )
    except ChatDbError as error:
        return _form(question, options, form.get("changing"), name=name, problem=str(error)), 400
    return start(
        study.asked(),
        "study",
        url_for("studies.studies"),
        kind=kind,
        options=study.model_dump(mode="json"),
        name=replaced or name,
        renames=replaced in saved and asked(saved[replaced])[1] is None,
    )


@pages.get("/work/passages")
def passages() -> Response:
    """Those of a work, in the order of its fullest witness, for the ends of a part."""
    query = """
        select passage from store.labels where work = ? and passage is not null
        order by count(*) over (partition by witness) desc, witness, ordinal
    """
    return jsonify(
        site().warehouse.query(query, request.args["name"])["passage"].unique(maintain_order=True).to_list()
    )
