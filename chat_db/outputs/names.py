"""The Hebrew names that a sentence must not break up, even at a comma or a number."""

from chat_db.outputs.bidi import is_hebrew
from chat_db.store.schema import Connection


def proper_names(connection: Connection) -> list[str]:
    """Those of works, authors, witnesses and studies."""
    names = connection.execute(
        "select unnest([work, author, witness]) from store.labels union select study from store.studies"
    ).fetchall()
    return [name for (name,) in names if name and is_hebrew(name)]
