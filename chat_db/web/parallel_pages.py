"""Texts word under word: a study's synopsis, and any one parallel."""

import polars as pl
from flask import Blueprint, abort, request

from chat_db.templating import partitur
from chat_db.web.site import Pages, render_results, site
from chat_db.web.study_pages import asked_section, download_address

pages = Blueprint("synopses", __name__)

CELLS_A_PAGE = 5000


@pages.get("/study/synopsis")
def synopsis() -> str:
    section, chosen = asked_section(), request.args.get("section")
    place, exhibit = section.synopsis or abort(404, "This study has no synopsis.")
    cells = partitur.with_pages(exhibit.frame, CELLS_A_PAGE)
    start = next(iter(cells.filter(pl.col("section").eq_missing(chosen))["page"]), 1)
    paging = Pages.asked(1, cells["page"][-1], default=start)
    return render_results(
        "synopsis_page.html",
        section=section,
        exhibit=exhibit,
        place=place,
        cells=cells.filter(page=paging.number),
        chosen=chosen,
        paging=paging,
        downloads=download_address,
    )


@pages.get("/parallel/<int(max=2147483647):run>/<int(max=2147483647):number>")
def parallel(run: int, number: int) -> str:
    warehouse = site().warehouse
    latest = warehouse.query("select study from studies where run_id = ?", run)
    if latest.is_empty():
        abort(404, "The study has been run again since this page was loaded. Go back and reload it.")
    (saved,) = warehouse.saved_studies(latest.item())
    return render_results("parallel.html", saved=saved, exhibit=warehouse.parallel(saved.name, number))
