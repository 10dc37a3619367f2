"""Options are declared once, and a study or a family is added as docs/developing.md shows."""

import inspect
import re
import tomllib

import pytest
import typer

from chat_db import ChatDbError, Warehouse
from chat_db.cli.commands import app
from chat_db.studies import KINDS, study_class
from tests.support import ROOT, Release, rows, write


@pytest.mark.parametrize("kind", KINDS)
def test_the_command_and_the_method_have_the_studys_options(kind):
    fields = study_class(kind).model_fields
    parameters = inspect.signature(getattr(Warehouse, kind)).parameters
    flags = {each.name: each for each in typer.main.get_command(app).commands[kind].params}
    assert flags.keys() == parameters.keys() - {"self"} == {*fields, "name"}
    for name, field in fields.items():
        assert flags[name].help.startswith(field.description)
        assert field.is_required() or parameters[name].default == field.default


def test_a_wrong_call_is_explained(small):
    with pytest.raises(ChatDbError, match="Did you mean 'against'"):
        small.unmask("first", agaisnt="second")
    with pytest.raises(TypeError, match="too many"):
        small.unmask("first", "second")


def test_the_examples_of_the_docs_are_a_whole_study_and_a_whole_family(generated, tmp_path):
    docs, release = (ROOT / "docs/developing.md").read_text("utf-8"), Release(tmp_path)
    files = dict(re.findall(r"(?s)`([\w/.]+)`:\n\n```\w+\n(.*?)```", docs))
    line = files.pop("chat_db/studies/__init__.py")
    assert len(files) == 4
    write(release.folder, files)
    release.edit("chat_db/studies/__init__.py", "\n]\n", f"\n{line}]\n")

    shown = release.run(
        generated, "spread", "Responsa A@..12", "--features", "word-lengths", "--sample-size", 100
    )
    assert re.search(r"3 +1\.000", shown) and (generated.folder / "charts/spread.spread.png").exists()
    script = f"import chat_db; print(chat_db.Warehouse(r'{generated.folder}').spread('Responsa B', name='b').finding)"
    assert "Responsa B" in release.python("-c", script)
    assert "the two most alike" in release.run(generated, "compare", "--features", "word-lengths")
    release.run(generated, "studies", "save", tmp_path / "saved.toml", "spread")
    assert tomllib.loads((tmp_path / "saved.toml").read_text("utf-8"))["study"][0]["sample_size"] == 100
    assert "already saved" in release.run(generated, "studies", "load", tmp_path / "saved.toml")
    assert rows(generated, "select count(*) from studies") == [(3,)]
