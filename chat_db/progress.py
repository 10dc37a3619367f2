"""How long work tells of itself. This one is silent; the command line has one that draws."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Progress:
    def say(self, message: str) -> None:
        """Tells of something that is happening."""

    @contextmanager
    def task(self, title: str, total: float) -> Iterator[Callable[[float], None]]:
        """A piece of work. Call what it yields with each amount that is done."""
        yield lambda amount: None
