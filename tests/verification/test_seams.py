import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html
from scipy import sparse

from chat_db import ChatDbError, Warehouse
from chat_db.outputs.charts import render
from chat_db.studies.authorship.seams.contrast import Window
from chat_db.studies.authorship.seams.placing import PIECE_SIZE, PIECES, in_samples, place
from chat_db.studies.authorship.seams.printing import Choices
from chat_db.studies.authorship.style.counts import Text
from tests.support import ingest_rows, rows
from tests.verification.writers import book, credulous
from tests.workbench.serving import client_of

TEXTS = {
    "finished": book(1, 10, 8000) + book(2, 10, 5000),
    "inserted": book(1, 11, 5000) + book(3, 11, 3000) + book(1, 12, 4000),
    "three": book(1, 13, 4000) + book(2, 13, 4000) + book(3, 13, 4000),
    "quoting": book(4, 14, 5000) + book(5, 0, 8000)[2000:5000] + book(4, 15, 4000),
    "source": book(5, 0, 8000),
    "whole": book(1, 16, 12_000),
    "short": book(1, 17, 2000),
}


@pytest.fixture(scope="module")
def composite(tmp_path_factory):
    """In passages of 500 words, and `undivided` in none."""
    folder = tmp_path_factory.mktemp("composite")
    books = TEXTS | {f"{n}{letter}": book(n, seed) for n in (1, 2) for seed, letter in enumerate("ab")}
    books |= {f"{n}a": book(n, 0) for n in range(6, 10)}  # rivals
    lines = [
        {"work": work, "passage": at // 500 + 1, "text": words[at : at + 500]}
        | ({"author": f"writer {work[0]}"} if work[0].isdigit() else {})
        for work, words in books.items()
        for at in range(0, len(words), 500)
    ]
    lines.append({"work": "undivided", "text": book(1, 18, 6100) + book(2, 18, 4000)})
    return ingest_rows(Warehouse(folder / "warehouse"), folder / "texts", lines)


def hands(result):
    return result["stretches"].select("stretch", "hand").rows()


def test_a_seam_is_at_the_new_hands_first_word_and_its_stretches_are_parts(composite):
    result = composite.seams("finished", name="mine")
    ((work, passage, word, position, probability),) = rows(
        composite,
        "select work, passage, form, position, probability from seams join tokens using (document_id, position)"
        " where study = 'mine'",
    )
    assert (work, passage, word, position) == (
        "finished",
        "17",
        TEXTS["finished"][8000],
        1,
    ) and probability > 0.9
    (seam,) = result["seams"].to_dicts()
    assert (
        7500
        < seam["earliest_word_number"]
        <= seam["word_number"]
        == 8001
        <= seam["latest_word_number"]
        < 8500
    )
    assert hands(result) == [("finished@1..16", "A"), ("finished@17..26", "B")]
    assert (
        composite.verify("finished@1..16", against="finished@17..26")["verdicts"]["verdict"].item() != "same"
    )
    for feature, before, after in result["seam_words"].select("feature", "rate_before", "rate_after").rows():
        sides = [" ".join(["", *each, ""]) for each in (TEXTS["finished"][:8000], TEXTS["finished"][8000:])]
        counts = [len(re.findall(f"(?= {feature} )", side)) for side in sides]
        assert [before, after] == pytest.approx([counts[0] / 8, counts[1] / 5], rel=0.1, abs=0.3)
    assert len(result["seam_words"]) == 12 and b"finished" in render(result.exhibits()[0], "svg")[0]


def test_stretches_are_grouped_into_hands(composite):
    assert hands(composite.seams("inserted")) == [
        ("inserted@1..10", "A"),
        ("inserted@11..16", "B"),
        ("inserted@17..24", "A"),
    ]
    assert [hand for _, hand in hands(composite.seams("three"))] == ["A", "B", "C"]
    assert hands(composite.seams("three@9..")) == [("three@9..16", "A"), ("three@17..24", "B")]


def test_one_author_has_no_seam(composite):
    result = composite.seams("whole")
    assert result["seams"].is_empty() and result.finding.startswith("No change of hand was found in whole.")
    assert hands(result) == [("whole", "A")] and render(result.exhibits()[0], "png")[0]


def test_a_quotation_of_a_work_in_the_warehouse_is_no_seam(composite):
    result = composite.seams("quoting")
    assert result["seams"].is_empty() and "it has the words of source" in result.finding
    assert len(composite.seams("quoting", where="work <> 'source'")["seams"]) == 2


def test_an_author_is_given_his_stretches(composite):
    result = composite.seams("inserted", author="writer 1")
    assert [each == "same" for each in result["verdicts"]["verdict"]] == [True, False, True]
    assert "Probably by writer 1: inserted@1..10 and inserted@17..24." in result.finding


@pytest.mark.parametrize("work", ["finished", "undivided"])
def test_verify_answers_for_the_stretches_and_not_for_the_whole(composite, work):
    result = composite.verify(work, author=["writer 1", "writer 2"])
    first, second = result["stretches"]["stretch"]
    verdicts = result["verdicts"]
    assert verdicts.filter(verdict="same").select("questioned", "candidate").rows() == [
        (first, "writer 1"),
        (second, "writer 2"),
    ]
    assert (
        verdicts.filter(questioned=work).select("probability", "verdict").rows() == [(0.5, "undecided")] * 2
    )
    assert f"{second} was probably written by the author of the works of writer 2" in result.finding
    assert render(result.exhibits()[0], "png")[0]


def test_no_verdict_contradicts_a_seam(composite):
    parts = composite.verify("finished@1..16", against="finished@17..26", calibration=credulous())
    assert "were not judged: they are alike, but a change of hand was found between them" in parts.finding
    one_hand = composite.verify("whole@1..12", against="whole@13..24", calibration=credulous())
    assert one_hand["verdicts"]["verdict"].item() == "same"
    hands = composite.verify("finished", against="1a", calibration=credulous())["verdicts"]
    assert hands["verdict"].to_list() == ["same", "undecided", "undecided"]
    assert "another hand of the same work" in hands["caution"][1]


def test_a_verdict_that_holds_for_every_stretch_holds_for_the_whole(composite):
    verdicts = composite.verify("finished", against="source")["verdicts"]
    assert verdicts["verdict"].to_list() == ["different"] * 3
    assert verdicts["probability"][2] == verdicts["probability"][:2].max()


def test_classify_answers_for_the_stretches(composite):
    result = composite.classify(label="author", where="author is not null or work in ('undivided', 'whole')")
    first, second = result["stretches"]["stretch"]
    assert abs(int(re.fullmatch(r"undivided, words 1 to ([\d,]+)", first)[1].replace(",", "")) - 6100) < 200
    assert dict(result["attributions"].select("questioned", "answer").rows()) == {
        first: "writer 1",
        second: "writer 2",
        "undivided": "undecided",
        "whole": "writer 1",
    }


def test_a_word_opens_its_occurrences_on_each_side(composite):
    result = composite.seams("undivided", name="sides")
    client, at = client_of(composite), result["seams"]["position"].item()
    page = html.fromstring(client.get("/study?name=sides").text)
    word, *sides = next(
        row.xpath("td/a")
        for row in page.xpath("//tr[td[2]/a[contains(@href, 'until')]]")
        if " " not in row[0].text_content().strip()
    )
    text = book(1, 18, 6100) + book(2, 18, 4000)
    for link, own in zip(sides, (text[: at - 1], text[at - 1 :]), strict=True):
        said = html.fromstring(client.get(link.get("href")).text).text_content()
        assert f"{own.count(word.text_content())} of them in the stretch" in said
    spots = html.fromstring(client.get("/chart.spots?name=sides&chart=along").text).xpath("//a/@href")
    ends = [client.get(link, follow_redirects=True).request.args.get("at") for link in spots]
    assert ends.count(str(at)) == 2  # the seam, and the stretch after it
    assert client.get("/concordance?term=של&from=1.1 or true").status_code == 400


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"work": "short"}, "needs 2,500 words .* has 2,000 in all"),
        ({"work": "finishd"}, "Did you mean 'finished'"),
        ({"work": "writer 1", "author": "writer 2"}, "no work 'writer 1'"),
        ({"work": "whole", "author": "nobody"}, "no author 'nobody'"),
    ],
)
def test_refusals_name_the_cause(composite, options, message):
    with pytest.raises(ChatDbError, match=message):
        composite.seams(**options)


def drawn(random, rates, pieces):
    return random.multinomial(PIECE_SIZE, rates / rates.sum(), pieces)


@settings(max_examples=15)
@given(st.integers(0, 10**6), st.integers(100, 300), st.integers(100, 300), st.integers(-20, 20))
def test_a_planted_seam_is_placed_from_a_rough_guess(seed, before, after, error):
    random = np.random.default_rng(seed)
    counts = np.vstack([drawn(random, random.lognormal(0, 0.7, 80), each) for each in (before, after)])
    frequencies = sparse.csr_array(counts / PIECE_SIZE)
    pieces = Text(frequencies, np.full(len(counts), PIECE_SIZE))
    samples = in_samples(pieces)
    assert samples.lengths @ samples.frequencies == pytest.approx(counts.sum(axis=0))
    window = Window(0, (before + error) // PIECES, len(samples.lengths))
    found = place(pieces, window)
    assert abs(found.piece - before) <= 4 and found.earliest <= found.piece <= found.latest


@settings(max_examples=10)
@given(st.integers(0, 10**6), st.lists(st.integers(12, 40), min_size=1, max_size=3))
def test_the_printing_changes_exactly_where_it_was_planted(seed, lengths):
    random = np.random.default_rng(seed)
    full = [f"{letter}ודמתה" for letter in "אבגזחטכל"]
    other = [each.replace("ו", "") for each in full[:4]] + [f"{each[:4]}'" for each in full[4:]]
    met = random.poisson(3, (sum(lengths), len(full)))
    is_other = random.binomial(met, np.repeat([0.05, 0.9, 0.05][: len(lengths)], lengths)[:, None])
    counts = sparse.csr_array(np.hstack([met - is_other, is_other]).astype(float))
    assert list(Choices(counts, full + other, full + other).changes()) == np.cumsum(lengths)[:-1].tolist()


@pytest.fixture(scope="module")
def real(shared, tmp_path_factory):
    def read(name):
        return re.findall(r"\S*[א-ת]\S*", (shared / "corpora" / name).read_text("utf-8"))

    folder = tmp_path_factory.mktemp("real")
    editions = Warehouse(folder / "editions")
    editions.ingest(shared / "corpora" / "editions")
    plain, pointed = editions.sql(
        "select list(text order by ordinal) from documents where work = 'Sabbath' group by witness order by witness"
    ).to_series()
    rashi, rashba = (read(f"school/{each}-on-bava-kamma.txt") for each in ("rashi", "rashba"))
    texts = {
        "joined": rashi[:9000] + rashba[9000:20_000],
        "legend": read("school/chidushei-halachot-on-bava-kamma.txt")[:10_000]
        + read("school/chidushei-agadot-on-bava-kamma.txt")[:10_000],
        "long": rashi,
        "editions": plain[:15].to_list() + pointed[15:].to_list(),
    }
    lines = [{"work": work, "text": text} for work, text in texts.items()]
    return ingest_rows(Warehouse(folder / "warehouse"), folder / "texts", lines)


def test_two_commentaries_on_one_tractate_part_where_they_were_joined(real):
    assert real.seams("joined")["seams"]["position"].to_list() == [pytest.approx(9000, abs=500)]


def test_another_subject_or_printer_is_no_other_hand(real):
    assert real.seams("long")["seams"].is_empty()
    assert real.seams("legend")["seams"].is_empty()
    result = real.seams("editions")
    assert result["seams"].is_empty() and "Only the printer's habits" in result.finding
    assert result["printing_changes"]["word_number"].n_unique() == 1
