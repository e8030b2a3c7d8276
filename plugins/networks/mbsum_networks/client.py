"""Requests to one server and no other, with waits for its rate limit and retries."""

import math
import re
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from itertools import count
from typing import Any, TypeVar

import httpx2
import msgspec

from mbsum import OptionError, OutageError, ServiceError, progress
from mbsum_networks.logins import is_loopback, same_origin

_Shape = TypeVar("_Shape")

TRIES = 6
_TRIES_TO_FIND_THE_SERVER = 3  # One that has never been reached is most likely misspelt.
_UNREACHED = (httpx2.ConnectError, httpx2.ConnectTimeout)
_PASSING = {408, 500, 502, 503, 504, *range(520, 531)}
_MOST_REDIRECTS = 5
_LONGEST_WAIT = 3600
_LONGEST_MESSAGE = 200
_UNIX_TIMES_FROM = 1e9


class RefusalError(ServiceError):
    """An answer that asking again would not change."""

    def __init__(self, cause: str, remedy: str, status: int, name: str) -> None:
        super().__init__(f"{cause} {remedy}")
        self.cause, self.status, self.name = cause, status, name


class PagingLimitError(Exception):
    """Further pages must wait, though other requests need not."""


class Client:
    def __init__(self, server: httpx2.URL, service: str, secrets: Iterable[str] = ()) -> None:
        self.host, self._server, self._service = server.netloc.decode(), server, service
        self._secrets = list(secrets)
        try:
            self._http = httpx2.Client(
                base_url=server,
                headers={"User-Agent": f"mbsum/{version('mbsum')}", "Accept": "application/json"},
                timeout=httpx2.Timeout(30, connect=10),
                # A proxy would see a login to this machine unencrypted.
                trust_env=not is_loopback(server),
            )
        except (ImportError, ValueError, httpx2.InvalidURL):
            raise OptionError(
                "Cannot use the proxy in ALL_PROXY, HTTPS_PROXY or HTTP_PROXY. Write it as "
                "http://HOST:PORT, or as socks5://HOST:PORT after: pip install socksio"
            ) from None
        self._was_reached = False
        self._limited_until = self._paging_limited_until = 0.0

    def close(self) -> None:
        self._http.close()

    def request(
        self,
        method: str,
        path: str,
        params: Mapping[str, Any] | None = None,
        *,
        body: Mapping[str, Any] | None = None,
        token: str | None = None,
        tries: int = TRIES,
        is_paging: bool = False,
    ) -> httpx2.Response:
        """A successful response. Parameters that are None are left out."""
        if token and not re.fullmatch(r"[!-~]+", token):
            raise OptionError("The access token holds a space or an odd character. Copy it again.")
        request = self._http.build_request(
            method,
            path,
            params={key: value for key, value in (params or {}).items() if value is not None},
            json=body,
            headers={"Authorization": f"Bearer {token}"} if token else {},
        )
        failures = 0
        while True:
            try:
                return self._within_the_limit(request, is_paging)
            except OutageError as outage:
                failures += 1
                if failures >= (tries if self._was_reached else _TRIES_TO_FIND_THE_SERVER):
                    raise
                wait = 2**failures / 4
                progress(f"{outage.cause} Trying again in {wait:g} s.", slow=True)
                pause(wait)

    def decode(self, response: httpx2.Response, shape: type[_Shape]) -> _Shape:
        try:
            # Unlike msgspec's parser, this one accepts half an emoji, as posts sometimes hold.
            return msgspec.convert(response.json(), shape)
        except (ValueError, RecursionError, msgspec.ValidationError):
            raise ServiceError(
                f"{self.host} does not answer as a {self._service} server does. Check --server."
            ) from None

    def keep_secret(self, *secrets: str) -> None:
        self._secrets += secrets

    def wait_for_paging(self) -> Iterator[None]:
        """A second at a time, so that the caller can ask for other things in between."""
        for waited in count():
            yield None
            if (left := math.ceil(self._paging_limited_until - time.monotonic())) <= 0:
                return
            if waited % 60 == 0:
                progress(
                    f"Older posts wait {left:,} s for the rate limit of {self.host}.", slow=True
                )
            pause(1)
            self._paging_limited_until = time.monotonic() + left - 1

    def _within_the_limit(self, request: httpx2.Request, is_paging: bool) -> httpx2.Response:
        guess = 1.0
        while True:
            self._wait_for_the_limit()
            if is_paging and self._paging_limited_until > time.monotonic():
                raise PagingLimitError
            response = self._send(request)
            headers = response.headers
            remaining = headers.get("RateLimit-Remaining", headers.get("X-RateLimit-Remaining"))
            # The headers do not say which limit is spent. If it is the general one, a 429 will.
            if is_paging and remaining == "0" and (reset := seconds_to_reset(headers)) >= 1:
                self._paging_limited_until = time.monotonic() + reset
                if response.is_success:
                    return response
                continue
            if response.status_code == httpx2.codes.TOO_MANY_REQUESTS:
                self._limited_until = time.monotonic() + max(seconds_to_reset(headers), guess)
                guess = min(guess * 2, 60)
                continue
            if remaining == "0" or "Retry-After" in headers:
                self._limited_until = time.monotonic() + seconds_to_reset(headers)
            if response.is_success:
                return response
            raise self._failure(response)

    def _wait_for_the_limit(self) -> None:
        left, self._limited_until = math.ceil(self._limited_until - time.monotonic()), 0
        while left > 0:
            progress(f"Waiting {left:,} s for the rate limit of {self.host}.", slow=True)
            pause(min(left, 60))
            left -= 60

    def _send(self, request: httpx2.Request) -> httpx2.Response:
        for _ in range(_MOST_REDIRECTS):
            try:
                response = self._http.send(request)
            except httpx2.RequestError as error:
                self._was_reached |= not isinstance(error, _UNREACHED)
                reason = self._quoted(str(error) or type(error).__name__)
                raise OutageError(f"No answer from {self.host}: {reason}.") from None
            self._was_reached = True
            if response.next_request is None:
                return response
            request = response.next_request
            if not same_origin(request.url, self._server):
                target = self._quoted(f"{request.url.scheme}://{request.url.netloc.decode()}")
                raise ServiceError(
                    f"{self.host} redirects to {target}. If you trust that, give it as --server."
                )
        raise ServiceError(f"{self.host} redirects in a circle. Check --server.")

    def _failure(self, response: httpx2.Response) -> ServiceError:
        status, name, said = response.status_code, "", response.reason_phrase
        with suppress(ValueError, RecursionError, LookupError, TypeError):
            fields = response.json()
            name = self._quoted(str(fields["error"]))
            said = str(fields.get("message") or fields["error"])
        cause = f"{self.host} answered {status}: {self._quoted(said)}."
        if status in _PASSING:
            return OutageError(cause)
        remedy = f"Check the query, and that --server is a {self._service} server."
        return RefusalError(cause, remedy, status, name)

    def _quoted(self, text: str) -> str:
        """A server's words, which may repeat what it was sent."""
        for secret in self._secrets:
            text = re.sub(re.escape(secret), "[hidden]", text, flags=re.IGNORECASE)
        return " ".join(text.split())[:_LONGEST_MESSAGE].rstrip(".")


def pause(seconds: float) -> None:
    time.sleep(seconds)


def seconds_to_reset(headers: httpx2.Headers) -> float:
    """By the server's clock, since ours may be wrong. Zero if it does not say."""
    now = _unix_time(headers.get("Date", "")) or time.time()
    for name in ("Retry-After", "RateLimit-Reset", "X-RateLimit-Reset"):
        if value := _unix_time(headers.get(name, "")):
            return min(max(value - now if value > _UNIX_TIMES_FROM else value, 0), _LONGEST_WAIT)
    return 0


def _unix_time(text: str) -> float | None:
    """Of a date in either of the usual spellings. A number stands as it is."""
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", text):
        return float(text)
    for parse in (datetime.fromisoformat, parsedate_to_datetime):
        with suppress(ValueError):
            moment = parse(text)
            return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return None
