import subprocess
import sys

import pytest

from chat_db import ChatDbError, Warehouse
from chat_db.demo import generate, run
from tests.support import rows, works
from tests.workbench.serving import client_of, visit


def test_the_demo_recovers_every_planted_truth(tmp_path, monkeypatch):
    monkeypatch.delenv("CHAT_DB_WAREHOUSE", raising=False)
    done = subprocess.run(
        [sys.executable, "-m", "chat_db", "demo"], cwd=tmp_path, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stderr
    assert "generated" in done.stdout
    assert "Try next" in done.stdout
    assert not (tmp_path / "warehouse/chat.duckdb").exists()
    demo = Warehouse(tmp_path / "warehouse/demo")
    own = {("Responsa A",), ("Novellae A",)}
    lowest = "select candidate from unmasking_curves where study = 'pseudonym' group by 1"
    lowest += " order by avg(accuracy) limit 2"
    assert set(rows(demo, lowest)) == own
    assert set(rows(demo, "select candidate from verdicts where verdict = 'same'")) == own
    dropped = rows(demo, "select feature from feature_weights where model = 'Responsa A' and round = 0")
    assert {word for (word,) in dropped} > {"הנה", "נא", "ואולם"}  # the stock phrases' function words
    assert set(
        rows(demo, "select questioned, answer from attributions where study in ('authors', 'manuscripts')")
    ) == {
        (generate.PSEUDONYMOUS, generate.ITS_AUTHOR),
        (generate.STRANGER, "none of these"),
        (generate.FRAGMENT, generate.ITS_WITNESS),
    }
    assert rows(demo, "select subject from metrics where metric = 'between' and value = 1") == [
        (generate.MIDDLE,)
    ]
    assert rows(
        demo, "select low > 0.8 from metrics where study = 'communities' and metric = 'balanced_accuracy'"
    ) == [(True,)]
    assert rows(demo, "select study, passage from seams order by passage") == [
        ("hands", "11"),
        ("hands", "18"),
    ]
    assert rows(demo, "select fragment, passage from fragment_places") == [(generate.FRAGMENT, "2.3")]
    assert rows(demo, "select distinct agreement from agreements") == [(1,)]
    assert sorted(rows(demo, "select other_work, other_passage from parallels")) == [
        (generate.ITS_SOURCE, each) for each in sorted(generate.BORROWED)
    ]
    favoured = "select favours from feature_weights where study = 'communities' and feature = '%s'"
    assert (rows(demo, favoured % "בדק"), rows(demo, favoured % "חקר")) == ([("East",)], [("West",)])
    assert {path.name.split(".")[0] for path in (demo.folder / "charts").glob("*.png")} == {
        step.name for step in run.STEPS
    }
    each_chart_leads_to_passages(demo)


def each_chart_leads_to_passages(demo):
    client = client_of(demo)
    for step in run.STEPS:
        address = visit(client, "/study", name=step.name).xpath("//@data-spots")[0]
        page = visit(client, visit(client, address).xpath("//a/@href")[0])
        assert page.xpath("//*[@class='opening' or @class='text' or @class='partitur' or @class='lines']"), (
            step.name
        )
    confused = visit(client, "/study/samples", name="communities", actual="East", predicted="East")
    links = confused.xpath("//td/a/@href")
    assert len(links) == min(
        100, len(demo.result("communities")["predictions"].filter(actual="East", predicted="East"))
    )
    assert len(visit(client, links[-1]).xpath("//mark//*[@data-at]")) > 200


def test_the_demo_never_enters_a_scholars_warehouse(small, texts):
    before = small.database.path.read_bytes()
    demo = run.build(small.folder)
    assert demo.folder == small.folder / "demo"
    assert small.database.path.read_bytes() == before
    assert generate.STRANGER in works(run.build(demo.folder))
    demo.ingest(texts)
    with pytest.raises(ChatDbError, match="texts of your own"):
        run.build(small.folder)
