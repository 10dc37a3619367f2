"""The command's root, and the options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from chat_db.warehouse import Warehouse

app = typer.Typer(
    no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)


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

    Example: chat-db serve
    """
    context.obj = warehouse


def open_warehouse(context: typer.Context) -> "Warehouse":
    from chat_db.cli.terminal import TerminalProgress
    from chat_db.warehouse import Warehouse

    return Warehouse(context.obj, TerminalProgress())
