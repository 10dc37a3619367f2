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
Rounds = Annotated[int, typer.Option(min=1, help="Rounds of staged cases, a few seconds each.")]
Source = Annotated[str, typer.Option(help="How verdicts are to credit the training texts.")]
Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same numbers.")]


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
        typer.Option(metavar="CSV", help="The works to learn from: work, author, genre.  [default: all]"),
    ] = None,
    without: Annotated[
        list[str] | None, typer.Option(metavar="AUTHOR", help="An author to leave out; may be repeated.")
    ] = None,
    rounds: Rounds = 10,
    source: Source = "",
    seed: Seed = 0,
) -> None:
    """Learn the calibration of `verify` from the warehouse's works of known authors.

    Example: chat-db train verifier mine.json --without Rashba
    """
    from chat_db.training import Training, train_calibration

    say(
        train_calibration(
            open_warehouse(context), output, labels, without or [], Training(rounds, seed, source)
        )
    )


@train.command()
def background(
    context: typer.Context,
    corpora: Annotated[
        Path | None,
        typer.Argument(
            help="A folder with library, reference, authors and school, each a folder or a .tar.xz.  "
            "[default: the texts of the warehouse]"
        ),
    ] = None,
    output: Annotated[Path | None, typer.Option(help="A folder.  [default: into the package]")] = None,
    labels: Annotated[
        Path | None,
        typer.Option(
            metavar="CSV",
            help="The works to learn from.  [default: those with an author, and the listed ones of Sefaria's library]",
        ),
    ] = None,
    rounds: Rounds = 12,
    source: Source = "",
    seed: Seed = 0,
) -> None:
    """Retrain what `verify`, `classify` and `seams` know of authorship, score it on unseen authors, and write its card.

    Example: chat-db train background corpora/
    """
    from chat_db.training import Training, train_background

    say(train_background(open_warehouse(context), corpora, output, labels, Training(rounds, seed, source)))
