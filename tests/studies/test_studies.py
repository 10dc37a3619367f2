import random

import numpy as np
import polars as pl
import pytest

from chat_db import ChatDbError
from chat_db.demo import generate, words
from chat_db.demo.generate import PSEUDONYMOUS, Hand
from chat_db.outputs import charts
from chat_db.studies import study_class
from chat_db.studies.core import runs
from chat_db.studies.core.exhibits import Chart
from chat_db.studies.core.findings import metric
from tests.support import ingest_rows, rows, write

BOOKS = "collection = 'books' and author is not null"


def compute(warehouse, kind, **options):
    return runs.compute(warehouse.database, study_class(kind).parse(options))


def test_the_same_seed_gives_the_same_numbers_and_earlier_runs_stay(generated):
    first, again, other = (
        generated.unmask(PSEUDONYMOUS, against=["Responsa A"], seed=seed, name="one") for seed in (1, 1, 2)
    )
    assert first["unmasking_curves"].equals(again["unmasking_curves"])
    assert first["feature_weights"].equals(again["feature_weights"])
    assert not first["unmasking_curves"].equals(other["unmasking_curves"])
    assert first["feature_weights"]["round"].to_list() == sorted(list(range(10)) * 5)
    assert rows(
        generated, "select (select count(*) from unmasking_curves), count(*) from history.unmasking_curves"
    ) == [(10, 30)]
    assert rows(generated, "select count(distinct fingerprint), count(*) filter (is_latest) from runs") == [
        (1, 1)
    ]


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("unmask", {"work": "Responza A"}, "Did you mean 'Responsa A'"),
        ("unmask", {"work": "Responsa A", "against": ["novellae b"]}, "Did you mean 'Novellae B'"),
        ("unmask", {"work": "Tractates"}, "too short.* needs 5,000"),
        ("unmask", {"work": "Responsa A", "against": ["Responsa A"]}, "against itself"),
        ("unmask", {"work": "Responsa A", "where": "work = 'Responsa A'"}, "no other work"),
        ("unmask", {"work": "Responsa A", "where": "author = 'Author B'"}, "no document of 'Responsa A'"),
        ("unmask", {"work": "Responsa A", "rounds": 0}, "Option 'rounds'"),
        ("classify", {"label": "comunity"}, "Did you mean 'community'"),
        ("classify", {"label": "author", "where": "autor = 'x'"}, "Did you mean 'author'"),
        ("classify", {"label": "author", "where": "author = 'x'"}, "There is no author 'x'"),
        ("classify", {"label": "author", "where": "length < 0"}, "matches no document"),
        ("classify", {"label": "author", "where": "true); select (1"}, "one condition"),
        ("classify", {"label": "author", "where": "author = 'Author A'"}, "only the value 'Author A'"),
        ("classify", {"label": "author", "where": "ordinal < 3"}, "Too few samples: 'Author A' has 4"),
        ("classify", {"label": "author", "hold_out": "author"}, "cannot be held out"),
        ("classify", {"label": "author", "hold_out": "wrok"}, "Did you mean 'work'"),
        ("classify", {"label": "author", "features": "words,stem"}, "Did you mean 'stems'"),
        ("classify", {"label": "author", "learner": "bays"}, "Did you mean 'bayes'"),
        ("triangulate", {"works": ["Responsa A", "Responsa A", "Responsa B"]}, "three different"),
        ("triangulate", {"works": ["Responsa A", "Tractates", "Responsa B"]}, "'Tractates' is too short"),
        ("scribes", {"where": "witness = 'Codex 1'"}, "No passage has two witnesses"),
        ("scribes", {"where": "ordinal < 4"}, "Too few shared passages"),
    ],
)
def test_a_refusal_names_its_cause_and_stores_nothing(_generated, kind, options, message):
    with pytest.raises(ChatDbError, match=message):
        _generated.study(kind, **options)
    assert rows(_generated, "select (select count(*) from runs) + count(*) from studies") == [(0,)]


def test_a_label_that_only_follows_the_authors_is_not_found_by_default(warehouse, texts):
    rng = np.random.default_rng(0)
    hands = [Hand(rng) for _ in range(12)]
    lines = [
        {"work": f"w{i}.{j % 2}", "author": f"a{i}", "side": i % 2, "text": hand.section(300)}
        for i, hand in enumerate(hands)
        for j in range(10)
    ]
    ingest_rows(warehouse, texts, lines)
    result = warehouse.classify("side")
    assert "each author held out" in result.finding
    assert "not clearly better than chance" in result.finding
    assert metric(result.tables, "balanced_accuracy_random_split")[""] > 0.9
    spread = "select distinct count(distinct fold) from predictions join documents using (document_id) group by author"
    assert rows(warehouse, spread) == [(1,)]
    assert "papers' protocol" in compute(warehouse, "classify", label="side", hold_out="none").finding


def test_single_works_are_split_into_blocks_and_a_document_stays_whole(generated):
    result = compute(generated, "classify", label="work", where="work like 'Responsa _'", sample_size=100)
    assert "contiguous blocks" in result.finding
    assert any("cannot show" in note for note in result.notes)
    predictions = result["predictions"]
    assert predictions.group_by("document_id").agg(pl.col("fold").n_unique())["fold"].max() == 1
    assert predictions.group_by("work").agg(pl.col("fold").rle_id().max())["fold"].to_list() == [4] * 6
    assert len(result["pair_accuracies"]) == 15


def test_the_headline_counts_only_the_works_that_were_held_out_whole(warehouse, texts):
    """The two works of b are by different hands, so neither is recognised from the other. Any block of a's is."""
    rng = np.random.default_rng(0)
    hands = {work: Hand(rng) for work in ("a", "b1", "b2", "c")}
    lines = [
        {"work": w, "author": w[0], "text": hand.section(400)} for w, hand in hands.items() for _ in range(10)
    ]
    result = compute(ingest_rows(warehouse, texts, lines), "classify", label="author")
    tested = result["predictions"].filter(actual="b")
    headline = metric(result.tables, "balanced_accuracy")[""]
    assert headline == pytest.approx((tested["predicted"] == "b").mean()) and headline < 0.8
    assert metric(result.tables, "balanced_accuracy_within")[""] > 0.9
    assert f"of {headline:.1%}" in result.finding and "That counts b only" in result.finding


def test_no_class_is_named_against_a_rival_that_is_not_recognised(warehouse, texts):
    """Most of what is labelled b is in a's hand."""
    rng = np.random.default_rng(0)
    a, b = Hand(rng), Hand(rng)
    works = [("a1", a, 16), ("a2", a, 16), ("a3", a, 16), ("b1", a, 5), ("b2", b, 2), ("x", a, 12)]
    works += [(f"{name}{n}", hand, 8) for name in "cde" for hand in [Hand(rng)] for n in (1, 2)]
    lines = [
        {"work": work, "author": work[0] if work != "x" else None, "text": hand.section(500)}
        for work, hand, count in works
        for _ in range(count)
    ]
    answers = compute(ingest_rows(warehouse, texts, lines), "classify", label="author")["attributions"]
    assert set(answers["answer"]) == {"undecided"} and "cannot rule out b" in answers["reason"][0]


def test_the_charts_show_every_unlabelled_work_along_its_passages(warehouse, texts):
    rng = np.random.default_rng(0)
    hands = {name: Hand(rng) for name in "ab"}
    lines = [
        {"work": f"{n}{i % 2}", "side": n, "author": f"{n}{i % 2}", "text": hands[n].section(200)}
        for n in "ab"
        for i in range(10)
    ]
    lines += [
        {"work": f"q{w}", "passage": f"{p}b", "text": hands["a"].section(200)}
        for w in range(9)
        for p in (7, 8)
    ]
    lines += [{"work": f"leaf{w}", "text": hands["b"].section(200)} for w in range(2)]
    lines = [dict.fromkeys(["side", "author", "passage"]) | line for line in lines]
    result = ingest_rows(warehouse, texts, lines).classify("side")
    along = [each for each in result.exhibits() if each.title.startswith("The side of each")]
    drawn = b"".join(charts.render(each, "svg")[0] for each in along).decode()
    assert [each.name for each in along] == ["along", "along-2"]
    assert all(name in drawn for name in [*result["attributions"]["questioned"], "7b", "8b"])


def test_a_stretch_by_another_hand_shows_along_the_work(warehouse, texts):
    rng = np.random.default_rng(1)
    hands = {name: Hand(rng) for name in "abcxdefgh"}
    lines = [
        {"work": name, "author": name, "text": hands[name].section(500)}
        for name in "abcdefgh"
        for _ in range(15)
    ]
    order = "a" * 21 + "b" * 7 + "x" * 14
    lines += [{"work": "mixed $1 $2", "text": hands[name].section(500)} for name in order]
    ingest_rows(warehouse, texts, lines)
    result = warehouse.classify("author")
    guessed = result["predictions"].filter(pl.col("actual").is_null()).sort("place")["predicted"].to_list()
    assert set(guessed[:18]) == {"a"}
    assert guessed[21:28].count("b") >= 5
    assert set(guessed[-10:]) <= {"none of these", "undecided"}
    assert result["attributions"]["answer"][0] not in ("b", "c")
    along = next(each for each in result.exhibits() if isinstance(each, Chart))
    assert b"mixed $1 $2" in charts.render(along, "svg")[0]


def test_a_new_author_can_still_be_given_a_community(generated):
    result = compute(generated, "classify", label="community", where="collection = 'books'", features="stems")
    answers = dict(result["attributions"].select("questioned", "answer").rows())
    assert answers == {generate.STRANGER: "West", PSEUDONYMOUS: "East"}


def test_all_witnesses_of_a_passage_stay_in_one_fold(generated):
    for kind, options in [("classify", {"label": "witness", "features": "forms"}), ("scribes", {})]:
        tested = compute(generated, kind, where="witness is not null", **options)["predictions"]
        assert len(tested) == 72
        assert tested.group_by("passage").agg(pl.col("fold").n_unique())["fold"].max() == 1


def test_variants_identify_the_scribe_of_another_text(generated, texts):
    write(texts, {"other.txt": " ".join(Hand(np.random.default_rng(5)).section(200) + ["אומר", "חייב"] * 3)})
    generated.ingest(texts)
    result = compute(generated, "scribes", features="variants")
    tested = result["predictions"].drop_nulls("actual")
    assert tested.select(pl.col("passage").str.head(1), "fold").n_unique() == 3 == tested["fold"].n_unique()
    assert metric(result.tables, "accuracy")[""] > 0.9
    by_forms = compute(generated, "scribes")
    assert by_forms["predictions"].filter(work="other").select("predicted", "score").rows() == [
        ("undecided", None)
    ]
    assert by_forms["attributions"].filter(questioned="other")["answer"][0] == "undecided"
    assert set(by_forms["feature_weights"].filter(model="fragment fragment")["favours"]) == {
        generate.ITS_WITNESS
    }


def test_a_fragment_with_a_siglum_is_asked_about_under_its_own_name(generated, texts):
    chosen = f"witness = '{generate.ITS_WITNESS}' order by ordinal limit 1"
    ((work, passage, text),) = rows(generated, f"select work, passage, text from documents where {chosen}")
    body = f'<div3 xml:id="TS12.{passage}"><ab>{text}</ab></div3>'
    write(texts, {"leaf.xml": f"<TEI><body>{body}</body></TEI>"})
    generated.ingest(texts, labels={"work": work})
    for asked, answer in (([], "undecided"), (["TS12"], generate.ITS_WITNESS)):
        result = compute(generated, "scribes", fragment=asked)
        assert set(result["attributions"].filter(questioned=f"TS12 {passage}")["answer"]) == {answer}
        assert "TS12" not in result["predictions"]["actual"]
    with pytest.raises(ChatDbError, match="Did you mean 'TS12'"):
        compute(generated, "scribes", fragment=["TS13"])


@pytest.mark.parametrize("features", ["forms", "variants"])
def test_a_leaf_of_another_manuscript_goes_to_none(generated, texts, features):
    """One has a witness's spellings and other readings; the other has habits of its own."""
    ((work, text),) = rows(
        generated, f"select work, text from documents where witness = '{generate.ITS_WITNESS}' limit 1"
    )
    reworded = [word if at % 12 else "שלום" for at, word in enumerate(text.split())]
    rng = np.random.default_rng(0)
    spelled = [*Hand(rng).section(160), *rng.choice([other for _, other in words.SPELLINGS], 60)]
    write(texts, {"reworded.txt": " ".join(reworded), "spelled.txt": " ".join(spelled)})
    generated.ingest(texts, labels={"work": work})
    found = compute(generated, "scribes", features=features)["attributions"].unique("questioned")
    answers = {
        name: (answer, reason)
        for name, answer, reason in found.select("questioned", "answer", "reason").rows()
    }
    assert answers["reworded"][0] == "none of these" and "in other words" in answers["reworded"][1]
    assert answers["spelled"] == ("none of these", "its spellings fit no witness")
    assert answers["fragment"][0] == generate.ITS_WITNESS


def test_no_work_lies_between_unrelated_authors(generated):
    for trio in ["ABC", "BEF"]:
        result = compute(generated, "triangulate", works=[f"Responsa {letter}" for letter in trio])
        assert result.finding.startswith("None of the three")
    result = compute(generated, "triangulate", works=["Responsa A", "Novellae A", "Responsa B"])
    assert result.finding.startswith("None of the three")


@pytest.fixture(scope="module")
def shuffled(_generated, tmp_path_factory):
    """The demo's documents with their works and witnesses dealt out at random."""
    from chat_db import Warehouse

    rng, folder = random.Random(0), tmp_path_factory.mktemp("shuffled")
    books = [
        text
        for (text,) in rows(_generated, f"select text from documents where {BOOKS} order by work, ordinal")
    ]
    rng.shuffle(books)
    lines = [{"work": f"w{i % 6}", "author": f"a{i % 3}", "text": text} for i, text in enumerate(books)]
    query = "select passage, list(text order by witness) from documents where witness is not null group by 1 order by 1"
    for passage, copies in rows(_generated, query):
        rng.shuffle(copies)
        lines += [
            {"work": "m", "witness": f"c{i}", "passage": passage, "text": text}
            for i, text in enumerate(copies)
        ]
    return ingest_rows(Warehouse(folder / "warehouse"), folder / "texts", lines)


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("classify", {"label": "author", "where": "work <> 'm'", "learner": each})
        for each in ("svm", "winnow", "bayes", "delta")
    ]
    + [
        (
            "classify",
            {
                "label": "author",
                "where": "work <> 'm'",
                "learner": "ann",
                "features": "stems",
                "hold_out": "none",
            },
        ),
        ("scribes", {"top": 20}),
        ("scribes", {"features": "variants"}),
    ],
)
def test_shuffled_labels_score_at_chance(shuffled, kind, options):
    tables = compute(shuffled, kind, **options).tables
    assert metric(tables, "balanced_accuracy")[""] == pytest.approx(metric(tables, "chance")[""], abs=0.12)


def test_shuffled_works_cannot_be_unmasked_or_triangulated(shuffled):
    result = compute(shuffled, "unmask", work="w0")
    assert result["unmasking_curves"]["accuracy"].mean() == pytest.approx(0.5, abs=0.06)
    result = compute(shuffled, "triangulate", works=["w0", "w1", "w2"])
    assert result["pair_accuracies"]["accuracy"].mean() == pytest.approx(0.5, abs=0.08)
    assert result.finding.startswith("None of the three")


def test_a_short_candidate_that_is_lowest_is_named(generated):
    result = compute(
        generated,
        "unmask",
        work=PSEUDONYMOUS,
        where="work <> 'Novellae A' and (author <> 'Author A' or author is null or ordinal < 14)",
    )
    assert result.finding.endswith("too short to compare with these: Responsa A.")


def test_a_class_of_one_author_and_a_partly_labelled_work_are_called_so(warehouse, texts):
    rng = np.random.default_rng(2)
    hands = {name: Hand(rng) for name in "ab"}
    lines = [
        {"work": f"{name}{i % 2}", "author": name, "side": name, "text": hands[name].section(400)}
        for name in "ab"
        for i in range(12)
    ]
    ingest_rows(warehouse, texts, lines + [{"work": "a0", "text": hands["b"].section(500)} for _ in range(8)])
    result = compute(warehouse, "classify", label="side")
    assert (
        "The unlabelled part of a0 cannot be attributed: against b, neither the reference" in result.finding
    )
    assert any(note.startswith("All by a single author: a and b.") for note in result.notes)
