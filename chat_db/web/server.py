"""Runs the pages, the jobs and the schedule until it is told to stop."""

import logging
import signal
import socket
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress

import waitress
from filelock import FileLock, Timeout
from werkzeug.middleware.dispatcher import DispatcherMiddleware

from chat_db.api import Api, Limits, Uploads
from chat_db.errors import ChatDbError
from chat_db.web import access, launcher
from chat_db.web.app import FORM_BYTES, create_app
from chat_db.web.site import DEMO, Site

THREADS = 12
PORT = 8765


def serve(
    warehouse: Api,
    port: int | None,
    every: str | None,
    cron: str | None,
    limits: Limits,
    browser: bool,
    announce: Callable[[str], None],
) -> None:
    private = access.private_folder(warehouse.folder)
    with ExitStack() as running:
        site = Site.of(warehouse.folder, limits, every, cron, announce)
        listener = running.enter_context(_listen(port))
        try:
            running.enter_context(FileLock(private / "serving").acquire(timeout=0))
        except Timeout:
            address = (private / "address").read_text("utf-8")
            announce(f"Open {address} in your browser. chat-db is serving {warehouse.folder} there already.")
            if browser:
                launcher.open_browser(access.doorway(private, address)).join(10)
            return
        key = access.key(private)
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/?key={key}"
        access.write_private(private / "address", address)
        is_new = warehouse.create()
        demo = Site.of(warehouse.folder / DEMO, limits, "never", is_demo=True)
        warehouse.query("select 1")  # any upgrade happens now, while no page has the file open
        with suppress(ChatDbError):
            Api(demo.warehouse.folder).query("select 1")
        server = waitress.create_server(
            DispatcherMiddleware(create_app(site, key), {f"/{DEMO}": create_app(demo, key)}),
            sockets=[listener],
            threads=THREADS,
            ident="chat-db",
            max_request_body_size=Uploads.TOTAL_BYTES + FORM_BYTES,
            channel_request_lookahead=1,  # so that a query is stopped when its page no longer waits
        )
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a page with many charts is no overload
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, signal.default_int_handler)
        running.callback(server.close)
        running.enter_context(suppress(KeyboardInterrupt))
        for each in (site.jobs, demo.jobs, site.schedule):
            running.callback(each.stop)
            each.start()
        announce(f"Open {address} in your browser. Ctrl-C stops the service.")
        served = f"a new, empty warehouse in {warehouse.folder}" if is_new else warehouse.folder
        announce(f"Serving {served}, and refreshing it {site.schedule.description}.")
        if browser:
            launcher.open_browser(access.doorway(private, address))
            with suppress(OSError):
                announce(f"Next time, double-click {launcher.write(warehouse.folder)}")
        server.run()


def _listen(port: int | None) -> socket.socket:
    """Unless one is named, on the usual port or else on any."""
    for each in [PORT, 0] if port is None else [port]:
        with suppress(OSError):
            return socket.create_server(("127.0.0.1", each))
    raise ChatDbError(
        f"Port {port} is taken or not allowed. If chat-db is not serving there already, choose another with --port."
    )
