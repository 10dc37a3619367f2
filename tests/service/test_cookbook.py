"""Each recipe is run on real texts, where it must find what is known of them, and in a bare warehouse."""

from pathlib import Path

import pytest

from chat_db import ChatDbError, Warehouse, cookbook
from chat_db.hebrew.tokeniser import forms
from chat_db.store.query import to_frame
from tests.support import write


def answers(warehouse):
    with warehouse.database.read() as connection:
        return {each.name: to_frame(connection.sql(each.query)) for each in cookbook.recipes()}


def test_the_page_is_that_of_the_recipes():
    page = Path(__file__).parents[2] / "docs" / "cookbook.md"
    assert page.read_text(encoding="utf-8") == cookbook.as_markdown(), (
        "python -m chat_db.cookbook > docs/cookbook.md"
    )


def test_every_recipe_answers_or_advises_without_labels_witnesses_or_studies(tmp_path):
    (tmp_path / "only.txt").write_text('אע"פ שכתב', encoding="utf-8")
    warehouse = Warehouse(tmp_path / "warehouse")
    warehouse.ingest(tmp_path / "only.txt")
    found = {}
    for recipe in cookbook.recipes():
        try:
            found[recipe.name] = warehouse.sql(recipe.query)
        except ChatDbError as advice:
            assert f"'{advice}'" in recipe.query
    assert found["phrase"]["hit"].to_list() == ['אע"פ']
    assert all(map(len, found.values()))
    assert not found.keys() & {"keywords", "parallels", "entropy", "mistakes"}


def test_the_spellings_of_a_phrase_have_their_true_shares(warehouse, texts):
    write(texts, {"a.txt": 'אף על פי שכתב אע"פ שאמר אף על פי כן אף על פי'})
    warehouse.ingest(texts)
    (query,) = (each.query for each in cookbook.recipes() if each.name == "spellings")
    shares = warehouse.sql(query.replace("אפילו", "אף על פי")).select("form", "share")
    assert shares.rows() == [("אף על פי", 0.75), ('אע"פ', 0.25)]


def test_every_recipe_finds_what_is_known_of_real_texts(shared, tmp_path):
    corpora, warehouse = shared / "corpora", Warehouse(tmp_path)
    responsa = [corpora / "responsa" / f"{name}.json" for name in ("meyuchasot", "rashba-iv", "rambam")]
    zohar = [corpora / "zohar" / name for name in ("idra", "midrash-haneelam")]
    warehouse.ingest(*responsa, *zohar, corpora / "mishnah")
    warehouse.unmask(
        "Meyuchasot",
        name="unmask",
        against=["Rashba IV", "Teshuvot HaRambam"],
        features="non-content-words",
        repeats=1,
    )
    warehouse.classify(
        "author", name="classify", where="author is not null", features=["function-words"], top=40
    )
    found = answers(warehouse)

    assert found.pop("corpus").head(2).select("author", "documents").rows() == [
        ("Rashba", 330),
        ("Rambam", 250),
    ]
    assert {'אע"פ', "אף על פי"} <= {" ".join(forms(hit)) for hit in found.pop("phrase")["hit"].unique()}
    rate = dict(found.pop("rate").select("work", "hits").iter_rows())
    assert rate["Mishnah"] == 0 < rate["midrash-haneelam"]  # a formula of the Talmud
    assert {"כתב", "דכתיב", "שכתב"} <= set(found.pop("root").head(15)["form"])
    assert {"פשוט", "לאשתו"} & set(found.pop("neighbours").head(10)["collocate"])
    assert found.pop("keywords").filter(word="שאלת")["log_ratio"].item() > 3  # so Rashba opens his answers
    assert found.pop("formulas").filter(work="Teshuvot HaRambam")["opening"][0].startswith("שאלה ")

    parallels = found.pop("parallels")
    assert parallels["words"].min() >= 12
    for side in ("document_id", "other_document_id"):
        words = warehouse.sql(
            f"select word from words where document_id = {parallels[side][0]} order by position, part"
        )
        assert parallels["text"][0] in " ".join(words["word"])

    aramaic = found.pop("aramaic")["work"]
    assert (aramaic[0], aramaic[-1]) == ("idra", "Mishnah")
    strata = found.pop("strata").row(0, named=True)
    assert abs(strata["aramaic_share"] - strata["in_its_work"]) > 0.4

    _, witness, share = found.pop("abbreviations").row(0)
    munich = forms("\n".join(warehouse.sql("select text from documents where witness = 'munich'")["text"]))
    assert witness == "munich"
    assert share == pytest.approx(100 * sum(not form.isalpha() for form in munich) / len(munich), abs=0.5)

    spellings = found.pop("spellings").filter(witness="cambridge")
    assert set(spellings["form"]) >= {"אפילו", "אפי'"}
    assert spellings["share"].sum() == pytest.approx(1, abs=0.02)
    assert found.pop("entropy").head(10)["form"].str.ends_with("'").mean() > 0.5  # Munich's abbreviations
    assert found.pop("own-words").filter(word="דיקנא")["work"].item() == "idra"  # the Idra's subject
    assert found.pop("candidates")["candidate"].to_list() == ["Rashba IV", "Teshuvot HaRambam"]
    evidence = found.pop("evidence").filter(study="unmask", model="Rashba IV")
    assert len(evidence) == 5
    assert evidence.filter(feature="שאלה")["favours"].item() == "Meyuchasot"
    wrong = warehouse.sql("select sum(samples) from confusion where actual <> predicted").item()
    assert len(found.pop("mistakes")) == wrong > 0
    assert found.pop("growth")["finding"].to_list() == [
        warehouse.result(name).finding for name in ("classify", "unmask")
    ]
    assert not found, "Every recipe needs a check."
