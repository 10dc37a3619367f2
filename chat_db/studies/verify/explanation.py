"""The evidence on one pair, as a scholar reads it."""

import math
from collections.abc import Callable

import polars as pl

from chat_db.studies.authorship.style.markers import PARTS, UNITES
from chat_db.studies.core.exhibits import Table
from chat_db.studies.core.findings import Tables

SLIGHT = 1.1  # a factor on the odds that is not worth a direction
SHOWN_WORDS = 5


def _likeness(value: float) -> str:
    return f"{value:.2f} alike" if value >= 0.005 else "not alike"


def _spread(value: float) -> str:
    """As the chart has it: further out is more."""
    return f"{-value:.1f} standard deviations outside" if value < 0 else "within them"


def _overlap(apart: float) -> str:
    return f"{max(1 - apart, 0):.0%} in common"


# The name of each piece of evidence, and its stored value in words. Only earlier runs have the last two.
WORDING: dict[str, tuple[str, Callable[[float], str]]] = {
    "words": ("Own habits in words", _likeness),
    "word_pairs": ("Own habits in pairs of words", _likeness),
    "phrase_gap": ("Their commonest phrases", lambda value: f"a gap of {max(-value, 0):.2f}"),
    "period_gap": ("The periods of their styles", lambda value: f"about {round(-value, -1):.0f} years apart"),
    "community_gap": (
        "Ashkenazic or Sephardic style",
        lambda value: f"{min(-value, 1):.0%} of the way apart",
    ),
    "spread_of_likeness": ("Among his other works", _spread),
    "genre_apart": ("Allowance for genre", _overlap),
    "subject_apart": ("Allowance for subject", _overlap),
    "withheld": ("Not counted: see the caution", lambda value: ""),
    "function_words": ("Own habits in function words", _likeness),
    "spread_of_words": ("Among his other works, in the commonest words", _spread),
}


def _row(evidence: str, value: float, log_odds: float, words: pl.DataFrame) -> dict:
    """Only such words are shown as speak the way that the measure does. A shared subject counts against."""
    name, worded = WORDING.get(evidence, (evidence, "{:.2f}".format))
    factor, is_for = math.exp(abs(log_odds)), log_odds > 0
    if evidence == "subject_apart":
        role, heading = (None, "") if is_for else (UNITES, "both treat")
    else:
        role, heading = (UNITES, "both favour") if is_for else (PARTS, "they differ in")
    features = (
        words.filter(pl.col("role").eq_missing(role), evidence=evidence)["feature"]
        .head(SHOWN_WORDS)
        .to_list()
    )
    effect = f"{factor:,.1f} to 1 for {'one author' if is_for else 'two authors'}"
    if factor < SLIGHT:
        effect, features = "neither way", []
    if evidence == "withheld":
        effect = "back to even odds"
    return {
        "evidence": name,
        "found": worded(value),
        "counts": effect,
        "words": heading if features else None,
        "features": features or None,
    }


def explanation(tables: Tables, questioned: str, candidate: str, in_terminal: bool) -> list[Table]:
    evidence, words = (
        tables[name].filter(questioned=questioned, candidate=candidate)
        for name in ("evidence", "evidence_words")
    )
    if evidence.is_empty():
        return []
    rows = [_row(each["evidence"], each["value"], each["log_odds"], words) for each in evidence.to_dicts()]
    summary = pl.DataFrame(rows, schema_overrides={"words": pl.String, "features": pl.List(pl.String)})
    rates = words.select(
        pl.col("evidence").replace({key: name for key, (name, _) in WORDING.items()}),
        "feature",
        "role",
        pl.col("questioned_rate").alias("in the questioned"),
        pl.col("candidate_rate").alias("in the candidate"),
        pl.col("impostor_rate").alias("in known works"),
    )
    pair = f"{questioned} and {candidate}"
    return [
        Table(f"The evidence on {pair}", summary, rows_in_terminal=len(summary) if in_terminal else 0),
        Table(f"The words behind it, per thousand words: {pair}", rates, rows_in_terminal=0),
    ]
