"""A job's progress and its end. These pages never open the warehouse, so that asking holds up no write."""

from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug import Response

from chat_db.jobs.queue import DONE, FAILED, Job
from chat_db.web.site import site, start

pages = Blueprint("jobs", __name__)


def numbered(number: int) -> Job:
    return next((each for each in site().jobs.all() if each.number == number), None) or abort(
        404, "That job ended long ago, and is forgotten."
    )


def activity(is_read: bool = True) -> list[Job]:
    """What is going on, and what has ended that has not been shown. Of the schedule's jobs, the last that has news."""
    shown = (request.view_args or {}).get("number") if request.blueprint == pages.name else None
    jobs = [
        each for each in site().jobs.all() if each.number != shown and (each.is_active or not each.is_seen)
    ]
    scheduled = [
        each for each in jobs if not each.then and (each.outcome.lines or each.outcome.notes or each.error)
    ]
    for each in jobs:
        each.is_seen = is_read and not each.is_active
    return [
        each for each in jobs if each.is_active or (each.then and each.state in (DONE, FAILED))
    ] + scheduled[-1:]


def _destination(job: Job) -> str:
    if job.outcome.study:
        return url_for("studies.study", name=job.outcome.study)
    return job.then or url_for("schedule.schedule")


@pages.get("/job/<int:number>")
def job(number: int) -> str | Response:
    found = numbered(number)
    found.is_seen = found.is_seen or not (found.is_active or (found.state == DONE and found.has_news))
    if found.state == DONE:
        return redirect(_destination(found))
    return render_template("job.html", job=found, back=_destination(found))


@pages.get("/job/<int:number>/progress")
def progress(number: int) -> str:
    ahead = [each for each in site().jobs.all() if each.is_active and each.number < number]
    return render_template("job_progress.html", job=numbered(number), ahead=ahead)


@pages.get("/jobs")
def strip() -> str:
    return render_template("activity.html", jobs=activity(is_read=False))


@pages.post("/job/<int:number>/cancel")
def cancel(number: int) -> Response:
    site().jobs.cancel(numbered(number))
    return redirect(url_for(".job", number=number), 303)


@pages.post("/job/<int:number>/again")
def again(number: int) -> Response:
    found = numbered(number)
    return start(found.title, found.task, _destination(found), **found.arguments)


@pages.post("/start")
def demo() -> Response:
    if not site().is_demo:
        abort(404)
    return start("Preparing the demo", "demo", url_for("studies.studies"))
