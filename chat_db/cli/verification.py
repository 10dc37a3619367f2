"""Commands that ask whether works have one author."""

from pathlib import Path
from typing import Annotated

import typer

from chat_db.cli.app import Name, Seed, Where, app, open_warehouse, run_study
from chat_db.cli.maintenance import train


@app.command()
def verify(
    context: typer.Context,
    work: Annotated[str | None, typer.Argument(help="The work in question.")] = None,
    against: Annotated[
        list[str] | None,
        typer.Option(
            metavar="WORK", help="A candidate work, or an author; may be repeated.  [default: all works]"
        ),
    ] = None,
    author: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="Compare with all this author's other works together; may be repeated."
        ),
    ] = None,
    all_pairs: Annotated[bool, typer.Option("--all-pairs", help="Compare every pair of works.")] = False,
    calibration: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="One from `chat-db train verifier`.  [default: shipped]"),
    ] = None,
    name: Name = None,
    where: Where = None,
    seed: Seed = 0,
) -> None:
    """Same author or not, as a probability.

    Example: chat-db verify Meyuchasot --author Rashba
    """
    run_study(context, "verify")


@app.command()
def compare(
    context: typer.Context,
    colour: Annotated[
        str, typer.Option("--colour", "--color", metavar="COLUMN", help="The metadata column to colour by.")
    ] = "author",
    features: Annotated[
        str, typer.Option(metavar="A,B", help="The families of features.")
    ] = "function-words",
    top: Annotated[int, typer.Option(help="How many of each family's commonest features to use.")] = 300,
    culling: Annotated[
        float, typer.Option(help="Use only features that this percentage of the works has.")
    ] = 0,
    distance: Annotated[str, typer.Option(help="Which Delta: cosine, burrows or eder.")] = "cosine",
    name: Name = None,
    where: Where = None,
    seed: Seed = 0,
) -> None:
    """Distances between works, as a table, a tree and a map.

    Example: chat-db compare --colour genre
    """
    run_study(context, "compare")


@train.command()
def verifier(
    context: typer.Context,
    output: Annotated[Path, typer.Argument(help="The JSON file to write, for `verify --calibration`.")],
    labels: Annotated[
        Path | None,
        typer.Option(
            metavar="CSV", help="The works to learn from: work, author, genre.  [default: all, as labelled]"
        ),
    ] = None,
    without: Annotated[
        list[str] | None, typer.Option(metavar="AUTHOR", help="An author to leave out; may be repeated.")
    ] = None,
    rounds: Annotated[int, typer.Option(min=1, help="Rounds of staged cases, a minute or two each.")] = 2,
    source: Annotated[str, typer.Option(help="How verdicts are to credit the training texts.")] = "",
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same numbers.")] = 0,
) -> None:
    """Learn the calibration of `verify` from the warehouse's works of known authors.

    Example: chat-db train verifier mine.json --without Rashba
    """
    from chat_db.cli.terminal import say
    from chat_db.errors import ChatDbError
    from chat_db.outputs.files import replacing
    from chat_db.studies import calibrations

    if output.is_dir() or not output.parent.is_dir():
        raise ChatDbError(f"{output} cannot be written. Name a file in a folder that exists.")
    warehouse = open_warehouse(context)
    warehouse.sql("select 1")  # applies changed corrections first
    learned = calibrations.train(warehouse.database, labels, without, rounds, seed, source)
    with replacing(output) as draft:
        draft.write_text(learned.model_dump_json().replace('{"at"', '\n{"at"') + "\n", encoding="utf-8")
    say(f"Wrote {output}: calibration {calibrations.digest(learned)}, learned on {learned.source}.")
