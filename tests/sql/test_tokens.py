"""From a token to its characters, and to an analysis of its own."""

import random

from chat_db.hebrew.tokeniser import forms
from tests.support import rows, table, write

PIECES = [
    *"בְּרֵאשִׁית (דף ב') רַב־הוּנָא: \"אַף פִּי\" שֶׁ[א]מַר, װדאי ﭏהים וכו׳ 12 abc é אע״פ רש''י א-להים ש*ם".split(),  # noqa: SIM905
    *[
        "\n",
        "'",
        "😀",
        "\u200f",
        "\u05ef",
        "\u05b8",
        "'כך",
        "דברי'",
        "ש\u200dם",
        *map(chr, range(0xFB1D, 0xFB50, 3)),
    ],
]


def test_a_token_is_printed_with_its_points_and_marks(warehouse, texts):
    write(texts, {"a.txt": "😀 וְאָמַר רַב־הוּנָא: 'אע״פ שֶׁ[א]מַר' וכו׳."})
    warehouse.ingest(texts)
    query = "select printed, first_character from token_characters((select list(document_id) from documents))"
    assert rows(warehouse, f"{query} order by position") == [
        ("וְאָמַר", 3),
        ("רַב", 11),
        ("הוּנָא", 15),
        ("אע״פ", 24),
        ("שֶׁ[א]מַר", 29),
        ("וכו׳", 40),
    ]


def test_every_token_of_any_text_leads_to_its_own_letters(warehouse, texts):
    rng = random.Random(0)
    lines = [
        "אמר " + "".join(rng.choice(PIECES) + rng.choice([" ", " ", ""]) for _ in range(12))
        for _ in range(150)
    ]
    write(texts, {"all.csv": table([{"text": line + " אמר רבא" * 9} for line in lines])})
    assert not warehouse.ingest(texts).problems
    found = warehouse.sql("""
        select form, printed, substring(text, first_character, last_character - first_character + 1) as there,
            first_character > lag(last_character, 1, 0) over (partition by document_id order by position) as follows
        from tokens join documents using (document_id)
        left join token_characters((select list(document_id) from documents)) using (document_id, position)
    """)
    assert len(found) > 3000 and found["follows"].all() and found["printed"].equals(found["there"])
    for form, printed in found.select("form", "printed").unique().rows():
        assert "".join(filter(str.isalpha, "".join(forms(printed)))) == "".join(filter(str.isalpha, form))


def test_a_span_of_a_long_text_has_the_characters_that_it_has_in_the_whole(warehouse, texts):
    rng = random.Random(0)
    pieces = [*PIECES, *["אמר ", "דבר ", "ר ", "אמר  ר' "] * 3]
    write(
        texts,
        {"a.txt": "אמר " + "".join(rng.choice(pieces) + rng.choice([" ", " ", ""]) for _ in range(1500))},
    )
    assert not warehouse.ingest(texts).problems
    ((document, length, text),) = rows(warehouse, "select document_id, length, text from documents")
    whole = warehouse.sql(f"from token_characters([{document}]) order by position")
    assert whole["position"].to_list() == list(range(1, length + 1))
    assert text.startswith("".join(whole["printed"] + whole["followed_by"]))
    for _ in range(6):
        starts = [*rng.sample(range(-3, length), 8), length - 1]
        spans = [(0, document, start, start + rng.randrange(20)) for start in starts]
        found = warehouse.sql(f"from store.span_characters({spans}) order by position")
        wanted = {each for *_, first, last in spans for each in range(max(first, 1), min(last, length) + 1)}
        assert wanted <= set(found["position"]) and len(found) < length / 2
        assert found.equals(whole[found["position"] - 1])


def test_one_token_can_be_analysed_otherwise_than_its_form(warehouse, texts):
    write(texts, {"a.txt": 'סימן טוב מ"ט אמר מ"ט'})
    overrules = 'abbreviation,expansion,work,position\nמ"ט,,a,3\nמ"ט,מאי טעמא,a,5\n'
    write(warehouse.folder, {"abbreviations.csv": overrules})
    warehouse.ingest(texts)
    for last in ("טעמא", "טעם"):
        assert rows(warehouse, "select string_agg(word, ' ' order by position, part) from words") == [
            (f'סימן טוב מ"ט אמר מאי {last}',)
        ]
        assert rows(warehouse, """select count from form_frequencies where feature = 'מ"ט'""") == [(2,)]
        assert rows(warehouse, f"select position, hit from concordance('מאי {last}')") == [(5, 'מ"ט')]
        write(warehouse.folder, {"spellings.csv": "spelling,word\nטעמא,טעם\n"})
