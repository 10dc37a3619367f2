"""The studies' reports, with their charts and downloads."""

import base64
import io
import tempfile
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from flask import Blueprint, abort, render_template, request, send_file, url_for
from werkzeug import Response

from chat_db.api import Api
from chat_db.errors import ChatDbError
from chat_db.files import file_name
from chat_db.templating import asked
from chat_db.web.links import PageLinks
from chat_db.web.site import render_results, site, start

if TYPE_CHECKING:
    from chat_db.outputs.report import Section
    from chat_db.outputs.spots import Spot
    from chat_db.studies.core.exhibits import Chart

pages = Blueprint("studies", __name__)

STUDY_FILE = 5_000_000  # bytes


@lru_cache(maxsize=8)
def _section(warehouse: Api, stamp: object, name: str) -> "Section":
    return warehouse.section(name)


def asked_section() -> "Section":
    """The study that the address names. An address with a run never gives the figures of another."""
    section = _section(site().warehouse, site().warehouse.stamp(), request.args["name"])
    if request.args.get("run", section.saved.run_id, type=int) != section.saved.run_id:
        abort(404, "The study has been run again since this page was loaded. Go back and reload it.")
    return section


@pages.get("/studies")
def studies() -> str:
    saved = site().warehouse.saved_studies()
    return render_results("studies.html", studies=saved, address=lambda name: url_for(".study", name=name))


@pages.get("/study")
def study() -> str:
    section = asked_section()
    return render_results(
        "study.html",
        section=section,
        links=PageLinks(section.saved),
        chart_address=_chart_address,
        downloads=download_address,
    )


@pages.post("/study/rerun")
def rerun() -> Response:
    (saved,) = site().warehouse.saved_studies(request.form["name"])
    return start(
        asked(saved)[0], "study", url_for(".studies"), kind=saved.kind, options=saved.options, name=saved.name
    )


@pages.post("/study/rename")
def rename() -> Response:
    name, new = request.form["name"], request.form["new"].strip() or None
    return start("Renaming the study", "rename", url_for(".study", name=name), name=name, new=new)


@pages.post("/study/remove")
def remove() -> Response:
    return start("Removing the study", "remove_study", url_for(".studies"), name=request.form["name"])


@pages.post("/studies/load")
def load() -> Response:
    if len(content := request.files["file"].read(STUDY_FILE + 1)) > STUDY_FILE:
        raise ChatDbError(f"That is no file of studies: it has more than {STUDY_FILE:,} bytes.")
    return start(
        "Loading studies", "load_studies", url_for(".studies"), content=base64.b64encode(content).decode()
    )


@pages.get("/studies/save.<any(html, toml):format>")
def save(format: str) -> Response:
    """The report or the options of one study, or of all."""
    warehouse, name = site().warehouse, request.args.get("name")
    with tempfile.TemporaryDirectory(prefix="chat-db-") as folder:
        path = Path(folder, file_name(name or "studies", format))
        if format == "html":
            warehouse.report(name, path)
        else:
            warehouse.save_studies(path, *filter(None, [name]))
        return send_file(io.BytesIO(path.read_bytes()), as_attachment=True, download_name=path.name)


def _chart_address(section: "Section", chart: "Chart", format: str) -> str:
    return url_for(
        ".spots" if format == "spots" else ".chart",
        format=format,
        name=section.saved.name,
        run=section.saved.run_id,
        chart=chart.name,
    )


def download_address(section: "Section", table: int | None = None, format: str | None = None) -> str:
    return url_for(
        "studies.download", name=section.saved.name, run=section.saved.run_id, table=table, format=format
    )


def _chart(section: "Section", name: str) -> "Chart":
    return next((each for each in section.charts if each.name == name), None) or abort(404)


@lru_cache(maxsize=32)
def _picture(section: "Section", name: str, format: str) -> bytes:
    return section.picture(_chart(section, name), format)


@lru_cache(maxsize=32)
def _spots(section: "Section", name: str) -> "list[Spot]":
    return section.spots(_chart(section, name))


@pages.get("/chart.<any(spots):format>")
def spots(format: str) -> str:
    """The links that lie over a chart."""
    section = asked_section()
    return render_template(
        "spots.html", spots=_spots(section, request.args["chart"]), links=PageLinks(section.saved)
    )


@pages.get("/chart.<any(svg, png):format>")
def chart(format: str) -> Response:
    media_type = "image/svg+xml" if format == "svg" else "image/png"
    response = Response(_picture(asked_section(), request.args["chart"], format), mimetype=media_type)
    response.headers["Content-Security-Policy"] = (
        "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
    )
    return response


@pages.get("/study/download")
def download() -> Response:
    """One table of the report, or without `table` all the study's results."""
    section, place = asked_section(), request.args.get("table", type=int)
    table = None if place is None else dict(enumerate(section.exhibits)).get(place) or abort(404)
    name, content = section.download(table, request.args.get("format"))
    return send_file(io.BytesIO(content), as_attachment=True, download_name=name)
