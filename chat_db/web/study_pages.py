"""The studies' reports, with their charts and downloads."""

import io
from functools import lru_cache
from typing import TYPE_CHECKING

from flask import Blueprint, Response, abort, request, send_file, url_for

from chat_db.api import Api
from chat_db.web.site import render_results, site

if TYPE_CHECKING:
    from chat_db.outputs.report import Section
    from chat_db.studies.core.exhibits import Chart

pages = Blueprint("studies", __name__)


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
    return render_results(
        "study.html", section=asked_section(), chart_address=_chart_address, downloads=download_address
    )


def _chart_address(section: "Section", chart: "Chart", format: str) -> str:
    return url_for(
        ".chart", format=format, name=section.saved.name, run=section.saved.run_id, chart=chart.name
    )


def download_address(section: "Section", table: int | None = None, format: str | None = None) -> str:
    return url_for(
        "studies.download", name=section.saved.name, run=section.saved.run_id, table=table, format=format
    )


@lru_cache(maxsize=32)
def _picture(section: "Section", name: str, format: str) -> bytes:
    found = next((each for each in section.charts if each.name == name), None) or abort(404)
    return section.picture(found, format)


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
