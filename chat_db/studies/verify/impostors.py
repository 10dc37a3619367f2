"""Chooses impostors where a warehouse has more works than a verdict needs. No label is read."""

import hashlib

import numpy as np
import polars as pl
from scipy.cluster.hierarchy import cut_tree, linkage
from sklearn.preprocessing import scale

from chat_db.learners.preparation import Vocabulary
from chat_db.learners.verifier.counts import SAMPLE_SIZE
from chat_db.learners.verifier.likeness import cosines
from chat_db.studies.core.corpus import SPAN, WHOLE, Corpus, lengths
from chat_db.studies.verify.texts import excerpts

MAX_IMPOSTORS = 45
SCREENED = 300
SCREENED_SAMPLES = 12
SCREENED_FEATURES = 200
AMPLE_WORDS = 10_000


def choose(corpus: Corpus, documents: pl.DataFrame, judged: list[str], seed: int) -> list[str]:
    """All other works, or else one of each group of like works, from the groups nearest to the judged."""
    sizes = lengths(documents)
    others = [work for work in sizes if work not in judged]
    if len(others) <= MAX_IMPOSTORS:
        return others

    def turn(work: str) -> tuple[int, bytes]:
        return -min(sizes[work], AMPLE_WORDS), hashlib.sha256(f"{seed} {work}".encode()).digest()

    screened = sorted(others, key=turn)[:SCREENED]
    texts = excerpts(
        corpus, documents.filter(pl.col("work").is_in(screened + judged)), SCREENED_SAMPLES, SAMPLE_SIZE
    )
    matrix = corpus.matrix(texts.select(*SPAN, "work"), ["function-words"], WHOLE, "impostors")
    works = matrix.samples["work"].to_list()
    common = Vocabulary(SCREENED_FEATURES).fit_transform(matrix.frequencies, works)
    scores = scale(common.sqrt().toarray())[[works.index(work) for work in judged + screened]]
    nearness = cosines(scores)[: len(judged), len(judged) :].max(axis=0)
    groups = cut_tree(linkage(scores[len(judged) :], "ward"), min(2 * MAX_IMPOSTORS, len(screened)))
    firsts = np.unique(groups, return_index=True)[1]
    chosen = [screened[each] for each in firsts[np.argsort(-nearness[firsts])][:MAX_IMPOSTORS]]
    corpus.notes.append(
        f"Of {len(others):,} other works, {len(chosen)} serve as impostors: near the compared works in style, "
        "and unlike each other. Another --seed draws others, and --where chooses them yourself."
    )
    return chosen
