"""Which server to ask, and whether the credentials in the environment are for it."""

import logging
import os
from contextlib import suppress
from ipaddress import ip_address

from httpx2 import URL, InvalidURL

from mbsum import OptionError

LOGGER = logging.getLogger("mbsum")


def server_url(text: str, given_as: str) -> URL:
    """The text is never echoed, as a mistaken one may hold a password."""
    text = text.strip()
    with suppress(InvalidURL, UnicodeError):
        url = URL(text if "://" in text else f"https://{text}")
        if url.userinfo or url.query or url.fragment:
            raise OptionError(
                f"{given_as} takes a server's address alone, such as https://example.org. "
                "Credentials go in the environment."
            )
        is_host = url.host and "%" not in url.host and url.host.encode("idna")
        if url.scheme in ("http", "https") and is_host and 0 <= (url.port or 0) < 2**16:
            return url.copy_with(path=url.path.rstrip("/") + "/")
    raise OptionError(f"{given_as} is no web address. Write it as https://example.org.")


def same_origin(one: URL, other: URL) -> bool:
    return (one.scheme, one.host, one.port) == (other.scheme, other.host, other.port)


def is_loopback(url: URL) -> bool:
    try:
        return ip_address(url.host).is_loopback
    except ValueError:
        return url.host == "localhost"


def choose(
    given: str | None,
    home_variable: str,
    variables: list[str],
    *,
    usual_home: str | None,
    public: str,
) -> tuple[URL, list[str]]:
    """The server, and the values of ``variables`` if it is the one that they belong to."""
    values = {name: os.environ.get(name, "").strip() for name in variables}
    named_home = os.environ.get(home_variable, "").strip()
    asked = None if given is None else server_url(given, "--server")
    if not any(values.values()):
        return asked or server_url(named_home or public, home_variable), []
    values[home_variable] = named_home or usual_home or ""
    if missing := [name for name, value in values.items() if not value]:
        present = next(name for name in variables if values[name])
        raise OptionError(f"{present} is set, but {missing[0]} is not. Set both or neither.")
    home = server_url(values[home_variable], home_variable)
    if asked and not same_origin(asked, home):
        LOGGER.warning(
            f"Not signing in: the login is for {home.netloc.decode()}, and goes nowhere else. "
            f"If it is for this server, set {home_variable} to its address."
        )
        return asked, []
    if home.scheme == "http" and not is_loopback(home):
        raise OptionError(
            f"Will not send a login unencrypted. Start {home_variable} with https://."
        )
    return asked or home, [values[name] for name in variables]
