"""Calling Bluesky's methods, signed in if there is a login."""

from typing import Any, TypeVar

import msgspec

from mbsum import ServiceError
from mbsum_networks.client import TRIES, Client, RefusalError

_Shape = TypeVar("_Shape")

_HOW_TO_SIGN_IN = (
    "Make an app password in Bluesky's settings, and set BLUESKY_HANDLE and BLUESKY_APP_PASSWORD."
)


class _Tokens(msgspec.Struct, rename={"access": "accessJwt", "refresh": "refreshJwt"}):
    access: str
    refresh: str


class Session:
    """Tokens stay in memory, and with the server that gave them, which passes reads on."""

    def __init__(self, client: Client, login: list[str]) -> None:
        self._client, self._login = client, login
        self._tokens: _Tokens | None = None

    @property
    def has_login(self) -> bool:
        return bool(self._login)

    def get(self, method: str, shape: type[_Shape], tries: int = TRIES, **params: Any) -> _Shape:
        if self._login and not self._tokens:
            self._sign_in()
        try:
            return self._get(method, shape, tries, params)
        except RefusalError as refusal:
            if not self._tokens and refusal.status in (401, 403):
                what = "further pages" if params.get("cursor") else "this"
                raise ServiceError(
                    f"{self._client.host} wants a login for {what}. {_HOW_TO_SIGN_IN}"
                ) from None
            if not self._tokens or not _is_about_the_token(refusal):
                raise
        self._refresh(self._tokens.refresh)
        return self._get(method, shape, tries, params)

    def _get(self, method: str, shape: type[_Shape], tries: int, params: dict[str, Any]) -> _Shape:
        token = self._tokens.access if self._tokens else None
        response = self._client.request("GET", f"xrpc/{method}", params, token=token, tries=tries)
        return self._client.decode(response, shape)

    def _sign_in(self) -> None:
        handle, password = self._login
        try:
            self._obtain(
                "createSession", body={"identifier": handle.lstrip("@"), "password": password}
            )
        except RefusalError as refusal:
            if refusal.status not in (400, 401):
                raise
            raise ServiceError(
                f"{self._client.host} refused the login ({refusal.name or refusal.status}). "
                "Check BLUESKY_HANDLE, and that BLUESKY_APP_PASSWORD is an app password."
            ) from None

    def _refresh(self, token: str) -> None:
        try:
            self._obtain("refreshSession", token=token)
        except RefusalError:
            self._sign_in()

    def _obtain(self, method: str, **how: Any) -> None:
        response = self._client.request("POST", f"xrpc/com.atproto.server.{method}", **how)
        self._tokens = self._client.decode(response, _Tokens)
        self._client.keep_secret(self._tokens.access, self._tokens.refresh)


def _is_about_the_token(refusal: RefusalError) -> bool:
    """An expired one is answered with 400."""
    return refusal.status == 401 or refusal.name in ("ExpiredToken", "InvalidToken")
