"""The figures of the card. Each text is judged by a model that was learned without its author."""

import zlib
from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
import polars as pl
from sklearn.metrics import roc_auc_score

from chat_db.progress import Progress
from chat_db.studies.authorship.seams.model import SeamModel
from chat_db.studies.authorship.seams.placing import PIECE_SIZE
from chat_db.studies.authorship.seams.search import Search
from chat_db.studies.authorship.style.calibration import SAME, verdict
from chat_db.studies.authorship.style.counts import Selection, joined
from chat_db.studies.authorship.style.verifier import Verifier
from chat_db.studies.authorship.training import Training, splices
from chat_db.studies.authorship.training.known import Known, KnownWorks

GROUPS = 6  # of authors; a model is learned without each two of them
FOLDS = [set(each) for each in combinations(range(GROUPS), 2)]
SEAM_FOLDS = [{0, 1}, {2, 3}, {4, 5}]  # each author is in one
WIDE = "reference"  # the corpus that is also tried in short cuts
CUTS = [5000, 2000]
SCANNED = "Dicta"  # the origin of the texts that were read by machine
MEDIEVAL = 1500  # the year before which the reference has few authors
SPLICE_WORDS, NEAR = 20_000, 500
Figures = dict[str, Any]


def groups_of_authors(known: KnownWorks) -> dict[str, int]:
    """They are dealt out in the order of the number of their works."""
    counts = Counter(work.author for work in known.by_individuals())
    dealt = sorted(counts, key=lambda name: (counts[name], zlib.crc32(name.encode())))
    return {name: place % GROUPS for place, name in enumerate(dealt)}


def fold_of(groups: dict[str, int], first: str, second: str) -> set[int]:
    """The groups of two authors; and the next one, if they share a group."""
    one, other = groups[first], groups[second]
    return {one, other} if one != other else {one, (one + 1) % GROUPS}


def sealed_authors(known: KnownWorks) -> set[str]:
    """Half of those whom only the wide corpus has. Choose no setting by their figures, so that those stay blind."""
    elsewhere = {work.author for work in known.works if work.labels["corpus"] != WIDE}
    return {work.author for work in known.works if zlib.crc32(work.author.encode()) % 2} - elsewhere


def judged_pairs(
    known: KnownWorks, pairs: list[tuple[Known, Known]], verifier: Verifier, cuts: list[int]
) -> Iterator[dict]:
    """A row for each pair as it is. In the wide corpus, also with one text and with both cut to each length."""
    works = list(dict.fromkeys(work for pair in pairs for work in pair))
    select, reference = Selection(known.features, verifier.reference.features), verifier.reference
    texts = [select(work.excerpts) for work in works]
    wholes = dict(zip(works, reference.styles([text.usage for text in texts]), strict=True))
    conditions = {"": (wholes, wholes)}
    for length in cuts:
        short = dict(
            zip(works, reference.styles([text.excerpt(length).usage for text in texts]), strict=True)
        )
        conditions |= {f"{length} words and a whole": (short, wholes), f"{length} words each": (short, short)}
    sealed = sealed_authors(known)
    for first, second in pairs:
        shared = {
            name: first.labels[name]
            for name in ("corpus", "genre")
            if first.labels[name] == second.labels[name]
        }
        row = {
            "works": [first.labels["work"], second.labels["work"]],
            "same": first.author == second.author,
            "corpus": shared.get("corpus") or "",
            "genre": shared.get("genre") or "",
            "scanned": sum(work.labels["origin"] == SCANNED for work in (first, second)),
            "medieval": all((work.labels["died"] or np.inf) < MEDIEVAL for work in (first, second)),
            "sealed": {first.author, second.author} <= sealed,
        }
        for cut, (firsts, seconds) in conditions.items():
            if not cut or row["corpus"] == WIDE:
                yield row | {
                    "cut": cut,
                    "probability": verifier.weigh(firsts[first], [seconds[second]]).probability,
                }


def pairs_in_fold(known: KnownWorks, groups: dict[str, int], fold: set[int]) -> list[tuple[Known, Known]]:
    every = combinations([work for work in known.by_individuals() if groups[work.author] in fold], 2)
    return [
        (first, second) for first, second in every if fold_of(groups, first.author, second.author) == fold
    ]


def scores(rows: pl.DataFrame) -> Figures:
    same, probabilities = rows["same"].to_numpy(), rows["probability"].to_numpy()
    costs = -np.log2(np.where(same, probabilities, 1 - probabilities))
    figures: Figures = {
        "auc": round(float(roc_auc_score(same, probabilities)), 3),
        "cllr": round(float(costs[same].mean() + costs[~same].mean()) / 2, 3),
    }
    for name, side in (("one author", same), ("two authors", ~same)):
        counts = Counter(map(verdict, probabilities[side]))
        figures[name] = {each: counts[each] for each in ("same", "undecided", "different")}
    return figures


def pair_figures(rows: pl.DataFrame) -> Figures:
    whole = rows.filter(cut="")
    wide = whole.filter(corpus=WIDE)
    cases = {"all": whole, f"both before {MEDIEVAL}": whole.filter("medieval")}
    is_hard = pl.col("same") == (pl.col("genre") == "")  # one author in two genres, or two in one
    for name in filter(None, whole["corpus"].unique().sort()):
        cases |= {name: whole.filter(corpus=name), f"{name}, hard pairs": whole.filter(is_hard, corpus=name)}
    cases |= {
        f"{WIDE}, sealed authors": wide.filter("sealed"),
        f"{WIDE}, responsa": wide.filter(genre="responsa"),
    }
    cases |= {f"{WIDE}, {cut}": rows.filter(cut=cut) for cut in rows["cut"].unique().sort() if cut}
    for count, name in enumerate(["both typed", "one typed and one scanned", "both scanned"]):
        cases[f"{name}, in one genre"] = whole.filter(pl.col("genre") != "", scanned=count)
        cases[f"{name}, in two genres"] = whole.filter(genre="", scanned=count)
    return {name: scores(own) for name, own in cases.items() if own["same"].n_unique() == 2}


def searched_works(
    known: KnownWorks, works: list[Known], verifier: Verifier, model: SeamModel
) -> Iterator[dict]:
    """A row for each work as it is, and for one splice of it with the work of another author that is nearest to it."""
    select, random = Selection(known.features, verifier.reference.features), np.random.default_rng(0)
    for work in works:
        seams = Search(work.pieces, select, verifier, model).seams
        yield {"case": f"one author: {work.labels['corpus']}", "found": bool(seams)}
    pieces = SPLICE_WORDS // PIECE_SIZE
    long = {work: select(work.running) for work in works if len(work.pieces) >= pieces}
    if not long:
        return
    for first, second in splices.partners(long, verifier.reference, 1).get("near", [])[::2]:
        seam = int(pieces * random.uniform(0.3, 0.7))
        spliced = joined([first.pieces[:seam], second.pieces[seam:pieces]])
        places = [each.place.piece for each in Search(spliced, select, verifier, model).seams]
        found = any(abs(each - seam) * PIECE_SIZE <= NEAR for each in places)
        yield {"case": f"two authors: {first.labels['corpus']}", "found": found}


def seam_figures(rows: pl.DataFrame) -> Figures:
    tallies = rows.group_by("case").agg(pl.col("found").sum(), texts=pl.len()).sort("case")
    return {row.pop("case"): row for row in tallies.to_dicts()}


def figures(known: KnownWorks, training: Training, progress: Progress) -> Figures:
    groups = groups_of_authors(known)
    pairs: list[dict] = []
    searched: list[dict] = []
    with progress.task("Judging the works of unseen authors", len(FOLDS)) as advance:
        for fold in FOLDS:
            unseen = {author for author, group in groups.items() if group in fold}
            rest = known.without(unseen)
            verifier = training.verifier(rest)
            pairs += judged_pairs(known, pairs_in_fold(known, groups, fold), verifier, CUTS)
            if fold in SEAM_FOLDS:
                works = [work for work in known.by_individuals() if work.author in unseen]
                seams = splices.learn(rest, verifier.reference, training.seed)
                searched += searched_works(known, works, verifier, seams)
            advance(1)
    rows = pl.DataFrame(pairs)
    wrong = rows.filter(pl.col("probability") >= SAME, same=False, cut="").sort(
        "probability", descending=True
    )
    return {
        "pairs": pair_figures(rows),
        "wrongly the same": {
            " and ".join(works): round(each, 3) for works, each in wrong["works", "probability"].rows()
        },
        "seams": seam_figures(pl.DataFrame(searched)),
    }
