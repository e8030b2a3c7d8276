"""One request, with each way in which it can fail named."""

import re
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import msgspec
import openai
from httpx2 import InvalidURL

from mbsum import OptionError, ServiceError
from mbsum_language_model.server.settings import Settings, is_nearby

_OVERFLOW = re.compile(r"context|too (?:long|large|many tokens)", re.IGNORECASE)
_LONGEST_QUOTE = 200


class TooLong(Exception):
    """The prompt does not fit the model's context."""


@dataclass(frozen=True)
class _Message:
    content: str | None = None
    refusal: str | None = None


@dataclass(frozen=True)
class _Choice:
    message: _Message
    finish_reason: str | None = None


@dataclass(frozen=True)
class Counts:
    prompt_tokens: int = 0
    completion_tokens: int = 0


@dataclass(frozen=True)
class Reply:
    choices: list[_Choice] = field(default_factory=list)
    usage: Counts | None = None


def send(settings: Settings, request: dict[str, Any]) -> Reply:
    """The client itself tries twice more after a time-out, a rate limit or a server's error."""
    server = f"The server at {settings.server.netloc.decode()}"
    # The client would add what the environment holds for OpenAI, whoever the server is.
    unsent = ["OpenAI-Organization", "OpenAI-Project", *["Authorization"] * (not settings.key)]
    try:
        response = _client(settings).chat.completions.with_raw_response.create(
            model=settings.model, extra_headers=dict.fromkeys(unsent, openai.omit), **request
        )
        return msgspec.json.decode(response.content, type=Reply)
    except msgspec.DecodeError:
        return Reply()
    except openai.APITimeoutError:
        cause = f"{server} gave no answer in {settings.timeout:g} s, three times."
        raise ServiceError(f"{cause} Raise MBSUM_LLM_TIMEOUT, or use a faster model.") from None
    except openai.APIConnectionError:
        raise ServiceError(
            f"{server} is out of reach. Start it, or check MBSUM_LLM_SERVER."
        ) from None
    except openai.APIStatusError as error:
        if error.status_code == 400 and (other := _respelt(request, error.param)):
            return send(settings, other)
        if error.status_code in (400, 413, 422, 500) and _OVERFLOW.search(error.message):
            raise TooLong from None
        raise ServiceError(f"{server} answered {_explained(error, settings.key)}") from None


def _respelt(request: dict[str, Any], refused: str | None) -> dict[str, Any] | None:
    """Ollama reads only max_tokens. OpenAI's reasoning models refuse it, and a temperature."""
    if refused not in ("max_tokens", "temperature") or refused not in request:
        return None
    other = {name: value for name, value in request.items() if name != refused}
    return other | {"max_completion_tokens": request[refused]} if refused == "max_tokens" else other


def _explained(error: openai.APIStatusError, key: str) -> str:
    if error.status_code in (401, 403):  # Such a message often quotes part of the key.
        return f"{error.status_code}. Check MBSUM_LLM_KEY."
    said = str(error.body.get("message", "") if isinstance(error.body, dict) else error.body or "")
    said = " ".join((said.replace(key, "[key]") if key else said).split())[:_LONGEST_QUOTE]
    remedy = "Check MBSUM_LLM_MODEL, and MBSUM_LLM_SERVER, which usually ends in /v1."
    remedy = remedy if error.status_code < 405 else "Try again later."
    return f"{error.status_code}: {said.rstrip('.') or 'no cause'}. {remedy}"


@cache
def _client(settings: Settings) -> openai.OpenAI:
    """Posts go to the named server alone: no redirect is followed, and no proxy if it is near."""
    try:
        http = openai.DefaultHttpxClient(
            follow_redirects=False, trust_env=not is_nearby(settings.server)
        )
    except (ImportError, ValueError, InvalidURL):
        raise OptionError(
            "Cannot use the proxy in ALL_PROXY, HTTPS_PROXY or HTTP_PROXY. Write it as "
            "http://HOST:PORT, or as socks5://HOST:PORT after: pip install socksio"
        ) from None
    return openai.OpenAI(
        base_url=str(settings.server),
        api_key=settings.key or "none",
        timeout=settings.timeout,
        http_client=http,
    )
