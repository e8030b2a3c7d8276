"""Which server to ask. Only the environment says, since a config may be someone else's."""

import math
import os
from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import ip_address
from pathlib import Path
from typing import Self

from httpx2 import URL, InvalidURL
from platformdirs import user_cache_path

from mbsum import OptionError, expand_home

_EXAMPLE = "http://localhost:11434/v1"


@dataclass(frozen=True)
class Settings:
    server: URL
    model: str
    key: str = field(repr=False)
    max_tokens: int
    timeout: float
    reasoning: str
    cache: Path

    @classmethod
    def from_environment(cls) -> Self:
        if not _variable("SERVER") or not _variable("MODEL"):
            raise OptionError(
                f"No language model is named. Set MBSUM_LLM_SERVER, such as {_EXAMPLE} for "
                "Ollama, and MBSUM_LLM_MODEL."
            )
        server, key = _address(_variable("SERVER")), _variable("KEY")
        if key and server.scheme == "http" and not is_nearby(server):
            raise OptionError("Will not send a key unencrypted. Start MBSUM_LLM_SERVER with https.")
        if not (key.isascii() and key.isprintable()):
            raise OptionError("MBSUM_LLM_KEY has a character that no key has. Copy it again.")
        return cls(
            server,
            _variable("MODEL"),
            key,
            int(_number("MAX_TOKENS", 100_000)),
            _number("TIMEOUT", 300),
            _variable("REASONING"),
            expand_home(_variable("CACHE") or user_cache_path("mbsum", appauthor=False)),
        )


def is_nearby(server: URL) -> bool:
    """Whether it is on this computer or its private network."""
    try:
        return ip_address(server.host).is_private
    except ValueError:
        return "." not in server.host or server.host.endswith((".local", ".internal"))


def _variable(name: str) -> str:
    return os.environ.get(f"MBSUM_LLM_{name}", "").strip()


def _number(name: str, default: float) -> float:
    with suppress(ValueError):
        if 0 < (number := float(_variable(name) or default)) < math.inf:
            return number
    raise OptionError(f"MBSUM_LLM_{name} must be a number above 0, such as {default}.")


def _address(text: str) -> URL:
    """The text is never echoed, as a mistaken one may hold a key."""
    with suppress(InvalidURL, UnicodeError):
        url = URL(text)
        if url.scheme in ("http", "https") and url.host and not (url.userinfo or url.query):
            return url.copy_with(path=url.path.rstrip("/").removesuffix("/chat/completions"))
    raise OptionError(
        f"MBSUM_LLM_SERVER takes an address alone, such as {_EXAMPLE}. A key goes in MBSUM_LLM_KEY."
    )
