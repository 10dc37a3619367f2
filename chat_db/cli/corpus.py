"""Commands that fill and query the warehouse."""

import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from chat_db.cli.app import app, open_warehouse
from chat_db.cli.terminal import Format, say, show_ingest, show_rows, show_table
from chat_db.errors import ChatDbError


def _labels(pairs: list[str], **named: str | None) -> dict[str, str]:
    labels = {name: value.strip() for name, value in named.items() if value}
    for pair in pairs:
        name, _, value = (part.strip() for part in pair.partition("="))
        if not name or not value:
            raise ChatDbError(f"--label takes NAME=VALUE, such as community=Sephardic, not '{pair}'.")
        labels[name.lower()] = value
    return labels


@app.command()
def ingest(
    context: typer.Context,
    paths: Annotated[list[Path], typer.Argument(help="Files, folders or zip archives.")],
    work: Annotated[str | None, typer.Option(help="The work that the files belong to.")] = None,
    author: Annotated[str | None, typer.Option(help="Their author.")] = None,
    label: Annotated[list[str] | None, typer.Option(metavar="NAME=VALUE", help="Any other label.")] = None,
    folder_labels: Annotated[
        str, typer.Option(metavar="A,B", help="The label that each level of folders gives, e.g. author,work.")
    ] = "",
    stylo_names: Annotated[bool, typer.Option("--stylo-names", help="Files are named Author_Title.")] = False,
    split: Annotated[
        str | None, typer.Option(metavar="HOW", help="headings, none, or the word that opens each document.")
    ] = None,
    drop_brackets: Annotated[bool, typer.Option("--drop-brackets", help="Drop bracketed matter.")] = False,
    all_versions: Annotated[
        bool,
        typer.Option("--all-versions", help="Take every Hebrew version of a Sefaria work, as witnesses."),
    ] = False,
    restore: Annotated[
        bool, typer.Option("--restore", help="Bring back removed works under these paths.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the splitting and labels.")] = False,
) -> None:
    """Add or update texts. A folder's metadata.csv labels its files.

    Example: chat-db ingest responsa.docx --author Rashba --split סימן
    """
    report = open_warehouse(context).ingest(
        *paths,
        labels=_labels(label or [], work=work, author=author),
        folder_labels=[name.strip().lower() for name in folder_labels.split(",")] if folder_labels else [],
        stylo_names=stylo_names,
        split=split,
        drop_brackets=drop_brackets,
        all_versions=all_versions,
        restore=restore,
        dry_run=dry_run,
    )
    show_ingest(report, rows=None if dry_run else 40)


@app.command()
def fetch(
    context: typer.Context,
    titles: Annotated[list[str] | None, typer.Argument(help="Sefaria's English titles.")] = None,
    category: Annotated[str | None, typer.Option(help="A category, such as Responsa.")] = None,
    version: Annotated[str | None, typer.Option(help="The edition to take.")] = None,
    search: Annotated[bool, typer.Option("--search", help="Only list the titles that match.")] = False,
    author: Annotated[str | None, typer.Option(help="The author to label the works with.")] = None,
    catalogue: Annotated[
        str | None,
        typer.Option(metavar="URL", envvar="CHAT_DB_CATALOGUE_URL", help="The catalogue's address."),
    ] = None,
    update_catalogue: Annotated[
        bool, typer.Option("--update-catalogue", help="Download the catalogue again.")
    ] = False,
) -> None:
    """Download works from Sefaria and ingest them.

    Example: chat-db fetch --search Rashba
    """
    warehouse = open_warehouse(context)
    if search:
        show_table(warehouse.search_catalogue(" ".join(titles or []), category, catalogue, update_catalogue))
        return
    report = warehouse.fetch(
        *titles or [],
        category=category,
        version=version,
        author=author,
        catalogue=catalogue,
        update=update_catalogue,
    )
    show_ingest(report)


@app.command()
def remove(
    context: typer.Context,
    works: Annotated[list[str], typer.Argument(help="Names of works, or paths of ingested files.")],
) -> None:
    """Take works out, and keep them out. Your files are not touched.

    Example: chat-db remove "Rashba IV"
    """
    show_table(open_warehouse(context).remove(*works))
    say("\nRemoved. To bring a work back, ingest its file by name, or its folder with --restore.")


@app.command()
def sql(
    context: typer.Context,
    query: Annotated[str, typer.Argument(help="The SQL, or - to read it from standard input.")],
    format: Annotated[
        Format, typer.Option(case_sensitive=False, help="How to print the rows.")
    ] = Format.table,
) -> None:
    """Run a query, or create tables and views of your own.

    Example: chat-db sql "select work, words from works order by words desc"
    """
    with closing(open_warehouse(context).sql_batches(sys.stdin.read() if query == "-" else query)) as frames:
        show_rows(frames, format)
