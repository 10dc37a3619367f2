"""Commands that run the papers' experiments."""

from typing import Annotated

import typer

from chat_db.cli.app import Name, Seed, Where, app, run_study

SampleSize = Annotated[int, typer.Option(help="Words in a sample.")]


@app.command()
def unmask(
    context: typer.Context,
    work: Annotated[str, typer.Argument(help="The work in question.")],
    against: Annotated[
        list[str] | None, typer.Option(metavar="WORK", help="A candidate; may be repeated.  [default: all]")
    ] = None,
    sample_size: SampleSize = 500,
    words: Annotated[int, typer.Option(help="Size of the vocabulary.")] = 130,
    drop: Annotated[int, typer.Option(help="Words dropped in each round.")] = 5,
    rounds: Annotated[int, typer.Option(help="Number of rounds.")] = 10,
    repeats: Annotated[int, typer.Option(help="Draws of samples to average over.")] = 5,
    name: Name = None,
    where: Where = None,
    seed: Seed = 0,
) -> None:
    """Does a work differ from a candidate throughout, or in a few words only?

    Example: chat-db unmask Meyuchasot --against "Rashba IV" --against "Ran on Shabbat"
    """
    run_study(context, "unmask")
