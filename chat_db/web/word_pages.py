"""How a word of the reader is analysed, and the form that corrects it."""

from typing import Any

from flask import Blueprint, redirect, render_template, request
from werkzeug import Response

from chat_db.api import AFFIXES, Analysis
from chat_db.web.links import document_address
from chat_db.web.site import site, start

pages = Blueprint("words", __name__)

ADDRESS = "/document/<int(max=999999999999999999):document_id>/word/<int(max=2147483647):position>"


def _fields(token: Analysis) -> dict[str, str]:
    """What the form shows. An abbreviation has only its reading: the rest is that of the words that it stands for."""
    if token.is_abbreviation or len(token.parts) > 1:
        return {"reading": token.word}
    (part,) = token.parts
    affixes = {name: part[name] or "" for name in ("prefix", "suffix")}
    return {
        "reading": token.word,
        "stem": token.stem or "",
        **affixes,
        "content": "yes" * (part["kind"] == "content"),
    }


@pages.get(ADDRESS)
def word(document_id: int, position: int) -> str:
    token = site().warehouse.analysis(document_id, position)
    return render_template("word.html", token=token, fields=_fields(token), affixes=AFFIXES)


@pages.post(ADDRESS)
def correct(document_id: int, position: int) -> Response:
    token, back = site().warehouse.analysis(document_id, position), document_address(document_id, position)
    place = {"document_id": document_id, "position": position, "form": request.form["form"]}
    if "undo" in request.form:
        return start(
            f"Undoing a correction of {token.form}", "correct", back, **place, changes=request.form["undo"]
        )
    shown = _fields(token)
    typed = {name: request.form.get(name, "").strip() for name in shown}
    changed = {name for name in shown if typed[name] != shown[name]}
    changes: dict[str, Any] = {name: typed[name] for name in changed & {"reading", "stem"}}
    if "scope" in request.form:  # a reading that is right here may be meant for more places
        changes |= {"reading": typed["reading"], "scope": request.form["scope"]}
    if changed & {"prefix", "suffix"}:
        changes["affixes"] = typed["prefix"], typed["suffix"]
    if "content" in changed:
        changes["content"] = bool(typed["content"])
    if not changes:
        return redirect(back, 303)
    return start(f"Correcting {token.form}", "correct", back, **place, changes=changes)
