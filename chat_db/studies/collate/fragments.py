"""Where each fragment belongs, with which witnesses it sides, and at which readings."""

import polars as pl
from scipy.special import bdtr

from chat_db.studies.collate import Collate
from chat_db.studies.collate.placing import Placing
from chat_db.studies.core.findings import Findings
from chat_db.wording import counted, listing

CHANCE = 0.05  # below which a witness's lead is taken as real, shared among all that it is tried against
TOLD = 8  # fragments that the finding spells out
EXAMPLES = 2
LACKING = "—"


def not_found(study: Collate, documents: pl.DataFrame, placed: pl.DataFrame, placing: Placing) -> list[str]:
    names = documents.filter(~pl.col("is_stray")).join(placed, "witness", "anti")["witness"].unique().sort()
    shares = listing([f"{name} ({placing.found[name]:.0%})" for name in names])
    return [f"Not found in {study.work}, which has too few of the words: {shares}."] * bool(shares)


def _sidings(name: str, own: pl.DataFrame, whole: pl.DataFrame) -> pl.DataFrame:
    """Places in a row at which the same witnesses agree with it are one variant."""
    mine = own.drop_nulls("variant").select("place", own_variant="variant", own_reading="reading")
    met = whole.drop_nulls("variant").join(mine, "place", maintain_order="left")
    agrees = pl.col("variant") == pl.col("own_variant")
    places = met.group_by("place", maintain_order=True).agg(
        pl.first("passage", "own_reading"),
        agreeing=pl.col("witness").filter(agrees),
        differing=pl.col("witness").filter(~agrees),
        is_split=pl.col("variant").n_unique() > 1,
    )
    is_new = (pl.struct("passage", "agreeing", "differing").rle_id().diff() != 0) | (
        pl.col("place").diff() > 1
    )
    places = places.with_columns(unit=is_new.fill_null(True).cum_sum()).filter("is_split")

    def phrase(column: str) -> pl.Expr:
        return pl.col(column).str.join(" ").replace("", None)

    others = (
        met.filter(~agrees)
        .join(places.select("place", "unit"), "place", maintain_order="left")
        .group_by("unit", "witness", maintain_order=True)
        .agg(phrase("reading").fill_null(LACKING).first())
        .group_by("unit")
        .agg(other_readings="reading")
    )
    units = places.group_by("unit", maintain_order=True).agg(
        pl.first("passage", "place", "agreeing", "differing"), reading=phrase("own_reading").first()
    )
    return units.join(others, "unit", maintain_order="left").drop("unit").with_columns(fragment=pl.lit(name))


def counts(sidings: pl.DataFrame) -> pl.DataFrame:
    """For each fragment and witness, the variants at which both can be read, and how many of them they share."""
    votes = pl.concat(
        sidings.select("fragment", witness=column, agrees=column == "agreeing").explode(
            "witness", empty_as_null=False
        )
        for column in ("agreeing", "differing")
    )
    tally = votes.group_by("fragment", "witness").agg(pl.col("agrees").sum(), variants=pl.len())
    return tally.with_columns(share=pl.col("agrees") / pl.col("variants")).sort(
        "fragment", -pl.col("share"), "witness"
    )


def _chance(sidings: pl.DataFrame, one: str, other: str) -> float:
    """The sign test, on the variants at which the fragment goes with one of the two against the other."""
    wins, losses = (
        len(
            sidings.filter(pl.col("agreeing").list.contains(first), pl.col("differing").list.contains(second))
        )
        for first, second in ((one, other), (other, one))
    )
    return 2 * bdtr(losses, wins + losses, 0.5) if wins > losses else 1


def _sides(sidings: pl.DataFrame) -> str:
    if sidings.is_empty():
        return "No variant between witnesses falls where it can be read."
    tally = counts(sidings)
    first, agrees, variants = tally.filter(pl.col("variants") >= pl.col("variants").max() / 2).row(0)[1:4]
    others = [each for each in tally["witness"] if each != first]
    behind = [each for each in others if _chance(sidings, first, each) < CHANCE / len(others)]
    level = listing([each for each in others if each not in behind])
    said = f"It agrees most with {first}, at {agrees} of the witnesses' {counted(variants, 'variant')}"
    if not behind:
        return f"{said}, but that may be chance: it sides clearly with none."
    telling = sidings.filter(pl.col("agreeing").list.contains(first)).drop_nulls("reading")
    order = pl.col("agreeing").list.len(), -pl.col("reading").str.len_chars().cast(int), "place"
    examples = [
        f"{row['reading']} with {listing(row['agreeing'])}" + f" in {row['passage']}" * bool(row["passage"])
        for row in telling.sort(order).head(EXAMPLES).iter_rows(named=True)
    ]
    said += f", about as much with {level}" * bool(level) + f", and clearly less with {listing(behind)}."
    return said + f" It reads {', and '.join(examples)}." * bool(examples)


def report(rows: pl.DataFrame, lengths: dict[str, int], placing: Placing, findings: Findings) -> None:
    whole, sentences = rows.filter(~pl.col("is_fragment")), []
    for (name,), own in (
        rows.filter("is_fragment").sort("witness", "place").group_by("witness", maintain_order=True)
    ):
        passages = own.group_by("passage", maintain_order=True).agg(words=pl.col("reading").count())
        findings.add("fragment_places", passages, fragment=name)
        sidings = _sidings(name, own, whole)
        findings.add("sidings", sidings)
        where = (
            listing(passages["passage"].drop_nulls().to_list())
            or f"places {own['place'][0]:,} to {own['place'][-1]:,}"
        )
        if name in placing.rivals:
            where += f", though its words fit {placing.passages[placing.rivals[name]] or 'another place'} too"
        if foreign := lengths[name] - own["reading"].count():
            where += f", but for {foreign:,} of its {lengths[name]:,} words, which are left out"
        sentences.append(f"\nThe fragment '{name}' is found in {where}. {_sides(sidings)}")
    findings.sentences += (
        sentences if len(sentences) <= TOLD else [f"{counted(len(sentences), 'fragment')} are found in it."]
    )
