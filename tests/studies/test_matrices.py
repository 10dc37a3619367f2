"""What each learner is given is what the query in docs/studies.md returns."""

import re
from importlib import import_module

import polars as pl
import pytest
from scipy import sparse

from chat_db import ChatDbError
from chat_db.demo import generate
from chat_db.studies import KINDS
from tests.support import ROOT, write

DOCS = (ROOT / "docs/studies.md").read_text("utf-8")
BOOKS = "work like '%Responsa%'"
OPTIONS = {
    "unmask": {"work": "Responsa A@..20", "against": ["Responsa B"]},
    "classify": {"label": "author", "where": BOOKS},
    "triangulate": {"works": list(generate.STRATA)},
    "scribes": {},
    "verify": {"work": "Responsa A", "where": BOOKS},
    "seams": {"work": generate.COMPOSITE},
    "compare": {},
}
# Where each study hands its samples to a learner, and the matrices among the arguments there
ENTRANCES = {
    "unmask": ("chat_db.studies.unmask.run", "unmask", lambda *sides: [each.frequencies for each in sides]),
    "classify": ("chat_db.studies.core.experiment", "CrossValidation", lambda fit, X, *_: [X]),
    "triangulate": ("chat_db.studies.core.experiment", "CrossValidation", lambda fit, X, *_: [X]),
    "scribes": ("chat_db.studies.core.experiment", "CrossValidation", lambda fit, X, *_: [X]),
    "compare": ("chat_db.studies.compare.run", "commonest", lambda frequencies, *_: [frequencies]),
    "seams": (
        "chat_db.studies.authorship.scans",
        "Search",
        lambda pieces, *_: [pieces.frequencies],
    ),
    "verify": (
        "chat_db.studies.authorship.texts",
        "Texts",
        lambda works, texts, *_: [each.frequencies for each in texts],
    ),
}


def documented(warehouse, kind):
    """The samples by features, from the docs' query and their table of each study's families."""
    query = re.search(r"from study_frequencies\('[\w-]+', '[\w-]+'\)", DOCS)[0]
    families, column = re.search(rf"(?m)^\| `{kind}` \| (`[^|]+) \| `(count|frequency)` \|", DOCS).groups()
    cells = pl.concat(
        warehouse.sql(re.sub(r"\(.*", f"('mine', '{family}')", query)).with_columns(family=place)
        for place, family in enumerate(re.findall("`(.+?)`", families))
    )
    rows, columns = (
        cells.select(pl.struct(key).rank("dense") - 1).to_series()
        for key in (["document_id", "sample"], ["family", "feature"])
    )
    return sparse.csr_array((cells[column].cast(float).to_numpy(), (rows.to_numpy(), columns.to_numpy())))


def distinct_rows(matrices):
    stacked = sparse.vstack(matrices, "csr").sorted_indices()
    return {(row.indices.astype(int).tobytes(), row.data.tobytes()) for row in stacked}


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind not in ("trend", "parallels", "collate")])
def test_a_study_learns_from_the_rows_of_its_query(generated, kind, monkeypatch):
    module, name, matrices = ENTRANCES[kind]
    real, given = getattr(import_module(module), name), []
    monkeypatch.setattr(
        f"{module}.{name}", lambda *args, **named: given.extend(matrices(*args)) or real(*args, **named)
    )
    result = generated.study(kind, "mine", **OPTIONS[kind])
    expected = documented(generated, kind)
    learned = distinct_rows([each for each in given if each.shape[1] == expected.shape[1]])
    questioned = len(result["predictions"].filter(pl.col("actual").is_null())) * (kind != "triangulate")
    assert learned <= distinct_rows([expected])
    assert len(learned) == expected.shape[0] - questioned > 10


def test_the_query_refuses_a_study_that_is_stale_or_unknown(generated):
    generated.compare()
    write(generated.folder, {"content_words.csv": "word,content\nלא,yes\n"})
    for name in ("compare", "other"):
        with pytest.raises(ChatDbError, match=f"no current study '{name}'"):
            generated.sql(f"from study_frequencies('{name}', 'words')")
