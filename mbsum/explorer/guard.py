"""Letting in only the browser that was given the address."""

from secrets import compare_digest

from flask import Flask, Response, request

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; "
        "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    # The token is in the address, so no link may pass that on.
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def guard(app: Flask, token: str, port: int) -> None:
    """The token is the path's first part. A cookie would also go to other ports' servers."""
    hosts = [f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")]

    @app.before_request
    def refuse_strangers() -> Response | None:
        host = request.headers.get("Host", "").lower()
        is_ours = host in hosts and request.origin in (None, f"http://{host}")
        given = request.path.removeprefix("/").partition("/")[0]
        if is_ours and compare_digest(given.encode(), token.encode()):
            return None
        refusal = "Open the whole address that mbsum explore printed when it last started."
        return Response(refusal, 403, mimetype="text/plain")

    @app.after_request
    def confine(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response
