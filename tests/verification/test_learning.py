import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from chat_db import training
from chat_db.cli.commands import app
from chat_db.errors import ChatDbError
from chat_db.progress import Progress
from chat_db.store.inputs import Inputs
from chat_db.studies.authorship import model, texts
from chat_db.studies.authorship.quotations import Quotations
from chat_db.studies.authorship.style import spread
from chat_db.studies.authorship.style.calibration import Trial, fit, shares
from chat_db.studies.authorship.style.counts import Usage
from chat_db.studies.authorship.style.evidence import EVIDENCE, Evidence
from chat_db.studies.authorship.style.reference import RIDGE
from chat_db.studies.authorship.style.verifier import Verifier
from chat_db.studies.authorship.training import Training, trials
from chat_db.studies.core.corpus import Corpus, spans
from chat_db.studies.core.findings import Findings
from chat_db.studies.verify import Verify, run
from tests.verification.writers import book, stock, verdicts

VERSE = [
    "בראשית",
    "ברא",
    "אלהים",
    "את",
    "השמים",
    "ואת",
    "הארץ",
    "והארץ",
    "היתה",
    "תהו",
    "ובהו",
    "וחשך",
    "על",
    "פני",
    "תהום",
]
NO_QUOTATIONS = Quotations.of(*np.empty((2, 0), np.uint64))


def read(folder, books, quotations):
    with stock(folder, {work: (words, None) for work, words in books.items()}).database.read() as connection:
        corpus = Corpus(connection, Inputs(), Progress())
        return texts.read(corpus, spans(corpus.documents, "work"), quotations)


def test_borrowed_passages_go_and_copies_and_common_phrases_stay(tmp_path):
    first, other, third = (book(n, 0, 1000) for n in (1, 2, 3))
    books = {
        "first": first,
        "copy": first,
        "quoting": [*other[:500], "סוף", *first[100:300], "סוף", *other[500:]],
        "unrelated": [*third, *first[500:506]],
    }
    found = read(tmp_path, books, NO_QUOTATIONS)
    assert found.works == ["copy", "first", "quoting", "unrelated"]
    assert [text.length for text in found.texts] == pytest.approx([800, 800, 1002, 1006], abs=5)
    assert found.shared[1].tolist() == pytest.approx([1, 1, 0.2, 0], abs=0.005)
    assert found.copies[1].tolist() == [True, True, False, False]


def test_a_verse_is_no_word_of_its_quoter_but_the_bible_keeps_its_own(tmp_path):
    own = [f"{first}{second}קק" for first in "אבגדז" for second in "בגדזח"]
    found = read(tmp_path, {"bible": VERSE, "quoting": own + VERSE[:7] + own}, model.shipped_quotations())
    assert found.texts[1].length == 50 and found.texts[0].length >= len(VERSE) - 7


@given(st.integers(0, 1000), st.integers(0, 40), st.integers(0, 12))
def test_exactly_the_runs_of_a_source_are_quotations(seed, start, length):
    bible, talmud, own = np.random.default_rng(seed).integers(2**63, size=(3, 60)).astype(np.uint64)
    quotations = Quotations.of(bible, talmud)
    for source, shortest in ((bible, 3), (talmud, 4)):
        quoted = quotations.quoted(np.concatenate([own[:9], source[start : start + length], own[9:]]))
        assert np.flatnonzero(quoted).tolist() == list(range(9, 9 + length * (length >= shortest)))


def known_styles(reference):
    levels = reference.levels.astype(np.float32)
    return reference.styles(
        [Usage(own, own**2, int(250 * n)) for own, n in zip(levels, reference.samples, strict=True)]
    )


def test_leaving_authors_out_equals_fitting_without_them():
    reference = model.shipped().reference
    styles, out = known_styles(reference), set(reference.authors[[40, 300]].tolist())
    kept = np.array([each.scores for each in styles])[~np.isin(reference.authors, list(out))]
    coefficients = np.linalg.solve(kept @ kept.T + RIDGE * np.eye(len(kept)), kept @ styles[40].scores)
    _, (residual,) = reference.without(out, [styles[40]])
    assert residual == pytest.approx(styles[40].scores - coefficients @ kept, abs=1e-4)


def test_a_known_work_is_never_explained_by_its_own_author():
    reference = model.shipped().reference
    assert [each.suspects for each in known_styles(reference)] == [{name} for name in reference.authors]


def test_allowances_alone_never_show_one_author():
    shipped = model.shipped()
    first, *others = known_styles(shipped.reference)[::12]
    lenient = [
        each.model_copy(update={"neutral": [*each.neutral[:-2], -3.0, -3.0]})
        for each in shipped.calibration.without_spread
    ]
    verifier = Verifier(shipped.reference, shipped.calibration.model_copy(update={"without_spread": lenient}))
    weighings = [verifier.weigh(first, [each]) for each in others]
    unlike = [each for each in weighings if each.parts["words"] + each.parts["word_pairs"] < 0]
    assert len(unlike) > 30 and max(each.probability for each in unlike) == pytest.approx(0.85)


def test_a_work_outside_an_authors_spread_stands_out_even_among_other_spurious_ones():
    random = np.random.default_rng(0)
    his, theirs = random.normal(size=(2, 2000))
    works = np.array([his] * 12 + [0.6 * his + 0.8 * theirs] * 3) + 1.5 * random.normal(size=(15, 2000))
    samples = np.full(15, 100)
    assert spread.deviations(works, samples) < 2 and spread.deviations(works[::-1], samples) > 4


@given(st.floats(0.1, 10_000), st.floats(0.1, 10_000))
def test_every_case_is_shared_out_among_the_lengths(first, second):
    found = shares(Evidence(np.empty(0), (first, second), False))
    assert found.sum() == pytest.approx(1) and found.min() >= 0


def test_a_known_likelihood_ratio_is_recovered_at_even_odds():
    """One measure is N(1, 1) for one author and N(0, 1) for two, which are nine times as many."""
    random = np.random.default_rng(0)

    def evidence(value, misleading=0.0):
        return Evidence(np.array([value, misleading, *[0] * (len(EVIDENCE) - 2)]), (9000, 9000), False)

    known = [
        Trial(evidence(random.normal(same), random.normal(-same)), same)
        for same in [True, *[False] * 9] * 600
    ]
    calibration = fit(known, "", [])
    for value in (-1, 0.5, 2):
        assert calibration.weigh(evidence(value)).sum() == pytest.approx(value - 0.5, abs=0.15)
    assert calibration.weigh(evidence(1, misleading=5))[1] == 0


@pytest.fixture(scope="module")
def labelled(tmp_path_factory):
    books = {f"{n}-{seed}": (book(n, seed, 3500), f"writer {n}") for n in range(14) for seed in range(2)}
    books |= {"Genesis": (VERSE, None), "Peah": (book(20, 0, 50), None)}
    categories = {"Genesis": "Tanach / Torah", "Peah": "Mishnah / Seder Zeraim"}
    return stock(tmp_path_factory.mktemp("labelled"), books, category=categories)


def train(warehouse, *arguments):
    done = CliRunner().invoke(
        app, ["-w", str(warehouse.folder), "train", *map(str, arguments)], catch_exceptions=False
    )
    assert done.exit_code == 0, done.output


@pytest.fixture
def few_cases(monkeypatch):
    monkeypatch.setattr(trials, "CASES", 40)


def test_a_calibration_is_learned_without_an_author_and_then_knows_him(labelled, tmp_path, few_cases):
    train(labelled, "verifier", path := tmp_path / "own.json", "--without", "writer 0", "--rounds", "3")
    assert set(model.read_calibration(path).authors) == {f"writer {n}" for n in range(1, 14)}
    found = verdicts(labelled.verify("0-0", against=["0-1", "1-0"], calibration=path), "probability")
    assert found["0-1"] > 0.8 and found["1-0"] < 0.2


def test_training_writes_the_same_model_twice_with_a_card_of_unseen_authors(
    labelled, tmp_path, monkeypatch, few_cases
):
    learners, verifier = [], Training.verifier

    def watched(self, known):
        learners.append({work.author for work in known.works})
        return verifier(self, known)

    monkeypatch.setattr(Training, "verifier", watched)
    labelled.sql("from works where author > 'writer 0'").write_csv(tmp_path / "works.csv", separator=";")
    for name in ("first", "second"):
        (tmp_path / name).mkdir()
        train(
            labelled,
            "background",
            "--output",
            tmp_path / name,
            "--labels",
            tmp_path / "works.csv",
            "--rounds",
            "1",
        )
    first, second = (model.Model.load(tmp_path / name) for name in ("first", "second"))
    assert first.card == second.card
    authors = {f"writer {n}" for n in range(1, 14)}
    assert set(first.reference.authors) == {work["author"] for work in first.card.works} == authors
    assert all(any(not {one, other} & each for each in learners) for one in authors for other in authors)
    figures = first.card.figures["pairs"]["all"]
    assert sum(figures["one author"].values()) == 13 and sum(figures["two authors"].values()) == 312
    assert figures["auc"] > 0.95

    joined = {"joined": (book(0, 5, 4000) + book(30, 5, 4000), None), "his": (book(0, 6), None)}
    findings, study = Findings(), Verify(work="joined")
    with stock(tmp_path / "joined", joined).database.read() as connection:
        run.run(study, Corpus(connection, study.inputs(), Progress()), findings, first)
    assert findings.tables["seams"]["position"].to_list() == [pytest.approx(4000, abs=200)]
    his, other, _ = findings.tables["verdicts"]["probability"]
    assert his > 0.9 and other < 0.5


def test_too_little_teaches_nothing(generated, tmp_path):
    with pytest.raises(ChatDbError, match="There are 8 and 4"):
        training.train_calibration(generated, tmp_path / "own.json", None, [], Training(1, 0))
    with pytest.raises(ChatDbError, match="needs Sefaria's Bible"):
        training.train_background(generated, None, tmp_path, None, Training(1, 0))
    with pytest.raises(ChatDbError, match=r"neither a folder library nor library\.tar\.xz"):
        training.train_background(generated, tmp_path, tmp_path, None, Training(1, 0))
