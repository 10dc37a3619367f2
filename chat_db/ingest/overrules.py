"""Finds the tokens that the rows of abbreviations.csv with a `work` speak of."""

from dataclasses import dataclass

import polars as pl

from chat_db.errors import ChatDbError, did_you_mean
from chat_db.hebrew import abbreviations
from chat_db.hebrew.corrections import Corrections, Overrule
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
    found, problems = [], []
    for row in corrections.overrules:
        try:
            documents = _documents(connection, row)
            tokens = _picked(_tokens(connection, row, documents, _forms(row, corrections, forms)), row)
            found.append((not (row.occurrence or row.position), len(documents), tokens))
        except ChatDbError as problem:
            problems.append(f"{row.source} is not applied. {problem}")
    widest_first = [tokens for *_, tokens in sorted(found, key=lambda each: each[:2], reverse=True)]
    every = pl.concat([pl.DataFrame(schema=_COLUMNS), *(each.select(*_COLUMNS) for each in widest_first)])
    return Overruled(every.unique(["document_id", "position"], keep="last"), problems)


def unmatched(connection: Connection, corrections: Corrections) -> list[str]:
    """A sentence on each row that has no token in a finished warehouse."""
    if not corrections.overrules:
        return []
    forms = connection.sql("select form from store.forms order by form_id").pl()["form"]
    return find(connection, corrections, forms).unmatched


def _documents(connection: Connection, row: Overrule) -> pl.DataFrame:
    documents = fingerprints.documents_of(connection, row.work)
    if documents.is_empty():
        works = connection.sql("select distinct work from store.labels").pl()["work"]
        raise ChatDbError(f"There is no work '{row.work}'. {did_you_mean(row.work, works)}")
    if row.witness:
        witnesses = documents["witness"].drop_nulls().unique()
        if row.witness not in witnesses:
            hint = did_you_mean(row.witness, witnesses)
            raise ChatDbError(f"'{row.work}' has no witness '{row.witness}'. {hint}")
        documents = documents.filter(witness=row.witness)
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
            "Give the `passage`, or an `occurrence` instead."
        )
    return picked


def _scope(row: Overrule) -> str:
    return "'" + ", ".join(filter(None, (row.work, row.witness, row.passage))) + "'"
