"""The state of the schedule, and what the last refreshes did."""

from flask import Blueprint, redirect, url_for
from werkzeug import Response

from chat_db.web.site import render_results, site

pages = Blueprint("schedule", __name__)


@pages.get("/schedule")
def schedule() -> str:
    running_since = site().schedule.running_since  # first: if it has ended by now, what follows is new
    status = site().warehouse.status()
    return render_results(
        "schedule.html", schedule=site().schedule, running_since=running_since, status=status
    )


@pages.post("/schedule")
def refresh() -> Response:
    site().schedule.refresh()
    return redirect(url_for("schedule.schedule"), 303)
