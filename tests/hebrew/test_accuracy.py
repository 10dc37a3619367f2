"""The shipped lists and weights against real data, measured as the docs measure them."""

import polars as pl
import pytest

from benchmarks import linguistics
from chat_db.hebrew.morphology import parse


def test_stems_of_annotated_verbs(shared):
    gold = linguistics.etcbc(shared).filter(pos="verb", root_from="annotated")
    assert linguistics.stems_right(gold)["right"].mean() >= 0.931


def test_stems_of_verbs_in_running_talmud():
    verbs = linguistics.talmud_verb_tokens()
    assert len(verbs) >= 400
    assert verbs["right"].mean() >= 0.96


def test_the_interval_is_wilsons():
    right = pl.Series([True] * 81 + [False] * 182)
    assert linguistics.share_with_interval(right) == "30.8% of 263 (25.5% to 36.6%)"


def test_stems_of_talmudic_verbs():
    assert linguistics.stems_right(linguistics.talmudic_verbs())["right"].mean() >= 0.95


def test_prefix_splits(shared):
    gold = linguistics.etcbc(shared)
    letters = pl.col("prefixes").fill_null("").str.replace_all("+", "", literal=True)
    assert gold.select(letters == parse(gold["form"])["clitics"]).to_series().mean() >= 0.93


@pytest.mark.parametrize(
    ("names", "least"), [(("sabbath-plain", "sabbath-pointed"), 0.95), (("rashi-a", "rashi-b"), 0.90)]
)
def test_editions_share_their_words(shared, names, least):
    forms, words = linguistics.edition_shares(shared, names, editorial=True)
    assert forms < least <= words


def test_few_common_forms_are_merged_with_another_word(shared):
    assert len(linguistics.false_merges(linguistics.author_forms(shared))) < 0.02 * 2000
