"""Commands that keep results current and get them out."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from chat_db.cli.app import app, open_warehouse
from chat_db.cli.terminal import say, show_table
from chat_db.wording import counted

Force = Annotated[bool, typer.Option("--force", help="Overwrite files that exist.")]

studies = typer.Typer(rich_markup_mode=None)
app.add_typer(
    studies,
    name="studies",
    help="List, rename, remove, save and load studies.\n\nExample: chat-db studies list",
)


@app.command()
def refresh(
    context: typer.Context,
    everything: Annotated[bool, typer.Option("--all", help="Rerun the current studies too.")] = False,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Print only problems.")] = False,
) -> None:
    """Take in new and changed files, and rerun the studies that they touch.

    Outside a terminal, as under cron, it prints nothing if nothing changed. It exits with status 1 if a
    study failed, or a file is missing or unreadable.

    Example: chat-db refresh
    """
    from chat_db.warehouse import Warehouse

    watched = sys.stdout.isatty() and not quiet
    report = (open_warehouse(context) if watched else Warehouse(context.obj)).refresh(everything)
    if not quiet:
        for line in report.changes + [f"Note: {note}" for note in report.new_notes]:
            say(line)
        unchanged = len(report.studies.filter(outcome="unchanged"))
        if report.changes and unchanged:
            say(f"Studies left alone, as their inputs are the same: {unchanged}.")
    if watched and not report.changes:
        say("Nothing has changed.")
    for problem in report.problems:
        say(f"Problem: {problem}", err=True)
    if report.problems:
        raise typer.Exit(1)


@app.command()
def status(context: typer.Context) -> None:
    """Show the corpus, the freshness of each study, and the last errors.

    Example: chat-db status
    """
    warehouse = open_warehouse(context)
    state = warehouse.status()
    say(f"Warehouse:    {warehouse.folder}")
    say(f"Corpus:       {state.summary()}")
    for place, path in enumerate(state.paths[:10]):
        say(f"{'' if place else 'Read from:':14}{path}")
    if len(state.paths) > 10:
        say(f"{'':14}... and {len(state.paths) - 10} more")
    last = state.last_refresh
    say(f"Last refresh: {f'{last.ended_at:%Y-%m-%d %H:%M} UTC' if last else 'never'}\n")
    if state.saved:
        show_table(
            state.studies.select("study", "kind", "state", "ran_at").rename({"ran_at": "last good run (UTC)"})
        )
    else:
        say("No studies are saved yet.")
    due = [f"Study '{each.name}': {each.warning}" for each in state.saved if each.due and not each.failure]
    for title, lines in (
        ("Waiting for `chat-db refresh`", state.waiting + due),
        ("Problems", state.problems),
    ):
        if lines:
            say(f"\n{title}:" + "".join(f"\n  {line}" for line in lines))


@studies.callback(invoke_without_command=True)
def _list_by_default(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        list_studies(context)


@studies.command("list")
def list_studies(context: typer.Context) -> None:
    """List the saved studies, with their state and finding.

    Example: chat-db studies list
    """
    saved = open_warehouse(context).studies()
    if len(saved):
        show_table(saved.drop("ran_at", *([] if saved["error"].count() else ["error"])))
    else:
        say("No studies are saved yet. A study is saved when you run it.")


@studies.command("remove")
def remove_studies(
    context: typer.Context, names: Annotated[list[str], typer.Argument(help="Names of saved studies.")]
) -> None:
    """Delete studies for good, with all their runs and charts.

    Example: chat-db studies remove unmask-meyuchasot
    """
    for name, runs in open_warehouse(context).remove_studies(*names).iter_rows():
        say(f"Removed '{name}' and its {counted(runs, 'run')}.")


@studies.command()
def rename(
    context: typer.Context,
    name: Annotated[str, typer.Argument(help="A saved study.")],
    new: Annotated[str, typer.Argument(help="Its new name.")],
) -> None:
    """Give a study another name. It keeps its runs and charts.

    Example: chat-db studies rename unmask-meyuchasot "Who wrote the Meyuchasot"
    """
    say(f"'{name}' is now '{open_warehouse(context).rename_study(name, new)}'.")


@studies.command()
def save(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="The TOML file to write.")],
    names: Annotated[list[str] | None, typer.Argument(help="The studies.  [default: all]")] = None,
    force: Force = False,
) -> None:
    """Write studies to a file, so that a colleague can repeat them.

    Example: chat-db studies save studies.toml
    """
    written = open_warehouse(context).save_studies(file, *names or [], force=force)
    say(f"Wrote {file}: {', '.join(written)}.")


@studies.command()
def load(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A TOML file of studies.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace saved studies of the same name.")
    ] = False,
) -> None:
    """Read studies from a file. The next refresh runs them.

    Example: chat-db studies load studies.toml
    """
    loaded = open_warehouse(context).load_studies(file, replace)
    show_table(loaded)
    if (loaded["action"] != "already saved").any():
        say("\nRun them with `chat-db refresh`.")


@app.command()
def export(
    context: typer.Context,
    source: Annotated[
        str, typer.Argument(help="A study, a table or view, or a query (- reads it from standard input).")
    ],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Where to write.  [default: NAME.xlsx]"),
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(
            help="xlsx, csv (for Excel), plain-csv, parquet or jsonl; "
            "docx or tei for a synopsis.  [default: by the ending]"
        ),
    ] = None,
    force: Force = False,
) -> None:
    """Write a study, table or query to a file, with its parameters and versions.

    Example: chat-db export unmask-meyuchasot -o meyuchasot.xlsx
    """
    done = open_warehouse(context).export(
        sys.stdin.read() if source == "-" else source, output, format, force
    )
    show_table(done.files)
    for warning in done.warnings:
        say(f"Warning: {warning}", err=True)


@app.command()
def report(
    context: typer.Context,
    study: Annotated[str | None, typer.Argument(help="A saved study.  [default: all]")] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Where to write.  [default: STUDY.html]"),
    ] = None,
    charts: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also save each chart there, as SVG and PNG.")
    ] = None,
    force: Force = False,
) -> None:
    """Write one self-contained web page on a study, or on all.

    Example: chat-db report unmask-meyuchasot --charts figures
    """
    done = open_warehouse(context).report(study, output, charts, force)
    for path in done.files:
        say(f"Wrote {path}")
    for warning in done.warnings:
        say(f"Warning: {warning}", err=True)


@app.command()
def serve(
    context: typer.Context,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="The port; 0 takes any.  [default: 8765 if free]")
    ] = None,
    every: Annotated[
        str | None,
        typer.Option(metavar="INTERVAL", help="Refresh this often: 30m, 1h, 2d or never.  [default: 1h]"),
    ] = None,
    cron: Annotated[
        str | None, typer.Option(metavar="LINE", help='Refresh by a cron line: "30 2 * * *".')
    ] = None,
    query_seconds: Annotated[int, typer.Option(min=1, help="Stop a query or search after this time.")] = 30,
    query_memory: Annotated[
        int, typer.Option(min=300, metavar="MB", help="Stop a query at this much memory.")
    ] = 2000,
    browser: Annotated[
        bool | None, typer.Option(help="Open the browser.  [default: from a terminal]")
    ] = None,
) -> None:
    """Do the whole job in your browser: add texts, ask questions, read the answers.

    Example: chat-db serve
    """
    opens = sys.stdout.isatty() if browser is None else browser
    open_warehouse(context).serve(port, every, cron, query_seconds, query_memory, say, opens)
