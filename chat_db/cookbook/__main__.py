"""Prints docs/cookbook.md."""

import sys

from chat_db.cookbook import as_markdown

sys.stdout.buffer.write(as_markdown().encode())
