"""An account's wish not to be recommended, which no view of a post carries."""

import time
from functools import lru_cache
from typing import Any

from msgspec import Struct

from mbsum_networks.bluesky.posts import OPT_OUT, Record
from mbsum_networks.client import Client, RefusalError

_COLLECTION = "app.bsky.actor.contentVisibilityDeclaration"
_ACCOUNTS_REMEMBERED, _SECONDS_REMEMBERED = 100_000, 3600


class _Declaration(Struct):
    value: Record


class Declarations:
    def __init__(self, client: Client) -> None:
        self._client, self._started = client, time.monotonic()
        self._has_opted_out = lru_cache(_ACCOUNTS_REMEMBERED)(self._ask)

    def mark(self, views: list[Record]) -> list[Record]:
        """Note it on their authors and on those whom they quote, where `posts` looks for it."""
        period = (time.monotonic() - self._started) // _SECONDS_REMEMBERED
        parts: list[Any] = list(views)
        while parts:
            if isinstance(part := parts.pop(), list):
                parts += part
            elif isinstance(part, dict):
                match part.get("author"):
                    case {"did": str(did)} if self._has_opted_out(did, period):
                        part["author"][OPT_OUT] = True
                parts += part.values()
        return views

    def _ask(self, did: str, _period: float) -> bool:
        params = {"repo": did, "collection": _COLLECTION, "rkey": "self"}
        try:
            response = self._client.request("GET", "xrpc/com.atproto.repo.getRecord", params)
        except RefusalError as refusal:
            if refusal.status == 400:  # There is no such record, which the lexicon reads as no.
                return False
            raise
        return self._client.decode(response, _Declaration).value.get(OPT_OUT) is True
