"""What the service keeps for its owner alone: its key, its address, its jobs and the console's queries."""

import html
import os
import secrets
from pathlib import Path

import platformdirs

from chat_db.digests import of_text
from chat_db.files import replacing


def private_folder(warehouse: Path) -> Path:
    """In the user's own profile. So it is private on Windows too, and no copy of the warehouse carries the key."""
    folder = platformdirs.user_state_path("chat-db", appauthor=False) / of_text(os.fsencode(warehouse).hex())
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.chmod(0o700)
    return folder


def write_private(path: Path, text: str) -> Path:
    with replacing(path) as draft:
        draft.touch(0o600)
        draft.write_text(text, "utf-8")
    return path


def key(private: Path) -> str:
    """The same at every start, until its file is deleted."""
    path = private / "key"
    if not path.exists() or len(path.read_text("utf-8").strip()) < 32:
        write_private(path, secrets.token_hex(24))
    return path.read_text("utf-8").strip()


def doorway(private: Path, address: str) -> str:
    """A file that leads on to the address. Other users can see what a browser is started with, but not read this."""
    link = html.escape(address)
    page = (
        f'<!doctype html><meta http-equiv="refresh" content="0; url={link}"><a href="{link}">Open chat-db</a>'
    )
    return write_private(private / "open.html", page).as_uri()
