"""The command's root, and the options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from chat_db.api import Warehouse

app = typer.Typer(
    no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)

Name = Annotated[str | None, typer.Option(help="The name to save the study under.")]
Where = Annotated[str | None, typer.Option(metavar="SQL", help='A filter on documents, e.g. "died < 1500".')]
Seed = Annotated[int, typer.Option(help="The same seed gives the same numbers.")]


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"chat-db {version('chat-db')}")
        raise typer.Exit


@app.callback()
def root(
    context: typer.Context,
    warehouse: Annotated[
        Path | None,
        typer.Option(
            "--warehouse",
            "-w",
            envvar="CHAT_DB_WAREHOUSE",
            metavar="DIR",
            help="The warehouse folder.  [default: ./warehouse]",
        ),
    ] = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Authors, strata, scribes and communities of Hebrew-Aramaic texts.

    Example: chat-db demo
    """
    context.obj = warehouse


def open_warehouse(context: typer.Context) -> "Warehouse":
    from chat_db.api import Warehouse
    from chat_db.cli.terminal import TerminalProgress

    return Warehouse(context.obj, TerminalProgress())


def run_study(context: typer.Context, kind: str) -> None:
    """Runs a study with the command's own options, and shows it."""
    from chat_db.cli.terminal import show_result

    warehouse = open_warehouse(context)
    result = warehouse.study(
        kind, **{name: value for name, value in context.params.items() if value is not None}
    )
    show_result(result, warehouse.save_charts(result))
