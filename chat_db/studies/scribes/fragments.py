"""Gives each fragment to a witness or to none, or says why it cannot."""

from pathlib import PurePath

import numpy as np
import polars as pl

from chat_db.learners.scribal_habits import Fit, Leaves, ScribalHabits
from chat_db.learners.validation import assign_folds
from chat_db.studies.core.corpus import Corpus, is_called
from chat_db.studies.core.experiment import Experiment, overruled, strongest
from chat_db.studies.core.findings import NONE, UNDECIDED
from chat_db.studies.scribes import Scribes
from chat_db.studies.scribes.holders import Holders
from chat_db.studies.scribes.spellings import Choices

SURE = 0.8
MIN_CHOICES = 5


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


def _leaves(main: Experiment, model: ScribalHabits, holders: Holders, passages: np.ndarray) -> Leaves:
    """A witness that lacks a fragment's text must not lose by that, so then the others' copies are not learned."""
    leaves = Leaves(model.scores(main.X_unknown), model.occasions(main.X_unknown))
    for at, copies in enumerate(holders.rows):
        rows, leaf = np.flatnonzero(~np.isin(passages, passages[copies])), main.X_unknown[[at]]
        if len(copies) and not holders.are_all[at] and len(set(main.y[rows])) == len(main.classes):
            fair = ScribalHabits(model.options, model.choices).fit(main.X[rows], main.y[rows])
            leaves.scores[at], leaves.occasions[at] = fair.scores(leaf)[0], fair.occasions(leaf)[0]
    return leaves


def _doubts(
    study: Scribes, main: Experiment, leaves: Leaves, chances: np.ndarray, holders: Holders
) -> tuple[list[tuple[str, str, np.ndarray]], float]:
    """Other answers than a witness, each with its reason and the fragments that it holds for; and the test's worth."""
    passes, fails, worth = _tested(main, leaves)
    is_doubled = holders.have_other_words(leaves.nearest)
    is_its_own = pl.col("witness").is_not_null() & ~is_called(study.fragment)
    doubts = [  # the first that holds is the answer
        (UNDECIDED, "the witnesses are not told apart", np.full(len(chances), not main.is_learned)),
        (UNDECIDED, "it has too few telling spellings", leaves.occasions < MIN_CHOICES),
        (NONE, "every witness has its text already, and the nearest in other words", is_doubled & holders.are_all),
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
    holders = Holders(corpus, main)
    leaves = _leaves(main, model.fit(main.X, main.y), holders, passages)
    chances = main.validation.calibration()(leaves.scores)
    doubts, worth = _doubts(study, main, leaves, chances, holders)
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
    main.findings.say_each(sentences, guesses["predicted"].to_list(), "fragment")
