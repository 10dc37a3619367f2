"""The command with all its subcommands."""

from chat_db.cli import corpus, demo, search, service, studies, training  # noqa: F401  (each adds its own)
from chat_db.cli.app import app

__all__ = ["app"]
