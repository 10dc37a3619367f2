"""Every view against a count made in plain Python, on generated texts."""

import math
import random
from collections import Counter
from itertools import product

import polars as pl
import pytest

from chat_db import Warehouse
from chat_db.hebrew.lexicon import Lexicon
from tests.support import rows, table, write

FORMS = 'לא אם כן אע"פ אף על פי אפילו אפי\' שטר השטר דאמרינן וכתבו מלכא הדברים גוי שלשה שלושה ב רש"י'.split()  # noqa: SIM905
REFERENCE = ["דף", "ב"]


@pytest.fixture(scope="module", params=range(3))
def corpus(request, tmp_path_factory):
    """A warehouse, and each document's labels, tokens and words as Python sees them."""
    folder, rng = tmp_path_factory.mktemp("views"), random.Random(request.param)
    lexicon = (
        Lexicon.load()
        .analyse(pl.Series(list(dict.fromkeys(FORMS + REFERENCE))))
        .rows_by_key("form", named=True)
    )
    documents = {}
    for key in product(["one", "two"], "abc", "1234"):
        if rng.random() < 0.75:
            pieces = rng.choices([*FORMS, None], k=rng.choice([1, 2, 30, 90]))
            documents[key] = {
                "text": " ".join(piece or "(דף ב)" for piece in pieces),
                "tokens": [
                    (form, not piece) for piece in pieces for form in ([piece] if piece else REFERENCE)
                ],
            }
    lines = [
        dict(zip(("work", "witness", "passage"), key, strict=True), text=each["text"])
        for key, each in documents.items()
    ]
    write(folder, {"texts.csv": table(lines)})
    warehouse = Warehouse(folder / "warehouse")
    assert not warehouse.ingest(folder / "texts.csv").problems
    by_id = {}
    for number, *key in rows(
        warehouse, "select document_id, work, witness, passage from documents order by work, witness, ordinal"
    ):
        own = by_id[number] = documents[tuple(key)] | dict(
            zip(("work", "witness", "passage"), key, strict=True)
        )
        own["forms"] = [form for form, _ in own["tokens"]]
        own["words"] = [
            word | {"position": position}
            for position, (form, editorial) in enumerate(own["tokens"], 1)
            for word in lexicon[form]
            if not editorial
        ]
        own["plain"] = [each["word"] for each in own["words"]]
        own["whole"] = [" ".join(each["word"] for each in lexicon[form]) for form in own["forms"]]
    assert len(by_id) == len(documents)
    return warehouse, by_id


def runs(items, n):
    return [items[i : i + n] for i in range(len(items) - n + 1)]


def word_runs(n):
    return lambda d: ([" ".join(run) for run in runs(d["plain"], n)], len(d["plain"]) - n + 1)


def letter_runs(d):
    found = [run for word in d["plain"] for run in runs(f"_{word}_", 4)]
    return found, len(found)


def each_word(d, shown, n=1):
    return [all(run) and " ".join(run) for run in runs(list(map(shown, d["words"])), n)], len(d["words"])


def non_content(w):
    return w["kind"] not in ("content", "censored") and '"' not in w["word"] and w["word"]


def masked(w):
    return (
        w["word"] if w["kind"] == "function" else f"{w['prefix'] or ''}…{w['suffix'] or ''}".replace("-", "")
    )


# Each gives a document's features and the length that they are divided by.
COUNTS = {
    "form_frequencies": lambda d: (d["forms"], len(d["forms"])),
    "word_frequencies": word_runs(1),
    "function_word_frequencies": lambda d: each_word(d, lambda w: w["kind"] == "function" and w["word"]),
    "frequencies('content-words')": lambda d: each_word(d, lambda w: w["kind"] == "content" and w["word"]),
    "frequencies('non-content-words')": lambda d: each_word(d, non_content),
    "frequencies('non-content-pairs')": lambda d: each_word(d, non_content, 2),
    "frequencies('non-content-triples')": lambda d: each_word(d, non_content, 3),
    "frequencies('masked-words')": lambda d: each_word(d, masked),
    "frequencies('masked-pairs')": lambda d: each_word(d, masked, 2),
    "affix_frequencies": lambda d: (
        [w[side] for w in d["words"] for side in ("prefix", "suffix")],
        len(d["words"]),
    ),
    "stem_frequencies": lambda d: ((stems := [w["stem"] for w in d["words"] if w["part"] == 1]), len(stems)),
    "ngram_frequencies(1)": word_runs(1),
    "ngram_frequencies(2)": word_runs(2),
    "ngram_frequencies(3)": word_runs(3),
    "char_ngram_frequencies(4)": letter_runs,
}


@pytest.mark.parametrize("view", COUNTS)
def test_frequencies(corpus, view):
    warehouse, documents = corpus
    expected = []
    for number, document in documents.items():
        features, length = COUNTS[view](document)
        expected += [
            (number, name, count, count / length) for name, count in Counter(features).items() if name
        ]
    assert expected
    assert sorted(rows(warehouse, f"from {view}")) == sorted(expected)


def test_variant_frequencies(corpus):
    warehouse, documents = corpus
    expected = [
        (number, form, count, count / d["whole"].count(word))
        for number, d in documents.items()
        for (form, word), count in Counter(zip(d["forms"], d["whole"], strict=True)).items()
    ]
    assert any(row[3] < 1 for row in expected)
    assert sorted(rows(warehouse, "from variant_frequencies")) == sorted(expected)


@pytest.mark.parametrize("whole_works", [False, True])
def test_samples_cut_the_text_evenly_and_count_no_censored_word(corpus, whole_works):
    warehouse, documents = corpus
    units = {}
    for number, d in documents.items():
        first, tokens = units.setdefault((d["work"], d["witness"]) if whole_works else number, (number, []))
        tokens += [[w for w in d["words"] if w["position"] == p] for p in range(1, len(d["forms"]) + 1)]
    expected = []
    samples = rows(warehouse, f"from samples(25, whole_works := {whole_works}) order by all")
    for first, tokens in units.values():
        own = [row[1:4] for row in samples if row[0] == first]
        lengths = [length for _, _, length in own]
        assert len(own) == max(1, math.floor(len(tokens) / 25 + 0.5))
        assert (sum(lengths), max(lengths) - min(lengths) <= 1) == (len(tokens), True)
        for sample, start, length in own:
            assert start == 1 + sum(lengths[:sample])
            words = [w for token in tokens[start - 1 : start - 1 + length] for w in token]
            counts = Counter(w["word"] for w in words if w["kind"] != "censored")
            expected += [(first, sample, word, count, count / len(words)) for word, count in counts.items()]
    assert sorted(
        rows(warehouse, f"from sample_frequencies('words', 25, whole_works := {whole_works})")
    ) == sorted(expected)


@pytest.mark.parametrize(("size", "step"), [(20, 20), (20, 7), (10, 25)])
def test_samples_of_any_spans_at_any_step(corpus, size, step):
    warehouse, documents = corpus
    rng = random.Random(size + step)
    own = {number: d for number, d in documents.items() if (d["work"], d["witness"]) == ("one", "a")}
    kept = [
        (number, at)
        for number, d in own.items()
        for at in range(1, len(d["forms"]) + 1)
        if rng.random() < 0.8
    ]
    spans = [
        {"unit": 7, "document_id": number, "first_position": at, "last_position": at} for number, at in kept
    ]
    parts, samples, counts = max(1, math.floor(len(kept) / size + 0.5)), [], []
    for sample in range((parts - 1) * size // step + 1):
        begins, ends = (-(-at * len(kept) // (size * parts)) for at in (sample * step, sample * step + size))
        inside = kept[begins:ends]
        samples.append(
            (7, sample, begins + 1, len(inside), *(own[inside[end][0]]["passage"] for end in (0, -1)))
        )
        forms = Counter(own[number]["forms"][at - 1] for number, at in inside)
        counts += [(7, sample, form, count, count / len(inside)) for form, count in forms.items()]
    arguments = f"{size}, spans := {spans[::-1]}, step := {step}"
    assert sorted(rows(warehouse, f"from samples({arguments})")) == samples
    assert sorted(rows(warehouse, f"from sample_frequencies('forms', {arguments})")) == sorted(counts)


@pytest.mark.parametrize("passages", ["1234", "24"])
def test_entropy_follows_the_papers_formula(corpus, passages):
    warehouse, documents = corpus
    expected = {}
    for work, form in product(["one", "two"], set(FORMS + REFERENCE)):
        weighted = total = 0
        for passage in passages:
            versions = [
                d["forms"] for d in documents.values() if (d["work"], d["passage"]) == (work, passage)
            ]
            c = [forms.count(form) / len(forms) for forms in versions]
            if len(c) > 1 and (k := sum(c)):
                weighted += k * -sum(x / k * math.log(x / k) for x in c if x) / math.log(len(c))
                total += k
        if total:
            expected[work, form] = 1 - weighted / total
    source = "feature_entropy" if passages == "1234" else f"entropy_of({list(passages)})"
    found = {
        (work, form): h for work, form, h in rows(warehouse, f"select work, feature, h_prime from {source}")
    }
    assert found == pytest.approx(expected, abs=1e-9)


def test_entropy_is_0_for_equal_use_and_1_for_a_single_witness(warehouse, texts):
    versions = [("a", 1, "שטר שטר לא כן"), ("b", 1, "שטר לא"), ("a", 2, "מלכא")]
    write(
        texts,
        {"t.csv": table([{"work": "w", "witness": w, "passage": p, "text": t} for w, p, t in versions])},
    )
    warehouse.ingest(texts)
    third = 1 + (math.log2(1 / 3) / 3 + 2 * math.log2(2 / 3) / 3)
    assert dict(rows(warehouse, "select feature, h_prime from feature_entropy")) == pytest.approx(
        {"שטר": 0, "כן": 1, "לא": third}
    )


def test_keyness(corpus):
    warehouse, documents = corpus
    a, b = (
        Counter(w for d in documents.values() if d["witness"] == name for w in d["plain"]) for name in "ab"
    )
    found = rows(warehouse, "from keyness('witness', 'a', reference := 'b')")
    assert {row[0] for row in found} == set(a + b)
    for word, target, reference, g2, _, *spread in found:
        holding = [
            {d["work"] for d in documents.values() if d["witness"] == name and word in d["plain"]}
            for name in "ab"
        ]
        assert spread[:2] == list(map(len, holding))
        rate = (a[word] + b[word]) / (a.total() + b.total())
        size = 2 * sum(
            side[word] * math.log(side[word] / side.total() / rate) for side in (a, b) if side[word]
        )
        assert (target, reference) == (a[word], b[word])
        assert g2 == pytest.approx(math.copysign(size, a[word] / a.total() - b[word] / b.total()))


def test_collocations(corpus):
    warehouse, documents = corpus
    own = [d["words"] for d in documents.values() if d["work"] == "one"]
    totals = Counter(w["word"] for words in own for w in words)
    near = Counter(
        other["word"]
        for words in own
        for node, other in product(words, words)
        if node["word"] == "על" and other is not node and abs(other["position"] - node["position"]) <= 2
    )
    expected = {
        word: 14 + math.log2(2 * count / (totals[word] + totals["על"])) for word, count in near.items()
    }
    found = rows(
        warehouse, "select collocate, log_dice from collocations('על', width := 2, in_work := 'one')"
    )
    assert expected
    assert dict(found) == pytest.approx(expected)


@pytest.mark.parametrize("least", [1, 4, 6])
def test_shared_passages(corpus, least):
    warehouse, documents = corpus
    expected = []
    for (x, one), (y, two) in product(documents.items(), repeat=2):
        if (one["work"], two["work"]) == ("one", "two"):
            a, b = one["plain"], two["plain"]
            for i, j in product(range(len(a)), range(len(b))):
                length = 0
                while i + length < len(a) and j + length < len(b) and a[i + length] == b[j + length]:
                    length += 1
                if length >= least and not (i and j and a[i - 1] == b[j - 1]):
                    expected.append((x, one["words"][i]["position"], y, length, " ".join(a[i : i + length])))
    query = f"select document_id, position, other_document_id, words, text from shared_passages('one', 'two', {least})"
    assert expected or least == 6
    assert sorted(rows(warehouse, query)) == sorted(expected)


def test_aramaic_share(corpus):
    warehouse, documents = corpus
    language = dict(Lexicon.load().affixes().select("feature", "language").rows())
    for work, share in rows(warehouse, "select work, aramaic_share from aramaic_share"):
        words = [w for d in documents.values() if d["work"] == work for w in d["words"]]
        counts = Counter(language.get(w[side]) for w in words for side in ("prefix", "suffix"))
        assert 0 < share == counts["Aramaic"] / (counts["Aramaic"] + counts["Hebrew"]) < 1


def test_a_text_and_its_spelled_out_twin_have_the_same_words(warehouse, texts):
    write(
        texts, {"short.txt": 'ואע"פ שאמר כן א"כ אפי\' הוא', "long.txt": "ואף על פי שאמר כן אם כן אפילו הוא"}
    )
    warehouse.ingest(texts)
    for view in (
        "word_frequencies",
        "ngram_frequencies(2)",
        "affix_frequencies",
        "char_ngram_frequencies(3)",
    ):
        query = f"select feature, frequency from {view} natural join documents where work = '%s' order by all"
        assert rows(warehouse, query % "short") == rows(warehouse, query % "long") != []
