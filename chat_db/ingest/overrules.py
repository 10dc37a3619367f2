"""Finds the tokens that the rows of abbreviations.csv with a `work` speak of."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import polars as pl

from chat_db.errors import ChatDbError, did_you_mean
from chat_db.hebrew import abbreviations
from chat_db.hebrew.corrections import Corrections, Overrule
from chat_db.ingest import labels
from chat_db.store import fingerprints
from chat_db.store.sqltext import Connection
from chat_db.store.tables import incoming
from chat_db.wording import counted

_COLUMNS = {"document_id": pl.Int64, "position": pl.Int32, "form": pl.String, "read_as": pl.String}


@dataclass(frozen=True)
class Overruled:
    tokens: pl.DataFrame  # document_id, position, form, read_as
    unmatched: list[str]  # a sentence on each row that has no token


def find(connection: Connection, corrections: Corrections, forms: pl.Series) -> Overruled:
    """`forms` are in the order of their numbers. Of two rows for one token the narrower wins, or else the later."""
    found, problems, names = [], [], labels.names(connection) if corrections.overrules else pl.DataFrame()
    for row in corrections.overrules:
        try:
            documents = _documents(connection, row, names)
            tokens = _picked(_tokens(connection, row, documents, _forms(row, corrections, forms)), row)
            found.append((not (row.occurrence or row.position), len(documents), tokens))
        except ChatDbError as problem:
            problems.append(f"{row.source} is not applied. {problem}")
    widest_first = [tokens for *_, tokens in sorted(found, key=lambda each: each[:2], reverse=True)]
    every = pl.concat([pl.DataFrame(schema=_COLUMNS), *(each.select(*_COLUMNS) for each in widest_first)])
    return Overruled(every.unique(["document_id", "position"], keep="last"), problems)


def _stored_forms(connection: Connection) -> pl.Series:
    return connection.sql("select form from store.forms order by form_id").pl()["form"]


def applied(connection: Connection, corrections: Corrections) -> Overruled:
    """What the rows do in a finished warehouse."""
    return find(connection, corrections, _stored_forms(connection) if corrections.overrules else pl.Series())


def tokens_of(
    connection: Connection, corrections: Corrections, rows: list[Overrule]
) -> Iterator[tuple[Overrule, pl.DataFrame]]:
    """Each of some rows that has tokens in a finished warehouse, with those."""
    if not rows:
        return
    names, forms = labels.names(connection), _stored_forms(connection)
    for row in rows:
        with suppress(ChatDbError):
            documents = _documents(connection, row, names)
            yield row, _picked(_tokens(connection, row, documents, _forms(row, corrections, forms)), row)


def _as_given(connection: Connection, row: Overrule, names: pl.DataFrame) -> pl.DataFrame | None:
    """The documents whose files give them the row's work and witness, whatever they have been relabelled to."""
    own = names.filter(pl.lit(f"{row.work}@").str.starts_with(pl.col("given_work") + "@"))
    own = own.filter(pl.col("given_work").str.len_chars().rank("dense", descending=True) == 1)
    if (own := own.filter(given_witness=row.witness) if row.witness else own).is_empty():
        return None
    part = row.work[len(own["given_work"][0]) :]
    named = (fingerprints.documents_of(connection, work + part) for work in own["work"].unique().sort())
    return pl.concat(named).join(own, "document_id", "semi")


def _as_shown(connection: Connection, row: Overrule, names: pl.DataFrame) -> pl.DataFrame:
    documents = fingerprints.documents_of(connection, row.work)
    if documents.is_empty():
        raise ChatDbError(f"There is no work '{row.work}'. {did_you_mean(row.work, names['work'].unique())}")
    witnesses = documents["witness"].drop_nulls().unique()
    if row.witness and row.witness not in witnesses:
        raise ChatDbError(
            f"'{row.work}' has no witness '{row.witness}'. {did_you_mean(row.witness, witnesses)}"
        )
    return documents.filter(witness=row.witness) if row.witness else documents


def _documents(connection: Connection, row: Overrule, names: pl.DataFrame) -> pl.DataFrame:
    documents = _as_given(connection, row, names)
    if documents is None or documents.is_empty():
        documents = _as_shown(connection, row, names)
    if row.document_id and (documents := documents.filter(document_id=row.document_id)).is_empty():
        raise ChatDbError(f"'{row.work}' has no document {row.document_id}.")
    if not row.passage:
        return documents
    if (inside := documents.filter(passage=row.passage)).is_empty():
        inside = documents.join(
            _division(connection, documents["work"][0], row.passage), on="document_id", how="semi"
        )
    if inside.is_empty():
        hint = did_you_mean(row.passage, documents["passage"].drop_nulls().unique())
        raise ChatDbError(f"'{row.work}' has no passage '{row.passage}'. {hint}")
    return inside


def _division(connection: Connection, work: str, passage: str) -> pl.DataFrame:
    try:
        return fingerprints.documents_of(connection, f"{work}@{passage}")
    except ChatDbError:
        return pl.DataFrame(schema={"document_id": pl.Int64})


def _forms(row: Overrule, corrections: Corrections, forms: pl.Series) -> pl.DataFrame:
    """The `form_id`, `form` and `read_as` of the row's abbreviation, with any prefix."""
    numbered = forms.to_frame("form").with_row_index("form_id").cast({"form_id": pl.Int32})
    alike = numbered.filter(pl.col("form").str.ends_with(row.abbreviation))
    said = corrections.abbreviations | {row.abbreviation: row.expansion}
    found = abbreviations.look_up(alike["form"].unique(), said).filter(base=row.abbreviation)
    return alike.join(found, on="form").select("form_id", "form", read_as=pl.coalesce("expansion", "form"))


def _tokens(
    connection: Connection, row: Overrule, documents: pl.DataFrame, forms: pl.DataFrame
) -> pl.DataFrame:
    """Those of the documents that have one of the forms, in reading order."""
    with incoming(connection, documents):
        tokens = connection.sql(f"""
            select document_id, witness, ordinal, position, form_id
            from incoming join store.tokens using (document_id) where form_id in {forms["form_id"].to_list()}
        """).pl()
    if tokens.is_empty():
        raise ChatDbError(f"{row.abbreviation} does not occur in {_scope(row)}.")
    return tokens.join(forms, on="form_id").sort("witness", "ordinal", "position")


def _picked(tokens: pl.DataFrame, row: Overrule) -> pl.DataFrame:
    """The one token that the row names, or all if it names none."""
    if not row.occurrence and not row.position:
        return tokens
    if tokens["witness"].n_unique() > 1:
        witnesses = ", ".join(tokens["witness"].drop_nulls().unique().sort())
        raise ChatDbError(
            f"Several witnesses have {row.abbreviation} there. Give one as `witness`: {witnesses}."
        )
    if row.occurrence:
        if row.occurrence > len(tokens):
            raise ChatDbError(f"{_scope(row)} has {row.abbreviation} only {counted(len(tokens), 'time')}.")
        tokens = tokens.slice(row.occurrence - 1, 1)
    picked = tokens.filter(position=row.position) if row.position else tokens
    if picked.is_empty():
        nearest = tokens["position"].unique().sort().to_list()
        nearest.sort(key=lambda each: abs(each - row.position))
        hint = f"The nearest is at {', then '.join(map(str, nearest[:3]))}."
        raise ChatDbError(f"{_scope(row)} has no {row.abbreviation} at position {row.position}. {hint}")
    if len(picked) > 1:
        raise ChatDbError(
            f"Several documents have {row.abbreviation} at position {row.position}. "
            "Give the `passage` or the `document_id`, or an `occurrence` instead."
        )
    return picked


def _scope(row: Overrule) -> str:
    return "'" + ", ".join(filter(None, (row.work, row.witness, row.passage))) + "'"
