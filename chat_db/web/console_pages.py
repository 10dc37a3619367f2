"""The SQL console, with the schema and the cookbook beside it."""

import io
from dataclasses import dataclass
from functools import lru_cache

from flask import Blueprint, Response, request, send_file

from chat_db import cookbook
from chat_db.errors import ChatDbError
from chat_db.outputs import formats
from chat_db.store import relations
from chat_db.store.database import Database
from chat_db.web.rendering import render_results
from chat_db.web.site import site
from chat_db.web.snapshots import stamp

pages = Blueprint("console", __name__)

OWN = "Your own"
GROUPS = {
    "corpus": "Texts",
    "questions": "Questions",
    "frequencies": "Frequencies",
    "results": "Results of studies",
    OWN: OWN,
    "occurrences": "Occurrences",
    "history": "Results of all runs",
}


@dataclass(frozen=True)
class Described:
    name: str
    signature: str
    description: str | None
    columns: list[tuple[str, str, str | None]]  # name, type, description


@lru_cache(maxsize=1)
def _schema(database: Database, snapshot: object) -> dict[str, list[Described]]:
    """The relations by group: ours as sql/ describes them, and the scholar's as their comments do."""
    ours = relations.relations()
    with database.read() as connection:
        stored = connection.execute("""
            with described as (
                select database_name, schema_name, table_name, comment from duckdb_tables()
                union all select database_name, schema_name, view_name, comment from duckdb_views()
            )
            select
                if(schema_name = 'main', '', schema_name || '.') || table_name,
                described.comment,
                list((column_name, lower(data_type), columns.comment) order by column_index)
            from described join duckdb_columns() as columns using (database_name, schema_name, table_name)
            where database_name = 'chat' group by all
        """).fetchall()
    found = [Described(name, "", comment, columns) for name, comment, columns in stored]
    found += [
        Described(
            each.name,
            each.signature,
            each.description,
            [(name, "", text) for name, text in each.columns.items()],
        )
        for each in ours.values()
        if each.kind == "macro"
    ]
    groups: dict[str, list[Described]] = {title: [] for title in GROUPS.values()}
    for each in sorted(found, key=lambda each: each.name):
        layer = ours[each.name].layer if each.name in ours else OWN
        if layer != "store":
            groups.setdefault(GROUPS.get(layer, layer.capitalize()), []).append(each)
    return {title: group for title, group in groups.items() if group}


@pages.route("/sql", methods=["GET", "POST"])
def console() -> Response | tuple[str, int]:
    """Only a form of this page runs a query; a link fills the form in."""
    recipes = cookbook.recipes()
    recipe = next((each for each in recipes if each.name == request.args.get("recipe")), None)
    query = request.form.get("query", recipe.query if recipe else "").replace("\r\n", "\n")
    answer = error = None
    try:
        if "download" in request.form:
            format = formats.choose(None, request.form["download"])
            content, stale = site().console.download(query, format)
            name = f"{'STALE-' if stale else ''}query.{formats.ENDINGS[format]}"
            return send_file(io.BytesIO(content), as_attachment=True, download_name=name)
        if request.method == "POST":
            answer = site().console.ask(query)
    except ChatDbError as problem:
        error = str(problem)
    database = site().database
    page = render_results(
        "console.html",
        query=query,
        recipe=recipe,
        recipes=recipes,
        answer=answer,
        error=error,
        schema=_schema(database, stamp(database)),
        limits=site().console.limits,
    )
    return page, 400 if error else 200
