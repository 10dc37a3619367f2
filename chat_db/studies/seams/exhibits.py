"""The tables and the chart of `seams`."""

from collections.abc import Iterator

import polars as pl

from chat_db.studies.authorship.seams.search import FOUND
from chat_db.studies.authorship.stretches import where
from chat_db.studies.core.exhibits import Along, Exhibit, Table, lead
from chat_db.studies.core.findings import Tables
from chat_db.studies.seams import Seams
from chat_db.wording import isolated

DRAWN_WORDS = 24
IN_TERMINAL = 3  # seams whose words are printed
PLACE = lead("place", document_id="document_id", position="position")


def exhibits(study: Seams, tables: Tables) -> Iterator[Exhibit]:
    seams, stretches, printing = tables["seams"], tables["stretches"], tables["printing_changes"]
    yield _chart(study, tables)

    def end(name: str) -> pl.Expr:
        offset = pl.col(f"{name}_word_number") - pl.col("word_number")
        words = pl.format("{} words {}", offset.abs(), pl.lit("before" if name == "earliest" else "after"))
        return pl.coalesce(pl.format("{}, in {}", words, f"{name}_passage"), words).alias(name)

    columns = ["passage", "document_id", "position", "probability", end("earliest"), end("latest"), "opening"]
    yield Table(
        "Seams, each at the new hand's first word", seams.select(columns), leads=seams.select(opening=PLACE)
    )
    listed = stretches.select("hand", "stretch", words=pl.col("last_word") - pl.col("first_word") + 1)
    verdicts = tables["verdicts"].select(
        "verdict", "probability", "caution", author="candidate", stretch="questioned"
    )
    if len(verdicts):
        shown = [*listed.columns, "author", "verdict", "probability"]
        if verdicts["caution"].is_not_null().any():
            shown.append("caution")
        listed = listed.join(verdicts, "stretch", maintain_order="left_right").select(shown)
    if len(seams) or len(verdicts):
        yield Table("Stretches", listed, rows_in_terminal=100)
    ends = ["", *seams.select(pl.format("{}.{}", "document_id", "position")).to_series(), ""]
    for number, seam in enumerate(seams.to_dicts()):
        words = tables["seam_words"].filter(word_number=seam["word_number"])
        sides = {
            name: _search(
                study, **{"from": pl.lit(ends[number + at]), "until": pl.lit(ends[number + at + 1])}
            )
            for at, name in enumerate(["before", "after"])
        }
        yield Table(
            f"The words that change at {where(seam)}, per thousand words",
            words.select("feature", before="rate_before", after="rate_after"),
            rows_in_terminal=len(words) if number < IN_TERMINAL else 0,
            leads=words.select(**sides),
        )
    for _, forms in printing.group_by("word_number", maintain_order=True):
        yield Table(
            f"How words are printed before and after {where(forms.row(0, named=True))}: each form's share of its word",
            forms.select("form", before="share_before", after="share_after"),
            rows_in_terminal=6,
        )


def _search(study: Seams, **stretch: pl.Expr) -> pl.Expr:
    return lead("search", term="feature", in_work=pl.lit(study.work), **stretch)


def _chart(study: Seams, tables: Tables) -> Along:
    seams, words = tables["seams"], tables["seam_words"]
    place = pl.col("word_number")
    marks = pl.concat(
        [
            seams.select(
                "probability", PLACE, place=place, low="earliest_word_number", high="latest_word_number"
            ),
            tables["weak_seams"].select("probability", PLACE, place=place),
        ],
        how="diagonal_relaxed",
    )
    is_coming = pl.col("rate_after") > pl.col("rate_before")
    rank = pl.int_range(pl.len()).over("word_number", is_coming)
    drawn = words.filter(rank < max(DRAWN_WORDS // max(2 * len(seams), 1), 1)).unique(
        "feature", keep="first", maintain_order=True
    )
    return Along(
        "along",
        f"{'Where the hand changes' if len(seams) else 'No change of hand was found'} in {isolated(study.work)}",
        tables["stretches"].select(
            lead("texts", name="stretch"), first="first_word", last="last_word", group="hand"
        ),
        marks=marks,
        threshold=FOUND,
        lines=tables["printing_changes"]["word_number"].unique().to_list(),
        rows=drawn.head(DRAWN_WORDS).select(_search(study), label="feature", values="along"),
        passages=tables["passage_starts"].select("passage", place=place),
    )
