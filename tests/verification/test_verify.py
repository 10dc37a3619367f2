import polars as pl
import pytest
from scipy.special import logit
from typer.testing import CliRunner

from chat_db.cli.commands import app
from chat_db.errors import ChatDbError
from chat_db.outputs.charts import render
from chat_db.studies.authorship import model, rivals
from chat_db.studies.authorship.style.evidence import EVIDENCE, SPREAD
from chat_db.studies.verify import run
from tests.verification.writers import book, credulous, library, stock, verdicts


def test_finds_the_author_and_nobody_else(anonymous, generated):
    assert {work for work, verdict in verdicts(anonymous).items() if verdict == "same"} == {"1a", "1b"}
    assert "1a" in anonymous.finding and "2a" not in anonymous.finding
    assert len(generated.sql("select probability from verdicts where study = 'verify-anonymous'")) == 12


def test_the_evidence_adds_up_to_the_probability(anonymous):
    for candidate, probability in verdicts(anonymous, "probability").items():
        evidence = anonymous["evidence"].filter(candidate=candidate)
        assert evidence["evidence"].to_list() == [name for name in EVIDENCE if name != SPREAD]
        assert evidence["log_odds"].sum() == pytest.approx(logit(probability))


def test_the_words_behind_a_verdict_have_the_rates_of_the_text(anonymous):
    words = anonymous["evidence_words"].filter(candidate="1a", evidence="words", role="unites")
    assert len(words) >= 5
    for row in words.iter_rows(named=True):
        assert row["questioned_rate"] == pytest.approx(book(1, 2).count(row["feature"]) / 6, rel=0.25)
        assert min(row["questioned_rate"], row["candidate_rate"]) > row["impostor_rate"]


def test_a_pair_gets_one_answer_however_it_is_asked(generated, anonymous):
    expected = verdicts(anonymous, "probability")["2a"]
    every = generated.verify(all_pairs=True)
    assert len(every["verdicts"]) == 13 * 12 // 2
    (row,) = every["verdicts"].filter(questioned="2a", candidate="anonymous").iter_rows(named=True)
    assert row["probability"] == pytest.approx(expected)
    assert verdicts(generated.verify("anonymous", against=["2a"]), "probability") == {
        "2a": pytest.approx(expected)
    }
    same = (
        every["verdicts"].filter(verdict="same").select(pl.concat_str("questioned", "candidate")).to_series()
    )
    assert set(same) == {"1a1b", "2a2b", "3a3b", "4a4b", "1aanonymous", "1banonymous"}
    assert render(every.exhibits()[0], "png")[0].startswith(b"\x89PNG")


def test_a_label_makes_no_work_an_authors(tmp_path):
    books = library() | {"anonymous": (book(1, 2), "writer 2")}
    found = verdicts(stock(tmp_path, books).verify("anonymous"))
    assert {work for work, verdict in found.items() if verdict == "same"} == {"1a", "1b"}


def test_an_authors_works_together(generated):
    result = generated.verify("anonymous", author="writer 1", against=["writer 2"])
    assert verdicts(result, "pooled_works") == {"writer 1": ["1a", "1b"], "writer 2": ["2a", "2b"]}
    assert verdicts(result)["writer 1"] == "same" != verdicts(result)["writer 2"]


def test_the_questioned_work_is_not_in_its_authors_pool(generated):
    assert verdicts(generated.verify("1a", author="writer 1"), "pooled_works") == {"writer 1": ["1b"]}


def test_a_kind_of_text_that_the_reference_lacks_needs_rivals_from_the_warehouse(generated):
    alone = generated.verify("1a", against="1b", where="work ^@ '1'")
    assert alone["verdicts"]["probability", "verdict", "impostors"].row(0) == (0.5, "undecided", 0)
    assert "likeness shows only a shared corpus" in alone.finding
    assert any("ingest works of this kind" in note for note in alone.notes)
    assert alone["evidence"]["log_odds"].sum() == pytest.approx(0)
    among = generated.verify("1a", against="1b")
    assert among["verdicts"]["verdict", "impostors"].row(0) == ("same", 7)


def test_one_authors_volumes_are_one_rival(tmp_path):
    books = {f"volume {n}": (book(3, n), "writer 3") for n in range(6)}
    books |= {"a": (book(1, 0), None), "b": (book(1, 1), None)}
    found = stock(tmp_path, books).verify("a", against=["b"])["verdicts"]
    assert found["verdict"].item() == "undecided" and found["impostors"].item() <= 1


def under_one_name(folder, spurious, **options):
    books = {f"his {n}": (book(1, n), "writer") for n in range(5)}
    books |= {f"spurious {n}": (book(2, n), "writer") for n in range(spurious)}
    books |= {f"{n}a": (book(n, 0), f"writer {n}") for n in range(3, 9)}
    return stock(folder, books).verify(author="writer", **options)


def test_each_of_an_authors_works_is_set_against_the_rest(tmp_path):
    result = under_one_name(tmp_path, 1)
    found = {row["questioned"]: row for row in result["verdicts"].iter_rows(named=True)}
    assert [row["verdict"] for row in found.values()] == ["same"] * 5 + ["different"]
    assert all(
        work not in row["pooled_works"] and row["candidate"] == "writer" for work, row in found.items()
    )
    assert "5 probably share" in result.finding and "spread of the rest: spurious 0." in result.finding
    assert result["work_groups"].is_empty()
    assert all(b"spurious" in render(chart, "svg")[0] for chart in result.exhibits()[:2])


def test_a_work_far_outside_an_authors_spread_is_never_his(tmp_path):
    result = under_one_name(tmp_path, 1, calibration=credulous())
    assert result["verdicts"]["verdict"].to_list() == ["same"] * 5 + ["undecided"]
    assert "lies far outside their own spread" in result["verdicts"]["caution"][-1]


def test_spurious_works_do_not_prop_each_other_up_and_are_named_as_a_group(tmp_path):
    result, spurious = under_one_name(tmp_path, 3), ["spurious 0", "spurious 1", "spurious 2"]
    assert result["verdicts"]["verdict"].to_list() == ["same"] * 5 + ["different"] * 3
    assert not set(spurious) & set(result["verdicts"]["pooled_works"].explode())
    assert result["work_groups"]["works"].to_list() == [spurious]
    assert "spurious 0, spurious 1 and spurious 2 are more like each other than like" in result.finding


def test_the_table_of_evidence_speaks_the_way_that_each_factor_counts(generated):
    for candidate in ("1b", "2a"):
        result = generated.verify("1a", against=candidate)
        table = next(each.frame for each in result.exhibits() if each.title.startswith("The evidence on"))
        for row, log_odds in zip(table.to_dicts(), result["evidence"]["log_odds"], strict=True):
            assert "-" not in row["found"]
            if abs(log_odds) > 0.1:
                assert row["counts"].endswith("one author" if log_odds > 0 else "two authors")
                assert row["words"] != ("they differ in" if log_odds > 0 else "both favour")
        assert table["words"].is_not_null().any()


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    books = library() | {
        "copy": (book(1, 2), "writer 1"),
        "quoting": (book(5, 1, 4000) + book(1, 2)[:3000], None),
        "short": (book(1, 3, 1000), None),
        "long": (book(1, 4, 90_000), None),
        "tiny": (book(1, 5, 300), None),
    }
    warehouse = stock(tmp_path_factory.mktemp("awkward"), books)
    result = warehouse.verify("anonymous")
    return warehouse, result, {row["candidate"]: row for row in result["verdicts"].iter_rows(named=True)}


def test_a_copy_is_not_judged_and_does_no_harm(awkward):
    warehouse, _, rows = awkward
    assert (rows["copy"]["probability"], rows["copy"]["verdict"]) == (0.5, "undecided")
    assert "largely one text" in rows["copy"]["caution"]
    assert rows["1a"]["verdict"] == "same"
    pooled = warehouse.verify("anonymous", author="writer 1")
    assert verdicts(pooled, "pooled_works") == {"writer 1": ["1a", "1b"]}
    assert "anonymous is largely the same text as copy" in pooled.finding


def test_quotation_is_taken_out(awkward):
    row = awkward[2]["quoting"]
    assert row["shared_text"] == pytest.approx(0.5, abs=0.05) and row["candidate_words"] <= 4000
    assert row["probability"] < 0.5 and "text that they share" in row["caution"]


def test_short_and_long_texts(awkward):
    warehouse, result, rows = awkward
    assert 0.5 < rows["short"]["probability"] < rows["long"]["probability"]
    assert "is short" in rows["short"]["caution"]
    assert rows["long"]["verdict"] == "same" and 25_000 < rows["long"]["candidate_words"] <= 40_000
    assert "tiny" not in rows and any("tiny" in note for note in result.notes)
    with pytest.raises(ChatDbError, match="has 300 words and needs 800"):
        warehouse.verify("tiny")


def test_a_large_warehouse_is_bounded(generated, monkeypatch):
    monkeypatch.setattr(rivals, "MAX_WORKS", 4)
    monkeypatch.setattr(run, "MAX_WORKS", 5)
    assert 0 < generated.verify("anonymous", against=["1a"])["verdicts"]["impostors"].item() <= 4
    with pytest.raises(ChatDbError, match="13 works are too many"):
        generated.verify(all_pairs=True)


def test_a_saved_study_keeps_its_calibration(generated, tmp_path):
    shipped = model.shipped().calibration
    deaf = [each.model_copy(update={"weights": [0.0] * len(EVIDENCE)}) for each in shipped.without_spread]
    path = tmp_path / "deaf.json"
    path.write_text(shipped.model_copy(update={"without_spread": deaf}).model_dump_json())
    command = ["verify", "1a", "--against", "1b", "--calibration", str(path), "--name", "deaf"]
    shown = CliRunner().invoke(app, ["-w", str(generated.folder), *command], catch_exceptions=False)
    assert "a probability of 0.50 for one author" in shown.stdout
    path.unlink()
    assert model.read_calibration(generated.result("deaf").study.calibration).without_spread == deaf
    assert (
        generated.result("deaf").run["fingerprint"] != generated.verify("1a", against="1b").run["fingerprint"]
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Name the work in question"),
        ({"against": ["1a"]}, "Name the work in question"),
        ({"author": "writer 5"}, "no other whole work"),
        ({"work": "1a", "calibration": {"cells": []}}, "is no calibration"),
        ({"work": "1a", "all_pairs": True}, "takes no work"),
        ({"work": "1a", "against": ["1a"]}, "against itself"),
        ({"work": "anonymus"}, "Did you mean 'anonymous'"),
        ({"work": "1a", "against": ["writer2"]}, "no work or author 'writer2'. Did you mean 'writer 2'"),
        ({"work": "1a", "author": "nobody"}, "no author 'nobody'"),
        ({"work": "5a", "author": "writer 5"}, "no other whole work"),
        ({"work": "1a", "where": "work = '1a'"}, "takes two works"),
        ({"work": "1a", "against": ["1b"], "where": "work <> '1b'"}, "matches no document of '1b'"),
        ({"work": "1a", "calibration": "missing.json"}, "cannot be read"),
        ({"work": "1a", "calibration": __file__}, "is no calibration"),
    ],
)
def test_refusals_name_the_cause(generated, options, message):
    with pytest.raises(ChatDbError, match=message):
        generated.verify(**options)
