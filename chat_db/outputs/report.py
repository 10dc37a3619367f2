"""A study as a web page: its finding, charts, tables, history, method and limits."""

import base64
import json
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from chat_db.errors import ChatDbError
from chat_db.outputs import history, targets, templating
from chat_db.outputs.cells import Links
from chat_db.outputs.charts import render
from chat_db.outputs.files import file_stem
from chat_db.outputs.names import proper_names
from chat_db.service import freshness
from chat_db.service.freshness import SavedStudy
from chat_db.store.database import Database
from chat_db.store.schema import Connection
from chat_db.studies import runs
from chat_db.studies.exhibits import Chart, Exhibit
from chat_db.studies.runs import Result

MEDIA_TYPES = {"svg": "image/svg+xml", "png": "image/png"}


@dataclass(frozen=True, eq=False)
class Section:
    """All that is shown of one study."""

    saved: SavedStudy
    result: Result | None
    steps: list[history.Step]
    names: list[str]

    @classmethod
    def load(cls, connection: Connection, saved: SavedStudy) -> "Section":
        if saved.run_id is None:
            return cls(saved, None, [], [])
        result = runs.load(connection, saved.name)
        return cls(saved, result, history.steps(connection, saved.name), proper_names(connection))

    @cached_property
    def exhibits(self) -> list[Exhibit]:
        return [each for each in self.result.exhibits() if len(each.frame)] if self.result else []

    @cached_property
    def history_chart(self) -> Chart | None:
        return history.chart(self.steps)

    @property
    def charts(self) -> list[Chart]:
        return [each for each in [*self.exhibits, self.history_chart] if isinstance(each, Chart)]

    def recorded(self, column: str) -> dict[str, Any]:
        """The run's parameters or versions."""
        return json.loads(self.result.run[column]) if self.result else {}

    def chart_file(self, chart: Chart, format: str) -> str:
        return f"{file_stem(self.saved.name)}.{chart.name}.{format}"


@dataclass(frozen=True)
class Report:
    files: list[Path]
    warnings: list[str]


def report(
    database: Database, study: str | None, path: Path | None, charts: Path | None = None, force: bool = False
) -> Report:
    """Writes the page, with its charts inside it, and a copy of each chart into the folder `charts`."""
    with database.read() as connection:
        sections = [Section.load(connection, each) for each in freshness.check(connection, study)]
    if not sections:
        raise ChatDbError("There are no saved studies to report on. Run one first, or try `chat-db demo`.")
    path = path or Path(targets.file_name(study or "report", "html"))
    if path.suffix.lower() not in (".html", ".htm"):
        raise ChatDbError(f"A report is a web page, so end {path} in .html. A browser prints it as PDF.")
    targets.require_free(database, [path], force)
    pictures = {
        section.chart_file(chart, format): content
        for section in sections
        for chart in section.charts
        for format, content in zip(MEDIA_TYPES, render(chart, *MEDIA_TYPES), strict=True)
    }

    def embedded(section: Section, chart: Chart, format: str) -> str:
        content = base64.b64encode(pictures[section.chart_file(chart, format)]).decode()
        return f"data:{MEDIA_TYPES[format]};base64,{content}"

    page = templating.environment().get_template("report.html")
    html = page.render(sections=sections, chart_address=embedded, links=Links(), now=datetime.now(UTC))
    contents = {path: html.encode()}
    if charts:
        charts.mkdir(parents=True, exist_ok=True)
        contents |= {charts / name: content for name, content in pictures.items()}
    with targets.writing(database, list(contents), force) as drafts:
        for draft, content in zip(drafts, contents.values(), strict=True):
            draft.write_bytes(content)
    stale = [each.saved for each in sections if each.saved.warning]
    return Report(list(contents), [f"Study '{each.name}' ({each.state}): {each.warning}" for each in stale])
