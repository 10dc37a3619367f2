"""Opens the pages in a browser, and leaves a file that does all this again on a double click."""

import os
import shlex
import sys
import threading
import webbrowser
from pathlib import Path

from chat_db.files import replacing


def open_browser(address: str) -> threading.Thread:
    """Not where there is no screen, as a text browser would take over the terminal."""
    has_screen = sys.platform != "linux" or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"}
    opening = threading.Thread(target=lambda: has_screen and webbrowser.open(address), daemon=True)
    opening.start()
    return opening


def write(folder: Path) -> Path:
    """It serves the folder that it lies in, wherever that is moved."""
    if os.name == "nt":
        python = sys.executable.replace("%", "%%")
        lines = [
            "@echo off",
            "chcp 65001 >nul",
            f'"{python}" -P -m chat_db -w "%~dp0." serve --browser || pause',
        ]
    else:
        lines = [
            "#!/bin/sh",
            f'exec {shlex.quote(sys.executable)} -P -m chat_db -w "$(dirname "$0")" serve --browser',
        ]
    path = folder / ("Open chat-db.cmd" if os.name == "nt" else "Open chat-db.command")
    content = "".join(line + os.linesep for line in lines).encode()
    if not path.exists() or path.read_bytes() != content:  # a shell may be reading it
        with replacing(path) as draft:
            draft.write_bytes(content)
            draft.chmod(0o755)
    return path
