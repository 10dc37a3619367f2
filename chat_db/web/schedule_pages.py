"""The state of the schedule, and what the last refreshes did."""

from flask import Blueprint, redirect, url_for
from werkzeug import Response

from chat_db.service import journal
from chat_db.service.status import status
from chat_db.web.rendering import render_results
from chat_db.web.site import site

pages = Blueprint("schedule", __name__)


@pages.get("/schedule")
def schedule() -> str:
    running_since = site().schedule.running_since  # first: if it has ended by now, what follows is new
    database = site().database
    return render_results(
        "schedule.html",
        schedule=site().schedule,
        running_since=running_since,
        status=status(database),
        entries=journal.read(database.folder),
    )


@pages.post("/schedule")
def refresh() -> Response:
    site().schedule.refresh()
    return redirect(url_for("schedule.schedule"), 303)
