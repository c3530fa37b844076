"""A receiver of webhooks on loopback, which keeps what it is sent."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any

from standardwebhooks import Webhook


@dataclass
class Receiver:
    url: str = ""
    posts: list[tuple[bytes, dict[str, str]]] = field(default_factory=list)
    # How many of the next posts are answered with an error, and not kept.
    failures_left: int = 0

    def events(self, secret: str) -> list[dict[str, Any]]:
        """Raises unless each one is signed with this secret."""
        return [Webhook(secret).verify(body, headers) for body, headers in self.posts]


@contextmanager
def receiving() -> Iterator[Receiver]:
    receiver = Receiver()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers["content-length"]))
            if receiver.failures_left > 0:
                receiver.failures_left -= 1
                self.send_response(503)
            else:
                receiver.posts.append((body, dict(self.headers)))
                self.send_response(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        receiver.url = f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield receiver
        finally:
            server.shutdown()
