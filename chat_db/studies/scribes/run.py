"""Cross-validates the witnesses' spellings, and then assigns the fragments."""

import numpy as np
import polars as pl

from chat_db.errors import ChatDbError
from chat_db.learners.spelling_bayes import SpellingBayes, best_smoothing
from chat_db.learners.validation import FOLDS, assign_folds
from chat_db.studies.core.corpus import WHOLE, Corpus, spans
from chat_db.studies.core.experiment import Experiment
from chat_db.studies.core.findings import Findings
from chat_db.studies.scribes import Scribes, fragments, spellings
from chat_db.wording import listing

MIN_PASSAGES = 5


def run(study: Scribes, corpus: Corpus, findings: Findings) -> None:
    shared, questioned = _documents(corpus, findings)
    matrix = corpus.matrix(spans(pl.concat([shared, questioned])), [study.features], WHOLE)
    main = Experiment(study.features, matrix.samples.with_columns(label="witness"), matrix.counts, findings)
    passages = shared.select(pl.struct("work", "passage").rank("dense")).to_series().to_numpy()
    folds, protocol = _folds(study, shared, main.y, passages)
    choose = spellings.chooser(study, corpus, matrix, shared)

    def fit(rows: np.ndarray) -> SpellingBayes:
        chosen = matrix.features.with_row_index("column").join(choose(rows), on="feature").sort("column")
        if len(chosen) < 2:
            raise ChatDbError("The witnesses are too short or too alike to tell apart by their spellings.")
        model = SpellingBayes(chosen["column"].to_numpy(), chosen["word"].to_numpy())
        model.smoothing = best_smoothing(model, main.X[rows], main.y[rows], passages[rows], study.seed)
        return model.fit(main.X[rows], main.y[rows])

    with corpus.progress.task("Cross-validating", 0):
        main.validate(fit, folds, passages, study.seed)
        main.add_held_out()
        model = fit(np.arange(len(shared)))
    used = matrix.features[np.asarray(model.columns)]
    main.add_accuracies()
    main.add_weights(used, model.weights_)
    findings.measure("features", None, len(used))
    findings.say(
        f"A passage is attributed to the right one of {len(main.classes)} witnesses in {main.accuracy} of cases "
        f"{protocol}, where chance would give {main.chance:.0%}."
    )
    if len(questioned):
        fragments.assign(corpus, main, model, used)
        findings.note(study.limits)


def _documents(corpus: Corpus, findings: Findings) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The passages that several witnesses share, and the fragments: documents without a witness."""
    documents = corpus.documents.filter(pl.col("length") > 0)
    named = documents.drop_nulls("witness")
    shared = named.drop_nulls("passage").filter(pl.col("witness").n_unique().over("work", "passage") > 1)
    if shared.is_empty():
        raise ChatDbError(
            "No passage has two witnesses. Give the files of one `work` each a `witness` in metadata.csv, and "
            "see that they name their passages alike: by TEI ids, headings or a `passage` column."
        )
    sizes = dict(
        shared.group_by("witness").agg(pl.struct("work", "passage").n_unique()).sort("witness").iter_rows()
    )
    if few := [f"'{name}' has {size}" for name, size in sizes.items() if size < MIN_PASSAGES]:
        raise ChatDbError(
            f"Too few shared passages: {listing(few)}, and a witness needs {MIN_PASSAGES}. "
            "Add passages, or leave the witness out with --where."
        )
    if len(named) > len(shared):
        findings.note(
            f"{len(named) - len(shared):,} documents were left out: no other witness has their passage."
        )
    if shared.group_by("work").agg(pl.col("witness").unique().sort())["witness"].n_unique() > 1:
        findings.note(
            "The works do not all have the same witnesses, so a passage's text alone narrows the choice and "
            "the accuracy is flattered. Study one work at a time with --where."
        )
    return shared, documents.filter(pl.col("witness").is_null())


def _folds(
    study: Scribes, shared: pl.DataFrame, y: np.ndarray, passages: np.ndarray
) -> tuple[np.ndarray, str]:
    """Five folds by passage; for variants, a fold per text: a work, or a division such as a tractate."""
    division = pl.col("passage").str.extract(r"^(.*)[.,:/ ]")
    options = [pl.col("work"), pl.struct("work", division)] if study.features == "variants" else []
    for option in [pl.col(study.hold_out).cast(pl.String).fill_null("")] if study.hold_out else options:
        texts = shared.select(option.rank("dense")).to_series().to_numpy().astype(int) - 1
        whole_passages = len(set(zip(passages, texts, strict=True))) == len(set(passages))
        if whole_passages and all(len(set(texts[y == label])) > 1 for label in set(y)):
            count = texts.max() + 1
            folds = texts if count <= FOLDS else assign_folds(y, texts, study.seed)
            return folds, f"with each {study.hold_out or 'text'} of {count} held out"
    if study.hold_out:
        raise ChatDbError(
            f"'{study.hold_out}' cannot be held out: it must be the same in all witnesses of a passage, and each "
            "witness must have two of its values."
        )
    return assign_folds(y, passages, study.seed), "with passages held out"
