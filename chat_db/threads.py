"""Work on other threads, whose results are taken in order."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

T = TypeVar("T")

WORKERS = min(os.cpu_count() or 1, 3)


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()


def algebra_on_one_core() -> AbstractContextManager:
    """To share out a small product of matrices among the cores takes longer than to compute it."""
    return _libraries().limit(limits=1)


@contextmanager
def pool() -> Iterator[ThreadPoolExecutor]:
    """After an error or Ctrl-C, its remaining work is dropped and not waited for."""
    workers = ThreadPoolExecutor(WORKERS)
    try:
        yield workers
    finally:
        workers.shutdown(wait=False, cancel_futures=True)


def ahead(work: Callable[..., T], arguments: Iterable[tuple]) -> Generator[T, None, None]:
    """The results of some calls. Only a few are in memory at a time, and the arguments are made on this thread."""
    running: deque[Future[T]] = deque()
    with pool() as workers:
        for each in arguments:
            running.append(workers.submit(work, *each))
            if len(running) > WORKERS:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
