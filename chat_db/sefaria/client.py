"""Downloads within limits, tried again when the fault may pass."""

import time
from collections.abc import Callable
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from typing import Self
from urllib.parse import urlsplit

import httpx
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt

from chat_db.errors import ChatDbError
from chat_db.readers import limits

TIMEOUT = httpx.Timeout(30, connect=10)  # seconds of silence
LONGEST_DOWNLOAD = 1800  # seconds
ATTEMPTS = 3
FIRST_WAIT = 0.5  # seconds; it doubles
LONGEST_WAIT = 120  # seconds that a server may ask for
MOST_FAILURES = 3  # downloads in a row that meet a fault of the server or the network

Progress = Callable[[str, int, int], None]  # what is being downloaded, bytes so far, bytes in all or 0


class NotFoundError(ChatDbError):
    """The server works, and will not give this file."""


class Client:
    def __init__(self) -> None:
        self._http = httpx.Client(timeout=TIMEOUT, follow_redirects=True, headers={"User-Agent": "chat-db"})
        self._failures = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    @property
    def has_given_up(self) -> bool:
        return self._failures >= MOST_FAILURES

    def get(self, url: str, what: str, progress: Progress | None = None) -> bytes:
        retrying = Retrying(
            retry=retry_if_exception(lambda error: _may_pass(error) and _asked_wait(error) <= LONGEST_WAIT),
            stop=stop_after_attempt(ATTEMPTS),
            wait=_wait,
            reraise=True,
        )
        try:
            data = retrying(self._get_once, url, what, progress)
        except (httpx.InvalidURL, httpx.UnsupportedProtocol, ValueError):
            raise ChatDbError(f"Could not download {what}: '{url}' is no http or https address.") from None
        except httpx.HTTPError as error:
            self._failures = (
                MOST_FAILURES if _asked_wait(error) else self._failures + 1 if _may_pass(error) else 0
            )
            raise _explained(error, url, what) from None
        self._failures = 0
        return data

    def _get_once(self, url: str, what: str, progress: Progress | None) -> bytes:
        deadline = time.monotonic() + LONGEST_DOWNLOAD
        data = bytearray()
        with self._http.stream("GET", url) as response:
            response.raise_for_status()
            total = int(response.headers.get("Content-Length", 0))
            for chunk in response.iter_bytes():
                data += chunk
                if max(total, len(data)) > limits.FILE_BYTES:
                    raise ChatDbError(
                        f"Could not download {what}: it is over the limit of {limits.FILE_BYTES // limits.MB} MB."
                    )
                if time.monotonic() > deadline:
                    raise ChatDbError(
                        f"Could not download {what}: the connection is too slow. Try again later."
                    )
                if progress:
                    progress(what, response.num_bytes_downloaded, total)
        return bytes(data)


def _explained(error: httpx.HTTPError, url: str, what: str) -> ChatDbError:
    if isinstance(error, httpx.HTTPStatusError):
        answer = f"Could not download {what}: {url} answered {error.response.status_code}."
        if not _may_pass(error):
            return NotFoundError(f"{answer} Check the address, or update the catalogue.")
        seconds = _asked_wait(error)
        return ChatDbError(
            f"{answer} Try again {f'in {seconds:,.0f} seconds, as it asks' if seconds else 'later'}."
        )
    fault = "did not answer in time" if isinstance(error, httpx.TimeoutException) else "broke off"
    fault = "cannot be reached" if isinstance(error, httpx.ConnectError | httpx.ProxyError) else fault
    return ChatDbError(
        f"Could not download {what}: {urlsplit(url).netloc} {fault}. Check the network and try again."
    )


def _may_pass(error: BaseException) -> bool:
    if isinstance(error, httpx.HTTPStatusError):
        return error.response.status_code in (408, 429) or error.response.is_server_error
    return isinstance(error, httpx.TransportError) and not isinstance(error, httpx.UnsupportedProtocol)


def _wait(state: RetryCallState) -> float:
    return max(
        FIRST_WAIT * 2 ** (state.attempt_number - 1), _asked_wait(state.outcome and state.outcome.exception())
    )


def _asked_wait(error: object) -> float:
    """`Retry-After` is seconds or a date."""
    asked = error.response.headers.get("Retry-After", "") if isinstance(error, httpx.HTTPStatusError) else ""
    with suppress(ValueError, OverflowError):
        date = parsedate_tz(asked)
        return max(mktime_tz(date) - time.time() if date else float(int(asked)), 0)
    return 0
