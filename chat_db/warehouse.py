"""`chat_db.Warehouse`: the API, and above it the pages that call it."""

from collections.abc import Callable

from chat_db.api import Api


class Warehouse(Api):
    """A warehouse folder: the one given, or `CHAT_DB_WAREHOUSE`, or `./warehouse`.

    It holds no connection, so it always sees the latest state. Methods raise `ChatDbError`.
    """

    def serve(
        self,
        port: int = 8765,
        every: str | None = None,
        cron: str | None = None,
        query_seconds: float = 30,
        query_memory: int = 2000,
        announce: Callable[[str], None] = print,
    ) -> None:
        """Serves the pages on this computer and refreshes on a schedule, until it is interrupted."""
        from chat_db.web.server import serve
        from chat_db.web.site import Site

        schedule = self.schedule(every, cron)
        self.query("select 1")  # any upgrade happens now, while no page has the file open
        serve(
            Site(Api(self.folder, read_only=True), schedule, self.console(query_seconds, query_memory)),
            port,
            announce,
        )
