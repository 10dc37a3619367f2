"""Runs the pages and the schedule until it is told to stop."""

import logging
import signal
import socket
import threading
from collections.abc import Callable
from contextlib import suppress

import waitress

from chat_db.errors import ChatDbError
from chat_db.web.app import create_app
from chat_db.web.site import Site

THREADS = 8


def serve(site: Site, port: int, announce: Callable[[str], None]) -> None:
    schedule = site.schedule
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise ChatDbError(
            f"Port {port} is taken or not allowed. If chat-db is not serving there already, choose another with --port."
        ) from error
    app = create_app(site)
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
            announce(f"Serving {site.warehouse.folder}, and refreshing it {schedule.description}.")
            server.run()
    finally:
        schedule.stop()
        server.close()
