import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from chat_db.cli.commands import app
from chat_db.errors import ChatDbError
from chat_db.learners.verifier import background, residuals, spread, trials
from chat_db.learners.verifier.calibration import Calibration, Trial, fit, shares
from chat_db.learners.verifier.comparison import EVIDENCE, Evidence
from chat_db.learners.verifier.quotations import Quotations
from chat_db.progress import Progress
from chat_db.store.inputs import Inputs
from chat_db.studies.authorship import models, texts, training
from chat_db.studies.core.corpus import Corpus, spans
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
    found = read(tmp_path, {"bible": VERSE, "quoting": own + VERSE[:7] + own}, models.quotations())
    assert found.texts[1].length == 50 and found.texts[0].length >= len(VERSE) - 7


@given(st.integers(0, 1000), st.integers(0, 40), st.integers(0, 12))
def test_exactly_the_runs_of_a_source_are_quotations(seed, start, length):
    bible, talmud, own = np.random.default_rng(seed).integers(2**63, size=(3, 60)).astype(np.uint64)
    quotations = Quotations.of(bible, talmud)
    for source, shortest in ((bible, 3), (talmud, 4)):
        quoted = quotations.quoted(np.concatenate([own[:9], source[start : start + length], own[9:]]))
        assert np.flatnonzero(quoted).tolist() == list(range(9, 9 + length * (length >= shortest)))


def test_leaving_authors_out_equals_fitting_without_them():
    known = models.background().background
    scores = np.random.default_rng(0).normal(size=4500).astype(np.float32) + known.styles[40]
    out = frozenset(map(str, known.authors[[40, 300]]))
    kept = ~np.isin(known.authors, list(out))
    fewer = background.replace(
        known, styles=known.styles[kept], shares=known.shares[kept], authors=known.authors[kept]
    )
    regression = residuals.Regression(known)
    quick = regression.without(out, *(each[None] for each in regression.fit(scores)))[0]
    assert quick == pytest.approx(residuals.Regression(fewer).fit(scores)[1], abs=2e-3)


def test_a_known_work_is_never_explained_by_its_own_author():
    known = models.background().background
    regression = residuals.Regression(known)
    assert all(
        author in regression.suspects(style, 80)
        for style, author in zip(known.styles[::9], known.authors[::9], strict=True)
    )


def test_a_work_outside_an_authors_spread_stands_out_even_among_other_spurious_ones():
    random = np.random.default_rng(0)
    his, theirs = random.normal(size=(2, 2000))
    works = np.array([his] * 12 + [0.6 * his + 0.8 * theirs] * 3) + 1.5 * random.normal(size=(15, 2000))
    samples = np.full(15, 100)
    assert spread.in_likeness(works, samples) < 2 and spread.in_likeness(works[::-1], samples) > 4
    levels, variances = 1 + works[:, :200] / 20, np.full((15, 200), 0.2)
    own, other = (
        spread.in_words(each, variances, samples, variances[0])[0] for each in (levels, levels[::-1])
    )
    assert own < 1.5 < other


@pytest.mark.parametrize("lengths", [(100, 50_000), (5000, 2000), (4000, 4000), (9000, 9000)])
@pytest.mark.parametrize("has_spread", [False, True])
def test_every_case_is_shared_out_among_the_cells(lengths, has_spread):
    found = shares(Evidence(np.empty(0), lengths, has_spread))
    assert found.sum() == pytest.approx(1) and found.min() >= 0


def test_a_known_likelihood_ratio_is_recovered_at_even_odds():
    """One measure is N(1, 1) for one author and N(0, 1) for two, which are nine times as many."""
    random = np.random.default_rng(0)

    def evidence(value, misleading=0.0):
        return Evidence(np.array([value, misleading, *[0] * (len(EVIDENCE) - 2)]), (9000, 9000), False)

    known = [
        Trial(evidence(random.normal(same), random.normal(-same)), same, 1)
        for same in [True, *[False] * 9] * 600
    ]
    calibration = Calibration(source="", authors=[], evidence=EVIDENCE, cells=fit(known))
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


def test_a_calibration_is_learned_without_an_author_and_then_knows_him(labelled, tmp_path, monkeypatch):
    monkeypatch.setattr(trials, "POOLED_CASES", 0)
    train(labelled, "verifier", path := tmp_path / "own.json", "--without", "writer 0", "--rounds", "1")
    assert set(models.calibration(path).authors) == {f"writer {n}" for n in range(1, 14)}
    found = verdicts(labelled.verify("0-0", against=["0-1", "1-0"], calibration=path), "probability")
    assert found["0-1"] > 0.8 and found["1-0"] < 0.2


def test_a_background_is_calibrated_on_authors_that_it_has_not_seen(labelled, tmp_path, monkeypatch):
    monkeypatch.setattr(trials, "CASES", 100)
    monkeypatch.setattr(trials, "POOLED_CASES", 0)
    cases, rounds = trials._cases, []

    def watched(works, comparison, random):
        rounds.append({work.author for work in works} & set(comparison.background.authors))
        return cases(works, comparison, random)

    monkeypatch.setattr(trials, "_cases", watched)
    labelled.sql("from works where author > 'writer 0'").write_csv(tmp_path / "works.csv", separator=";")
    train(labelled, "background", "--output", tmp_path, "--labels", tmp_path / "works.csv", "--rounds", "3")
    assert rounds == [set()] * 3
    monkeypatch.setattr(models, "FOLDER", tmp_path)
    assert set(models.background().background.authors) == {f"writer {n}" for n in range(1, 14)}
    joined = stock(tmp_path / "joined", {"joined": (book(0, 5, 4000) + book(30, 5, 4000), None)})
    assert joined.seams("joined")["seams"]["position"].to_list() == [pytest.approx(4000, abs=200)]
    found = verdicts(labelled.verify("0-0", against=["0-1", "1-0"]), "probability")
    assert found["0-1"] > 0.8 and found["1-0"] < 0.2


def test_too_little_teaches_nothing(generated, tmp_path):
    with pytest.raises(ChatDbError, match="There are 8 and 4"):
        training.train_calibration(generated.database, tmp_path / "own.json", None, [], 1, 0, "")
    with pytest.raises(ChatDbError, match="needs Sefaria's Bible"):
        training.train_background(generated.database, tmp_path, training.WORKS, 1, 0, "")


def test_the_shipped_models_are_small_and_learned_from_no_questioned_work():
    learned = pl.read_csv(training.WORKS)
    assert (
        set(models.calibration().authors)
        == set(models.background().background.authors)
        == set(learned["author"])
    )
    questions = "^Rashi on (Nedarim|Nazir|Horayot|Moed Katan|I+ Chronicles|Taanit|Meilah|Bava Batra|Makkot)$"
    assert not learned["work"].str.contains(f"{questions}|Meyuchas|^Isaiah$|Bemidbar Rabbah").any()
    assert sum(each.stat().st_size for each in models.FOLDER.iterdir()) < 10_000_000
