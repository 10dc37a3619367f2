"""What the templates of the report and of the served pages share."""

from datetime import UTC, datetime

import jinja2

from chat_db.outputs import bidi
from chat_db.outputs.cells import cells
from chat_db.service.status import counted
from chat_db.studies.exhibits import Chart

LOADER = jinja2.PackageLoader("chat_db.outputs")


def moment(time: datetime | None) -> str:
    if time is None:
        return ""
    time = time.astimezone(UTC) if time.tzinfo else time  # the warehouse keeps UTC
    return f"{time.day} {time:%b %Y, %H:%M} UTC"


def equip(templates: jinja2.Environment) -> jinja2.Environment:
    templates.trim_blocks = templates.lstrip_blocks = True
    templates.filters |= {
        "sentence": bidi.prose,
        "phrase": bidi.phrase,
        "moment": moment,
        "counted": counted,
        "grouped": "{:,}".format,
    }
    templates.tests["chart"] = lambda exhibit: isinstance(exhibit, Chart)
    templates.globals["cells"] = cells
    return templates


def environment() -> jinja2.Environment:
    return equip(jinja2.Environment(loader=LOADER, autoescape=True))
