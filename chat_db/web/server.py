"""Runs the pages and the schedule until it is told to stop."""

import logging
import signal
import socket
import threading
from collections.abc import Callable
from contextlib import suppress

import waitress

from chat_db.errors import ChatDbError
from chat_db.service.schedule import Schedule
from chat_db.store.database import Database
from chat_db.web.app import create_app
from chat_db.web.console import Limits

THREADS = 8


def serve(
    database: Database, port: int, schedule: Schedule, limits: Limits, announce: Callable[[str], None]
) -> None:
    with database.read():  # any upgrade of the schema happens now, while no page has the file open
        pass
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise ChatDbError(
            f"Port {port} is taken or not allowed. If chat-db is not serving there already, choose another with --port."
        ) from error
    app = create_app(database.folder, schedule, limits)
    server = waitress.create_server(
        app, sockets=[listener], threads=THREADS, ident="chat-db", max_request_body_size=2**20
    )
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a page with many charts is no overload
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            schedule.start()
            announce(
                f"Open http://127.0.0.1:{listener.getsockname()[1]}/ in your browser. Ctrl-C stops the service."
            )
            announce(f"Serving {database.folder}, and refreshing it {schedule.description}.")
            server.run()
    finally:
        schedule.stop()
        server.close()
