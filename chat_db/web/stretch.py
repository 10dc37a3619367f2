"""Narrows a search to one side of a seam: from a token, and up to another, each given as DOCUMENT.POSITION."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from chat_db.api import Hits
from chat_db.errors import ChatDbError


@dataclass(frozen=True)
class Stretch:
    condition: str  # on document_id and position, in SQL that polars reads too
    wording: str


def asked(given: Mapping[str, str], hits: Hits) -> Stretch | None:
    documents, conditions, words = hits.searched, [], []
    for name, inside, outside in (("from", ">=", "<"), ("until", "<=", ">=")):
        if not given.get(name):
            continue
        end = re.fullmatch(r"([0-9]{1,18})\.([0-9]{1,9})", given[name])
        found = documents.filter(document_id=int(end[1])).to_dicts() if end else []
        if not (end and found):
            raise ChatDbError(
                "That stretch is not among these texts any more. Refresh the study, and open it again."
            )
        documents = documents.filter(
            pl.sql_expr(f"ordinal {inside} {found[0]['ordinal']}"),
            pl.col("witness").eq_missing(found[0]["witness"]),
            work=found[0]["work"],
        )
        conditions.append(f"not (document_id = {end[1]} and position {outside} {end[2]})")
        words.append(
            " ".join(filter(None, [name, found[0]["passage"], f"word {int(end[2]):,}" * (end[2] != "1")]))
        )
    if not conditions:
        return None
    among = f"document_id in ({', '.join(map(str, documents['document_id']))})"
    return Stretch(" and ".join([among, *conditions]), " ".join(words))
