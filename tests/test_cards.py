"""What ships is what its training command gave, under today's analysis."""

import pytest

from chat_db import training
from chat_db.cards import Card, checksums
from chat_db.hebrew import training as stems
from chat_db.hebrew import wordlists
from chat_db.hebrew.training import abbreviations
from chat_db.known_answers import is_questioned
from chat_db.studies.authorship import model
from chat_db.studies.authorship.training import reading
from tests.support import ROOT, Release

MODELS = {
    "stems": (wordlists.DATA / "stems.card.json", stems.analysis, []),
    "abbreviations": (
        wordlists.DATA / "abbreviations.card.json",
        abbreviations.analysis,
        [abbreviations.LABELS],
    ),
    "authorship": (
        model.SHIPPED / model.CARD,
        lambda: training.analysis(model.shipped_quotations()),
        [reading.WORKS, reading.AUTHORS],
    ),
}


@pytest.mark.parametrize(("path", "analysis", "inputs"), MODELS.values(), ids=MODELS)
def test_a_shipped_model_is_that_of_its_card(path, analysis, inputs):
    card = Card.read(path)
    advice = f"Learn it again: {card.command}"
    assert card.files == checksums(path.parent / name for name in card.files), advice
    assert checksums(inputs).items() <= card.inputs.items(), advice
    assert card.analysis == analysis(), advice


def test_the_analysis_of_authorship_changes_with_what_the_code_gives_and_not_with_its_comments(tmp_path):
    release, learned = Release(tmp_path), model.shipped().card.analysis
    script = "import chat_db.training as t; print(t.analysis(t.model.shipped_quotations()))"
    release.edit("sql/families/non_content_pairs.sql", "-- Two non-content", "-- Any two non-content")
    assert release.python("-c", script).strip() == learned
    release.edit("chat_db/studies/authorship/texts.py", "EXCERPT_SIZE = 20, 2000", "EXCERPT_SIZE = 2, 2000")
    assert release.python("-c", script).strip() != learned


def test_no_shipped_model_has_learned_from_a_questioned_work():
    shipped = model.shipped()
    titles = [work["work"] for work in shipped.card.works] + Card.read(MODELS["abbreviations"][0]).works
    assert not any(map(is_questioned, titles))
    assert all(map(is_questioned, ["Rashi on Nazir", "Shaar HaGemul", "Bemidbar Rabbah", "Isaiah"]))
    assert shipped.reference.authors.tolist() == [work["author"] for work in shipped.card.works]


def test_the_docs_have_the_figures_of_the_card():
    page, figures = (ROOT / "docs/authorship.md").read_text("utf-8"), model.shipped().card.figures
    for name in (
        "all",
        "reference",
        "reference, responsa",
        "reference, 2000 words each",
        "authors",
        "school",
    ):
        own = figures["pairs"][name]
        counts = [" / ".join(f"{n:,}" for n in own[side].values()) for side in ("one author", "two authors")]
        assert f"| {own['auc']:.3f} | {own['cllr']:.3f} | {' | '.join(counts)} |" in page
    for name in ("one author: reference", "two authors: reference"):
        assert "| {found} of {texts} (".format(**figures["seams"][name]) in page
