"""Serving the explorer on loopback."""

import errno
import logging
import secrets
import socket

from waitress.server import create_server

from mbsum.core.errors import OptionError
from mbsum.explorer.app import create_app
from mbsum.explorer.session import Session

_HOST, _THREADS, _LARGEST_BODY = "127.0.0.1", 8, 64_000


def listen(port: int) -> socket.socket:
    """On any free port, if given 0."""
    try:
        return socket.create_server((_HOST, port))
    except OSError as error:
        cause = "it is in use" if error.errno == errno.EADDRINUSE else "the system refuses"
        raise OptionError(
            f"Cannot listen on port {port}: {cause}. Choose another, or leave --port out."
        ) from None


class Server:
    def __init__(self, session: Session, listener: socket.socket) -> None:
        port, token = listener.getsockname()[1], secrets.token_urlsafe(18)
        self.address = f"http://{_HOST}:{port}/{token}/"
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        self._server = create_server(
            create_app(session, token, port),
            sockets=[listener],
            threads=_THREADS,
            max_request_body_size=_LARGEST_BODY,
        )

    def run(self) -> None:
        """Until the process ends."""
        self._server.run()
