import base64

import pytest
from lxml import html

from chat_db import ChatDbError
from chat_db.templating import bidi
from tests.service import corpus


def test_a_report_stands_alone_and_tells_how_results_moved(warehouse, texts, tmp_path):
    (texts / "bet.txt").write_text(corpus.text("Baruch", "bet", words=2000), encoding="utf-8")
    warehouse.refresh()
    done = warehouse.report(path=tmp_path / "all.html", charts=tmp_path / "figures")
    page = html.parse(tmp_path / "all.html")
    assert all(address.startswith(("data:", "#study-")) for address in page.xpath("//@src | //@href"))
    assert not page.xpath("//script | //link")
    closed, opened = (" ".join(each.text_content().split()) for each in page.xpath("//article"))
    result = warehouse.result("open")
    for part in (result.finding, result.study.method, result.study.limits, result.run["fingerprint"]):
        assert part in opened
    assert "The mean accuracy for bet rose from" in opened
    assert "It has been run once" in closed
    assert [path.name for path in done.files[1:]] == [
        f"{chart}.{ending}"
        for chart in ("closed.curves", "open.curves", "open.history")
        for ending in ("svg", "png")
    ]
    assert base64.b64decode(page.xpath("//img/@src")[0].split(",")[1]) == done.files[1].read_bytes()
    assert done.files[2].read_bytes().startswith(b"\x89PNG")
    with pytest.raises(ChatDbError, match="--force"):
        warehouse.report("open", tmp_path / "all.html")


@pytest.mark.parametrize(
    ("study", "file", "cause"),
    [("opne", "a.html", "Did you mean 'open'"), ("open", "a.pdf", "prints it as PDF")],
)
def test_a_bad_request_is_explained(warehouse, tmp_path, study, file, cause):
    with pytest.raises(ChatDbError, match=cause):
        warehouse.report(study, tmp_path / file)


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("It leans on וד-, -ין and תא_.", ["וד-", "-ין", "תא_"]),
        ("From 'וד-' to 'פי'' and 'אמר' (12)", ["וד-", "פי'", "אמר"]),
        ("אע\"פ, וכו' 0.59 and ר' עקיבא", ['אע"פ', "וכו'", "ר' עקיבא"]),
        ('Nearest: שו"ת, חלק 4: 0.61', ['שו"ת, חלק 4']),
        ("unmask-מיוחסות <b>", ["מיוחסות"]),
    ],
)
def test_each_hebrew_piece_of_a_sentence_is_isolated(text, pieces):
    shown = html.fragment_fromstring(str(bidi.sentence(text, ['שו"ת, חלק 4'])), create_parent=True)
    assert [(each.tag, each.get("dir"), each.text) for each in shown] == [
        ("bdi", "rtl", each) for each in pieces
    ]
    assert shown.text_content() == text
