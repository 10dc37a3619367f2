"""A study as a web page: its finding, charts, tables, history, method and limits."""

import base64
import json
import tempfile
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from chat_db import templating
from chat_db.errors import ChatDbError
from chat_db.files import file_name
from chat_db.outputs import charts as drawing
from chat_db.outputs import export, formats, history, targets
from chat_db.outputs.spots import Spot
from chat_db.store import freshness
from chat_db.store.database import Database
from chat_db.store.freshness import SavedStudy
from chat_db.studies.core import commands, runs
from chat_db.studies.core.exhibits import Chart, Exhibit, Synopsis
from chat_db.studies.core.runs import Result
from chat_db.templating.cells import Links

MEDIA_TYPES = {"svg": "image/svg+xml", "png": "image/png"}


@dataclass(frozen=True, eq=False)
class Section:
    """All that is shown of one study."""

    database: Database
    saved: SavedStudy
    result: Result | None
    steps: list[history.Step]
    names: list[str]

    @cached_property
    def exhibits(self) -> list[Exhibit]:
        return self.result.exhibits() if self.result else []

    @cached_property
    def history_chart(self) -> Chart | None:
        return history.chart(self.steps)

    @property
    def charts(self) -> list[Chart]:
        return [each for each in [*self.exhibits, self.history_chart] if isinstance(each, Chart)]

    @property
    def synopsis(self) -> tuple[int, Synopsis] | None:
        """With its place among the exhibits."""
        return next(((at, each) for at, each in enumerate(self.exhibits) if isinstance(each, Synopsis)), None)

    def recorded(self, column: str) -> dict[str, Any]:
        """The run's parameters or versions."""
        return json.loads(self.result.run[column]) if self.result else {}

    def chart_file(self, chart: Chart, format: str) -> str:
        return drawing.file_name(self.saved.name, chart, format)

    def picture(self, chart: Chart, format: str) -> bytes:
        return drawing.render(chart, format, is_stale=bool(self.saved.due))[0]

    def spots(self, chart: Chart) -> list[Spot]:
        return drawing.spots(chart, bool(self.saved.due))

    def commands(self, folder: Path | None = None) -> dict[str, list[str]]:
        """The words of the command that repeats its run, by the shell that they are quoted for."""
        return (
            commands.by_shell(commands.arguments(self.result.study, self.saved.name, folder))
            if self.result
            else {}
        )

    def download(self, table: Exhibit | None, format: str | None) -> tuple[str, bytes]:
        """The name and the content of a file of one exhibit, or without one of all the study's results."""
        name, format = self.saved.name, formats.choose(None, format if table else None)
        with self.database.read() as connection:
            content = export.of_study(connection, name)
        if content.about["runs"][0]["run_id"] != self.saved.run_id:
            raise ChatDbError("The study has been run again meanwhile. Go back and reload the page.")
        with tempfile.TemporaryDirectory(prefix="chat-db-") as folder:
            path = Path(folder, "download")
            if table and not isinstance(table, Synopsis):
                name = f"{table.title} {name}"
                about = content.about | {"table": table.title}
                formats.write(table.title, [table.frame], lambda: about, path, format)
            else:
                export.write_whole(content, path, format)
            name = f"STALE {name}" if self.saved.due else name
            return file_name(name, formats.ENDINGS[format]), path.read_bytes()


def sections(database: Database, study: str | None) -> list[Section]:
    """That of the named study, or those of all."""
    with database.read() as connection:
        names = [name for (name,) in connection.execute(templating.NAMES).fetchall()]
        saved = freshness.check(connection, study)
        results = {each: runs.load(connection, each.name) for each in saved if each.run_id}
        return [
            Section(database, each, results.get(each), history.steps(connection, each.name), names)
            for each in saved
        ]


@dataclass(frozen=True)
class Report:
    files: list[Path]
    warnings: list[str]


def report(
    database: Database, study: str | None, path: Path | None, charts: Path | None = None, force: bool = False
) -> Report:
    """Writes the page, with its charts inside it, and a copy of each chart into the folder `charts`."""
    if not (shown := sections(database, study)):
        raise ChatDbError("There are no saved studies to report on. Run one first, or try `chat-db demo`.")
    path = path or Path(file_name(study or "report", "html"))
    if path.suffix.lower() not in (".html", ".htm"):
        raise ChatDbError(f"A report is a web page, so end {path} in .html. A browser prints it as PDF.")
    targets.require_free(database, [path], force)
    pictures: dict[str, bytes] = {}
    for section in shown:
        pictures |= drawing.pictures(section.saved.name, section.charts, bool(section.saved.due))

    def embedded(section: Section, chart: Chart, format: str) -> str:
        content = base64.b64encode(pictures[section.chart_file(chart, format)]).decode()
        return f"data:{MEDIA_TYPES[format]};base64,{content}"

    page = templating.environment().get_template("report.html")
    html = page.render(sections=shown, chart_address=embedded, links=Links(), now=datetime.now(UTC))
    contents = {path: html.encode()}
    if charts:
        charts.mkdir(parents=True, exist_ok=True)
        contents |= {charts / name: content for name, content in pictures.items()}
    with targets.writing(database, list(contents), force) as drafts:
        for draft, content in zip(drafts, contents.values(), strict=True):
            draft.write_bytes(content)
    stale = [each.saved for each in shown if each.saved.warning]
    return Report(list(contents), [f"Study '{each.name}' ({each.state}): {each.warning}" for each in stale])
