"""The SQL console, with the schema and the cookbook beside it."""

import io
from functools import lru_cache

from flask import Blueprint, Response, request, send_file

from chat_db import cookbook
from chat_db.errors import ChatDbError
from chat_db.web.site import Site, render_results, site

pages = Blueprint("console", __name__)


@lru_cache(maxsize=1)
def _schema(site: Site, stamp: object) -> dict:
    return site.console.schema()


@pages.route("/sql", methods=["GET", "POST"])
def console() -> Response | tuple[str, int]:
    """Only a form of this page runs a query; a link fills the form in."""
    recipes = cookbook.recipes()
    recipe = next((each for each in recipes if each.name == request.args.get("recipe")), None)
    query = request.form.get("query", recipe.query if recipe else "").replace("\r\n", "\n")
    answer = error = None
    try:
        if "download" in request.form:
            name, content = site().console.download(query, request.form["download"])
            return send_file(io.BytesIO(content), as_attachment=True, download_name=name)
        if request.method == "POST":
            answer = site().console.ask(query)
    except ChatDbError as problem:
        error = str(problem)
    page = render_results(
        "console.html",
        query=query,
        recipe=recipe,
        recipes=recipes,
        answer=answer,
        error=error,
        schema=_schema(site(), site().warehouse.stamp()),
        limits=site().console.limits,
    )
    return page, 400 if error else 200
