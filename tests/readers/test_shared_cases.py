"""The inputs of ../shared/cases/files give what its README says."""

import pytest

from tests.support import rows

WENT, TO_THE_TOWN, TO_TOWN = "הלך התלמיד", "הלך התלמיד אל העיר", "הלך התלמיד לעיר"
PAGES = ["פתח המחבר", WENT, "ישב הרב", "פתח הכותב", "בא האורח", "יצא השכן", "קם הזקן"]
ARABIC = "כ'רג' אלולד ת'ם רג'ע"
CASES = {  # each document's forms; its passage or witness, where that matters; and what is said
    "sefaria-pages": (PAGES, ["Preface", "2a", "2b", "Preface", "1.2a", "1.2b", "2.2a"], "schemas"),
    "sefaria-yiddish": ([TO_TOWN], None, "[YI]"),
    "sefaria-merged-yiddish": ([], None, "A Rendering [yi]"),
    "sefaria-ketiv-qere": (["הלך הנער לעיר"], None, ""),
    "sefaria-cltk": ([f"{WENT} ישב הרב"], ["1"], "Sample Book"),
    "sefaria-csv": ([f"{WENT} ישב הרב"], ["1"], ""),
    "tei-apparatus/inline.xml": ([TO_THE_TOWN, "הלך הרב אל בית המדרש"], ["A", "B"], ""),
    "tei-apparatus/endpoint.xml": ([TO_THE_TOWN], None, ""),
    "tei-apparatus/listapp.xml": ([TO_THE_TOWN], None, ""),
    "tei-apparatus/group.xml": ([TO_TOWN], None, ""),
    "tei-parallel-divisions": (
        ["אזל תלמידא לקרתא"],
        None,
        "'translation', 'edition transcription_segmented'",
    ),
    "tei-word-breaks/choice.xml": (["הלכו התלמודים לעיר"], None, ""),
    "tei-word-breaks/part.xml": ([TO_TOWN], None, ""),
    "tei-word-breaks/hyphen.xml": ([TO_THE_TOWN], None, ""),
    "tei-word-breaks/sentences.xml": ([f"{WENT} ישב הרב"], None, ""),
    "tei-hands": ([TO_TOWN, WENT], None, ""),
    "tei-ids": ([WENT, "ישב הרב"], ["1", "2"], ""),
    "word-styles/hidden-style.docx": ([WENT], None, ""),
    "word-styles/placeholder.docx": ([WENT], None, ""),
    "word-styles/sup-style.docx": (["הלך א התלמיד"], None, ""),
    "word-styles/del-mark.docx": ([TO_TOWN], None, ""),
    "word-styles/empty-numbered-head.docx": ([WENT, "ישב הרב"], None, ""),
    "angle-letters": (["הסופר דיבר על החודש"], None, ""),
    "restorations": ([f"{TO_THE_TOWN} וקנה קולמוס אצל המוכר"], None, ""),
    "dotted-letters": ([ARABIC], None, "the same text"),
    "orayta": ([TO_TOWN, "ישב הרב בביתו"], None, ""),
    "wikitext": ([], None, "web page"),
    "alto-and-page/alto.xml": ([TO_TOWN], None, ""),
    "alto-and-page/page.xml": ([TO_TOWN], None, ""),
    "alto-and-page/sourcedoc.xml": ([TO_TOWN], None, ""),
}


@pytest.mark.parametrize("case", CASES)
def test_a_case(shared, warehouse, case):
    texts, names, said = CASES[case]
    report = warehouse.ingest(shared / "cases/files" / case)
    assert said in " ".join([*report.notes, *(each.cause for each in report.problems)])
    assert bool(report.problems) == (not texts)
    query = """
        select string_agg(form, ' ' order by position) filter (not editorial), concat(witness, passage)
        from documents join tokens using (document_id) group by work, witness, passage, ordinal
        order by work, witness, ordinal"""
    found = rows(warehouse, query) if texts else []
    assert [text for text, _ in found] == texts
    assert names in (None, [name for _, name in found])
