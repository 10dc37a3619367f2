"""Keeps other accounts of the computer, and other web sites that the same browser has open, away from the service."""

import re
from hmac import compare_digest

from flask import Flask, abort, redirect, request
from werkzeug import Response

from chat_db.digests import of_text
from chat_db.web.links import here

_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?", re.IGNORECASE)  # any port, for SSH tunnels

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


NO_KEY = (
    "This address lacks its key. Open the one that `chat-db serve` printed, which ends in ?key=..., "
    "or double-click 'Open chat-db' in the warehouse folder."
)
YEAR = 365 * 86400  # seconds


def comes_from_elsewhere() -> bool:
    return request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")


def _opens_a_page() -> bool:
    return request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"


def _check_origin() -> None:
    host = request.headers.get("Host", "")
    if not _LOOPBACK.fullmatch(host):
        abort(403, "This service answers only at 127.0.0.1 and localhost.")
    is_own = request.headers.get("Origin", f"http://{host}") == f"http://{host}"
    if not is_own or (comes_from_elsewhere() and not _opens_a_page()):
        abort(403, "This service takes requests only from its own pages.")


def install(app: Flask, key: str) -> None:
    """Any address takes `?key=`. A browser then keeps it in a cookie, and goes on without it in the address."""
    # A host's cookies are shared by its ports, and so by its warehouses.
    cookie = f"chat-db-{of_text(key, 8)}"

    def fits(given: str | None) -> bool:
        return compare_digest((given or "").encode(), key.encode())

    @app.before_request
    def check() -> Response | None:
        _check_origin()
        if not fits(request.args.get("key")) and not fits(request.cookies.get(cookie)):
            abort(403, NO_KEY)
        return redirect(request.host_url[:-1] + here()) if "key" in request.args and _opens_a_page() else None

    @app.after_request
    def add_headers(response: Response) -> Response:
        if fits(request.args.get("key")) and response.status_code != 403:
            response.set_cookie(cookie, key, YEAR, httponly=True, samesite="Lax")
        for name, value in HEADERS.items():
            response.headers.setdefault(name, value)
        return response
