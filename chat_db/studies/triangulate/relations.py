"""How the three works stand to each other, apart from the votes."""

from itertools import combinations

import numpy as np
import polars as pl

from chat_db.learners.preparation import Vocabulary
from chat_db.learners.triangle import angles
from chat_db.learners.unmasking import unmask
from chat_db.studies.core import copies
from chat_db.studies.core.corpus import Corpus, id_list, spans
from chat_db.studies.core.curves import MAX_SAMPLES, add_curve, sides
from chat_db.studies.core.findings import Findings
from chat_db.studies.core.running import both_ways
from chat_db.studies.core.synopses import DIRECT
from chat_db.studies.reuse import ranks, search
from chat_db.studies.triangulate import SURVIVES, Triangulate
from chat_db.wording import listing

TOP = 200  # features of each family
MIN_SHARED = 8  # words of a parallel
SHOWN_SHARED = 100


def of_style(study: Triangulate, corpus: Corpus, documents: pl.DataFrame, findings: Findings) -> None:
    """Each pair's unmasking curve, and the angle at each work: the wider of those by all features and by affixes."""
    matrix = corpus.matrix(
        spans(documents, "work"), [*study.features, "affixes"], study.sample_size, "running"
    )
    works, fallen = sides(matrix.of(study.features), documents), []
    size = min(MAX_SAMPLES, *map(len, works.values()))
    for first, second in combinations(sorted(works), 2):
        curve = unmask(works[first], works[second], samples=size, seed=study.seed)
        add_curve(findings, first, second, curve)
        findings.measure("accuracy_after_unmasking", f"{first} / {second}", curve.accuracy[-1])
        if curve.accuracy[-1] < SURVIVES:
            fallen.append(f"{first} / {second}")
    if fallen:
        findings.note(
            f"The difference does not survive unmasking for {listing(fallen)}: it rests on a few dozen words, "
            "or the works are too short to show more."
        )
    names = matrix.samples["work"].to_numpy()
    columns = Vocabulary(TOP, matrix.families).fit(matrix.frequencies, names).columns_
    roots = matrix.frequencies[:, columns].sqrt().toarray()
    affixes = roots[:, (matrix.features[columns]["family"] == "affixes").to_numpy()]
    widest = np.maximum(*(angles([each[names == work] for work in study.works]) for each in (roots, affixes)))
    for work, angle in zip(study.works, widest, strict=True):
        findings.measure("angle", work, angle)


def of_text(corpus: Corpus, documents: pl.DataFrame, findings: Findings) -> None:
    """Each work's share of Aramaic affixes, and the text that each pair has in common."""
    places = documents.select("document_id", "work", "passage")
    affixes = corpus.query(f"from affix_languages where document_id in (select unnest({id_list(documents)}))")
    aramaic = pl.col("aramaic").sum() / (pl.col("aramaic") + pl.col("hebrew")).sum()
    languages = affixes.join(places, on="document_id").group_by("work").agg(aramaic).drop_nans()
    for work, share in sorted(languages.rows()):
        findings.measure("aramaic_share", work, share)
        findings.measure("hebrew_share", work, 1 - share)
    texts = search.ranked(documents, ranks.of(corpus, documents, []))
    found = search.parallels(corpus, texts, MIN_SHARED)
    shared, direct = (
        search.shared_words(found, documents),
        both_ways(found.filter(kind=DIRECT)).sort("parallel"),
    )
    for first, second in combinations(places["work"].unique().sort(), 2):
        findings.measure(
            "shared_words", f"{first} / {second}", sum(shared.filter(work=first, other_work=second)["words"])
        )
        own = direct.filter(work=first, other_work=second).head(SHOWN_SHARED)
        stretches = copies.by_span(corpus.connection, own.rename({"position": "first_position"}))
        text = pl.Series([" ".join(token.word for token in each) for each in stretches], dtype=pl.String)
        findings.add(
            "shared_text", own.select(r"^(other_)?(work|document_id|passage|position)$", "words"), text=text
        )
