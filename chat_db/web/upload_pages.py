"""Adding texts: files from the scholar's computer, seen before they go in, and works from Sefaria."""

import os
from collections import defaultdict
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

import polars as pl
from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response
from werkzeug.datastructures import MultiDict

from chat_db.api import Api, IngestReport, Uploads
from chat_db.errors import ChatDbError
from chat_db.web.site import Pages, site, start
from chat_db.wording import listing

pages = Blueprint("uploads", __name__)

ROWS_A_PAGE = 100
DOCUMENTS_SHOWN = 30  # of a file
TITLES_SHOWN = 200
FLAGS = ("stylo_names", "drop_brackets", "all_versions")


@pages.before_request
def keep_out_of_the_demo() -> Response | None:
    """Real texts must not be studied among generated ones."""
    return redirect(request.path, 307) if site().is_demo else None


def _uploads() -> Uploads:
    return site().warehouse.uploads()


@pages.get("/add")
def add() -> str:
    return render_template("add.html", uploads=_uploads().all(), limits=Uploads)


@pages.post("/uploads")
@pages.post("/uploads/<name>/files")
def receive(name: str | None = None) -> Response:
    """The page's script escapes the names, as browsers differ in what they make of a quotation mark in one."""
    is_scripted = "X-Requested-With" in request.headers
    sent = [(each.filename, each.stream) for each in request.files.getlist("files") if each.filename]
    files = [(unquote(path) if is_scripted else path, stream) for path, stream in sent]
    address = url_for(".upload", name=_uploads().receive(files, name).name)
    return redirect(address, 201 if is_scripted else 303)


def _options(form: MultiDict[str, str]) -> dict[str, Any]:
    split = form.get("split", "")
    if split == "word" and not (split := form.get("word", "").strip()):
        raise ChatDbError("Type the word that opens each document, such as סימן.")
    levels = form.getlist("folder_labels")
    while levels and levels[-1] == "_":
        levels.pop()
    labels = {name: value for name in ("work", "author") if (value := form.get(name, "").strip())}
    return {"split": split or None, "labels": labels, "folder_labels": levels} | {
        each: each in form for each in FLAGS
    }


@pages.get("/uploads/<name>")
def upload(name: str) -> str:
    found = _uploads().get(name)
    authors = site().warehouse.query(
        "select distinct author from store.labels where author is not null order by 1"
    )
    chosen = vars(found.options) if found.options else {}
    return render_template(
        "upload.html", upload=found, chosen=chosen, authors=authors["author"], limits=Uploads
    )


@lru_cache(maxsize=1)
def _preview(warehouse: Api, stamp: object, name: str, form: tuple[tuple[str, str], ...]) -> IngestReport:
    return warehouse.uploads().preview(name, **_options(MultiDict(form)))


@pages.get("/uploads/<name>/preview")
def preview(name: str) -> str:
    found, warehouse = _uploads().get(name), site().warehouse
    form = tuple(each for each in request.args.items(multi=True) if each[0] != "page")
    report, inside = (
        _preview(warehouse, (warehouse.stamp(), found.stamp()), name, form),
        f"{found.path}{os.sep}",
    )
    rows = (
        report.documents.cast({"file": pl.String, "words": pl.Int64})
        .group_by(pl.col("file").str.strip_prefix(inside), "work", "labels", maintain_order=True)
        .agg(pl.len(), pl.sum("words"), first=pl.struct("passage", "words", "opening").head(DOCUMENTS_SHOWN))
    )
    paging = Pages.asked(ROWS_A_PAGE, len(rows))
    others = warehouse.query("select distinct work from store.labels where not starts_with(file, ?)", inside)[
        "work"
    ]
    return render_template(
        "upload_preview.html",
        upload=found,
        files=found.files(),
        rows=rows,
        paging=paging,
        problems=[
            (each.address.removeprefix(inside).replace(os.sep, "/"), each.cause) for each in report.problems
        ],
        notes=[each.replace(inside, "") for each in report.notes],
        joined=sorted(set(others) & set(rows["work"])),
    )


@pages.post("/uploads/<name>")
def confirm(name: str) -> Response:
    title = f"Adding {listing(list(dict.fromkeys(each.partition('/')[0] for each in _uploads().get(name).files())))}"
    return start(title, "add", url_for("texts.corpus"), name=name, options=_options(request.form))


@pages.post("/uploads/<name>/discard")
def discard(name: str) -> Response:
    if any(each.is_active and each.arguments.get("name") == name for each in site().jobs.all()):
        raise ChatDbError("This upload is being added. Wait for that, or cancel it.")
    _uploads().discard(name, file := request.form.get("file"))
    return redirect(url_for(".upload", name=name) if file else url_for(".add"), 303)


@pages.route("/fetch", methods=["GET", "POST"])
def catalogue() -> str:
    """Only a form of these pages reaches the network; a link does not."""
    text, found, problem = request.form.get("text", "").strip(), None, None
    try:
        if request.method == "POST":
            found = _titles(site().warehouse.search_catalogue(text, update="update" in request.form))
    except ChatDbError as error:
        problem = str(error)
    return render_template("fetch.html", text=text, found=found, problem=problem, shown=TITLES_SHOWN)


def _titles(versions: pl.DataFrame) -> pl.DataFrame:
    return versions.group_by("title", maintain_order=True).agg("version", pl.first("categories"))


@pages.post("/fetch/titles")
def fetch() -> Response:
    if not (titles := request.form.getlist("title")):
        raise ChatDbError("Tick the works to fetch.")
    by_version = defaultdict(list)
    for title in titles:
        by_version[request.form.get(f"version {title}", "")].append(title)
    author = request.form.get("author", "").strip() or None
    return start(
        f"Fetching {listing(titles)}", "fetch", url_for("texts.corpus"), titles=by_version, author=author
    )
