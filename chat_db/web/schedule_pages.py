"""The state of the schedule, and what the last refreshes did."""

from flask import Blueprint, url_for
from werkzeug import Response

from chat_db.web.site import render_results, site, start

pages = Blueprint("schedule", __name__)


@pages.get("/schedule")
def schedule() -> str:
    last = next((each for each in reversed(site().jobs.all()) if each.task == "refresh"), None)
    status = site().warehouse.status()
    return render_results("schedule.html", schedule=site().schedule, crash=last and last.error, status=status)


@pages.post("/schedule")
def refresh() -> Response:
    return start("Refreshing", "refresh", url_for(".schedule"))
