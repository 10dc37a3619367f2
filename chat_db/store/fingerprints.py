"""The documents that a study reads, and a fingerprint that changes whenever its result could."""

import duckdb
import polars as pl

from chat_db import digests
from chat_db.errors import ChatDbError
from chat_db.store import filters, relations
from chat_db.store.inputs import Inputs
from chat_db.store.sqltext import Connection, cause, identifier, literal

ANALYSES = ["words", "affixes", "stems"]  # the columns of store.analyses
# A work with an author or of book length is no fragment, unless it is labelled as a work that has witnesses.
FRAGMENT_WORDS = 5000
_WITNESSED = (
    f"work in (select work from works where witnesses > 0 or (author is null and words <= {FRAGMENT_WORDS}))"
)
_EXPANSIONS = (
    "(select sum(md5_number_lower(form || word)) from expansions where document_id = labels.document_id)"
)


def documents_of(connection: Connection, name: str) -> pl.DataFrame:
    """Those of a work or a part. A wrong part is an error, and an unknown work has none."""
    try:
        return connection.sql(f"from store.documents_named({literal(name)})").pl()
    except duckdb.InvalidInputException as error:
        raise ChatDbError(cause(error)) from error


def selection(connection: Connection, inputs: Inputs) -> str:
    """A query for the labels of the documents."""
    named = (f"select document_id from store.documents_named({literal(name)})" for name in inputs.named)
    is_named = f"document_id in ({' union all '.join(named)})" if inputs.named else "false"
    conditions = [f"({_WITNESSED} or {is_named})" if inputs.witnessed else "true"]
    if inputs.where:
        conditions.append(f"document_id in ({filters.documents(connection, inputs.where)})")
    if inputs.only_named:
        conditions.append(is_named)
    return f"select * from store.labels where {' and '.join(conditions)}"


def of_texts(connection: Connection, inputs: Inputs) -> tuple[str, int, int]:
    """A digest of the texts, labels and analyses, and how many documents and tokens they are."""
    labels = [f"labels.{identifier(name)}" for name in inputs.labels if name in filters.columns(connection)]
    families = [each for name, each in relations.families().items() if name in inputs.families]
    read = {name for each in families for name in each.columns.get("analysis", " ".join(ANALYSES)).split()}
    parts = ["work", "witness", "labels.passage", "digest", *labels]
    parts += [f"analyses.{name}" for name in sorted(read.intersection(ANALYSES))]
    parts += [_EXPANSIONS] * ("variants" in inputs.families)
    row = f"[{', '.join(f'{part}::varchar' for part in parts)}]::varchar"
    try:
        digest, documents, words = connection.execute(f"""
            select
                sha256(coalesce(string_agg({row}, chr(10) order by work, witness, ordinal), ''))[:20],
                count(*),
                coalesce(sum(labels.length), 0)
            from ({selection(connection, inputs)}) as labels
            join store.sections using (document_id)
            left join store.analyses using (document_id)
        """).fetchall()[0]
    except duckdb.Error as error:
        blamed = f"The filter `{inputs.where}` failed. " if inputs.where else ""
        raise ChatDbError(blamed + cause(error)) from error
    if inputs.sourced:
        everything = Inputs(labels=["author", "category"], families=inputs.families)
        digest = digests.of_text(digest + of_texts(connection, everything)[0], len(digest))
    return digest, documents, words


def of_method(kind: str, inputs: Inputs) -> str:
    """The second half of a run's fingerprint, after the digest of its texts and a hyphen."""
    return digests.of_text(digests.method(kind) + inputs.models, 8)
