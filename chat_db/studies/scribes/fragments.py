"""Gives each fragment to a witness, or says why it cannot."""

from pathlib import PurePath

import numpy as np
import polars as pl

from chat_db.learners.spelling_bayes import SpellingBayes
from chat_db.studies.core.corpus import SPANS, Corpus, spans
from chat_db.studies.core.experiment import Experiment, overruled, strongest
from chat_db.studies.core.findings import UNDECIDED
from chat_db.studies.scribes import Scribes

SURE = 0.8
MIN_SPELLINGS = 5  # occurrences of chosen features
SAME_TEXT = 0.25  # of a fragment's pairs of words are in the witnesses
FITTING = 0.975  # of the held-out passages fit their witness at least as well as a fragment has to


def asked(study: Scribes) -> pl.Expr:
    return pl.any_horizontal(pl.col("witness", "work").is_in(study.fragment)).fill_null(False)


def _doubts(study: Scribes, corpus: Corpus, main: Experiment, model: SpellingBayes) -> dict[str, np.ndarray]:
    """Reasons not to attribute a fragment, each with a mask of those that it holds for."""
    is_its_own = pl.col("witness").is_not_null() & ~asked(study)
    found = {
        "its siglum says that it is another manuscript; --fragment asks anyway": (
            main.unknown.select(is_its_own).to_series().to_numpy()
        ),
        "the witnesses are not told apart": np.full(len(main.unknown), not main.is_learned),
        "it has too few telling spellings": main.X_unknown[:, model.columns].sum(axis=1) < MIN_SPELLINGS,
    }
    if main.model == "variants":
        folds = zip(main.validation.models, main.validation.splits, strict=True)
        usual = np.concatenate([each.misfit(main.X[test]) for each, (_, test) in folds])
        misfit = model.misfit(main.X_unknown) > np.quantile(usual, FITTING)
        return found | {"its spellings fit no witness": misfit}
    texts = pl.concat([spans(main.known).with_columns(unit=pl.lit(0, pl.Int64)), spans(main.unknown)])
    query = f"select unit, sum(words - 1)::bigint from alignments({SPANS}, 2, repeats := false) where other_unit = 0"
    pairs = dict(corpus.query(f"{query} group by unit", texts).rows())
    shares = np.array([pairs.get(each, 0) / size for each, size in main.unknown["unit", "length"].rows()])
    return found | {"it is of another text; try --features variants": shares < SAME_TEXT}


def assign(
    study: Scribes, corpus: Corpus, main: Experiment, model: SpellingBayes, features: pl.DataFrame
) -> None:
    findings, scores, sentences = main.findings, model.scores(main.X_unknown), []
    doubted = _doubts(study, corpus, main, model)
    ruled_out = np.any(list(doubted.values()), axis=0)
    findings.add("predictions", overruled(main.guesses(scores), ruled_out, UNDECIDED))
    places = main.unknown.select("witness", "file", "passage").rows()
    names = [" ".join(filter(None, [own or PurePath(file).stem, passage])) for own, file, passage in places]
    for index, chances in enumerate(main.validation.calibration()(scores)):
        name = f"{names[index]} ({index + 1})" if names.count(names[index]) > 1 else names[index]
        best, rival = np.argsort(-chances, kind="stable")[:2]
        reasons = [reason for reason, mask in doubted.items() if mask[index]]
        if chances[best] < SURE:
            reasons.append(f"no witness reaches a probability of {SURE:.0%}")
        answer, reason = (UNDECIDED, reasons[0]) if reasons else (main.classes[best], "by its spellings")
        main.add_attribution(name, chances, 1, answer, reason)
        deciding = strongest(features, model.evidence(main.X_unknown[[index]], best, rival)[0], 8)
        findings.add("feature_weights", deciding, model=f"fragment {name}", favours=main.classes[best])
        given = f"is attributed to {answer}, with a probability of {chances[best]:.1%} among these witnesses"
        outcome = f"cannot be attributed: {reason}" if reasons else given
        sentences.append(f"The fragment '{name}' {outcome}.")
    findings.say_each(sentences, "fragment")
