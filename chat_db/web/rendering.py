"""Renders a page that shows words or results."""

from flask import render_template

from chat_db.errors import ChatDbError
from chat_db.outputs.names import proper_names
from chat_db.service.status import corrections_wait
from chat_db.web.site import site

WAITING = "The corrections or word lists have changed. These pages show that only after the next refresh."


def render_results(template: str, **context: object) -> str:
    """The page, under a warning if the correction files are ahead of the warehouse."""
    database = site().database
    with database.read() as connection:
        names = proper_names(connection)
        try:
            warning = WAITING if corrections_wait(connection, database.folder) else None
        except ChatDbError as error:
            warning = str(error)
    return render_template(template, names=names, warning=warning, **context)
