"""Commands that retrain the shipped models."""

from pathlib import Path
from typing import Annotated

import typer

from chat_db.cli.app import app, open_warehouse
from chat_db.cli.terminal import say, show_table

train = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
app.add_typer(
    train,
    name="train",
    help="Retrain a model that ships with chat-db.\n\nExample: chat-db train stems lexicon/",
)


@train.command()
def stems(
    lexicon: Annotated[Path, typer.Argument(help="The folder with the annotated word tables.")],
    output: Annotated[Path | None, typer.Option(help="Where to write.  [default: into the package]")] = None,
) -> None:
    """Retrain the root finder.

    Example: chat-db train stems lexicon/
    """
    from chat_db.hebrew import training

    show_table(training.train(lexicon, output))


@train.command()
def abbreviations(
    folder: Annotated[Path, typer.Argument(help="A large library of texts, such as Sefaria's.")],
    output: Annotated[Path | None, typer.Option(help="Where to write.  [default: into the package]")] = None,
) -> None:
    """Retrain the model that reads ambiguous abbreviations from their neighbours.

    Example: chat-db train abbreviations library/
    """
    from chat_db.hebrew.training.abbreviations import train

    show_table(train(folder, output))


@train.command()
def verifier(
    context: typer.Context,
    output: Annotated[Path, typer.Argument(help="The JSON file to write, for `verify --calibration`.")],
    labels: Annotated[
        Path | None,
        typer.Option(
            metavar="CSV", help="The works to learn from: work, author, genre, school.  [default: all]"
        ),
    ] = None,
    without: Annotated[
        list[str] | None, typer.Option(metavar="AUTHOR", help="An author to leave out; may be repeated.")
    ] = None,
    rounds: Annotated[int, typer.Option(min=1, help="Rounds of staged cases, a few seconds each.")] = 10,
    source: Annotated[str, typer.Option(help="How verdicts are to credit the training texts.")] = "",
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same numbers.")] = 0,
) -> None:
    """Learn the calibration of `verify` from the warehouse's works of known authors.

    Example: chat-db train verifier mine.json --without Rashba
    """
    from chat_db.studies.authorship import training

    warehouse = open_warehouse(context)
    warehouse.catch_up()
    say(training.train_calibration(warehouse.database, output, labels, without or [], rounds, seed, source))


@train.command()
def background(
    context: typer.Context,
    output: Annotated[Path | None, typer.Option(help="A folder.  [default: into the package]")] = None,
    labels: Annotated[
        Path | None,
        typer.Option(metavar="CSV", help="The works to learn from.  [default: those of the shipped one]"),
    ] = None,
    rounds: Annotated[int, typer.Option(min=1, help="Rounds of staged cases, a few seconds each.")] = 60,
    source: Annotated[str, typer.Option(help="How verdicts are to credit the training texts.")] = "",
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same numbers.")] = 0,
) -> None:
    """Retrain what `verify`, `classify` and `seams` know of Hebrew prose, from a warehouse of Sefaria's library.

    Example: chat-db -w training train background
    """
    from chat_db.studies.authorship import models, training

    warehouse = open_warehouse(context)
    warehouse.catch_up()
    folder, works = output or models.FOLDER, labels or training.WORKS
    say(training.train_background(warehouse.database, folder, works, rounds, seed, source))
