"""The tables and charts of `scribes`."""

from collections.abc import Iterator
from itertools import pairwise

import polars as pl

from chat_db.studies.core.exhibits import Exhibit, Shares, Table, label, lead
from chat_db.studies.core.findings import Tables
from chat_db.studies.core.summaries import MEASURES, confusion, figures, strongest_features
from chat_db.studies.scribes import Scribes
from chat_db.studies.scribes.spellings import LETTERS

TESTS = {
    "own_passages_placed": "Held-out passages that pass as their own witness's",
    "other_passages_placed": "Passages of a witness left out that pass as another's",
}


def _distinct(weights: pl.DataFrame) -> pl.DataFrame:
    """Without the runs of letters that have two letters in a row of a stronger one."""
    seen: set[tuple[str, str]] = set()
    kept = []
    for witness, family, feature in weights.select("favours", "family", "feature").rows():
        own = (
            {(witness, "".join(each)) for each in pairwise(feature.strip("*"))}
            if family == LETTERS
            else set()
        )
        kept.append(seen.isdisjoint(own))
        seen |= own
    return weights.filter(pl.Series(kept, dtype=pl.Boolean))


def exhibits(study: Scribes, tables: Tables) -> Iterator[Exhibit]:
    yield Table("How well the witnesses are told apart", figures(tables, MEASURES | TESTS))
    weights, answers = tables["feature_weights"], tables["attributions"]
    deciding = weights.group_by(questioned=pl.col("model").str.strip_prefix("fragment ")).agg(
        features="feature"
    )
    best = answers.filter(pl.col("share").rank("ordinal", descending=True).over("questioned") == 1)
    names = {"questioned": "fragment", "answer": "answer", "candidate": "nearest", "share": "if one of these"}
    best = best.select(*names, "reason").join(deciding, on="questioned", how="left", maintain_order="left")
    texts = (
        tables["predictions"]
        .filter(pl.col("actual").is_null())
        .select(lead("place", document_id="document_id"))
    )
    yield Table(
        "Fragments, with the spellings that decided",
        best.rename(names),
        "forms",
        leads=texts.select(fragment="lead"),
    )
    shares = answers.join(
        texts.hstack(best.select("questioned")), "questioned", maintain_order="left"
    ).select("lead", label=label("{}: {}", "questioned", "answer"), part="candidate", value="share")
    title = "Each fragment's answer, and the witnesses that spell most like it"
    yield Shares("fragments", title, shares, "Probability, if it were from one of these")
    yield from confusion(tables["predictions"], "Where the held-out passages of each witness went", "witness")
    yield strongest_features(
        _distinct(weights.filter(model=study.features)), "The spellings that mark each witness", "witness"
    )
