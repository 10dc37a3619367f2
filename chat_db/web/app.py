"""Puts the pages together."""

import mimetypes
import os
from collections.abc import Iterable

import jinja2
from flask import Flask, Response, render_template
from markupsafe import Markup
from werkzeug.exceptions import HTTPException

from chat_db import templating
from chat_db.api import Uploads
from chat_db.errors import ChatDbError
from chat_db.templating import bidi
from chat_db.web import (
    concordance,
    console_pages,
    guards,
    job_pages,
    label_pages,
    links,
    parallel_pages,
    passage_pages,
    question_pages,
    schedule_pages,
    study_pages,
    text_pages,
    upload_pages,
    word_pages,
)
from chat_db.web.site import DEMO, Site

FORM_BYTES = 50_000_000  # beside the files of an upload
PAGES = (
    *(text_pages, word_pages, upload_pages, label_pages, concordance),
    *(question_pages, study_pages, parallel_pages, passage_pages),
    *(console_pages, schedule_pages, job_pages),
)


def create_app(site: Site, key: str) -> Flask:
    # Windows' registry may say otherwise, and a browser would refuse them.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    app = Flask(__name__)
    app.config |= {"MAX_FORM_MEMORY_SIZE": FORM_BYTES, "MAX_FORM_PARTS": Uploads.FILES + 10}
    app.extensions["chat-db"] = site
    app.jinja_env.loader = jinja2.ChoiceLoader([jinja2.PackageLoader("chat_db.web"), templating.LOADER])
    templating.equip(app.jinja_env)
    uploads = f"{site.warehouse.uploads().folder}{os.sep}"

    def sentence(text: str, names: Iterable[str] = ()) -> Markup:
        return bidi.prose(text.replace(uploads, ""), names, links.reworded)

    app.jinja_env.filters["sentence"] = sentence
    app.jinja_env.globals |= {
        "document_address": links.document_address,
        "here": links.here,
        "folder": site.warehouse.folder,
        "is_demo": site.is_demo,
        "demo_address": f"/{DEMO}/start",
        "activity": job_pages.activity,
    }
    app.context_processor(lambda: {"links": links.PageLinks()})
    guards.install(app, key)
    for module in PAGES:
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
