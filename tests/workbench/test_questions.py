"""Forms, saved studies, and the way from a result to its text."""

import io
import json
import shlex
import subprocess

import duckdb
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner
from werkzeug.datastructures import MultiDict

from chat_db import ChatDbError
from chat_db.cli.commands import app
from chat_db.outputs import charts, lettering
from chat_db.store import quoting
from chat_db.studies import KINDS, study_class
from chat_db.studies.core import commands
from chat_db.wording import CLOSES, OPENS
from tests.service import corpus
from tests.support import table, write
from tests.workbench.serving import said, send, visit

ODD = '-תוס\' "$(a)" %b% `c` \\'
EXAMPLES = {
    "verify": {"work": "alef", "against": ["bet", "long@2..3"], "author": ["David"]},
    "unmask": {"work": "long@..2", "features": ["stems", "words"], "seed": 3, "where": "author <> 'David'"},
    "classify": {"label": "author", "learner": "delta", "hold_out": "none", "split": "70/30"},
    "compare": {"culling": 12.5, "distance": "eder", "colour": "work"},
    "seams": {"work": ODD, "author": ["Avraham", "David"]},
    "triangulate": {"works": ["alef", "long@3..", ODD]},
    "parallels": {"all": True, "source": ["gimel"]},
    "trend": {"query": "-ים", "level": "affix", "prefixes": True, "step": 100},
    "scribes": {"features": "variants", "fragment": ["dalet"], "letters": 0},
    "collate": {"work": "alef", "fragment": ["bet"]},
}


def add_long(warehouse, texts):
    sections = [
        {"work": "long", "passage": n, "year": 1200 + n, "text": corpus.text("x", n)} for n in range(1, 5)
    ]
    write(texts, {"long.csv": table([*sections, {"work": ODD, "text": corpus.text("y", 1)}])})
    warehouse.ingest(texts)


def test_each_form_and_each_command_repeat_their_study(warehouse, texts, client, monkeypatch):
    add_long(warehouse, texts)
    asked, jobs = [], client.application.extensions["chat-db"].jobs

    def only_note(self, kind, name=None, charts=False, **options):
        asked.append((name, study_class(kind).parse(options)))
        raise SystemExit if charts else ChatDbError("not run")

    monkeypatch.setattr("chat_db.api.Api.study", only_note)
    assert list(EXAMPLES) == KINDS
    for kind, options in EXAMPLES.items():
        study = study_class(kind).parse(options)
        job = jobs.submit("", "study", "/", kind=kind, options=study.model_dump(mode="json"), name="שם")
        form = visit(client, f"/ask/{kind}", job=job.number).get_element_by_id("question")
        send(client, form.action, MultiDict(form.form_values()))
        *_, line = commands.by_shell(commands.arguments(study, "שם", warehouse.folder)).values()
        CliRunner().invoke(app, shlex.split(" ".join(line))[1:])
        assert asked[-3:] == [("שם", study)] * 3 and len(asked) % 3 == 0


def as_windows_reads(line):
    """cmd's carets, and then the rules of Microsoft's C runtime, for one argument."""
    plain, is_quoted, rest = "", False, iter(line)
    for each in rest:
        assert each not in "%!$`&|<> " or (is_quoted and each in "&|<> ")
        is_quoted ^= each == '"'
        plain += next(rest) if each == "^" and not is_quoted else each
    text, is_quoted = "", False
    while plain:
        slashes = len(plain) - len(plain := plain.lstrip("\\"))
        if plain.startswith('"'):
            assert slashes % 2 == 0
            is_literal = is_quoted and plain.startswith('""')
            text, plain, is_quoted = (
                text + "\\" * (slashes // 2) + '"' * is_literal,
                plain[1 + is_literal :],
                is_quoted ^ (not is_literal),
            )
        else:
            text, plain = text + "\\" * slashes + plain[:1], plain[1:]
    return text


@settings(max_examples=40)
@given(st.lists(st.text("\"'$`\\!%^&|<>;() *aא", min_size=1, max_size=6), min_size=5, max_size=5))
def test_a_name_in_a_command_stays_text(words):
    forms = list(commands.by_shell(words).values())
    printed = subprocess.run(
        ["sh", "-c", f"printf '%s\\n' {' '.join(forms[-1])}"], capture_output=True, encoding="utf-8"
    )
    assert printed.stdout.splitlines() == words == list(map(as_windows_reads, forms[0]))


@pytest.mark.usefixtures("blank_charts")
def test_a_study_is_asked_changed_renamed_passed_on_and_removed(warehouse, texts, client):
    add_long(warehouse, texts)
    form = {"work.work": "alef", "work.from": "", "work.to": "", "features": "function-words"} | corpus.QUICK
    assert "Nothing is chosen for “Which work?”" in said(
        send(client, "/ask/unmask", form | {"work.work": ""})
    )
    assert "a study 'open' already" in said(send(client, "/ask/unmask", form | {"name": "open"}))
    assert "too short" in said(send(client, "/ask/unmask", form | {"sample_size": 5000}))

    page = send(client, "/ask/unmask", form | {"only author": ["David", ""], "least year": "1203"})
    assert page.findtext(".//h1") == "From which work does alef differ in a few words only?"
    assert set(warehouse.result("unmask-alef")["unmasking_curves"]["candidate"]) == {"long"}
    warehouse.relabel(("dalet", None, "author", "ר' דוד"), ("alef", None, "work", "first"))
    again = visit(client, "/ask/unmask", change="unmask-alef").get_element_by_id("question").form_values()
    picked = [
        each for each in again if each[1] and each[0].startswith(("only", "least", "most", "where", "work."))
    ]
    # lxml gives "on" for the empty value that stands for no author
    assert picked == [
        ("work.work", "first"),
        ("only author", "ר' דוד"),
        ("only author", "on"),
        ("least year", "1203"),
    ]
    assert warehouse.refresh().problems == []
    warehouse.relabel(("alef", None, "work", "alef"))
    page = send(client, "/ask/unmask", form | {"work.work": "bet", "replace": "unmask-alef"})
    assert corpus.runs(warehouse) == {"open": 2, "closed": 1, "unmask-bet": 3}

    warehouse.save_charts(warehouse.result("unmask-bet"))
    assert "already" in said(send(client, "/study/rename", {"name": "unmask-bet", "new": "open"}))
    page = send(client, "/study/rename", {"name": "unmask-bet", "new": "mine"})
    assert said(page.find(".//h1")) == "mine"
    assert sorted(path.name for path in warehouse.folder.glob("charts/[mu]*")) == [
        "mine.curves.png",
        "mine.curves.svg",
    ]
    assert len(warehouse.sql("from study_frequencies('mine', 'function-words')"))
    send(client, "/study/rerun", {"name": "mine"})
    assert corpus.runs(warehouse)["mine"] == 4

    assert "chat-db unmask bet" in said(visit(client, "/studies/save.html?name=mine"))
    saved = client.get("/studies/save.toml?name=mine").data
    send(client, "/study/remove", {"name": "mine"})
    assert "mine" not in corpus.runs(warehouse)
    assert "'mine': added" in said(send(client, "/studies/load", {"file": (io.BytesIO(saved), "a.toml")}))


def test_the_form_reads_no_file_of_the_computer(client, tmp_path):
    form = {"all_pairs": "yes", "calibration": json.dumps(str(tmp_path / "private.json"))}
    assert "no file of that kind" in said(send(client, "/ask/verify", form))


def test_a_stale_chart_says_so_and_downloads_are_named_for_their_content(warehouse, texts, client):
    def downloads():
        page = visit(client, "/study", name="open")
        tables = [
            client.get(link).headers["Content-Disposition"] for link in page.xpath("//a[.='CSV']/@href")
        ]
        return tables + page.xpath("//a[.='SVG']/@download"), client.get(
            page.xpath("//a[.='SVG']/@href")[0]
        ).text

    names, picture = downloads()
    assert (
        len(set(names)) == 3 and "Candidates-lowest-first" in names[0] and "STALE" not in picture + str(names)
    )
    corpus.add_work(texts, "new", "Hillel")
    warehouse.ingest(texts)
    names, picture = downloads()
    assert all("STALE" in each for each in [*names, picture])
    assert charts.STALE.encode() in warehouse.save_charts(warehouse.result("open"))[0].read_bytes()


@given(st.text("אב' ", min_size=1, max_size=120).filter(str.strip), st.integers(8, 60))
def test_a_name_in_a_chart_is_whole_and_keeps_its_direction_in_each_line(name, width):
    lines = lettering.name(name, width).split("\n")
    assert all(line.startswith("\u200e" + OPENS) and line.endswith(CLOSES) for line in lines)
    assert [each for each in "".join(lines) if each in "אב'"] == list(name.replace(" ", ""))


@pytest.mark.usefixtures("blank_charts")
def test_a_refresh_tells_of_a_copy_and_of_new_neighbours(warehouse, texts, client):
    warehouse.remove_studies("open", "closed")
    warehouse.compare()
    write(texts, {"again.txt": (texts / "alef.txt").read_text("utf-8")})
    assert "is the same text as 'alef'" in said(send(client, "/schedule").get_element_by_id("activity"))
    assert "is the same text as 'alef'" in said(
        send(client, "/schedule").xpath("//td[@class='long journal']")[0]
    )
    corpus.add_work(texts, "twin", "Gershom")
    (moved,) = warehouse.refresh().studies["moved"].to_list()
    assert "twin is new, and nearest to gimel." in moved
    assert any(line.startswith("gimel is now nearest to twin, and no longer to") for line in moved)
    assert "variance" not in str(moved)


def test_either_kind_of_gershayim_finds_a_label(warehouse, texts, client):
    corpus.add_work(texts, 'שו"ת', 'רמב"ם', "זכוכית")
    warehouse.ingest(texts)
    for narrowed in ({"label": "author", "value": "רמב״ם"}, {"in_work": "שו״ת"}):
        assert "1 hit in 1 of 1 work" in said(visit(client, "/concordance", term="זכוכית", **narrowed))


@pytest.mark.parametrize(
    ("typed", "right"),
    [
        ("'וכו''", "'וכו'''"),
        ("'ר' יוחנן'", "'ר'' יוחנן'"),
        ("'ג'ורג''", "'ג''ורג'''"),
        ('"רמב"ם"', "'רמב\"ם'"),
        ('"רשבא"', "'רשבא'"),
        ('"וכו\'"', "'וכו'''"),
        ("“רשבא”", "'רשבא'"),
        ('\'רמב"ם"', "'רמב\"ם'"),
        ("'אמר', 'וכו''", "'וכו'''"),
        ("'וכו''' oops", None),
        ("'רמב\"ם' oops", None),
    ],
)
def test_a_loose_quotation_mark_is_explained(typed, right):
    query = f"select form from (select 'א' as form) where form in ({typed}) order by 1"
    with pytest.raises(duckdb.Error) as caught:
        duckdb.sql(query)
    advice = quoting.advice(caught.value, query)
    assert f"Write `{right}`" in advice if right else advice is None
