"""Collates the witnesses, counts their agreements, and draws their tree."""

import numpy as np
import polars as pl

from chat_db.errors import ChatDbError
from chat_db.learners.alignment import stemma
from chat_db.learners.alignment.collation import REAL
from chat_db.learners.distances import FIRM
from chat_db.studies.collate import Collate, fragments, table, witnesses
from chat_db.studies.collate.placing import Placing
from chat_db.studies.core import copies
from chat_db.studies.core.corpus import Corpus
from chat_db.studies.core.findings import Findings
from chat_db.wording import counted, listing

ONE_TEXT = 0.5  # the agreement below which two copies are hardly of one text
MIN_PLACES = 30  # that each two witnesses of the tree have in common


def run(study: Collate, corpus: Corpus, findings: Findings) -> None:
    documents = witnesses.documents(study, corpus)
    with corpus.progress.task("Placing the passages", 0):
        tokens = witnesses.tokens(corpus, documents)
        placing = Placing(corpus, documents, tokens, copies.as_tokens(tokens))
    tokens = table.placed(tokens, placing)
    lost = fragments.not_found(study, documents, tokens, placing)
    if tokens["witness"].n_unique() < 2:
        advice = "Give each of its files a `witness` in metadata.csv, and the same `work`."
        raise ChatDbError(" ".join([f"'{study.work}' has only one witness to collate.", *(lost or [advice])]))
    rows = table.collated(corpus, tokens).with_columns(work=pl.lit(study.work))
    findings.add("collations", rows.drop("is_fragment", "row"))
    names = tokens["witness"].unique(maintain_order=True).to_list()
    tallies = table.tallies(rows, len(names))
    whole = list(range(tokens.filter(~pl.col("is_fragment"))["witness"].n_unique()))
    _agreements(names, tallies.sum(axis=3), findings)
    _summary(study, rows.filter(~pl.col("is_fragment")), findings)
    _tree(study, names, whole, tallies, findings)
    lengths = dict(documents.group_by("witness").agg(pl.sum("length")).rows())
    fragments.report(rows, lengths, placing, findings)
    findings.sentences += lost
    findings.note(study.limits)
    moved = tokens.filter(~pl.col("is_fragment"), pl.col("passage") != pl.col("labelled"))
    for witness, words, passage, labelled in (
        moved.group_by("witness", maintain_order=True).agg(pl.len(), pl.first("passage", "labelled")).rows()
    ):
        findings.note(
            f"{counted(words, 'word')} of {witness} stand where the others have them, and not under their own label: "
            f"the first are of its {labelled}, and stand in {passage}."
        )


def _agreements(names: list[str], totals: np.ndarray, findings: Findings) -> None:
    one, other = np.nonzero(totals[0])
    places, differing, variants = totals[:, one, other]
    pairs = pl.DataFrame({"witness": pl.Series(names)[one], "other_witness": pl.Series(names)[other]})
    findings.add("agreements", pairs, places=places, agreement=1 - differing / places, variants=variants)


def _summary(study: Collate, rows: pl.DataFrame, findings: Findings) -> None:
    names = rows["witness"].unique()
    if len(names) < 2:
        return
    places = rows.group_by("place").agg(
        shared=(pl.len() > 1) & pl.col("reading").is_not_null().any(),
        real=pl.col("difference").is_in(REAL).any(),
        any=pl.col("difference").is_not_null().any(),
    )
    shared, real, differing = places.select("shared", "real", "any").sum().row(0)
    if not shared:
        raise ChatDbError(
            f"The witnesses of '{study.work}' have no text in common. Are they all of this work?"
        )
    findings.measure("places", None, shared)
    findings.measure("share_of_variants", None, real / shared)
    variants = f"a real variant at {real:,}" if real else "no real variant"
    findings.say(
        f"The {len(names)} witnesses of {study.work} were compared at {counted(shared, 'place')}. They have "
        f"{variants}, and differ only in spelling, abbreviation or damage at {differing - real:,}."
    )
    best = findings.tables["agreements"].group_by("witness").agg(pl.max("agreement"))
    if strange := best.filter(pl.col("agreement") < ONE_TEXT)["witness"].sort().to_list():
        findings.say(
            f"These differ from every other at most places, and may not be this text: {listing(strange)}."
        )
    if real and len(names) > 2:
        pairs = findings.tables["agreements"].filter(
            pl.col("witness", "other_witness").is_in(names.implode()).pipe(pl.all_horizontal),
            pl.col("witness") < pl.col("other_witness"),
            pl.col("places") >= pl.col("places").max() / 10,
        )
        for one, other, _, agreement, _ in pairs.sort(-pl.col("agreement"), "witness").head(1).rows():
            findings.say(
                f"The closest are {one} and {other}, which agree at {agreement:.1%} of their places."
            )


def _tree(
    study: Collate, names: list[str], whole: list[int], tallies: np.ndarray, findings: Findings
) -> None:
    enough, kept = tallies[0].sum(axis=2) >= MIN_PLACES, list[int]()
    for row in whole:
        kept += [row] * bool(enough[row, kept].all())
    if len(whole) > 2 and (left_out := [names[row] for row in whole if row not in kept]):
        findings.note(
            f"Not in the tree, with under {MIN_PLACES} places in common with another: {listing(left_out)}."
        )
    if len(kept) < 3:
        return
    groups = []
    for side, (length, support) in stemma.supported_tree(tallies[:, kept][:, :, kept], study.seed).items():
        smaller = min(side, frozenset(range(len(kept))) - side, key=len)
        members, is_inner = sorted(names[kept[each]] for each in smaller), len(smaller) > 1
        findings.add(
            "witness_branches", witnesses=[members], length=length, support=support if is_inner else None
        )
        if is_inner and support >= FIRM:
            groups.append((-support, len(members), f"{' + '.join(members)} ({support:.0%})"))
    if groups:
        findings.say(f"The tree has firm support for {listing([each[2] for each in sorted(groups)])}.")
    elif len(kept) > 3:
        findings.say(f"No grouping of them is in {FIRM:.0%} of the trees from resampled places.")
