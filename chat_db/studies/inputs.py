"""What a study reads, and a fingerprint of it that changes exactly when that does."""

import hashlib
from dataclasses import dataclass, field

import duckdb

from chat_db.errors import ChatDbError, did_you_mean
from chat_db.store.schema import Connection
from chat_db.store.sqltext import identifier, one_of

# The columns of store.analyses that each family of features depends on
FAMILIES = {
    "words": ["words"],
    "function-words": ["words"],
    "forms": [],
    "affixes": ["words", "affixes"],
    "stems": ["words", "stems"],
    "variants": ["words"],
    "word-ngrams": ["words"],
    "char-ngrams": ["words"],
}


@dataclass(frozen=True)
class Inputs:
    where: str | None = None  # the user's filter on `documents`
    works: list[str] | None = None  # None for all, also those that come later
    labels: list[str] = field(default_factory=list)  # beyond work, witness and passage
    families: list[str] = field(default_factory=list)
    witnessed: bool = False  # only works with witnesses, and what could be a fragment of one

    def selection(self, connection: Connection) -> str:
        """A query for the labels of the documents."""
        conditions = ["true"]
        if self.where:
            conditions.append(f"document_id in ({_checked_filter(connection, self.where)})")
        if self.works is not None:
            conditions.append(one_of("work", self.works))
        if self.witnessed:
            conditions.append(f"({_WITNESSED})")
        return f"select * from store.labels where {' and '.join(conditions)}"


# A work with an author or of book length is no fragment, unless it is labelled as a work that has witnesses.
_WITNESSED = """
    work in (select work from works where witnesses > 0 or (author is null and words <= 5000))
"""


def columns(connection: Connection) -> list[str]:
    return list(connection.sql("from store.labels").columns)


def _checked_filter(connection: Connection, where: str) -> str:
    query = f"select document_id from documents where ({where}\n)"
    try:
        if len(connection.extract_statements(query)) != 1:
            raise ChatDbError("--where takes one condition, such as \"author = 'Rashba'\".")
        connection.execute(f"describe {query}").fetchall()
    except duckdb.Error as error:
        raise ChatDbError(
            f"The filter `{where}` is not valid. {_hint(connection, where) or error}"
        ) from error
    return query


def _hint(connection: Connection, where: str) -> str | None:
    import sqlglot

    known = [*columns(connection), "text"]
    try:
        names = [column.name for column in sqlglot.parse_one(where, "duckdb").find_all(sqlglot.exp.Column)]
    except sqlglot.errors.SqlglotError:
        return None
    unknown = next((name for name in names if name.lower() not in known), None)
    return unknown and (
        f"`documents` has no column '{unknown}'. {did_you_mean(unknown, known)} "
        f"If it is a value, put it in single quotes."
    )


def fingerprint(connection: Connection, inputs: Inputs) -> tuple[str, int, int]:
    """A digest of the inputs, and how many documents and tokens they are."""
    labels = [f"labels.{identifier(name)}" for name in inputs.labels if name in columns(connection)]
    layers = sorted({f"analyses.{layer}" for family in inputs.families for layer in FAMILIES[family]})
    parts = ["work", "witness", "labels.passage", "digest", *labels, *layers]
    if "variants" in inputs.families:
        parts.append("""(
            select sum(md5_number_lower(form || word)) from expansions
            where expansions.document_id = labels.document_id
        )""")
    try:
        rows = connection.execute(f"""
            select [{", ".join(f"{part}::varchar" for part in parts)}]::varchar, labels.length
            from ({inputs.selection(connection)}) as labels
            join store.sections using (document_id)
            left join store.analyses using (document_id)
            order by work, witness, ordinal
        """).fetchall()
    except duckdb.Error as error:
        raise ChatDbError(f"The filter `{inputs.where}` failed. {error}") from error
    digest = hashlib.sha256("\n".join(row[0] for row in rows).encode()).hexdigest()[:20]
    return digest, len(rows), sum(row[1] for row in rows)
