"""What the templates of the report and of the served pages share."""

from datetime import UTC, datetime

import jinja2

from chat_db.errors import ChatDbError
from chat_db.store.freshness import SavedStudy
from chat_db.studies import study_class
from chat_db.studies.core.exhibits import Chart, Synopsis
from chat_db.studies.core.runs import is_default_name
from chat_db.templating import bidi, partitur
from chat_db.templating.cells import cells
from chat_db.wording import counted, isolated

LOADER = jinja2.PackageLoader(__name__)
# The Hebrew names that a sentence must not break up, even at a comma or a number
NAMES = """
    from (
        select unnest([work, author, witness]) as name from documents
        union select study from studies
        union select stretch from history.stretches
    )
    where regexp_matches(name, '[א-ת]')
"""


def moment(time: datetime | None) -> str:
    if time is None:
        return ""
    time = time.astimezone(UTC) if time.tzinfo else time  # the warehouse keeps UTC
    return f"{time.day} {time:%b %Y, %H:%M} UTC"


def asked(saved: SavedStudy) -> tuple[str, str | None]:
    """A study's title: its question, unless a scholar has named it. Then the question comes second."""
    try:
        study = study_class(saved.kind).parse(saved.options)
    except ChatDbError:  # of another release
        return saved.name, None
    return (study.asked(), None) if is_default_name(saved.name, study) else (saved.name, study.asked())


def equip(templates: jinja2.Environment) -> jinja2.Environment:
    templates.trim_blocks = templates.lstrip_blocks = True
    templates.filters |= {
        "sentence": bidi.prose,
        "phrase": bidi.phrase,
        "code": bidi.code,
        "moment": moment,
        "asked": asked,
        "isolated": lambda name: isolated(name) if bidi.has_hebrew(name) else name,
        "command": bidi.command,
        "counted": counted,
        "grouped": "{:,}".format,
    }
    templates.tests["chart"] = lambda exhibit: isinstance(exhibit, Chart)
    templates.tests["synopsis"] = lambda exhibit: isinstance(exhibit, Synopsis)
    templates.tests["hebrew"] = bidi.is_hebrew
    templates.globals |= {"cells": cells, "partitur": partitur.passages, "looks": partitur.LOOKS}
    templates.globals["with_pages"] = partitur.with_pages
    return templates


def environment() -> jinja2.Environment:
    return equip(jinja2.Environment(loader=LOADER, autoescape=True))
