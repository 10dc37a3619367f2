"""The SQL console, with the schema, the cookbook and the last queries beside it."""

import io
import json
from functools import lru_cache

from flask import Blueprint, Response, request, send_file

from chat_db import cookbook
from chat_db.errors import ChatDbError
from chat_db.web import access, guards
from chat_db.web.site import Site, render_results, site

pages = Blueprint("console", __name__)

REMEMBERED = 30


@lru_cache(maxsize=1)
def _schema(site: Site, stamp: object) -> dict:
    return site.console.schema()


def _history(latest: str | None = None) -> list[str]:
    """The queries that were run, the latest first."""
    path = site().private / "queries.json"
    queries = json.loads(path.read_bytes()) if path.exists() else []
    if latest and queries[:1] != [latest]:
        queries = list(dict.fromkeys([latest, *queries]))[:REMEMBERED]
        access.write_private(path, json.dumps(queries))
    return queries


@pages.route("/sql", methods=["GET", "POST"])
def console() -> Response | tuple[str, int]:
    """The address has the query. A recipe, or a link on another site, only fills it in."""
    recipes = cookbook.recipes()
    recipe = next((each for each in recipes if each.name == request.args.get("recipe")), None)
    query = request.values.get("query", recipe.query if recipe else "").replace("\r\n", "\n")
    is_abandoned = request.environ.get("waitress.client_disconnected", lambda: False)
    answer = error = None
    try:
        if "download" in request.form:
            name, content = site().console.download(query, request.form["download"], is_abandoned)
            return send_file(io.BytesIO(content), as_attachment=True, download_name=name)
        if "query" in request.values and not guards.comes_from_elsewhere():
            answer = site().console.ask(query, is_abandoned)
    except ChatDbError as problem:
        error = str(problem)
    page = render_results(
        "console.html",
        query=query,
        recipe=recipe,
        recipes=recipes,
        answer=answer,
        error=error,
        history=_history(query if answer else None),
        schema=_schema(site(), site().warehouse.stamp()),
        limits=site().console.limits,
    )
    return page, 400 if error else 200
