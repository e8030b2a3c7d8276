"""What both mocks share: the HTTP server, its log of requests, and the faults to inject."""

import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

LOGIN_VARIABLES = [
    *("BLUESKY_HANDLE", "BLUESKY_APP_PASSWORD", "BLUESKY_SERVER"),
    *("MASTODON_ACCESS_TOKEN", "MASTODON_SERVER"),
]


@dataclass
class Request:
    path: str
    params: dict[str, list[str]]
    headers: Message
    body: bytes

    def param(self, name, default=None):
        return self.params.get(name, [default])[0]

    @property
    def token(self):
        return self.headers.get("Authorization", "").removeprefix("Bearer ") or None


@dataclass
class Answer:
    body: object
    """Bytes, or a value to send as JSON."""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    share_sent: float = 1


class MockServer:
    def __init__(self):
        self.requests = []
        self.headers = {}
        """Sent with every answer."""
        self.is_down = False
        self.lock = threading.RLock()
        self._faults = []
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.mock = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    def inject(self, body, status=200, headers=None, *, share_sent=1, times=1, after=0, path=""):
        """Give this answer to requests whose path holds ``path``, once ``after`` have passed."""
        answer = Answer(body, status, headers or {}, share_sent)
        with self.lock:
            self._faults += [(path, None)] * after + [(path, answer)] * times

    def fail(self, status=503, **when):
        self.inject(b"<html>Something went wrong</html>", status, **when)

    def rate_limit(self, seconds=1, **when):
        self.inject({"error": "Too many requests"}, 429, self.limit_headers(seconds), **when)

    def drop_connection(self, midway=False, **when):
        self.inject([{"id": "cut short"}], share_sent=0.5 if midway else 0, **when)

    def clear_faults(self):
        with self.lock:
            self._faults.clear()

    @property
    def pending_faults(self):
        return len(self._faults)

    def asked(self, path):
        return [request for request in self.requests if path in request.path]

    def respond(self, request):
        with self.lock:
            self.requests.append(request)
            if self.is_down:
                return Answer(b"", share_sent=0)
            due = next((fault for fault in self._faults if fault[0] in request.path), None)
            if due:
                self._faults.remove(due)
            return (due and due[1]) or self.answer(request)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        url, mock = urlsplit(self.path), self.server.mock
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        answer = mock.respond(Request(unquote(url.path), parse_qs(url.query), self.headers, sent))
        self.close_connection = answer.share_sent < 1
        if answer.share_sent:
            is_json = not isinstance(answer.body, bytes)
            body = json.dumps(answer.body).encode() if is_json else answer.body
            self.send_response(answer.status)
            self.send_header("Content-Type", "application/json" if is_json else "text/html")
            self.send_header("Content-Length", str(len(body)))
            for name, value in {**mock.headers, **answer.headers}.items():
                self.send_header(name, value() if callable(value) else value)
            self.end_headers()
            self.wfile.write(body[: int(len(body) * answer.share_sent)])

    def do_POST(self):
        self.do_GET()

    def handle(self):
        # Tests kill their clients.
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass


def stamp(moment):
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.02)
