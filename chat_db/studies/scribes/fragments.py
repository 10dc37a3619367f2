"""Gives each fragment to a witness or to none, or says why it cannot."""

from pathlib import PurePath

import numpy as np
import polars as pl

from chat_db.learners.scribal_habits import Fit, Leaves, ScribalHabits
from chat_db.learners.validation import assign_folds
from chat_db.learners.variants import real_differences
from chat_db.studies.core.corpus import SPANS, Corpus, id_list, spans
from chat_db.studies.core.experiment import Experiment, overruled, strongest
from chat_db.studies.core.findings import NONE, UNDECIDED
from chat_db.studies.scribes import Scribes
from chat_db.studies.scribes.spellings import Choices

SURE = 0.8
MIN_CHOICES = 5
MIN_OVERLAP = 30  # words
DRIFT = 100  # words by which the runs of one stretch may shift against each other
OTHER_WORDS = 0.02  # of a stretch; two transcriptions of one leaf differ less


def asked(study: Scribes) -> pl.Expr:
    return pl.any_horizontal(pl.col("witness", "work").is_in(study.fragment)).fill_null(False)


def _held_out(main: Experiment, witnesses: np.ndarray) -> Leaves:
    """Every passage, under its fold's model of some of the witnesses."""
    scores, occasions = np.zeros((len(main.y), len(witnesses))), np.zeros(len(main.y))
    for folded, (train, test) in zip(main.validation.models, main.validation.splits, strict=True):
        rows = train[np.isin(main.y[train], witnesses)]
        model = ScribalHabits(folded.options, folded.choices).fit(main.X[rows], main.y[rows])
        scores[test], occasions[test] = model.scores(main.X[test]), model.occasions(main.X[test])
    return Leaves(scores, occasions)


def _tested(main: Experiment, leaves: Leaves) -> tuple[np.ndarray, np.ndarray, float]:
    """Which leaves pass and which fail; and the chance that one which passes is from these witnesses, at even odds."""
    every, findings = np.arange(len(main.classes)), main.findings
    absences = []
    for absent in every if len(every) > 2 else []:
        known, own = _held_out(main, np.delete(every, absent)), main.y == absent
        absences.append((Fit(known[~own], main.y[~own] - (main.y[~own] > absent)), known[own]))
    fits = [each for fit, strangers in absences for each in fit.surely(strangers)]
    reach = float(np.quantile(fits, 0.95)) if fits else np.inf
    fit = Fit(known := _held_out(main, every), main.y)
    placed, worth = (fit.passes(known, reach) & (known.nearest == main.y)).mean(), 1.0
    findings.measure("own_passages_placed", None, placed)
    if absences:
        passed = np.concatenate([without.passes(strangers, reach) for without, strangers in absences])
        worth = placed / (placed + (passed.sum() + 1) / (len(passed) + 2))
        findings.measure("other_passages_placed", None, passed.mean())
        findings.note(
            f"Of the witnesses' own held-out passages {placed:.0%} pass the test of spellings, and of a witness that "
            f"is left out {passed.mean():.0%} pass for another's."
        )
    else:
        findings.note(
            "With two witnesses, it cannot be measured how often a third would pass for one of them."
        )
    return fit.passes(leaves, reach), fit.fails(leaves), worth


def _shared_runs(corpus: Corpus, main: Experiment) -> pl.DataFrame:
    """Between the fragments and the witnesses."""
    texts = pl.concat([spans(main.known).with_columns(unit=pl.lit(0, pl.Int64)), spans(main.unknown)])
    return corpus.query(f"from alignments({SPANS}, 4) where other_unit = 0 order by all", texts)


def _leaves(main: Experiment, model: ScribalHabits, runs: pl.DataFrame, passages: np.ndarray) -> Leaves:
    """A witness that lacks a fragment's text must not lose by that, so then the others' copies are not learned."""
    leaves = Leaves(model.scores(main.X_unknown), model.occasions(main.X_unknown))
    copies = runs.filter(pl.sum("words").over("document_id", "other_document_id") >= MIN_OVERLAP)
    for (fragment,), own in copies.group_by("document_id"):
        has_it = main.known["document_id"].is_in(own["other_document_id"].implode()).to_numpy()
        rows, at = (
            np.flatnonzero(~np.isin(passages, passages[has_it])),
            main.unknown["document_id"].index_of(fragment),
        )
        if at is not None and len(set(main.y[has_it])) < len(main.classes) == len(set(main.y[rows])):
            fair, leaf = (
                ScribalHabits(model.options, model.choices).fit(main.X[rows], main.y[rows]),
                main.X_unknown[[at]],
            )
            leaves.scores[at], leaves.occasions[at] = fair.scores(leaf)[0], fair.occasions(leaf)[0]
    return leaves


def _has_it_in_other_words(
    corpus: Corpus, fragments: pl.DataFrame, witness: pl.DataFrame, runs: pl.DataFrame
) -> list[int]:
    """The fragments whose text the witness has too, with other readings. No manuscript has one place twice."""
    texts = pl.concat([witness, fragments])
    runs = runs.join(fragments, "document_id", "semi", maintain_order="left").filter(
        pl.col("other_document_id").is_in(witness["document_id"].implode())
    )
    shift = pl.col("other_position") - pl.col("position")
    longest = (
        pl.col("other_document_id", "shift")
        .get(pl.col("words").arg_max())
        .over("unit")
        .name.prefix("longest_")
    )
    stretches = (
        runs.with_columns(shift=shift)
        .with_columns(longest)
        .filter(
            (shift - pl.col("longest_shift")).abs() <= DRIFT,
            other_document_id=pl.col("longest_other_document_id"),
        )
        .group_by("document_id", "other_document_id")
        .agg(
            pl.col("position", "other_position").min(),
            pl.col("last_position", "other_last_position").max(),
            pl.sum("words"),
        )
        .filter(pl.col("words") >= MIN_OVERLAP)
    )
    chosen = f"tokens where list_contains({id_list(texts)}, document_id)"
    forms = dict(
        corpus.query(f"select document_id, list(form order by position) from {chosen} group by 1").rows()
    )
    return [
        own
        for own, other, first, other_first, last, other_last, _ in stretches.iter_rows()
        if real_differences(forms[own][first - 1 : last], forms[other][other_first - 1 : other_last])
        > OTHER_WORDS * (last - first + 1)
    ]


def _doubts(
    study: Scribes, corpus: Corpus, main: Experiment, leaves: Leaves, chances: np.ndarray, runs: pl.DataFrame
) -> tuple[list[tuple[str, str, np.ndarray]], float]:
    """Other answers than a witness, each with its reason and the fragments that it holds for; and the test's worth."""
    passes, fails, worth = _tested(main, leaves)
    doubled = [
        each
        for label in np.unique(leaves.nearest)
        for each in _has_it_in_other_words(
            corpus, main.unknown.filter(leaves.nearest == label), main.known.filter(main.y == label), runs
        )
    ]
    holders = runs.filter(pl.sum("words").over("document_id", "other_document_id") >= MIN_OVERLAP).join(
        main.known.select("label", other_document_id="document_id"), "other_document_id"
    )
    in_all = holders.filter(pl.col("label").n_unique().over("document_id") == len(main.classes))[
        "document_id"
    ]
    is_doubled, all_have_it = (
        main.unknown["document_id"].is_in(list(each)).to_numpy() for each in (doubled, in_all)
    )
    is_its_own = pl.col("witness").is_not_null() & ~asked(study)
    doubts = [  # the first that holds is the answer
        (UNDECIDED, "the witnesses are not told apart", np.full(len(chances), not main.is_learned)),
        (UNDECIDED, "it has too few telling spellings", leaves.occasions < MIN_CHOICES),
        (NONE, "every witness has its text already, and the nearest in other words", is_doubled & all_have_it),
        (NONE, "its spellings fit no witness", fails),
        (UNDECIDED, "the witness that spells most like it has its text already, in other words", is_doubled),
        (UNDECIDED, "its siglum says that it is another manuscript; --fragment asks anyway",
            main.unknown.select(is_its_own).to_series().to_numpy()),
        (UNDECIDED, "it fits no witness as well as most of his own passages do", ~passes),
        (UNDECIDED, f"no witness reaches a probability of {SURE:.0%}", chances.max(axis=1) < SURE),
    ]  # fmt: skip
    return doubts, worth


def assign(study: Scribes, corpus: Corpus, main: Experiment, choices: Choices, passages: np.ndarray) -> None:
    def fit(rows: np.ndarray) -> ScribalHabits:
        return choices.model(rows)[0].fit(main.X[rows], main.y[rows])

    main.validate(fit, assign_folds(main.y, passages, study.seed), passages, study.seed)
    model, options = choices.model(np.arange(len(main.y)))
    runs = _shared_runs(corpus, main)
    leaves = _leaves(main, model.fit(main.X, main.y), runs, passages)
    chances = main.validation.calibration()(leaves.scores)
    doubts, worth = _doubts(study, corpus, main, leaves, chances, runs)
    guesses, sentences = main.guesses(leaves.scores).with_columns(pl.col("score") * worth), []
    for answer, _, holds in reversed(doubts):
        guesses = overruled(guesses, holds, answer)
    main.findings.add("predictions", guesses)
    places = main.unknown.select("witness", "file", "passage").rows()
    names = [" ".join(filter(None, [own or PurePath(file).stem, passage])) for own, file, passage in places]
    for index, (answer, score) in enumerate(guesses.select("predicted", "score").iter_rows()):
        name = f"{names[index]} ({index + 1})" if names.count(names[index]) > 1 else names[index]
        reason = next((reason for _, reason, holds in doubts if holds[index]), "by its spellings")
        main.add_attribution(name, chances[index], 1, answer, reason)
        best, rival = np.argsort(-chances[index], kind="stable")[:2]
        deciding = strongest(options, model.evidence(main.X_unknown[[index]], best, rival)[0], 8)
        main.findings.add("feature_weights", deciding, model=f"fragment {name}", favours=main.classes[best])
        outcome = {
            NONE: f"is from none of these witnesses: {reason}",
            UNDECIDED: f"cannot be attributed: {reason}",
        }
        given = f"is attributed to {answer}, with a probability of {score or 0:.0%} at even odds on these witnesses"
        sentences.append(f"The fragment '{name}' {outcome.get(answer, given)}.")
    main.findings.say_each(sentences, "fragment")
