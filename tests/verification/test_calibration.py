import numpy as np
import pytest
from typer.testing import CliRunner

from chat_db.cli import app
from chat_db.errors import ChatDbError
from chat_db.learners.verifier import trials
from chat_db.learners.verifier.calibration import Calibration, Trial, fit, shares
from chat_db.learners.verifier.comparison import EVIDENCE, Evidence
from chat_db.progress import Progress
from chat_db.store.inputs import Inputs
from chat_db.studies.core.corpus import Corpus
from chat_db.studies.verify import calibrations, texts
from tests.verification.writers import book, stock, verdicts


def test_shared_runs_go_and_copies_stay(tmp_path):
    first, other = book(1, 0, 1000), book(2, 0, 1000)
    books = {
        "first": first,
        "copy": first,
        "quoting": [*other[:500], "סוף", *first[100:300], "סוף", *other[500:]],
    }
    with stock(
        tmp_path, {work: (words, None) for work, words in books.items()}
    ).database.read() as connection:
        corpus = Corpus(connection, Inputs(), Progress())
        read = texts.read(corpus, corpus.documents)
    assert read.works == ["copy", "first", "quoting"]
    assert [text.length for text in read.texts] == [800, 800, 1002]
    assert read.shared[1].tolist() == [1, 1, 0.2]
    assert read.copies[1].tolist() == [True, True, False]


@pytest.mark.parametrize(
    "case", [((700, 50_000), 0), ((5000, 2000), 1.5), ((4000, 4000), 17), ((9000, 9000), 99)]
)
def test_every_case_is_shared_out_among_the_cells(case):
    assert shares(*case).sum() == pytest.approx(1) and shares(*case).min() >= 0


def test_a_known_likelihood_ratio_is_recovered_at_even_odds():
    """One measure is N(1, 1) for one author and N(0, 1) for two, which are nine times as many."""
    random = np.random.default_rng(0)

    def evidence(value, misleading=0.0):
        values = np.zeros(len(EVIDENCE))
        values[[EVIDENCE.index("cosine_delta"), EVIDENCE.index("grammar")]] = value, misleading
        return Evidence(values, (9000, 9000), 30, None)

    known = [
        Trial(evidence(random.normal(same), random.normal(-same)), same, 1)
        for same in [True, *[False] * 9] * 300
    ]
    calibration = Calibration(source="", authors=[], evidence=EVIDENCE, cells=fit(known))
    for value in (-1, 0.5, 2):
        odds, true = calibration.weigh(evidence(value)).sum(), value - 0.5
        assert odds == pytest.approx(0.8 * true, abs=0.15)  # the penalty holds it back a little
    assert calibration.weigh(evidence(1, misleading=5))[EVIDENCE.index("grammar")] == 0


def test_a_calibration_is_learned_without_an_author_and_then_knows_him(tmp_path, monkeypatch):
    monkeypatch.setattr(trials, "CUTS", [(3000, 3000)])
    monkeypatch.setattr(trials, "WAREHOUSES", {14: 4})
    books = {f"{n}-{seed}": (book(n, seed, 3000), f"writer {n}") for n in range(11) for seed in range(2)}
    warehouse, path = stock(tmp_path, books), tmp_path / "own.json"
    command = ["train", "verifier", str(path), "--without", "writer 0", "--rounds", "1"]
    CliRunner().invoke(app, ["-w", str(warehouse.folder), *command], catch_exceptions=False)
    assert set(calibrations.load(path).authors) == {f"writer {n}" for n in range(1, 11)}
    found = verdicts(warehouse.verify("0-0", against=["0-1", "1-0"], calibration=path), "probability")
    assert found["0-1"] > 0.8 and found["1-0"] < 0.2


def test_too_few_authors_teach_nothing(generated, tmp_path):
    with pytest.raises(ChatDbError, match="There are 8 and 4"):
        calibrations.train(generated.database, tmp_path / "own.json", None, [], 1, 0, "")
