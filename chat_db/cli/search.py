"""The command that looks words up."""

from typing import Annotated

import typer

from chat_db.cli.app import app, open_warehouse
from chat_db.cli.terminal import Format, say, show_rows, show_table
from chat_db.wording import counted

SHOWN = 200  # lines in a table


@app.command(context_settings={"ignore_unknown_options": True})  # a suffix is typed -ים
def search(
    context: typer.Context,
    query: Annotated[
        list[str], typer.Argument(help="A word or phrase. * is any letters, | either, ~5 near.")
    ],
    level: Annotated[str, typer.Option(help="word, form, root, affix, letters or pattern.")] = "word",
    prefixes: Annotated[
        bool, typer.Option("--prefixes", help="Let each word have particles before it.")
    ] = False,
    any_spelling: Annotated[
        bool, typer.Option("--any-spelling", help="Allow a ו or י more or less.")
    ] = False,
    work: Annotated[str | None, typer.Option(help="Only in this work, or its part WORK@FROM..TO.")] = None,
    where: Annotated[str | None, typer.Option(metavar="SQL", help="A filter on documents.")] = None,
    by: Annotated[
        str | None, typer.Option(metavar="A,B", help="Count the hits by work, witness or any label.")
    ] = None,
    possible: Annotated[bool, typer.Option("--possible", help="List the possible hits alone.")] = False,
    width: Annotated[int, typer.Option(min=0, max=100, help="Words on each side.")] = 6,
    format: Annotated[
        Format, typer.Option(case_sensitive=False, help="How to print the rows.")
    ] = Format.table,
) -> None:
    """Find a word or phrase, with its text as printed.

    Example: chat-db search "בית דין" --prefixes --by work
    """
    from chat_db.store.search import LINE

    if unknown := next((each for each in query if each.startswith("--")), None):
        raise typer.BadParameter(f"There is no option {unknown}.")
    hits = open_warehouse(context).search(" ".join(query), level, prefixes, any_spelling, work, where)
    is_table = format == Format.table
    if hits.note:
        say(f"Note: {hits.note}", err=not is_table)
    if by:
        show_rows([hits.counts(*by.split(","))], format)
    elif not is_table:
        show_rows([hits.lines(hits.possible if possible else hits.places, width).select(LINE)], format)
    else:
        doubtful = "Possible hits, where an abbreviation may stand for it"
        for title, places in [
            ("", hits.places.clear() if possible else hits.places),
            (doubtful, hits.possible),
        ]:
            if len(places):
                show_table(hits.lines(places.head(SHOWN), width).select(LINE), title)
            if len(places) > SHOWN:
                say(
                    f"... and {len(places) - SHOWN:,} more. --format csv gives all, and --by work counts them."
                )
    remarks = ["\n" * is_table + hits.summary()]
    if len(hits.possible):
        remarks.append(
            f"{counted(len(hits.possible), 'possible hit')}, in abbreviations: --possible lists them."
        )
    if hits.wider:
        remarks.append(f"--prefixes --any-spelling finds {len(hits.wider):,}.")
    say(" ".join(remarks), err=not is_table)
