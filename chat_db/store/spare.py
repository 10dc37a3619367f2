"""Saves most of the writing of a large draft: the file that one write replaces is the next one's draft.

That spare differs from the warehouse in a few blocks, and only those are written. Every byte is compared, so a
spare that is missing, damaged or of another warehouse only costs time.
"""

import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

LEAST_BYTES = 500_000_000  # a smaller warehouse is copied in a moment, and keeps no spare
BLOCK = 1 << 18
_TELLS_OF_READERS = sys.platform in ("linux", "win32")


def keep(path: Path, spare: Path) -> None:
    """Gives the warehouse a second name, before it is replaced."""
    if _TELLS_OF_READERS and path.stat().st_size >= LEAST_BYTES:
        with suppress(OSError):  # a disk without hard links
            os.link(path, spare)


def take(spare: Path, draft: Path, warehouse: Path) -> None:
    """Makes the spare the draft, if nobody can be reading it. Otherwise it goes."""
    with suppress(OSError):
        if _TELLS_OF_READERS and spare.stat().st_nlink == 1 and not spare.samefile(warehouse):
            _require_unread(spare)
            spare.replace(draft)
    with suppress(OSError):
        spare.unlink()


def _require_unread(path: Path) -> None:
    """Linux grants a lease only on a file that is open nowhere else. Windows replaced none that was open."""
    if sys.platform == "linux":
        import fcntl

        with path.open("rb+") as file:
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)  # the usual signal of a broken lease is fatal
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_WRLCK)


def copy(source: BinaryIO, draft: Path) -> None:
    """Makes the draft equal to the source."""
    draft.touch()
    with draft.open("rb+") as target:
        while block := source.read(BLOCK):
            if (found := target.read(len(block))) != block:
                target.seek(-len(found), os.SEEK_CUR)
                target.write(block)
        target.truncate()
