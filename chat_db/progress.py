"""How long work tells of itself. This one is silent; the command line has one that draws."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager


class Progress:
    def say(self, message: str) -> None:
        """Tells of something that is happening."""

    @contextmanager
    def task(self, title: str, total: float) -> Iterator[Callable[[float], None]]:
        """A piece of work. Call what it yields with each amount that is done."""
        yield lambda amount: None

    @contextmanager
    def downloads(self) -> Iterator[Callable[[str, int, int], None]]:
        """Tasks that follow one another. Call what it yields with a name, the bytes so far and the total."""
        done: dict[str, int] = {}
        advance: dict[str, Callable[[float], None]] = {}
        with ExitStack() as current:

            def show(name: str, received: int, total: int) -> None:
                if name not in done:
                    current.close()
                    advance[name] = current.enter_context(self.task(f"Downloading {name}", total))
                advance[name](received - done.get(name, 0))
                done[name] = received

            yield show
