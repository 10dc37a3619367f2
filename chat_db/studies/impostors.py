"""Chooses impostors where a warehouse has more works than a verdict needs. No label is read."""

import hashlib

import numpy as np
import polars as pl
from scipy.cluster.hierarchy import cut_tree, linkage

from chat_db.learners.verifier import habits
from chat_db.learners.verifier.likeness import cosines
from chat_db.learners.verifier.panel import MIN_OWN_WORDS
from chat_db.studies import running_text
from chat_db.studies.corpus import Corpus

MAX_IMPOSTORS = 45
SCREENED = 300
SCREENED_WORDS = 3000
AMPLE_WORDS = 10_000


def choose(corpus: Corpus, documents: pl.DataFrame, judged: list[str], seed: int) -> list[str]:
    """All other works, or else one of each group of like works, from the groups nearest to the judged."""
    sizes = running_text.lengths(documents)
    others = [work for work in sizes if work not in judged]
    if len(others) <= MAX_IMPOSTORS:
        return others

    def turn(work: str) -> tuple[int, bytes]:
        return -min(sizes[work], AMPLE_WORDS), hashlib.sha256(f"{seed} {work}".encode()).digest()

    screened = sorted(others, key=turn)[:SCREENED]
    read = running_text.read(
        corpus, documents.filter(pl.col("work").is_in(screened + judged)), SCREENED_WORDS
    )
    anchors, screened = (
        [work for work in works if habits.own_length(read.texts[work]) >= MIN_OWN_WORDS]
        for works in (judged, screened)
    )
    chosen = screened[:MAX_IMPOSTORS]
    if anchors and len(screened) > MAX_IMPOSTORS:
        texts = [read.texts[work] for work in anchors + screened]
        levels = habits.function_words(texts, read.vocabulary, 200).levels[:, :200]
        scores = (levels - levels.mean(axis=0)) / (levels.std(axis=0) + 1e-9)
        nearness = cosines(scores)[: len(anchors), len(anchors) :].max(axis=0)
        groups = cut_tree(linkage(scores[len(anchors) :], "ward"), min(2 * MAX_IMPOSTORS, len(screened)))
        firsts = np.unique(groups, return_index=True)[1]
        chosen = [screened[each] for each in firsts[np.argsort(-nearness[firsts])][:MAX_IMPOSTORS]]
    corpus.notes.append(
        f"Of {len(others):,} other works, {len(chosen)} serve as impostors: near the compared works in style, "
        "and unlike each other. Another --seed draws others, and --where chooses them yourself."
    )
    return chosen
