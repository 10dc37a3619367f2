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


@app.command()
def classify(
    context: typer.Context,
    label: Annotated[str, typer.Option(metavar="COLUMN", help="The column of documents to learn.")],
    features: Annotated[
        str,
        typer.Option(
            metavar="A,B",
            help="Any of words, function-words, forms, affixes, stems, variants, word-ngrams, char-ngrams.",
        ),
    ] = "function-words,affixes",
    learner: Annotated[str, typer.Option(help="svm, winnow, bayes, ann or delta.")] = "svm",
    hold_out: Annotated[
        str | None,
        typer.Option(metavar="COLUMN|none", help="What to hold out whole.  [default: authors or works]"),
    ] = None,
    split: Annotated[
        str | None, typer.Option(metavar="70/30", help="One split instead of five folds.")
    ] = None,
    sample_size: SampleSize = 1000,
    top: Annotated[int, typer.Option(help="How many of the commonest features of each kind to use.")] = 2000,
    name: Name = None,
    where: Where = None,
    seed: Seed = 0,
) -> None:
    """Learn a label, measure how well that works, and label the texts that lack it.

    Example: chat-db classify --label community --features stems --learner ann
    """
    run_study(context, "classify")


@app.command()
def triangulate(
    context: typer.Context,
    works: Annotated[tuple[str, str, str], typer.Argument(metavar="WORK WORK WORK", help="Three works.")],
    sample_size: SampleSize = 500,
    name: Name = None,
    where: Where = None,
    seed: Seed = 0,
) -> None:
    """Which of three works, if any, lies between the others?

    Example: chat-db triangulate idra midrash-haneelam raya-mehemna
    """
    run_study(context, "triangulate")


@app.command()
def scribes(
    context: typer.Context,
    features: Annotated[
        str, typer.Option(help="forms, for a fragment of the same text; variants, for one of another text.")
    ] = "forms",
    hold_out: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="The column that names each text.  [default: see the docs]"),
    ] = None,
    min_count: Annotated[int, typer.Option(help="How often a form must occur.")] = 10,
    top: Annotated[int, typer.Option(help="How many forms to take, by H'.")] = 200,
    name: Name = None,
    where: Where = None,
    seed: Seed = 0,
) -> None:
    """Tell witnesses apart by their spelling, and assign fragments to them.

    Example: chat-db scribes --where "work = 'Mishnah'"
    """
    run_study(context, "scribes")
