"""The labels of all works, as a grid."""

import json
from collections.abc import Mapping
from typing import Any

from flask import Blueprint, abort, redirect, request, url_for
from werkzeug import Response

from chat_db.web import job_pages
from chat_db.web.site import render_results, site, start
from chat_db.wording import counted

pages = Blueprint("labels", __name__)

FIRST = ["work", "witness", "author"]
LAST = ["category", "version", "licence"]  # as Sefaria gives them
NEW = ""  # stands for the label that the last column is given


def _texts() -> dict[tuple[str, str], dict[str, Any]]:
    texts: dict[tuple[str, str], dict[str, Any]] = {}
    for row in site().warehouse.labels().to_dicts():
        text = texts.setdefault(
            (row["given_work"], row["given_witness"]), {"words": row["words"], "cells": {}}
        )
        text["cells"][row["label"]] = row
    return dict(sorted(texts.items(), key=lambda each: (each[1]["cells"]["work"]["values"], each[0])))


def _field(text: tuple[str, str], label: str) -> str:
    return json.dumps([*text, label], ensure_ascii=False)


def _named(field: str) -> tuple[str, str, str]:
    try:
        work, witness, label = map(str, json.loads(field))
    except (ValueError, TypeError):
        abort(400)
    return work, witness, label


@pages.get("/labels")
def grid() -> str:
    """With the changes of a job that did not end well, if one is named."""
    number = request.args.get("job", type=int)
    changes = job_pages.numbered(number).arguments.get("changes", []) if number else []
    return _grid({_field((work, witness), label): value for work, witness, label, value in changes})


def _grid(typed: Mapping[str, str], problem: str | None = None) -> str:
    texts = _texts()
    values: dict[str, set[str]] = {name: set() for name in FIRST}
    for name, cell in (each for text in texts.values() for each in text["cells"].items()):
        values.setdefault(name, set()).update(filter(None, cell["values"]))
    values |= {
        label: set() for _, _, label in map(_named, typed.keys() - {"new"}) if label and label not in values
    }
    columns = FIRST + sorted(values.keys() - set(FIRST), key=lambda name: (name in LAST, name))
    return render_results(
        "labels.html",
        texts=texts,
        columns=columns,
        values=values,
        field=_field,
        new=NEW,
        typed=typed,
        problem=problem,
    )


@pages.post("/labels")
def save() -> Response | tuple[str, int]:
    """A cell whose documents differ is shown empty, and counts as changed only when it is filled."""
    changes, texts = [], _texts()
    for field in (each for each in request.form if each != "new"):
        work, witness, label = _named(field)
        values = texts.get((work, witness), {}).get("cells", {}).get(label, {}).get("values", [])
        if (typed := request.form[field].strip()) != (values[0].strip() if len(values) == 1 else ""):
            changes.append([work, witness, label or request.form.get("new", "").strip(), typed])
    if any(not label for _, _, label, _ in changes):
        return _grid(request.form, "The last column has values but no name. Type one in its heading."), 400
    if not changes:
        return redirect(url_for(".grid"), 303)
    return start(f"Saving {counted(len(changes), 'label')}", "relabel", url_for(".grid"), changes=changes)
