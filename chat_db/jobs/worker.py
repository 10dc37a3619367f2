"""The process that does one job. It reads it as JSON, and writes lines of JSON: its progress, then its end."""

import json
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict

from chat_db.api import Api
from chat_db.errors import ChatDbError
from chat_db.jobs.tasks import TASKS
from chat_db.progress import Progress

BEAT = 0.25  # seconds
PATIENCE = 60  # seconds; on Windows a write has to outwait a query of the console
_TELLING = threading.Lock()


def _tell(**message: object) -> None:
    try:
        with _TELLING:
            print(json.dumps(message), flush=True)
    except OSError:  # the service is gone, and will begin the job again
        os._exit(1)


class _Reporting(Progress):
    def __init__(self) -> None:
        self.said = self.step = ""
        self.share: float | None = None

    def say(self, message: str) -> None:
        self.said = message

    @contextmanager
    def task(self, title: str, total: float) -> Iterator[Callable[[float], None]]:
        def advance(amount: float) -> None:
            self.share = (self.share or 0) + amount / total if total else None

        self.step, self.share = title, None
        yield advance
        self.step, self.share = "", None

    def beat(self) -> None:
        while True:
            _tell(step=" · ".join(filter(None, [self.said.rstrip("."), self.step])), share=self.share)
            time.sleep(BEAT)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the service, which ends its job
    job, progress = json.load(sys.stdin), _Reporting()
    threading.Thread(target=progress.beat, daemon=True).start()
    warehouse = Api(job["folder"], progress)
    warehouse.database.patience = PATIENCE
    try:
        _tell(outcome=asdict(TASKS[job["task"]](warehouse, **job["arguments"])))
    except ChatDbError as error:
        _tell(error=str(error))
    except Exception as error:
        traceback.print_exc()
        _tell(error=f"It broke off with {type(error).__name__}: {error}")
    os._exit(0)  # the other thread may be writing


if __name__ == "__main__":
    main()
