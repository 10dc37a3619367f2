import pkgutil
from collections import Counter
from importlib import import_module

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.preprocessing import StandardScaler, normalize
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from chat_db import learners
from chat_db.learners import validation
from chat_db.learners.accuracy import accuracies
from chat_db.learners.base import Classifier
from chat_db.learners.classifier import LEARNERS, TAKE_COUNTS, SampleClassifier
from chat_db.learners.network import Network, pruned
from chat_db.learners.preparation import Direction
from chat_db.learners.svm import SupportVectors
from chat_db.learners.triangle import BalancedVote
from chat_db.learners.unmasking import Side, blocks, unmask
from chat_db.learners.variants import headwords
from chat_db.learners.winnow import BalancedWinnow
from chat_db.studies import classify

ESTIMATORS = [
    each()
    for module in pkgutil.walk_packages(learners.__path__, "chat_db.learners.")
    for each in vars(import_module(module.name)).values()
    if isinstance(each, type) and issubclass(each, BaseEstimator) and each.__module__ == module.name
    if each is not Classifier
]


def drawn(rates, samples, random):
    return random.multinomial(500, rates / rates.sum(), samples).astype(float)


@parametrize_with_checks([*ESTIMATORS, *(SampleClassifier(each) for each in ("winnow", "bayes", "delta"))])
def test_every_estimator_is_one_of_scikit_learns(estimator, check):
    check(estimator)


def test_every_learner_is_checked_and_offered():
    assert {"Delta", "Network", "SampleClassifier", "Vocabulary"} < {
        type(each).__name__ for each in ESTIMATORS
    }
    assert set(classify.LEARNERS) == set(LEARNERS)


def test_winnow_finds_the_few_features_that_matter_at_any_scale():
    X = np.random.default_rng(0).normal(size=(600, 100)) * 1e-4
    y = X[:, 3] - X[:, 70] > 0
    winnow = BalancedWinnow().fit(X[:400], y[:400])
    assert (winnow.coef_[0].argmax(), winnow.coef_[0].argmin()) == (3, 70)
    assert winnow.score(X[400:], y[400:]) > 0.9


def test_the_network_keeps_the_relevant_inputs_with_their_class():
    random = np.random.default_rng(0)
    y = np.arange(400) % 2
    chance = np.full((400, 30), 0.5)
    chance[:, 4], chance[:, 9] = 0.1 + 0.8 * y, 0.9 - 0.8 * y
    inputs = (random.random(chance.shape) < chance) * 1.0
    network = Network().fit(inputs, y)
    kept, small = pruned(network, inputs, y)
    assert (len(kept), set(kept[:2])) == (9, {4, 9})
    assert small.score(inputs[:, kept], y) > 0.85
    assert network.relevance_.sum() == pytest.approx(1)
    assert network.coef_[:, [4, 9]].argmax(axis=0).tolist() == [1, 0]


@pytest.mark.parametrize("sizes", [[70, 8], [60, 5, 20, 9], [300, 200, 40]])
def test_the_machine_and_its_scaling_are_those_of_scikit_learn(sizes):
    random = np.random.default_rng(0)
    y = np.repeat(np.arange(len(sizes)), sizes)
    X = np.vstack([drawn(random.lognormal(0, 0.1, 120), size, random) for size in sizes]) / 500
    X[:, 7], weights = 0.1, random.uniform(1, 3, len(y))
    ours = Direction().fit(sparse.csr_array(X), sample_weight=weights).transform(X)
    with np.errstate(invalid="ignore"):
        theirs = normalize(StandardScaler().fit(X, sample_weight=weights).transform(X))
    assert ours == pytest.approx(theirs, abs=1e-5)
    machine = LinearSVC(class_weight="balanced", fit_intercept=False, tol=1e-8, max_iter=10**5).fit(theirs, y)
    assert SupportVectors().fit(ours, y).coef_ == pytest.approx(machine.coef_, abs=0.01)


@pytest.mark.parametrize("learner", LEARNERS)
def test_each_learner_recognises_three_unequal_classes(learner):
    random = np.random.default_rng(0)
    rates, sizes = random.lognormal(0, 1, (3, 300)), [90, 20, 10]
    train, test = (
        np.vstack([drawn(r, n, random) for r, n in zip(rates, sizes, strict=True)]) for _ in range(2)
    )
    y = np.repeat([0, 1, 2], sizes)
    scale = 1 if learner in TAKE_COUNTS else 500
    model = SampleClassifier(learner, 200).fit(train / scale, y)
    assert (model.predict(test / scale) == y).mean() > 0.95
    best = model.columns_[model.weights_.argmax(axis=1)]
    assert rates[:, best].argmax(axis=0).tolist() == [0, 1, 2]


def test_a_curve_falls_only_when_a_few_words_make_the_difference():
    random = np.random.default_rng(0)
    own = random.lognormal(0, 0.3, 130)
    own[:4] = 0.5, 0.5, 3, 3
    masked = np.append([3, 3, 0.5, 0.5], own[4:])
    first, disguised, other, same = (
        Side(sparse.csr_array(drawn(rates, 60, random)))
        for rates in (own, masked, own * random.lognormal(0, 0.5, 130), own)
    )
    curve = unmask(first, disguised)
    assert curve.accuracy[0] > 0.95
    assert curve.accuracy[1:].max() < 0.62
    assert set(curve.dropped[:4]) == {0, 1, 2, 3}
    assert set(curve.dropped[:4][curve.weights[:4] > 0]) == {2, 3}
    assert unmask(first, other).accuracy.min() > 0.85
    chance = unmask(first, same)
    assert abs(chance.accuracy.mean() - 0.5) < 0.08 < chance.train_accuracy.mean() - 0.5


def test_no_document_is_on_both_sides_of_an_unmasking_fold():
    spans = np.column_stack([np.arange(50) // 3, (np.arange(50) + 1) // 3])
    for learn, test in zip(*blocks(Side(sparse.csr_array((50, 1)), spans), np.arange(50)), strict=True):
        assert not set(spans[learn].ravel()) & set(spans[test].ravel())
        assert learn.sum() > 30


def test_unequal_sizes_do_not_tilt_the_vote():
    random = np.random.default_rng(0)
    middle, step = random.uniform(1, 2, 100), random.uniform(-0.3, 0.3, 100)
    pair = np.vstack([drawn(middle + step, 400, random), drawn(middle - step, 40, random)])
    y = np.repeat([0, 1], [400, 40])
    vote = BalancedVote(SampleClassifier("winnow")).fit(pair / 500, y, np.full(440, 500))
    assert abs(vote.scores(drawn(middle, 400, random) / 500).argmax(axis=1).mean() - 0.5) < 0.15


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 6)), min_size=5), st.sampled_from([None, 0.3]))
def test_folds_keep_groups_whole_and_every_class_in_training(samples, share):
    y, member = np.array(samples).T
    groups = y * 10 + member
    folds = validation.assign_folds(y, groups, 0, share)
    assert len(set(zip(groups, folds, strict=True))) == len(set(groups))
    for label in set(y):
        assert len(set(folds[y == label])) >= min(len(set(groups[y == label])), 2)


def test_the_interval_widens_when_whole_groups_err_together():
    y = np.repeat([0, 1], 500)
    predicted = np.where(np.arange(1000) % 500 < 400, y, 1 - y)
    _, independent = accuracies(y, predicted, np.arange(1000), 0)
    _, clustered = accuracies(y, predicted, np.arange(1000) // 100, 0)
    assert independent.value == clustered.value == 0.8
    assert clustered.low < 0.65 < 0.76 < independent.low


def test_probabilities_are_as_sure_as_the_held_out_scores_deserve():
    random = np.random.default_rng(0)
    y, noise = random.integers(2, size=4000), random.normal(size=(4000, 2))
    scores = 50 * (noise + np.eye(2)[y])
    best = validation.Calibration(scores, y)(scores).max(axis=1)
    assert best.mean() == pytest.approx((scores.argmax(axis=1) == y).mean(), abs=0.02)
    assert validation.Calibration(noise, y)(noise).max() < 0.6


def test_spellings_are_grouped_but_not_different_words():
    pairs = Counter({("יהוד'", "יהודה"): 12, ("אומרים", "אומרין"): 12, ("לא", "לו"): 4})
    words = ["יהודה", "אומרים"] * 12 + ["יהוד'", "אומרין"] * 6 + ["לא"] * 20 + ["לו"] * 16
    assert headwords(pairs, words) == {"יהוד'": "יהודה", "אומרין": "אומרים"}
