"""Cross-validates the label, and then gives it to the samples that lack it."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import combinations

import numpy as np
import polars as pl

from chat_db.errors import ChatDbError
from chat_db.learners.classifier import TAKE_COUNTS, SampleClassifier
from chat_db.learners.validation import CrossValidation, assign_folds, side_by_side
from chat_db.store.sqltext import identifier, literal
from chat_db.studies.authorship import open_set, stretches
from chat_db.studies.authorship.model import Model, shipped
from chat_db.studies.classify import Classify
from chat_db.studies.classify.attribution import attribute
from chat_db.studies.core import holdout
from chat_db.studies.core.corpus import Corpus, spans
from chat_db.studies.core.experiment import Experiment
from chat_db.studies.core.findings import Findings
from chat_db.wording import listing

MIN_SAMPLES = 5
MAX_CLASSES = 100
MAX_OWN_PAIR_MODELS = 8  # classes; beyond it, pairs are read from the one model of all classes


def run(study: Classify, corpus: Corpus, findings: Findings, authorship: Model | None = None) -> None:
    documents = _documents(study, corpus)
    matrix = corpus.matrix(spans(documents), study.features, study.sample_size)
    _check_classes(study, matrix.samples.drop_nulls("label"))
    inputs = matrix.counts if study.learner in TAKE_COUNTS else matrix.frequencies

    each = side_by_side if study.learner == "svm" else map  # the others hold Python's lock

    def fit(rows: np.ndarray) -> SampleClassifier:
        model = SampleClassifier(study.learner, study.top, matrix.families, study.seed)
        return model.fit(main.X[rows], main.y[rows], main.lengths[rows])

    def validate(experiment: Experiment, hold_out: str | None) -> holdout.Protocol:
        protocol = holdout.protocol(experiment.known, study.label, hold_out)
        test_share = int(study.split[-2:]) / 100 if study.split else None
        folds = assign_folds(main.y, protocol.groups, study.seed, test_share)
        experiment.validate(fit, folds, protocol.groups, study.seed, each)
        return protocol

    main, random = (Experiment(study.learner, matrix.samples, inputs, findings) for _ in range(2))
    with corpus.progress.task("Cross-validating", 4) as advance:
        protocol = validate(main, study.hold_out)
        findings.notes += protocol.notes()
        held = [name for name in main.classes if name not in protocol.lesser]
        _say_accuracy(study, main, protocol, held)
        advance(1)
        main.add_held_out()
        advance(2)
        _add_figures(study, main, fit)
        if protocol.held not in ("none", "blocks", "passage"):
            validate(random, "none")
            random.count_only(held)
            findings.measure("balanced_accuracy_random_split", None, *random.balanced)
            flattered = ", partly by recognising what it has seen" * (random.balanced[0] > main.balanced[0])
            findings.note(f"A random split gives {random.balanced.value:.1%}{flattered}.")
        model = fit(np.arange(len(main.y)))

    if study.learner == "ann":
        _add_networks(main, model, matrix.features[model.columns_])
    else:
        main.add_weights(matrix.features[model.columns_], model.weights_)
    if len(main.unknown):
        unlabelled = documents.filter(pl.col("label").is_null())
        scanned = spans(unlabelled.filter(pl.col("witness").n_unique().over("work") == 1), "work")
        authorship = authorship or shipped()
        divided = stretches.divide(corpus, findings, scanned, authorship)
        with corpus.progress.task("Weighing the unlabelled works", 0):
            test = open_set.test(corpus, documents, main, study.sample_size, divided, authorship)
            attribute(main, model.scores(main.X_unknown), test, divided)
    if "variants" in study.features:
        findings.note("A short sample lacks most words, so with variants its length can pass for style.")


def _say_accuracy(study: Classify, main: Experiment, protocol: holdout.Protocol, held: list[str]) -> None:
    """From here on, the experiment's accuracies are those of the classes that were really held out."""
    within = ""
    if protocol.lesser:
        main.count_only(protocol.lesser)
        main.findings.measure("balanced_accuracy_within", None, *main.balanced)
        counted, others = (
            listing(each) if len(each) <= 3 else f"{len(each)} classes" for each in (held, protocol.lesser)
        )
        within = (
            f" That counts {counted} only. With a single {protocol.held} to learn from and to test on, {others} "
            f"get {main.balanced.value:.1%}."
        )
        main.count_only(held)
    split = f" ({study.split})" if study.split else ""
    main.findings.say(
        f"The {study.label} of a sample is recognised with a balanced accuracy of {main.balanced} "
        f"{protocol.phrase}{split}, where chance would give {main.chance:.0%}.{within}"
    )
    if not main.is_learned or main.balanced.low <= main.chance:
        main.findings.say(f"{main.balanced.value:.1%} is not clearly better than chance.")


def _add_figures(study: Classify, main: Experiment, fit: Callable[[np.ndarray], SampleClassifier]) -> None:
    """The accuracy overall, of each class, and of each pair of classes on the same folds."""
    main.add_accuracies()
    main.findings.measure("largest_class", None, np.bincount(main.counted).max() / len(main.counted))
    for number, name in enumerate(main.classes):
        main.findings.measure("recall", name, (main.guess[main.truth == number] == number).mean())
    for pair in combinations(range(len(main.classes)), 2):
        scores = main.validation.scores
        if 2 < len(main.classes) <= MAX_OWN_PAIR_MODELS:
            fit_pair = partial(lambda own, rows: fit(rows[own[rows]]), np.isin(main.y, pair))
            scores = CrossValidation(
                fit_pair, main.X, main.y, main.validation.folds, main.validation.each
            ).scores
        main.add_pair(", ".join(study.features), list(pair), scores)
    if len(main.classes) > MAX_OWN_PAIR_MODELS:
        main.findings.note("With this many classes, the pairs are read from the one model of all classes.")


def _add_networks(main: Experiment, final: SampleClassifier, features: pl.DataFrame) -> None:
    """What the second paper reports: the errors with all inputs and pruned, and the inputs that stay."""
    wrong: dict[tuple[str, str], list[bool]] = defaultdict(list)
    for model, (train, test) in zip(main.validation.models, main.validation.splits, strict=True):
        kept, small = model.pruned(main.X[train], main.y[train], main.lengths[train])
        for name, rows in (("train_error", train), ("error", test)):
            inputs = model.pipeline_[:-1].transform(main.X[rows])
            wrong[name, "full network"] += list(model.pipeline_[-1].predict(inputs) != main.y[rows])
            wrong[name, "pruned network"] += list(small.predict(inputs[:, kept]) != main.y[rows])
    (kept, small), findings = final.pruned(main.X, main.y, main.lengths), main.findings
    for key, errors in wrong.items():
        findings.measure(*key, sum(errors) / len(errors))
    findings.measure("inputs", "full network", len(features))
    findings.measure("inputs", "pruned network", len(kept))
    findings.say(
        f"The network of all {len(features)} inputs errs on {np.mean(wrong['error', 'full network']):.1%} of the "
        f"held-out samples, and the one pruned to {len(kept)} on {np.mean(wrong['error', 'pruned network']):.1%}."
    )
    favours = pl.Series(main.classes).gather(small.coef_.argmax(axis=0))
    weight = small.relevance_
    findings.add("feature_weights", features[kept], model=main.model, weight=weight, favours=favours)


def _documents(study: Classify, corpus: Corpus) -> pl.DataFrame:
    """Witnesses are all kept only if the label tells them apart, as witness or scribe does."""
    label = pl.col(study.label).cast(pl.String)
    witnesses = corpus.documents.drop_nulls(study.label).select("work", "witness", label=label).unique()
    uniform = witnesses.filter(pl.len().over("work", "witness") == 1)
    varies = uniform.select("work", "label").n_unique() > uniform["work"].n_unique()
    documents = corpus.documents if varies else corpus.one_witness_each()
    held = pl.lit(None) if study.hold_out in (None, "none") else pl.col(str(study.hold_out))
    kept = ["document_id", "work", "witness", "passage", "ordinal", "length", "author"]
    return documents.select(*kept, label=label, held=held.cast(pl.String))


def _check_classes(study: Classify, labelled: pl.DataFrame) -> None:
    sizes = dict(labelled.group_by("label").len().sort("label").iter_rows())
    if len(sizes) < 2:
        found = f"only the value '{next(iter(sizes))}'" if sizes else "no value"
        raise ChatDbError(f"The column {study.label} has {found} in these documents; two or more are needed.")
    if len(sizes) > MAX_CLASSES:
        raise ChatDbError(
            f"The column {study.label} has {len(sizes):,} values, and the limit is {MAX_CLASSES}. "
            "Choose some with --where."
        )
    if small := [name for name, size in sizes.items() if size < MIN_SAMPLES]:
        names = listing([f"'{name}' has {sizes[name]}" for name in small])
        others = f"coalesce({identifier(study.label)}::varchar, '') <> {literal(small[0])}"
        raise ChatDbError(
            f"Too few samples: {names}, and a class needs {MIN_SAMPLES}. Add text, lower --sample-size, or "
            f"leave it out with the --where filter {others}"
        )
