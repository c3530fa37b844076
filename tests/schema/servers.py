"""`berth dev`, a receiver for its webhooks, and just enough of Stripe for checkouts to work. All are on loopback."""

import json
import os
import re
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

WEBHOOK_SECRET = "whsec_for_the_schema_check"


class Stripe(BaseHTTPRequestHandler):
    """Opens and expires checkouts, none of which is ever paid."""

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers.get("content-length", 0)))
        status = "open" if self.path.endswith("/sessions") else "expired"
        session = {"id": "cs_1", "url": "https://checkout.invalid/cs_1", "status": status, "payment_status": "unpaid"}
        body = json.dumps(session).encode()
        self.send_response(200)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST

    def log_message(self, format: str, *args: object) -> None:
        """Keeps its requests out of the report."""


class Receiver(BaseHTTPRequestHandler):
    """Takes every webhook."""

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers.get("content-length", 0)))
        self.send_response(204)
        self.end_headers()

    def log_message(self, format: str, *args: object) -> None:
        """Keeps its requests out of the report."""


@contextmanager
def serving(handler: type[BaseHTTPRequestHandler]) -> Iterator[str]:
    """Yields its address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def berth_dev(binary: str, data: Path, stripe_url: str) -> Iterator[str]:
    """Yields its address. Errors that it logs go to standard error."""
    command = [binary, "dev", "--port=0", "--empty", "--log=error", f"--data={data}", f"--stripe-url={stripe_url}"]
    env = {name: value for name, value in os.environ.items() if not name.startswith(("AWS_", "BERTH_"))}
    env |= {"BERTH_STRIPE_KEY": "sk_test_schema", "BERTH_STRIPE_WEBHOOK_SECRET": WEBHOOK_SECRET}
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout and re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())
            if not address:
                raise SystemExit(f"{binary} dev did not start")
            yield address[0]
        finally:
            process.kill()
