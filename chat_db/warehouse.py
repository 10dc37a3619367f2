"""`chat_db.Warehouse`: the API, and above it the pages that call it."""

from collections.abc import Callable

from chat_db.api import Api, Limits


class Warehouse(Api):
    """A warehouse folder: the one given, or `CHAT_DB_WAREHOUSE`, or `./warehouse`.

    It holds no connection, so it always sees the latest state. Methods raise `ChatDbError`.
    """

    def serve(
        self,
        port: int | None = None,
        every: str | None = None,
        cron: str | None = None,
        query_seconds: float = 30,
        query_memory: int = 2000,
        announce: Callable[[str], None] = print,
        browser: bool = False,
    ) -> None:
        """Serves the workbench on this computer and refreshes on a schedule, until it is interrupted."""
        from chat_db.web.server import serve

        serve(self, port, every, cron, Limits(query_seconds, query_memory), browser, announce)
