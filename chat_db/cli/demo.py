"""The demo command."""

import os
from pathlib import Path

import typer

from chat_db.cli.app import app
from chat_db.cli.terminal import say


@app.command()
def demo(context: typer.Context) -> None:
    """Run every kind of study on a small generated corpus. Your own warehouse is not touched.

    Example: chat-db demo
    """
    from chat_db.demo import run

    say("The demo's texts are generated: Hebrew words drawn at random, with truths planted in them.")
    warehouse = run.build(context.obj)
    works, words = warehouse.sql("select count(*), sum(words) from works").row(0)
    say(f"{works} works and {words:,} words are in {warehouse.folder}")
    for step, result in run.studies(warehouse):
        say(f"\n{step.kind} (saved as '{step.name}')\n  Planted: {step.planted}\n  Found:   {result.finding}")
    folder = warehouse.folder
    shown = folder.relative_to(Path.cwd()) if folder.is_relative_to(Path.cwd()) else folder
    command = f'chat-db -w "{shown}"'
    say(f"\nThe charts are in {shown}{os.sep}charts. Try next:\n")
    say(f"  {command} serve")
    say(f"  {command} report")
    say(f'  {command} sql "select candidate, probability, verdict from verdicts"')
    say("\nThen start on your own texts:\n\n  chat-db serve")
