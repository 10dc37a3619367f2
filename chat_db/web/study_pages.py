"""The studies' reports, with their charts and downloads."""

import io
import tempfile
from functools import lru_cache
from pathlib import Path

from flask import Blueprint, Response, abort, request, send_file, url_for

from chat_db.outputs import export, formats, targets, workbook
from chat_db.outputs.charts import render
from chat_db.outputs.report import MEDIA_TYPES, Section
from chat_db.service import freshness
from chat_db.store.database import Database
from chat_db.studies.exhibits import Chart
from chat_db.web.rendering import render_results
from chat_db.web.site import site
from chat_db.web.snapshots import stamp

pages = Blueprint("studies", __name__)

OUTDATED = "The study has been run again since this page was loaded. Go back and reload it."


@lru_cache(maxsize=8)
def _section(database: Database, snapshot: object, name: str) -> Section:
    with database.read() as connection:
        return Section.load(connection, freshness.check(connection, name)[0])


def _asked_section() -> Section:
    """The study that the address names. An address with a run never gives the figures of another."""
    database = site().database
    section = _section(database, stamp(database), request.args["name"])
    if request.args.get("run", section.saved.run_id, type=int) != section.saved.run_id:
        abort(404, OUTDATED)
    return section


@pages.get("/studies")
def studies() -> str:
    with site().database.read() as connection:
        saved = freshness.check(connection)
    return render_results("studies.html", studies=saved, address=lambda name: url_for(".study", name=name))


@pages.get("/study")
def study() -> str:
    return render_results(
        "study.html", section=_asked_section(), chart_address=_chart_address, downloads=_download_address
    )


def _chart_address(section: Section, chart: Chart, format: str) -> str:
    return url_for(
        ".chart", format=format, name=section.saved.name, run=section.saved.run_id, chart=chart.name
    )


def _download_address(section: Section, table: int | None = None, format: str | None = None) -> str:
    return url_for(".download", name=section.saved.name, run=section.saved.run_id, table=table, format=format)


@pages.get("/chart.<any(svg, png):format>")
def chart(format: str) -> Response:
    response = Response(
        _picture(_asked_section(), request.args["chart"], format), mimetype=MEDIA_TYPES[format]
    )
    response.headers["Content-Security-Policy"] = (
        "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
    )
    return response


@lru_cache(maxsize=32)
def _picture(section: Section, name: str, format: str) -> bytes:
    found = next((each for each in section.charts if each.name == name), None) or abort(404)
    return render(found, format)[0]


@pages.get("/study/download")
def download() -> Response:
    """One table of the report, or without `table` all the study's results."""
    section, place = _asked_section(), request.args.get("table", type=int)
    name, format = section.saved.name, formats.choose(None, request.args.get("format"))
    with site().database.read() as connection:
        content = export.of_study(connection, name)
    if content.about["runs"][0]["run_id"] != section.saved.run_id:
        abort(404, OUTDATED)
    with tempfile.TemporaryDirectory(prefix="chat-db-") as folder:
        path = Path(folder, "download")
        if place is None:
            format = "xlsx"
            workbook.write(content.tables, content.about, path)
        else:
            exhibit = dict(enumerate(section.exhibits)).get(place) or abort(404)
            name = f"{name} {exhibit.title}"
            formats.write("table", exhibit.frame, content.about | {"table": exhibit.title}, path, format)
        file = io.BytesIO(path.read_bytes())
    name = f"STALE {name}" if section.saved.due else name
    return send_file(file, as_attachment=True, download_name=targets.file_name(name, formats.ENDINGS[format]))
