"""Puts the pages together."""

import jinja2
from flask import Flask, Response, render_template, request, url_for
from werkzeug.exceptions import HTTPException

from chat_db import templating
from chat_db.errors import ChatDbError
from chat_db.web import (
    concordance,
    console_pages,
    guards,
    parallel_pages,
    schedule_pages,
    study_pages,
    text_pages,
)
from chat_db.web.site import PageLinks, Site, document_address

KEPT_ARGUMENTS = {"name", "witness", "term", "level", "work", "at", "length", "page"}
KEPT_ARGUMENTS |= {"prefixes", "any_spelling", "in_work", "label", "value", "possible"}


def create_app(site: Site) -> Flask:
    app = Flask(__name__)
    app.extensions["chat-db"] = site
    app.jinja_env.loader = jinja2.ChoiceLoader([jinja2.PackageLoader("chat_db.web"), templating.LOADER])
    templating.equip(app.jinja_env)
    app.jinja_env.globals |= {
        "links": PageLinks(),
        "document_address": document_address,
        "here": _here,
        "folder": site.warehouse.folder,
    }
    app.before_request(guards.check_request)
    app.after_request(guards.add_headers)
    for module in (text_pages, concordance, study_pages, parallel_pages, console_pages, schedule_pages):
        app.register_blueprint(module.pages)

    @app.get("/report.css")
    def report_style() -> Response:
        return Response(render_template("report.css"), mimetype="text/css")

    @app.errorhandler(ChatDbError)
    def explain(error: Exception) -> tuple[str, int]:
        return render_template("problem.html", title="That did not work", message=str(error)), 400

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> Response | tuple[str, int]:
        if error.code == 403:  # a stranger learns nothing, not even the folder's name
            return Response(error.description, 403, mimetype="text/plain")
        return render_template("problem.html", title=error.name, message=error.description), error.code or 500

    return app


def _here(**changed: object) -> str:
    """This page's address, with some of its arguments changed."""
    arguments = {name: value for name, value in request.args.items() if name in KEPT_ARGUMENTS}
    return url_for(request.endpoint or "", **{**arguments, **(request.view_args or {}), **changed})
