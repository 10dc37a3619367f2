"""Cross-validates the witnesses' spellings, and then assigns the fragments."""

from functools import cache

import numpy as np
import polars as pl
from scipy import sparse

from chat_db.errors import ChatDbError, did_you_mean
from chat_db.learners.scribal_habits import ScribalHabits
from chat_db.learners.spelling_bayes import SpellingBayes, best_smoothing
from chat_db.learners.validation import FOLDS, assign_folds
from chat_db.store.fingerprints import FRAGMENT_WORDS
from chat_db.studies.core.corpus import WHOLE, Corpus, is_called, spans
from chat_db.studies.core.experiment import Experiment
from chat_db.studies.core.findings import Findings
from chat_db.studies.scribes import Scribes, fragments
from chat_db.studies.scribes.spellings import TOO_ALIKE, Choices, Letters, by_frequency, opposites

MIN_PASSAGES = 5


def run(study: Scribes, corpus: Corpus, findings: Findings) -> None:
    shared, questioned = _documents(study, corpus, findings)
    texts = spans(pl.concat([shared, questioned]))
    label = pl.when(pl.col("document_id").is_in(shared["document_id"].implode())).then("witness")
    matrix = corpus.matrix(texts, [study.features], WHOLE)
    opposite = cache(lambda: opposites(corpus, shared))
    letters = Letters(matrix, shared, opposite()) if study.features == "forms" and study.letters else None
    main = Experiment(study.features, matrix.samples.with_columns(label=label), matrix.counts, findings)
    passages = shared.select(pl.struct("work", "passage").rank("dense")).to_series().to_numpy()
    folds, protocol = _folds(study, shared, main.y, passages)
    choices = Choices(corpus, matrix, shared, opposite()) if study.features == "variants" else None

    def fit(rows: np.ndarray) -> tuple[SpellingBayes | ScribalHabits, pl.DataFrame]:
        if choices:
            habits, options = choices.model(rows)
            return habits.fit(main.X[rows], main.y[rows]), options
        columns = by_frequency(study, corpus, matrix, shared, rows)
        sums, features = (
            sparse.eye_array(len(matrix.features), format="csr")[:, columns],
            matrix.features[columns],
        )
        if letters:
            runs, names = letters.unsteady(study, rows)
            sums, features = sparse.hstack([sums, runs], "csr"), pl.concat([features, names])
        if len(features) < 2:
            raise ChatDbError(TOO_ALIKE)
        model = SpellingBayes(sums)
        model.smoothing = best_smoothing(model, main.X[rows], main.y[rows], passages[rows], study.seed)
        return model.fit(main.X[rows], main.y[rows]), features

    with corpus.progress.task("Cross-validating", 0):
        main.validate(lambda rows: fit(rows)[0], folds, passages, study.seed)
        main.add_held_out()
        model, used = fit(np.arange(len(shared)))
    main.add_accuracies()
    for _, own in used.with_row_index().group_by("family", maintain_order=True):
        main.add_weights(own.drop("index"), model.weights_[:, own["index"].to_numpy()])
    findings.measure("features", None, len(used))
    findings.say(
        f"A passage is attributed to the right one of {len(main.classes)} witnesses in {main.accuracy} of cases "
        f"{protocol}, where chance would give {main.chance:.0%}."
    )
    if len(questioned):
        if study.features not in ("forms", "variants"):
            matrix = corpus.matrix(texts, ["forms"], WHOLE, "fragments")
        asked = Experiment(study.features, matrix.samples.with_columns(label=label), matrix.counts, findings)
        with corpus.progress.task("Testing the fragments", 0):
            fragments.assign(
                study, corpus, asked, choices or Choices(corpus, matrix, shared, opposite()), passages
            )
        findings.note(study.limits)


def _shared(documents: pl.DataFrame) -> pl.DataFrame:
    return documents.drop_nulls("passage").filter(pl.col("witness").n_unique().over("work", "passage") > 1)


def _documents(study: Scribes, corpus: Corpus, findings: Findings) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The passages that several witnesses share, and the fragments.

    A fragment is asked about, has no witness, or is of a short one that shares too few passages to learn from.
    """
    documents = corpus.documents.filter(pl.col("length") > 0)
    names = {*documents["witness"].drop_nulls(), *documents["work"]}
    for name in sorted(set(study.fragment) - names):
        raise ChatDbError(f"There is no witness or work '{name}' to ask about. {did_you_mean(name, names)}")
    is_asked = is_called(study.fragment)
    named = documents.drop_nulls("witness").filter(~is_asked)
    if _shared(named).is_empty():
        raise ChatDbError(
            "No passage has two witnesses. Give the files of one `work` each a `witness` in metadata.csv, and "
            "see that they name their passages alike: by TEI ids, headings or a `passage` column."
        )
    while True:
        shared = _shared(named)
        enough = shared.filter(pl.struct("work", "passage").n_unique().over("witness") >= MIN_PASSAGES)
        if enough["witness"].n_unique() < 2:
            raise ChatDbError(
                f"Too few shared passages: two witnesses must share {MIN_PASSAGES}. Add passages."
            )
        if named["witness"].n_unique() == enough["witness"].n_unique():
            break
        named = named.join(enough, on="witness", how="semi", maintain_order="left")
    is_short = pl.col("length").sum().over("witness") <= FRAGMENT_WORDS
    rest = documents.join(shared, on="document_id", how="anti", maintain_order="left")
    is_other = ~pl.col("witness").is_in(shared["witness"].implode())
    questioned = rest.filter(pl.col("witness").is_null() | is_asked | (is_other & is_short))
    if left := len(rest) - len(questioned):
        findings.note(
            f"{left:,} documents were left out: no other witness has their passage, or their witness shares "
            f"under {MIN_PASSAGES}. --fragment asks about one."
        )
    if shared.group_by("work").agg(pl.col("witness").unique().sort())["witness"].n_unique() > 1:
        findings.note(
            "The works do not all have the same witnesses, so a passage's text alone narrows the choice and "
            "the accuracy is flattered. Study one work at a time with --where."
        )
    return shared, questioned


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
