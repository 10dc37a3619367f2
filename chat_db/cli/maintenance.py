"""Commands that retrain the shipped models."""

from pathlib import Path
from typing import Annotated

import typer

from chat_db.cli.app import app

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
    from chat_db.cli.terminal import show_table
    from chat_db.hebrew import training

    show_table(training.train(lexicon, output))
