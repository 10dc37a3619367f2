"""Keeps other web sites, which the same browser has open, away from the service."""

import re

from flask import Response, abort, request

_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?", re.IGNORECASE)  # any port, for SSH tunnels

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self' data:; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def check_request() -> None:
    host = request.headers.get("Host", "")
    if not _LOOPBACK.fullmatch(host):
        abort(403, "This service answers only at 127.0.0.1 and localhost.")
    foreign = request.headers.get("Origin", f"http://{host}") != f"http://{host}"
    if request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin"):
        follows_link = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
        foreign = foreign or not follows_link
    if foreign:
        abort(403, "This service takes requests only from its own pages.")


def add_headers(response: Response) -> Response:
    for name, value in HEADERS.items():
        response.headers.setdefault(name, value)
    return response
